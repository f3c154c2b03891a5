"""Rules that read much of the position run as code. Expanded into cases, none of these would ever finish."""

import random

import pytest
from agreement import assert_agrees
from support import needs_llvm, random_game

THEIR_KING = "[s for s in pieces if enemy(s) and royal(s)][0]"
THIRTY_SQUARES = [f"{file}{rank}" for rank in range(3, 7) for file in "abcdefgh"][:30]


def chain(tests):
    return "(" * (len(tests) - 1) + tests[0] + "".join(f" != {test})" for test in tests[1:])


def material(side):
    return f"sum(value(s) for s in pieces if {side}(s))"


CLAUSES = {
    "minimum": "moves if dx == 0 and dy == min(s.rank for s in pieces if enemy(s)) - 6",
    "toward the king": f"goes if to == from + (sign({THEIR_KING}.file - from.file), sign({THEIR_KING}.rank - from.rank))",
    "parity": f"moves if abs(dx) + abs(dy) == 1 and {chain([f'empty({s})' for s in THIRTY_SQUARES])}",
    "chain": f"moves if dy == 1 and dx == 0 and not {' != '.join(f'empty({s})' for s in THIRTY_SQUARES)}",
    "nearest": "captures if abs(dx) + abs(dy) == "
    "min(abs(s.file - from.file) + abs(s.rank - from.rank) for s in pieces if enemy(s))",
    "centre of mass": "moves if dy == 1 and to.file == sum(s.file for s in pieces) // len(pieces)",
    "last piece": "moves if to == pieces[len(pieces) - 1] - (0, 3)",
    "effect on a sought square": f"moves if dx == 1 and dy == 1 then put friend Pawn on {THEIR_KING} - (0, 2)",
}
GAME_RULES = {
    "two sums": f'loss "outweighed" if {material("friend")} + 8 < {material("enemy")}',
    "ban": f'forbid "greed" if capture and {material("friend")} > {material("enemy")} + 2',
    "restraint": 'restrain "straggler" if mover == Knight and from.rank == min(s.rank for s in pieces if enemy(s)) - 4',
    "preference": 'prefer "ahead" if mover != Pawn or to.rank == max(s.rank for s in pieces if friend(s))',
}
CLIFFS = {name: f'piece X "X" {{ {clause} }}' for name, clause in CLAUSES.items()} | {
    name: f'piece X "X" {{ like Knight }} {rule}' for name, rule in GAME_RULES.items()
}
FEN = "r3k3/pp3x1p/5n2/8/8/2N5/PP2X2P/R3K3 w - - 0 1"


@pytest.mark.parametrize("name", CLIFFS)
def test_every_command_answers(name, write, rules_of, cli):
    text = f"use chess {CLIFFS[name]}"
    start, options = rules_of(text).position(FEN), ("--rules", write(text))
    moves = sorted(start.rules.context.referee.legal_moves(start.setup))
    assert cli("moves", FEN, "--uci", *options).out.split() == moves
    leaves = sum(len(start.play(move).legal_moves()) for move in moves)
    assert cli("perft", FEN, "--depth", 2, "--no-native", *options).out == f"{leaves}\n"
    assert cli("lint", options[1]).status == 0
    assert "X on e2" in start.svg("e2")
    assert_agrees(start.play(moves[-1]))


@pytest.mark.parametrize("name", CLIFFS)
@pytest.mark.sampled(3)
def test_the_piece_is_shown_by_its_name(name, write, cli):
    shown = cli("show", "X", "--rules", write(f"use chess {CLIFFS[name]}"))
    assert (shown.status, shown.err, "@" in shown.out) == (0, "", True)


@needs_llvm
def test_all_together_in_machine_code(rules_of):
    start = rules_of(
        f'use chess piece X "X" {{ {" ".join(CLAUSES.values())} }} {" ".join(GAME_RULES.values())}'
    )
    start = start.position(FEN)
    assert start.perft(2, native=True) == start.perft(2, native=False) > 0
    for position, _ in list(random_game(start, random.Random(1), 18))[::6]:
        assert_agrees(position, native=True)
