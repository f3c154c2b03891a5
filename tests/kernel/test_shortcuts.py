"""Rule sets aimed at the moves that the kernel settles without playing them out."""

import random

import pytest
from agreement import assert_agrees, reaches_plainly
from inventions import with_attributes
from support import EXHAUSTIVE, random_game

LINE = "for d in {}, n in 1..4 if to == from + n * d and {}"
PATH = "for k in 1..n - 1"
LINES = ["symmetric(1, 0)", "symmetric(1, 1)", "symmetric(1, 0) + symmetric(1, 1)"]
PATHS = [
    f"all(empty(from + k * d) {PATH})",
    f"all(empty(from + k * d) {PATH})",
    f"count(occupied(from + k * d) {PATH}) == 1",
    f"count(occupied(from + k * d) {PATH}) != 1",
    "n > 1 and occupied(to - d) and all(empty(from + k * d) for k in 1..n - 2)",
    "n == 2 and enemy(from + d)",
    f"count(occupied(from + k * d) {PATH}) == 1 and not any(is(from + k * d, B) {PATH})",
    "n == 1 and occupied(to + d)",
    "n == 1 and empty(to + d)",
    "n == 1 and empty(from - d)",
]
ODD_CLAUSES = [
    "goes if to - from in symmetric(1, 2)",
    "moves if dx == 0 and dy == 2 then mark to - (0, 1)",
    "goes if dx == 0 and dy == 2 then mark from",
    "captures if marked(to - (0, 1)) and abs(dx) == 1",
    "moves for d in symmetric(1, 0) if to == from + 2 * d and enemy(from + d) then remove from + d",
    "stays for s in pieces if enemy(s) and s - from in symmetric(1, 1) then remove s",
    "moves for s in pieces if friend(s) and to - s in symmetric(1, 0) and abs(dx) < 2 then move s to from",
    "goes for s in pieces if enemy(s) and royal(s) and to == from + (sign(s.file - from.file), 1) then mark s",
    "goes for d in symmetric(1, 0) if to == from + d then put friend B on from if empty(to + d)",
    "may promote to K if to.rank > 3",
    "may promote to B, C if to.rank > 2",
    "promotes to A if to.rank == ranks and occupied(c3)",
    "stands if here.file > 1",
]
OWN_ROYAL = "friend(s) and royal(s)"
THEIR_ROYAL = "enemy(s) and royal(s)"
OF_THE_BOARD = [
    f"any({OWN_ROYAL} and attacked(s) for s in pieces)",
    f"all(attacked(s) for s in pieces if {OWN_ROYAL})",
    f"count({OWN_ROYAL} and attacked(s) for s in pieces) == 1",
    f"any({THEIR_ROYAL} and guarded(s) for s in pieces)",
    f"any({THEIR_ROYAL} and s.file < 3 for s in pieces)",
    f"count({OWN_ROYAL} for s in pieces) > 1",
    "any(is(s, B) and s.rank > 3 for s in pieces)",
    "count(enemy(s) and is(s, C) for s in pieces) == 0",
    "sum(value(s) for s in pieces if royal(s)) % 2 == 0",
    "(friend(c3) or empty(c3))",
    "(royal(b2) and attacked(b2))",
]
AFTER_THE_MOVE = ["check", "check", "exposed", "mate", "stalemate", "white_to_move", *OF_THE_BOARD]
OF_THE_MOVE = ["capture", "drop", "promotion", "mover == A", "mover == K", "mover != B", "to.rank > 3"]
WHOLE_GAME = [
    "royals [K, C]",
    "royals [K, A]",
    "drops after capture then take kind(victim)",
    "drops if to.rank < 4 or empty(to - (0, 1)) after move then take (K if mover == B else A) if held(A) < 2",
    "after capture then remove to + e for e in symmetric(1, 0) if mover == B",
    "after move then mark from if mover == A",
    "after move if promotion then put enemy C on from",
    "prefer if capture",
    "royals []",
    "attribute royal",
    "attribute neutral",
]
GUARDS = [
    *["true"] * 4,
    *OF_THE_MOVE,
    *[
        "not capture",
        "not promotion",
        "check",
        "not royal_mover",
        "from.file < 3",
        "not drop",
        "busy",
        "not busy",
    ],
    *["before(tired(from))", "before(empty(c3))", "empty(c3)"],
]
DEEDS = [
    "then become B",
    "then become (K if mover == B else C)",
    "then become captured",
    "then change side of to",
    "then put friend A on from",
    "then put friend K on from",
    "then put enemy B on from",
    "then put wall on from",
    "then put wall on to",
    "then give tired to to",
    "then give unmoved to to",
    "then set busy to capture",
    "then remove to + (0, 1)",
    "then require empty(to + (1, 0))",
    "choose s in a3..e3 if empty(s) then put wall on s",
    "choose s in squares if empty(s) then remove t for t in squares if piece(t) == wall then put wall on s",
    "choose s in reach(B, to) if s.file > 1 then put wall on s",
    "choose k in [A, B, B] then become k",
]
BY_SHIFTS = [
    "enemy(to + (1, 0))",
    "empty(to - (1, 2))",
    "any(enemy(to + d) and friend(to + 2 * d) for d in symmetric(1, 1))",
    "all(not is(to + (0, n), k) for k in [A, B], n in 1..2)",
    "(occupied(to + (0, 1)) if capture else to.file > 2)",
    "any(friend(s) and friend(s + (1, 1)) for s in pieces)",
    "dx == 1",
    "to.rank == 2",
    "mover == A",
]
NEAR_THE_TARGET = [
    *BY_SHIFTS,
    *[
        "occupied(to)",
        "is(to, B)",
        "occupied(from)",
        "empty(from)",
        "tired(to - (0, 1))",
        "marked(to - (0, 1))",
    ],
    *["any(empty(to + d) for d in symmetric(1, 0))", "is(to + (1, 1), mover)", "is(to + (0, 1), kind(to))"],
    *[
        "before(empty(to + (0, 1)))",
        "before(attacked(from))",
        "unmoved(to + (1, 0))",
        "busy",
        "capture",
        "promotion",
    ],
    "any(before(ignoring([], attacks(s, from))) for s in pieces if enemy(s))",
    "any(friend(s) != before(friend(s)) and before(enemy(s)) for s in pieces)",
]


def _condition(chance, atoms, depth=2):
    if depth and chance.random() < 0.5:
        left, right = (_condition(chance, atoms, depth - 1) for _ in range(2))
        return f"({left} {chance.choice(['and', 'and', 'or'])} {right})"
    return chance.choice(["", "", "not "]) + chance.choice(atoms)


def aimed_rules(chance, by_target=False):
    lines = ["board 5 x 5"]
    for value, name in enumerate("KABC", 1):
        modes = chance.choice([["goes"], ["goes"], ["moves", "captures"]])
        traits = [f"{mode} {LINE.format(chance.choice(LINES), chance.choice(PATHS))}" for mode in modes]
        traits = ["goes if max(abs(dx), abs(dy)) == 1"] if name == "K" else traits
        traits += chance.sample(ODD_CLAUSES, chance.choice([0, 0, 1, 1, 2]))
        lines.append(f'{"royal " * (name == "K")}piece {name} "{name}" {{ value {value}')
        lines += [*traits, "}"]
    of_a_move = AFTER_THE_MOVE + OF_THE_MOVE * 2
    rules = [
        f"forbid if {_condition(chance, of_a_move)}",
        f"forbid if {chance.choice(OF_THE_MOVE)} and {chance.choice(AFTER_THE_MOVE)}",
        f"forbid if before({chance.choice(OF_THE_BOARD)}) and {_condition(chance, of_a_move, 1)}",
        f"legal if not exposed or {_condition(chance, of_a_move)}",
        f"check if {_condition(chance, OF_THE_BOARD, 1)}",
        f"restrain if {chance.choice(['capture', 'drop', 'mover == A'])} and {_condition(chance, [*OF_THE_BOARD, 'dx > 0'], 1)}",
    ]
    chosen = chance.sample(rules, chance.choice([0, 1, 1, 2])) + chance.sample(
        WHOLE_GAME, chance.randint(0, 2)
    )
    lines += ["attribute tired", "variable busy = false"]
    for _ in range(chance.choice([0, 1, 1, 2])):
        stage = chance.choice(["continue", "arrival", "arrival", "finish", "finish", "finish"])
        lines.append(f"on {stage} if {_condition(chance, GUARDS, 1)} {chance.choice(DEEDS)}")
    lines += [f"restrain if {_condition(chance, BY_SHIFTS, 1)}"] * (chance.random() < 0.3)
    for at in range(chance.randint(1, 2) * by_target):
        guard = _condition(chance, NEAR_THE_TARGET)
        ban, stage = f'forbid "ban {at}" if {guard}', f"on finish if {guard} {chance.choice(DEEDS)}"
        lines.append(chance.choice([ban, f'{ban} attacks obey "ban {at}"', stage]))
    return "\n".join([*lines, *{rule.split()[0]: rule for rule in chosen}.values()])


def scattered(chance):
    cells = ["K", "k", *chance.choices("AaBbCcAaBbCcKk", k=chance.randint(2, 7))]
    cells += ["."] * (25 - len(cells))
    chance.shuffle(cells)
    rows = [" ".join(cells[at : at + 5]) for at in range(0, 25, 5)]
    return "\n".join([f"{chance.choice(['White', 'Black'])} to move", *rows])


@pytest.mark.parametrize("seed", range(3000 if EXHAUSTIVE else 21))
def test_on_aimed_rules(seed, rules_of):
    chance = random.Random(seed)
    rules = rules_of(aimed_rules(chance, by_target=seed % 3 == 2))
    for _ in range(3):
        for position, _ in random_game(
            with_attributes(rules.position(scattered(chance), puzzle=False), chance), chance, 3
        ):
            assert_agrees(position)
        has_victim = "any(royal(s) and white(s) == black_to_move for s in pieces)"
        if not position.warnings() and position.ask(has_victim):
            found = position.solve("#1", native=False, variations=False).lines
            assert sorted(found) == reaches_plainly(position, "direct", 1), position.fen()


@pytest.mark.parametrize(
    "bans",
    [
        'forbid "far" if 8 // (abs(dx) + abs(dy)) > 3 and mover == Knight forbid "checks" if check',
        "forbid if mover == Knight and [s for s in pieces if is(s, Queen)][0].rank == 1",
        "forbid if capture and min(s.rank for s in pieces if friend(s) and is(s, Rook)) == 1",
    ],
)
def test_a_ban_fails_only_on_a_move_that_the_position_has(bans, rules_of):
    assert_agrees(rules_of(f"use chess {bans}").position("7k/P7/8/8/8/8/8/K7 w - - 0 1"))
