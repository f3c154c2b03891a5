"""Local names, tables, functions as values, recursion, what-ifs, and what files add to check."""

import random

import pytest
from agreement import assert_agrees
from support import BACK_ENDS, EXHAUSTIVE, HAS_LLVM, random_game, ucis

import chesslogic
from chesslogic import RuleError

DEFINITIONS = """use chess
let twice(f, x) = f(f(x))
let double(n) = 2 * n
let NEXT = {Knight: Bishop, [Bishop, Rook]: Queen}
let factorial(n) = 1 if n < 2 else n * factorial(n - 1)
let even(n) = n == 0 or odd(n - 1)
let odd(n) = n != 0 and even(n - 1)
let ray(s, d) = [s] + ray(s + d, d) if s in squares else []
let grow(n, found) = found if n == 0 else grow(n - 1, found + [(n, n)])
let swell(n) = swell(n + n) if n > 0 else 0
let sink(n) = sink(n + 1) if n > 0 else 0
let wide(n) = 0 if n == 0 else wide(n - 1) + wide(n - 1)
let went(n) = latest.to if n == 0 else went(n - 1)
let ahead(s) = s + (0, 1)
let their_ahead(s) = opponent(ahead(s))
"""


@pytest.mark.parametrize(
    ("query", "value"),
    [
        ("(a + b where a = 2 where b = a * a)", 6),
        ("twice(double, 3)", 12),
        ("twice(abs, -3)", 3),
        ("[NEXT[k] for k in [Knight, Bishop, Rook]]", ["Bishop", "Queen", "Queen"]),
        ("NEXT[Pawn] == nothing", True),
        ("{1: a1, else: h8}[2]", "h8"),
        ("factorial(10)", 3628800),
        ("[even(7), odd(7)]", [False, True]),
        ("len(ray(c3, (1, 1)))", 6),
        ("grow(2, []) == [b2, a1]", True),
        ("opponent(count(friend(s) and s.rank == 2 for s in pieces))", 8),
        ("opponent((1, 1)) == a8", True),
        ("their_ahead(ahead(e4)) == e4", True),
        ("opponent([s for s in pieces if friend(s) and royal(s)]) == [e8]", True),
        ("opponent(opponent(playing_white))", True),
        ("[starts(Rook), opponent(starts(Queen)), starts(nothing)] == [[a1, h1], [d8], []]", True),
        ("(opponent(any(mine)) where mine = [friend(s) for s in [a1]])", True),
        ("(opponent(T[1]) where T = {1: friend(a1)})", True),
        ("[{1: {2: Rook}, 3: {4: Pawn}}[n][2] for n in 1..2] == [Rook, nothing]", True),
        ("[starts(Rook), starts(King)]", [["a1", "h1"], ["e1"]]),
        ("(0, 1) if empty(e4) else (0, 2)", (0, 1)),
        ("went(1) == e4", False),
        ("(NEXT if check else {Rook: Pawn})[Rook]", "Pawn"),
        ("all(opponent(enemy(s)) == friend(s) for s in squares)", True),
    ],
)
def test_value(rules_of, query, value):
    assert rules_of(DEFINITIONS).start.ask(query) == value


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("let f(n) = f(n) forbid if f(1)", "nothing but call itself"),
        ("let a = b let b = a", "cycle: a -> b -> a"),
        ("let f(n) = f(true) if n == 1 else 0 forbid if f(1) == 1", "must be a number"),
        ("forbid if {1: true}", "must be a truth value"),
        ("forbid if {1: true, 2: 3}[1]", "every value of this table"),
        ("forbid if {else: true, 2: false}[1]", "last entry"),
        ("forbid if {Rook: true}[1]", "this key must be a number"),
        ("let T = {Rook: true} forbid if T(mover)", r"write T\[mover\]"),
        ("forbid if {Rook: true, default: false}[mover]", "write `else`"),
        ("forbid if [{1: true}][0][1]", "a table can be named"),
        ("let x = a where a = b where b = 1", "'b' is not known yet"),
        ("also royal if is(s, Queen)", "`here`"),
        ("also royal if is(to, Queen)", "`here`"),
        ("forbid if moves[0].capture", "in no order"),
        ("forbid if [m.to for m in moves] == [a1, a2]", "in no order"),
        ("variable v per square = 0 forbid if v[to] == 1", "round brackets"),
        ("forbid if {1: true, 1: false}[1]", "the key 1 twice"),
        ("forbid if len([abs]) == 1", "no meaning"),
        ("forbid if empty(straight)", "takes 2 arguments"),
        ("forbid if random(6) == 1", "no chance"),
        ("extend let nowhere_else = 1", "to extend"),
        ("extend Pawn { promotes to Queen if capture }", r"write `enemy\(to\)`"),
    ],
)
def test_refusal(rules_of, text, cause):
    with pytest.raises(RuleError, match=cause):
        rules_of(f"use chess {text}")


def test_one_slip_is_one_finding(cli, write):
    path = write("use chess extend Pawn { promotes to Queen, Rook if capture and to.rank == 8 }")
    assert cli("lint", path).out.count("enemy(to)") == 1


@pytest.mark.parametrize("native", BACK_ENDS)
@pytest.mark.parametrize(
    ("call", "cause"),
    [("swell(to.rank)", "1,000,000,000"), ("sink(to.rank)", "300 levels"), ("wide(30 + to.rank)", "steps")],
)
def test_recursion_ends_at_a_limit(rules_of, call, cause, native):
    if not native and cause == "steps":
        pytest.skip("two million steps take Python too long")
    rules = rules_of(f"{DEFINITIONS} forbid if occupied(to) and {call} == 1")
    with pytest.raises(RuleError, match=cause):
        rules.start.perft(1, native=native)


def test_a_parameter_may_be_a_function(rules_of, write):
    write("use chess parameter barred(s) = false restrain if barred(to)", "base.rules")
    for given in ("barred(t) = t.rank == 4", "barred = fourth"):
        assert rules_of(f'use "base.rules"({given}) let fourth(s) = s.rank == 4').start.perft(1) == 12
    with pytest.raises(RuleError, match=r"written barred\(s\)"):
        rules_of('use "base.rules"(barred = 1)')


def test_another_castling_partner_is_a_line(rules_of):
    rules = rules_of("use chess redefine let CASTLING_PARTNERS = [Rook, Queen]")
    assert {"e1g1", "e1c1"} <= set(ucis(rules.position("4k3/8/8/8/8/8/8/R3K2Q w KQ").legal_moves()))


LAST_QUEEN = "also royal if is(here, Queen) and count(friend(s) and is(s, Queen) for s in pieces) == 1"
RULES = [
    "let run(s, d) = 0 if not friend(s + d) else 1 + run(s + d, d)  restrain if run(from, (1, 0)) == 1",
    "let duel(s, n) = n > 0 and any(enemy(a) and attacks(a, s) and not opponent(duel(a, n - 1)) for a in pieces)"
    " forbid if duel(to, 2) and to.rank > from.rank",
    "let slide(s, d) = s + d == to or empty(s + d) and slide(s + d, d)"
    " extend Knight { goes if any(slide(from, d) for d in [(0, 1), (1, 1)]) }",
    "extend Rook { moves if to == opponent((from.file, from.rank + 2)) or leap(1, 1) and opponent(empty(to + (0, 1))) }",
    "forbid if any(friend(s) and royal(s) and without(to, attacked(s)) for s in pieces)",
    "extend Bishop { moves if leap(0, 1) and without(to + (0, 1), empty(to + (0, 1)) and not attacked(to)) }",
    "forbid if any(m.capture and m.to == to and after(m, not check and enemy(to)) for m in moves)",
    "forbid if before(len(moves) > 30 or stalemate) and mover == Pawn",
    'loss "cornered" if mover_has_no_capture  let mover_has_no_capture = check and not any(m.capture for m in moves)',
    'win "mate in one" if any(after(m, mate) for m in moves if m.mover == Queen)',
    "also check if any(guarded(s) and s.rank > 1 for s in pieces if friend(s) and royal(s))",
    "never check if any(friend(s) and is(s, Knight) and s.rank > 2 for s in pieces)",
    "check if opponent(default_check)",
    "also legal if mover == Pawn and not capture",
    LAST_QUEEN,
]


@pytest.mark.parametrize("text", RULES)
def test_the_kernel_agrees_with_the_referee(rules_of, text):
    start = rules_of(f"use chess {text}").position("r1b1k2q/2p5/2n5/3P4/4p3/2N2B2/8/R2QK3 w")
    for position, _ in random_game(start, random.Random(1), 5 if EXHAUSTIVE else 2):
        assert_agrees(position, native=HAS_LLVM)


def test_an_added_royal_piece_is_explained(cli, write):
    rules = write(f"use chess {LAST_QUEEN}")
    assert cli("check", "r3k3/8/8/8/8/8/8/Q3K3 w", "--rules", rules).out == "R Check\n"
    assert "queen would be attacked by" in cli("why", "r3k3/8/8/8/8/8/8/Q3K3 w", "Ke2", "--rules", rules).out


@pytest.mark.parametrize("more", ["", "also legal if false"])
def test_a_move_may_end_added_royalty(rules_of, more):
    position = rules_of(f"use chess {LAST_QUEEN} {more}").position("8/P7/7k/8/8/8/8/1Q2K3 w")
    assert "a7a8q" in ucis(position.legal_moves())


def test_royal_has_no_additions_inside_one(rules_of):
    rules = rules_of(
        "use chess let royals = count(friend(s) and royal(s) for s in pieces)"
        " forbid if royals == 0 also royal if is(here, Queen) and royals == 1"
    )
    assert rules.start.ask("royals") == 2
    assert rules.start.ask("count(royal(s) and friend(s) for s in pieces)") == 2


def test_an_effect_that_a_constant_rules_out_is_not_counted():
    position = chesslogic.load("kamikaze").position("r3k2r/8/8/8/8/8/8/R3K2R w KQkq - 0 1")
    assert position.play("Kd1").fen() == "r3k2r/8/8/8/8/8/8/R2K3R b kq - 1 1"


@pytest.mark.parametrize(
    ("ban", "cause"),
    [
        ("any(after(m, check) for m in moves if m.to == a1)", "after a8a1, White would be in check"),
        ("without(e8, attacked(h8))", "with e8 empty, h8 is attacked by the rook on a8"),
    ],
)
def test_a_what_if_is_explained(rules_of, ban, cause):
    assert cause in str(rules_of(f"use chess forbid if {ban}").position("r3k3/8/8/8/8/8/8/4K3 w").why("Kd1"))


def test_a_changed_default_applies(rules_of):
    fen = "4k3/8/8/8/3P4/8/8/4K2r w"
    assert not rules_of("use chess redefine let default_check = false").position(fen).is_check()
    rules = rules_of("use chess extend let default_legality = default_legality or mover == Pawn")
    assert "d4d5" in ucis(rules.position(fen).legal_moves())


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("variable l up to 1 squares = [a1, a2] restrain if to in l", "error: this is more than the 1"),
        (
            "variable v per square = 1 // (here.file - 1) restrain if v(to) == 1",
            "error: this divides by zero",
        ),
        ("let f(T) = T[Knight]", "warning: 'f' is an unused"),
    ],
)
def test_what_lint_says(cli, write, text, said):
    assert said in cli("lint", write(f"use chess {text}")).out


def test_a_problem_ignores_an_ending_whose_recursion_looks_back(rules_of):
    rules = rules_of(
        'use chess let f(n) = repetitions > 1 if n == 0 else ago(1, f(n - 1)) declare draw "seen" if f(2)'
    )
    assert rules.position("7k/8/6K1/8/8/8/8/R7 w").solve("#1").lines == [["a1a8"]]


@pytest.mark.skipif(not HAS_LLVM, reason="it compares the two back ends")
def test_a_search_swaps_the_colours_inside_recursion(cli, write):
    rules = write("use chess let f(n) = white(e4) and white_to_move if n == 0 else f(n - 1)")
    command = ["search", "f(1) or opponent(f(2))", "--either-colour", "--all", "--format", "fen"]
    for kernel in ("--native", "--no-native"):
        found = cli(*command, "--rules", rules, kernel, stdin="1. e4 e5 2. Nf3 *").out
        assert [fen.split()[1] for fen in found.splitlines()] == ["w", "b"]


def test_additions_of_two_files_mix(write):
    a = write(f"use chess {LAST_QUEEN}", "a.rules")
    b = write("use chess also check if friend(d4) never check if friend(h8)", "b.rules")
    rules = chesslogic.load(f"{a}+{b}")
    checks = {
        "r3k3/8/8/8/8/8/8/Q3K3": True,
        "r3k3/8/8/8/8/8/8/QQ2K3": False,
        "4k3/8/8/8/3P4/8/8/4K3": True,
        "r3k2N/8/8/8/3P4/8/8/Q3K3": False,
    }
    assert {fen: rules.position(f"{fen} w").is_check() for fen in checks} == checks
    assert rules.position("q3k3/8/8/8/8/8/8/R3K3 b").is_check()
