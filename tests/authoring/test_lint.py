import random

import pytest
from support import EXHAUSTIVE, ROOT
from typed_rules import typed_rules

from chesslogic.authoring.lint import lint


def findings(write, text):
    return [(f.severity, f.span.line, f.message) for f in lint(write(text))]


@pytest.mark.parametrize(
    "text",
    [
        "forbid if opponent(to.rank) == 1 and opponent(not playing_white) == playing_white",
        "restrain if opponent(friend(to))",
        "extend Rook { captures if leap(1, 1) and without(to, empty(to)) }",
        "let f(n) = n == 0 or f(n - 1) extend Pawn { promotes to Rook if f(to.rank) and to.rank == 7 }",
        "let middle(s) = s.rank == 4 also royal if middle(here) and is(here, Queen)",
        'win "w" if opponent(check) and not check',
    ],
)
def test_other_views_and_recursion_bring_no_warning(write, text):
    assert findings(write, f"use chess {text}") == []


def test_all_errors_come_at_once(cli, write):
    path = write(
        "use chess\n"
        "let a = 1 +* 2\n"
        "piece A { goes if stright(from, to) and dx }\n"
        "piece B { goes if a == 1 and dx = 2 }\n"
        "piece C { like B, Nothing }\n"
        'test "t" { legl "e4" }\n'
    )
    status, out, _ = cli("lint", path)
    assert status == 1
    places = [line.split(": ")[0].removeprefix(str(path)) for line in out.splitlines() if "error" in line]
    assert places == [":2:12", ":3:19", ":3:41", ":4:33", ":5:19", ":6:12"]


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        ("piece A {\ngoes if dx == 1 and dx == 2 }", 3, "can never hold"),
        ("piece A {\ngoes if dx == 9 }", 3, "can never hold"),
        ("piece A {\nmoves if dx == 1 and enemy(to) }", 3, "can never hold"),
        ("piece A {\ngoes if dx == 1 and occupied(from) }", 3, "can never hold"),
        (
            "piece A {\ngoes if dy == 0 and clear(from, to) and count(friend(s) for s in between(from, to)) == 1 }",
            3,
            "can never hold",
        ),
        ("piece A { like Rook\ngoes if dx == 0 and dy == 1 }", 3, "already cover"),
        ("piece A { like Rook\ncaptures if dx == 0 and dy == 3 and clear(from, to) }", 3, "already cover"),
        ("piece A { goes if dx == 1\ngoes if dx == 1 }", 3, "already cover"),
        ("piece A { moves if dx == 1 captures if dx == 1\ngoes if dx == 1 and dy == 0 }", 3, "already cover"),
        ("piece A {\ngoes if to == e9 or dx == 1 }", 3, "e9 is not on the board"),
        ("piece A { like Rook\npromotes to Queen if to.rank == 9 }", 3, "can never apply"),
        ("piece A {\ngoes for d in QUEEN_STEPS, n in 1..2 if to == from + d }", 3, "'n' is never used"),
        ("piece A {}", 2, "no clauses"),
        ("let spare = 1\npiece A { like Rook }", 2, "'spare' is an unused definition"),
        ('piece A "N" { like Rook }', 2, "A and Knight both have the letter N"),
        ("without Queen", 2, "write `redefine let PROMOTIONS = [Rook, Bishop, Knight]`"),
        ("piece A {\ngoes like Knight }", 3, "`like` stands alone, so leave out `goes`"),
        ('piece A {\ncaptures "all" }', 3, "has no condition"),
        ("piece A {\nmoves for d in QUEEN_STEPS then mark to + d }", 3, "has no condition"),
        (
            "piece A { goes if dx == 1 then remove s for s in pieces\nif attacks(to, s) }",
            3,
            "before the move",
        ),
        ("piece A { moves if dx == 1 then remove s for s in pieces\nif threatens(to, s) }", 3, "'threatens"),
        ("piece A { moves if dx == 1 then\ntake kind(to) }", 3, "not yet on `to`"),
        ("piece A { goes if dx == 1 then put friend\nkind(from) on from }", 3, "its kind is `mover`"),
        ("piece A { goes if dx == 1 and\nnot attacks(from, a1) }", 3, "`from` is empty"),
        ("piece A { like Rook may promote to Queen if\nattacks(to, e8) }", 3, "before the move"),
        ("after move then remove s for s in pieces\nif attacks(to, s)", 3, "before the move"),
        ("after capture then remove to\nif is(from, Queen)", 3, "its kind is `mover`"),
        ("after move then remove to\nif friend(to)", 3, "not yet on `to`"),
        ("let hit(a, b) =\nattacks(a, b) after move then remove a1 if hit(to, a1)", 3, "before the move"),
        ("on transform if capture then\nput piece(victim) on to", 3, "the victim has gone"),
        ("on finish if capture and\nkind(victim) == Queen then remove to", 3, "the victim has gone"),
        ("forbid if capture and\nis(victim, Queen)", 3, "the victim has gone"),
        ("restrain if is(from, Queen)", 2, "can never hold"),
        ("piece A {\ngoes if dx == 9 and dy == max(s.rank for s in pieces) }", 3, "can never hold"),
        ("restrain if to.rank == 9", 2, "can never hold"),
        ("forbid if is(from, Queen)", 2, "can never hold"),
        ("forbid if enemy(to)", 2, "can never hold"),
        ("forbid if drop", 2, "can never hold"),
        ("forbid if castling and capture", 2, "can never hold"),
        ("forbid if mover == Bishop and dx == 0", 2, "can never hold"),
        ("forbid if promotion and to.rank == 7", 2, "can never hold"),
        ("forbid if mate and not check", 2, "can never hold"),
        ("prefer if mover == King and mover == Rook", 2, "can never hold"),
        ('win "w" if any(friend(s) and s.rank == 9 for s in pieces)', 2, "can never hold"),
        ('win "w" if is(e4, King) and empty(e4)', 2, "can never hold"),
        ('win "w" if count(friend(s) for s in pieces) > 64', 2, "can never hold"),
        ('win "w" if mate and stalemate', 2, "can never hold"),
        ('counter n to 3 if check loss "l" if n.theirs > 3', 2, "can never hold"),
        ('counter n to 3 if check loss "l" if n.theirs > 2 and n.theirs < 2', 2, "can never hold"),
        ('claim draw "d" if clock > 60 and clock < 40', 2, "can never hold"),
        ('draw "d" if move_number == 0', 2, "can never hold"),
        ("parameter rex = false forbid if check", 2, "'rex' is an unused parameter"),
        ("variable n = 0 on finish then set n to 1", 2, "'n' is an unused variable"),
        ("attribute dark on finish then give dark to to", 2, "'dark' is an unused attribute"),
        ("on rebirth if capture and castling then remove victim", 2, "`on rebirth` can never apply"),
        ("on arrival if mover == Bishop and dx == 0 and captured == Rook then remove to", 2, "never apply"),
        ("forbid several if drop", 2, "can never hold"),
        ("restrain if threat and to.rank == 9", 2, "can never hold"),
        ("restrain if royal(from) or dx == 1", 2, "`from` is empty"),
        ("extend every piece { goes as kind(a1) if from.rank == 9 }", 2, "never give a move"),
        ("extend Rook { goes as Knight instead if mover == King }", 2, "never give a move"),
        ("extend Rook { like Knight if dx == 0 }", 2, "never give a move"),
        ("extend every piece { moves if dx == 8 }", 2, "never give a move"),
        ('restrain "shy" if capture and ignoring(["shi"], guarded(from))', 2, "did you mean 'shy'"),
    ],
)
def test_warnings(write, text, line, words):
    ((severity, at, message),) = findings(write, f"use chess\n{text}")
    assert (severity, at) == ("warning", line)
    assert words in message


@pytest.mark.parametrize(
    "text",
    [
        "piece A { like Rook goes if dx == 0 and dy == 2 }",
        "piece A { goes if from == h8 and to == a1 }",
        "piece A { goes if dx == 1 goes if dx == 1 then remove to + (1, 0) }",
        "let lonely(s) = occupied(s) and not guarded(s)",
        "redefine let straight(a, b) = a.file == b.file",
        "private let straight(a, b) = a.file == b.file piece A { goes if straight(from, to) }",
        "let pin = 1 piece A { goes if dx == pin }",
        "without Queen redefine let PROMOTIONS = [Rook]",
        "piece A { goes if true }",
        "piece A { moves if dx == 0 and dy == min(s.rank for s in pieces if enemy(s)) - 6 }",
        "piece A { goes if dy == 1 and dx == sign([s for s in pieces if enemy(s)][0].file - from.file) } forbid if mover == A",
        "piece A { like Rook stays }",
        "piece A { captures if dx == 1 and attacks(to, from) then take kind(to) }",
        "piece A { goes if dx == 1 then remove s for s in pieces if enemy(to) and attacks(to, s) }",
        "piece A { goes if dx == 1 and unmoved(from) then mark to if attacks(a1, to) }",
        "after capture then remove s for s in pieces if attacks(victim, s)",
        "forbid if is(to, Queen) and attacks(to, e8)",
        "forbid if promotion and is(to, Knight)",
        "forbid if castling and occupied(to - (1, 0))",
        "forbid if occupied(from) after move then put friend Pawn on from",
        "forbid if black_to_move and to == h8 and from == a1",
        "restrain if mover == Queen",
        "restrain if capture and not royal_mover",
        "let doomed(s) = false on return if capture and doomed(to) then remove to",
        "piece A { moves if to in reach(Rook, from) moves if to in reach(Bishop, from) }",
        "extend Pawn { promotes to Queen if false }",
        "parameter rex = false forbid if rex and check on finish if rex then remove a1",
        "parameter far = 9 piece A { like Rook goes if dx == far promotes to Queen if to.rank == far }",
        "attribute neutral forbid if friend(to) and enemy(to)",
        "on return then move to to a1 forbid if mover == Bishop and dx == 0",
        "on transform then change side of to forbid if enemy(to)",
        "extend Bishop { goes as Rook instead } forbid if mover == Bishop and dx == 0",
        "piece A { goes as kind(a1) promotes to Queen if to.rank == 8 } forbid if mover == A and promotion",
        "extend every piece { goes as Knight if mover == King }",
        'variable n per side = 0 after capture then set n to n.mine + 1 loss "l" if n.theirs > 2',
        'restrain if capture and not obeying(["a label of another file"], guarded(from))',
        "restrain if capture and is(to, Queen)",
        'draw "d" if clock > 5 and not repetitions > 2 and clock % 2 == 0',
        'draw "d" if clock in [3, 4] and not checked_throughout and checking_throughout',
        'win "w" if sum(value(s) for s in pieces if friend(s)) > 2 * sum(value(s) for s in pieces if enemy(s))',
        'win "w" if black_to_move and min(s.rank for s in pieces) == 2',
    ],
)
def test_no_false_warnings(write, text):
    assert findings(write, f"use chess\n{text}") == []


def test_an_error_that_only_solving_finds(write):
    assert findings(write, "use chess piece A { goes if 8 // dx == 2 }") == [
        ("error", 1, "this divides by zero")
    ]


def test_an_ending_that_cannot_be_worked_out(write):
    assert findings(write, 'use chess win "w" if occupied((1, 8 // (files - 8)))') == [
        ("error", 1, "this divides by zero")
    ]


def test_an_old_let_that_its_file_uses_may_be_an_accident(write):
    found = findings(write, "use chess let straight(a, b) = true piece A { goes if straight(from, to) }")
    assert [severity for severity, _, _ in found] == ["error", "warning"]


def test_a_let_that_once_replaced_another_is_an_error(write):
    ((severity, line, message),) = findings(write, "use chess\nzone CASTLING_RANK = a1..h1")
    assert (severity, line) == ("error", 2)
    assert "`redefine zone` to replace it" in message


@pytest.mark.parametrize("seed", range(200 if EXHAUSTIVE else 12))
def test_a_typed_rule_file_has_no_error(write, seed):
    text, _ = typed_rules(random.Random(seed))
    assert [message for severity, _, message in findings(write, text) if severity == "error"] == []


def test_warnings_alone_exit_with_zero(cli, write):
    assert cli("lint", write("use chess let spare = 1")).status == 0


def test_an_extension_that_only_a_mix_will_read_is_not_unused(cli, write):
    path = write("use chess, meetings\nextend let may_be_reborn_on(s) = s != e4\nforbid if to == e4")
    assert cli("lint", path).out == "no problems\n"


def test_all_that_is_shipped_is_clean(cli):
    """Each condition has a test of its own."""
    paths = [path for path in (ROOT / "rules").rglob("*.rules") if path.parent.parent.name != "conditions"]
    paths.remove(
        ROOT / "rules/shared/transmutation.rules"
    )  # Its restraint holds only in a mix, as lint says.
    assert cli("lint", *sorted(paths)[:: 1 if EXHAUSTIVE else 4], ROOT / "examples")[:2] == (
        0,
        "no problems\n",
    )


def test_pieces_for_squares_are_lopsided_on_a_hexagon(write):
    own = "piece Even { goes if to - from in THROUGH_EDGES }\npiece Askew { goes if leap(0, 1) }"
    (_, line, mine), (_, _, brought) = sorted(
        findings(write, f"use glinski\nuse Grasshopper from fairy\n{own}"), reverse=True
    )
    assert (line, mine.split()[0]) == (4, "Askew")
    assert "lopsidedly here (Grasshopper)" in brought


@pytest.mark.parametrize(
    ("text", "label"),
    [
        ("use horde, atomic", "explosion"),
        ('use atomic\nstart "8/pppp4/8/8/8/8/PPPP4/4K3 w"', "explosion"),
        ('use kingofthehill\nstart "4k3/8/8/8/4K3/8/8/8 w"', "king of the hill"),
        ('use chess\nstart "k7/8/8/8/8/8/5q2/7K w"', "stalemate"),
    ],
)
def test_a_game_that_is_over_at_its_start(write, text, label):
    assert f'the game is over at its start by "{label}"' in [f.message for f in lint(write(text))]


@pytest.mark.parametrize(
    "text",
    [
        'use xiangqi\nwithout Cannon\nstart "4k4/9/9/9/9/9/9/9/9/R2K5 w"',
        'use makruk\nwithout Khon\nstart "4k3/8/8/8/8/8/8/R2K4 w"',
        'use shogi\nwithout Lance, PromotedLance\nhands [Pawn]\nstart "4k4/9/9/9/9/9/9/9/4K4[P] w"',
        "use makruk, counting",
        "use chasing",
        "use impasse, shogi",
    ],
)
def test_a_game_s_mechanics_do_not_get_in_its_users_way(write, text):
    assert findings(write, text) == []
