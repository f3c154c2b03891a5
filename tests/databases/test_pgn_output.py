"""`--format pgn`: the game as written, and all that is needed to read it again."""

import io
import os
import subprocess
import sys

import chess.pgn
import pytest

MATE = "1. f3 e5 2. g4 Qh4# 0-1"
ODD = '[White "de\xa0la Ж\u200d\xad\ue028\x1b[2J"]\n\n1. f3 {a\n {match}  b\u2009} e5 2. g4 Qh4#  0-1'
ARRAY = "nrbbqkrn/pppppppp/8/8/8/8/PPPPPPPP/NRBBQKRN w KQkq - 0 1"


def test_a_pipe_gets_the_text_unchanged_in_utf_8():
    done = subprocess.run(
        [sys.executable, "-m", "chesslogic", "search", "mate", "--format", "pgn"],
        input=ODD.encode("utf-16"),
        capture_output=True,
        env=os.environ | {"PYTHONIOENCODING": "cp1252"},
        check=True,
    )
    assert done.stdout.decode() == ODD.replace("Qh4#", "Qh4# {match}") + "\n\n"


def test_the_text_cannot_drive_a_terminal(cli, monkeypatch):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    assert "\\x1b[2J" in cli("search", "mate", "--format", "pgn", stdin=ODD).out


@pytest.mark.parametrize(
    ("options", "text", "expected"),
    [
        ([], "{Intro} 1. e4 e5", "{Intro} {match} 1. e4 e5 *"),
        ([], '[Result "1-0"]\n1. e4 ; a', '[Result "1-0"]\n{match} 1. e4 ; a\n1-0'),
        ([], '[Event "a"]', '[Event "a"]\n\n{match} *'),
        ([], '[Variant "atom"]\n1. e4 *', '[Variant "atom"]\n{match} 1. e4 *'),
        ([], f'[FEN "{ARRAY}"]\n1. O-O *', f'[FEN "{ARRAY}"]\n[Variant "Chess960"]\n{{match}} 1. O-O *'),
        (["--rules", "atomic"], "1. e4 *", '[Variant "Atomic"]\n\n{match} 1. e4 *'),
        (["--rules", "3check"], '[Variant "Standard"]\n1. e4 *', '[Variant "Three-check"]\n{match} 1. e4 *'),
        (["--rules", "zh+chess960"], "1. e4 *", '[Variant "Crazyhouse960"]\n\n{match} 1. e4 *'),
        (["--rules", "atomic+koth"], "1. e4 *", '[Variant "Atomic+Kingofthehill"]\n\n{match} 1. e4 *'),
        (["--letters", "de"], "1. Sf3 *", '[PieceLetters "de"]\n\n{match} 1. Sf3 *'),
        (
            ["--rules", "gardner"],
            "4k/5/5/5/K4 b",
            '[Variant "Gardner"]\n[SetUp "1"]\n[FEN "4k/5/5/5/K4 b - - 0 1"]\n\n{match} *',
        ),
    ],
)
def test_what_is_written_reads_the_same_with_no_options(cli, options, text, expected):
    out = cli("search", "true", "--format", "pgn", *options, stdin=text).out
    assert out == f"{expected}\n\n"
    positions = ("search", "true", "--all", "--format", "fen")
    assert cli(*positions, stdin=out * 2).out == cli(*positions, *options, stdin=text).out * 2


@pytest.mark.parametrize(
    ("rules", "tag"),
    [
        ('about "Mine."\nuse chess\nlet over = mate or stalemate', None),
        ("use horde\nlet over = mate or stalemate", "Horde"),
        ("use chess\nlet PROMOTIONS = [Queen]", "mine"),
        ('use chess\nwithout "en passant"', "mine"),
    ],
)
def test_a_users_file_is_named_only_if_it_changes_the_game(cli, write, rules, tag):
    path = write(rules)
    out = cli("search", "true", "--format", "pgn", "--rules", path, stdin='[Event "a"]\n*').out
    assert chess.pgn.read_headers(io.StringIO(out)).get("Variant") == tag
    assert cli("search", "true", "--count", "--rules", path, stdin=out).out == "1\n"


@pytest.mark.parametrize(
    "rules", ["atomic", "crazyhouse", "3check", "kingofthehill", "giveaway", "fischerandom"]
)
def test_python_chess_reads_the_tags(cli, rules):
    out = cli("search", "true", "--format", "pgn", "--rules", rules, stdin="1. e4 e5 *").out
    board = chess.pgn.read_game(io.StringIO(out)).end().board()
    assert ("fischerandom" if board.chess960 else board.uci_variant, board.ply()) == (rules, 2)
