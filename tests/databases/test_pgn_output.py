"""`--format pgn`: the game in the export format, with all that is needed to read it again."""

import io
import os
import subprocess
import sys

import chess.pgn
import pytest

MATE = "1. f3 e5 2. g4 Qh4# 0-1"
ODD = '[White "de\xa0la Ж\u200d\xad\ue028\x1b[2J"]\n\n1. f3 {a\n b\u2009 c} e5 2. g4 Qh4#  0-1'
ARRAY = "nrbbqkrn/pppppppp/8/8/8/8/PPPPPPPP/NRBBQKRN w KQkq - 0 1"


def exported(moves, **tags):
    roster = {"Event": "?", "Site": "?", "Date": "????.??.??", "Round": "?", "White": "?", "Black": "?"}
    tags = roster | {"Result": moves.split()[-1]} | tags
    return "".join(f'[{name} "{value}"]\n' for name, value in tags.items()) + f"\n{moves}\n\n"


@pytest.mark.parametrize("ending", ["\n", " {resigns}\n", "\n{The next game}\n"])
def test_machine_code_writes_a_plain_game_as_python_does(cli, ending):
    text = f'[Event "a"]\n[Result "0-1"]\n\n{MATE}{ending}\n[Event "b"]\n\n1.e4 e5\n2.Qh5 *\n'
    asked = "search", "mate or not attacked(h5)", "--all", "--format", "pgn"
    out = cli(*asked, "--native", stdin=text).out
    assert out == cli(*asked, "--no-native", stdin=text).out and "Qh4# {match}" in out


def test_a_pipe_gets_the_text_unchanged_in_utf_8():
    done = subprocess.run(
        [sys.executable, "-m", "chesslogic", "search", "mate", "--format", "pgn"],
        input=ODD.encode("utf-16"),
        capture_output=True,
        env=os.environ | {"PYTHONIOENCODING": "cp1252"},
        check=True,
    )
    assert done.stdout.decode() == exported(
        "1. f3 {a\n b\u2009 c} 1... e5 2. g4 Qh4# {match} 0-1", White=ODD.split('"')[1]
    )


def test_the_text_cannot_drive_a_terminal(cli, monkeypatch):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    assert "\\x1b[2J" in cli("search", "mate", "--format", "pgn", stdin=ODD).out


@pytest.mark.parametrize(
    ("options", "text", "expected"),
    [
        ([], "{Intro} 1. e4 e5", exported("{match} {Intro} 1. e4 e5 *")),
        ([], '[Result "1-0"]\n1. e4 ; a', exported("{match} 1. e4 {a} 1-0")),
        ([], '[Event "a"]', exported("{match} *", Event="a")),
        ([], '[Variant "atom"]\n1. e4 *', exported("{match} 1. e4 *", Variant="atom")),
        (
            [],
            f'[FEN "{ARRAY}"]\n1. O-O *',
            exported("{match} 1. O-O *", FEN=ARRAY, SetUp=1, Variant="Chess960"),
        ),
        (["--rules", "atomic"], "1. e4 *", exported("{match} 1. e4 *", Variant="Atomic")),
        (
            ["--rules", "3check"],
            '[Variant "Standard"]\n1. e4 *',
            exported("{match} 1. e4 *", Variant="Three-check"),
        ),
        (["--rules", "zh+chess960"], "1. e4 *", exported("{match} 1. e4 *", Variant="Crazyhouse960")),
        (["--rules", "atomic+koth"], "1. e4 *", exported("{match} 1. e4 *", Variant="Atomic+Kingofthehill")),
        (["--letters", "de"], "1. Sf3 *", exported("{match} 1. Sf3 *", PieceLetters="de")),
        (
            ["--rules", "gardner"],
            "4k/5/5/5/K4 b",
            exported("{match} *", FEN="4k/5/5/5/K4 b - - 0 1", SetUp=1, Variant="Gardner"),
        ),
    ],
)
def test_what_is_written_reads_the_same_with_no_options(cli, options, text, expected):
    out = cli("search", "true", "--format", "pgn", *options, stdin=text).out
    assert out == expected
    positions = ("search", "true", "--all", "--format", "fen")
    assert cli(*positions, stdin=out * 2).out == cli(*positions, *options, stdin=text).out * 2


@pytest.mark.parametrize(
    ("rules", "text", "expected"),
    [
        (
            "chess",
            "1.e4!? e5 (c5 Nf3) Nf3 Ke3 Nc3",
            "1. e4 $5 {match} 1... e5 (1... c5 2. Nf3) 2. Nf3 Ke3 3. Nc3 *",
        ),
        ("marseillais", "1. d3 e4 e5 d6 Nf3", "1. d3 e4 {match} 1... e5 d6 2. Nf3 *"),
    ],
)
def test_moves_are_numbered_as_they_are_played(cli, rules, text, expected):
    out = cli("search", "is(e4, Pawn)", "--format", "pgn", "--rules", rules, stdin=text).out
    assert out.endswith(f"\n\n{expected}\n\n")


def test_python_chess_reads_a_long_game_back(cli):
    text = "Nf3 {out} Nf6 Ng1 {and back} Ng8 " * 10
    out = cli("search", "true", "--all", "--format", "pgn", stdin=f"1. {text}1-0").out
    game = chess.pgn.read_game(io.StringIO(out))
    assert (game.errors, game.end().ply(), str(game).count("match")) == ([], 40, 41)
    assert max(map(len, out.splitlines())) < 80


@pytest.mark.parametrize(
    ("rules", "tag"),
    [
        ('about "Mine."\nuse chess\nlet over = mate or stalemate', None),
        ("use horde\nlet over = mate or stalemate", "Horde"),
        ("use chess\nredefine let PROMOTIONS = [Queen]", "mine"),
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
