import json
import os
import re
import subprocess
import sys

import pytest
from support import GAMES, ROOT

import chesslogic

CAMEL = ROOT / "examples" / "camel.rules"
BOARD = "k7/8/8/1C6/8/8/8/7K b"


@pytest.mark.parametrize(
    ("arguments", "key", "value"),
    [
        (["check", BOARD], "answer", ["C Check"]),
        (
            ["attackers", BOARD],
            "attackers",
            [{"side": "white", "piece": "Camel", "square": "b5", "target": "a8"}],
        ),
        (["valid", "Cb5", "Ca8"], "valid", True),
        (["moves", BOARD, "--after", "Kb8", "--from", "h1"], "fen", "1k6/8/8/1C6/8/8/8/7K w - - 1 2"),
        (["why", BOARD, "Kb7"], "legal", True),
        (["perft", BOARD, "--depth", "1", "--divide"], "divide", {"a8a7": 1, "a8b7": 1, "a8b8": 1}),
        (["ask", BOARD, "kind(b5)"], "value", "Camel"),
        (["place", "C", "check", "--on", "k7/8/8/8/8/8/8/7K b", "--count"], "count", 2),
        (["solve", BOARD, "h#1"], "verdict", "unsolvable"),
        (["show", "camel"], "caption", "Camel"),
        (["lint"], "findings", []),
        (["test"], "failed", 0),
    ],
    ids=lambda value: value[0] if isinstance(value, list) and value and isinstance(value[0], str) else "",
)
def test_every_command_knows_a_users_piece_and_speaks_json(cli, arguments, key, value):
    status, out, _ = cli(*arguments, "--rules", CAMEL, "--json")
    assert (status, json.loads(out)[key]) == (0, value)


@pytest.mark.parametrize("name", GAMES)
def test_commands_work_in_every_game(cli, name):
    moves = cli("moves", "start", "--rules", name).out.split()
    assert cli("perft", "start", "--depth", "1", "--rules", name).out == f"{len(moves)}\n"
    assert cli("why", "start", moves[0], "--rules", name).out.startswith(f"{moves[0]} is legal")
    assert cli("check", "start", "--rules", name) == (0, "No Check\n", "")
    assert cli("ask", "start", "len(moves)", "--rules", name).out == f"{len(moves)}\n"
    assert cli("show", "start", "--svg", "-", "--rules", name).out.startswith("<svg")


def test_a_picture_in_a_file_leaves_the_output_to_json(cli, tmp_path):
    out = cli("show", "start", "--svg", str(tmp_path / "start.svg"), "--json").out
    assert out == cli("show", "start", "--json").out and (tmp_path / "start.svg").exists()


def test_moves_and_perft(cli):
    assert cli("moves", "--after", "1. e4 e5", "--from", "G1").out == "Ne2\nNf3\nNh3\n"
    assert cli("moves", "start", "--uci", "--from", "b1").out == "b1a3\nb1c3\n"
    assert cli("moves", "start", "--after", "f3 e5 g4 Qh4") == (0, "", "the game is over: 0-1 (checkmate)\n")
    assert cli("perft", "start", "--depth", "2", "--divide").out.splitlines()[-2:] == ["h2h4: 20", "400"]
    assert cli("perft", "start", "--depth", "0").out == "1\n"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["moves", "start", "--after", "e4 e5 Ke3"], "move 3 of --after: Ke3 is illegal"),
        (["moves", "start", "--rules", "shoggi"], "did you mean 'shogi'"),
        (["perft", "start", "--depth", "-1"], "--depth"),
        (["why", "start", "Sf3"], "not a move"),
        (["show", "Rok"], "did you mean 'Rook'"),
        (["search", "mate", "gone.pgn"], "there is no file gone.pgn"),
        (["search", "len(moves)", ROOT / "examples" / "games.pgn"], "true or false"),
        (["workbench", "gone.rules"], "pass --create"),
        (["frobnicate"], "No such command"),
    ],
)
def test_bad_input(cli, arguments, cause):
    status, out, err = cli(*arguments)
    assert (status, out.strip()) == (2, "")
    assert cause in err


@pytest.mark.skipif(not hasattr(os, "openpty"), reason="there are no pseudo-terminals here")
def test_a_terminal_is_told_what_is_wanted():
    ours, theirs = os.openpty()
    result = subprocess.run(
        [sys.executable, "-m", "chesslogic", "check"],
        stdin=theirs,
        capture_output=True,
        text=True,
        timeout=60,
    )
    os.close(ours)
    os.close(theirs)
    assert result.returncode == 2
    assert "give a position" in result.stderr


def test_list(cli):
    assert set(GAMES) <= {line.split()[0] for line in cli("list").out.splitlines()}
    assert len(cli("list", "--rules", "fairy").out.splitlines()) == 153


@pytest.mark.parametrize("name", ["Grasshopper", "Rose", "Amazon", "Siren"])
def test_a_pieces_source_stands_by_itself(cli, rules_of, name):
    board = f"8/8/2p5/8/2({name.upper()})1p3/8/8/8 w"
    copied = rules_of("use chess\n" + cli("list", name).out)
    assert copied.position(board).legal_moves() == chesslogic.load("fairy").position(board).legal_moves()


def test_no_python_names_a_variant_or_a_fairy_piece():
    names = {*GAMES, *map(str.lower, chesslogic.load("fairy").pieces)} - {"chess"}
    pictures = {"king", "queen", "rook", "bishop", "knight", "pawn", "equihopper"}  # Any piece may bear one.
    allowed = {"queens": {"king", "queen"}} | dict.fromkeys(["glyphs", "figurines", "latex"], pictures)
    for path in (ROOT / "src").rglob("*.py"):
        quoted = {
            word.lower() for word in re.findall(r"""["']\(?(\w+)\)?["']""", path.read_text(encoding="utf-8"))
        }
        assert quoted & names <= allowed.get(path.stem, set()), path
