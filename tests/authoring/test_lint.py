import pytest
from support import ROOT

from chesslogic.authoring.lint import lint


def findings(write, text):
    return [(f.severity, f.span.line, f.message) for f in lint(write(text))]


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
    ],
)
def test_no_false_warnings(write, text):
    assert findings(write, f"use chess\n{text}") == []


def test_an_error_that_only_solving_finds(write):
    assert findings(write, "use chess piece A { goes if 8 // dx == 2 }") == [
        ("error", 1, "this divides by zero")
    ]


def test_warnings_alone_exit_with_zero(cli, write):
    assert cli("lint", write("use chess let spare = 1")).status == 0


def test_all_that_is_shipped_is_clean(cli):
    assert cli("lint", ROOT / "rules", ROOT / "examples")[:2] == (0, "no problems\n")
