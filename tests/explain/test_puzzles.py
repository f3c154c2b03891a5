import json

import pytest
from support import OUTSIDE, OWN_DATA

CASES = [json.loads(line) for line in ((OUTSIDE or OWN_DATA) / "puzzles.jsonl").read_text().splitlines()]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["job"])
def test_from_python_and_the_command_line(case, cli, standard):
    answer = case["answer"]
    if case["job"] == "check":
        assert standard.position(case["board"]).checks() == [answer]
        assert standard.position(case["board"]).is_check() == (answer != "No Check")
        assert cli("check", stdin=case["board"]) == (0, f"{answer}\n", "")
    elif case["job"] == "valid":
        assert standard.valid(case["previous"], case["next"]) is answer
        assert (
            cli("valid", case["previous"], case["next"], "--why").out.splitlines()[0] == str(answer).lower()
        )
    else:
        assert standard.attacking_queens(case["queens"], case["king"]) == answer
        for text in (
            f"queens = {case['queens']}, king = {case['king']}",
            json.dumps({"king": case["king"], "queens": case["queens"]}),
        ):
            assert cli("attackers", stdin=text).out == str(answer).replace(" ", "") + "\n"


@pytest.mark.parametrize(
    ("previous", "following", "answer"),
    [
        ("e4", "e5", True),
        ("exd5", "d6", True),
        ("e8=N", "Nf6", True),
        ("e8=N", "Qa4", False),
        ("e8", "e7", False),
        ("e4=Q", "Qa4", False),
        ("O-O", "Kh1", True),
        ("Nbd2", "Ndf3", True),
        ("Nbd2", "Nbf3", False),
        ("Nad2", "Nf3", False),
        ("e7", "e8=K", False),
    ],
)
def test_valid(standard, previous, following, answer):
    assert standard.valid(previous, following) is answer
    assert standard.why_valid(previous, following).holds is answer


def test_sixty_three_queens(standard):
    queens = [[row, column] for row in range(8) for column in range(8)][1:]
    assert standard.attacking_queens(queens, [0, 0]) == [[0, 1], [1, 0], [1, 1]]


def grid(**pieces):
    return "\n".join(
        " ".join(pieces.get(f"{file}{rank}", "_") for file in "abcdefgh") for rank in range(8, 0, -1)
    )


@pytest.mark.parametrize(
    ("board", "options", "printed"),
    [
        (grid(e1="K", e8="R", a5="B"), [], "R Check\nB Check\n"),
        (grid(e1="K", d2="P"), [], "P Check\n"),
        (grid(e1="k", d2="p"), [], "No Check\n"),
        (grid(e1="K", e8="R"), ["--colours"], "No Check\n"),
        (grid(e1="K", e8="R", a1="n"), ["--puzzle"], "R Check\n"),
        (grid(e1="K", a8="k", a1="R"), [], "R Check\n"),
        ("k7/8/8/8/8/8/8/R3K3 w", [], "No Check\n"),
        ("k7/8/8/8/8/8/8/R3K3", [], "R Check\n"),
        ("k7/8/8/8/8/8/8/(GRASSHOPPER)3K3 b", ["--rules", "fairy"], "No Check\n"),
        ("k7/p7/8/8/8/8/8/(GRASSHOPPER)3K3 b", ["--rules", "fairy"], "Grasshopper Check\n"),
        ("start", ["--after", "e4 f6 Qh5"], "Q Check\n"),
    ],
)
def test_check(cli, board, options, printed):
    assert cli("check", *options, stdin=board)[:2] == (0, printed)


def test_attackers_on_a_board(cli):
    assert cli("attackers", grid(e1="K", e8="R", a5="B")).out == "Black: Bishop a5, Rook e8\n"
    assert (
        cli("attackers", "start", "--after", "e4 d5", "--square", "d5").out
        == "White: Pawn e4\nBlack: Queen d8\n"
    )


def test_why_names_the_clause_or_the_square_at_fault(cli):
    held = cli("check", "--why", grid(d1="K", d8="R")).out
    assert (
        "rules/chess.rules:30: goes if straight(from, to) and clear(from, to)\n  with from = d8, to = d1"
        in held
    )
    (rook, _) = json.loads(cli("check", "--why", "--json", grid(d1="K", d8="R", d4="N")).out)["why"]
    assert (rook["failed"], rook["squares"], rook["line"]) == ("clear(from, to)", ["d4"], 30)
    assert "d4 is occupied" in rook["text"]
    assert "a pawn can't stand on e1" in cli("valid", "e2", "e4", "--why").out


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["check", grid(e8="R")], "there is no king"),
        (["check", grid(e8="R", a1="K", e1="K")], "more than one king"),
        (["check", "missing.txt"], "there is no file missing.txt"),
        (["check"], "standard input is empty"),
        (["valid", "e4", "hello"], "'hello' is not a move"),
        (["valid", "Sf3", "Sg5"], "no piece with the letter 'S'"),
        (["attackers", "queens = [[0,8]], king = [0,0]"], "position:1:11: [0,8] is off the board"),
        (["attackers", "queens = [[0,1],[0,1]], king = [0,0]"], "[0,1] is repeated"),
        (["attackers", "queens = [[0,0]], king = [0,0]"], "[0,0] is repeated"),
    ],
)
def test_bad_input(cli, arguments, cause):
    status, out, err = cli(*arguments)
    assert (status, out) == (2, "")
    assert cause in err
