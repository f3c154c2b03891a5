import bz2
import gzip
import hashlib
import json
import sys

import pytest
from support import OUTSIDE, ROOT, needs_data, table

from chesslogic.search.replay import chunks as databases
from chesslogic.syntax.grammars import parser
from chesslogic.syntax.pgn import scan_games

GAMES = (ROOT / "examples" / "games.pgn").read_text()
MATE = "1. f3 e5 2. g4 Qh4# 0-1"


def found(cli, query, *options, stdin=GAMES):
    return [
        (row["game"], row["ply"])
        for row in map(
            json.loads, cli("search", query, "-", "--json", *options, stdin=stdin).out.splitlines()
        )
    ]


@pytest.mark.parametrize(
    ("query", "options", "hits"),
    [
        ("mate", [], [(1, 7), (3, 6)]),
        ("smothered_mate", [], [(3, 6)]),
        ("mate", ["--tag", "black=smother"], [(3, 6)]),
        ("mate and black_to_move", [], [(1, 7)]),
        ("mate and black_to_move", ["--either-colour"], [(1, 7), (3, 6)]),
        ("is(d6, Knight) and white(d6) and last.to == d6", ["--either-colour"], [(3, 6)]),
        ("is(c7, Knight)", ["--all"], [(2, 5), (2, 6)]),
        ("is(c7, Knight)", ["--lasting", "2"], [(2, 5)]),
        ("is(c7, Knight)", ["--lasting", "3"], []),
        ("is(e7, King)", [], []),
        ("not played", [], [(1, 0), (2, 0), (3, 0)]),
    ],
)
def test_options(cli, query, options, hits):
    assert found(cli, query, *options) == hits


def test_formats(cli):
    assert cli("search", "mate", "--count", stdin=GAMES) == (0, "2\n", "2 of 3 games match (20 plies)\n")
    assert cli("search", "mate", "--format", "fen", stdin=MATE).out.startswith("rnb1kbnr/pppp1ppp/8/4p3/6Pq/")
    assert "Smotherer" in cli("search", "mate", stdin=GAMES).out.splitlines()[2]
    marked = cli("search", "is(c7, Knight)", "--format", "pgn", stdin=GAMES).out
    assert "3. Nxc7+ {match} {King and rook.} 3... Kd8" in " ".join(marked.split())
    assert found(cli, "is(a8, Knight)", stdin=marked) == [(1, 7)]


def zstd_stream(data):
    zstd = pytest.importorskip("compression.zstd" if sys.version_info >= (3, 14) else "backports.zstd")
    packer = zstd.ZstdCompressor()
    return packer.compress(data) + packer.flush()


SAVED = {
    "gzip": lambda text: gzip.compress(text.encode()),
    "bzip2": lambda text: bz2.compress(text.encode()),
    "zstd": lambda text: zstd_stream(text.encode()),
    "Latin-1": lambda text: text.encode("latin-1"),
    "UTF-16": lambda text: text.encode("utf-16"),
    "BOM and CRLF": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "CR": lambda text: text.replace("\n", "\r").encode(),
    "no blank lines": lambda text: text.replace("\n\n", "\n").encode(),
    "many blank lines": lambda text: text.replace("\n", "\n\n\n").encode(),
    "one line": lambda text: text.replace("\n", " ").encode(),
    "no results": lambda text: text.replace(" 1-0\n", "\n").replace(" *\n", "\n").encode(),
    "figurines": lambda text: text.replace(" N", " ♘").replace("♘ov", "Nov").encode(),
}


@pytest.mark.parametrize("save", SAVED.values(), ids=SAVED)
def test_files_as_they_come(standard, write, save):
    matches = list(standard.search("mate", write(save(GAMES.replace("Scholar", "Schüler")), "games.pgn")))
    assert [(match.game, match.tags["White"]) for match in matches] == [(1, "Schüler"), (3, "Novice")]


@pytest.mark.parametrize(
    "text",
    [
        "1.f3 {a} {b} $2 e5!? (1...d5 (1...c5 {)} 2.e4) 2.d4) 2.g4?? ; {\n2...Qh4# 0-1",
        "%escaped\n1. f3 e5 2. -- Z0 3. g4 +- Qh4#",
        "1. f3 { a { nested } one } e5 { a lone { brace } 2. g4 Qh4# *",
        '[Variant "From Position"]\n[FEN "k7/8/K7/8/8/8/8/7R w - - 0 1"]\n1. Rh8#',
        '[FEN "1r2k2r/8/8/8/8/8/5PPP/1R4KR b HBhb - 0 1"]\n1... O-O 2. Ra1 Rb2 3. Rb1 Rxb1#',
        '[Variant "Three-check"]\n1. e4 f6 2. Qh5+ g6 3. Qxg6+ hxg6 4. Bc4 a6 5. Bf7+',
        '[White "A "quoted" name"]\n1. f3 {\n[%clk 0:01:00]\n} e5 2. g4 Qh4#',
    ],
)
def test_movetext(cli, text):
    assert cli("search", "mate", "--count", stdin=text)[:2] == (0, "1\n")
    assert "skipped" not in cli("search", "mate", "--count", stdin=text).err


def test_the_scanner_agrees_with_the_grammar():
    text = (
        GAMES
        + '\n[Event "x"] 1.f3 {a} $2 e5!? (1...d5 (1...c5 {)}) 2.d4) 2.g4 ; {\n2...-- += 3. 0-0 1/2-1/2'
        + "\n1. (NN)f3 + e1=(NN)+ 2. P*5e 7g7f+ 3. +Pxa10 B0-C2 # 4. e51-0 1. Qh4#*"
    )
    parsed = [
        child
        for child in parser("pgn", "games").parse(text).children
        if getattr(child, "type", "").endswith("MOVE")
    ]
    assert [move for game in scan_games(text) for move in game.moves] == parsed


@pytest.mark.parametrize(
    ("bad", "report"),
    [
        ("\n1. e4 e5\n2. Ke3 *", "standard input:4: game 1: move 2. Ke3 is not legal here"),
        ("1.e4 e5 2.Sf3 Sc6 *", "pass --letters"),
        ('[Variant "Goose"]\n1. e4 *', "unknown variant 'Goose'"),
        ('[FEN "8/8 w"]\n*', "bad FEN"),
        ("1. e4 { never closed e5 *", "a comment is never closed"),
        ("1. e4 ( 1. d4 e5", "a variation is never closed"),
        ('[Site "open\n[White "x"]\n\n1. e4 *', "tag pair is malformed"),
    ],
)
def test_a_bad_game_is_reported_and_the_rest_searched(cli, bad, report):
    status, out, err = cli("search", "mate", "--count", stdin=f'[Event "bad"]\n{bad}\n\n{GAMES}')
    assert (status, out) == (0, "2\n")
    assert report in err
    assert "2 of 4 games match" in err
    assert "1 skipped" in err


def test_an_unclosed_comment_does_not_run_on_to_a_stray_brace(cli):
    text = f'[Event "a"]\n1. e4 {{ oops *\n\n[Event "b"]\n{MATE}\n\n[Event "c"]\n1. e4 ; }}\n*'
    assert found(cli, "mate", stdin=text) == [(2, 4)]


def test_stray_text_and_odd_tags_lose_no_game(cli):
    odd = '[White-Elo "1"]\n[Variant "?"]\n[Fen "k7/8/K7/8/8/8/8/7R w"]\n1. Rh8# 1-0'
    assert found(cli, "mate", stdin=f"{MATE} 0-1 $1\n{odd}") == [(1, 4), (2, 1)]
    assert found(cli, "mate", stdin="FEN\nk6R/8/K7/8/8/8/8/8 b") == [(2, 0)]


def test_another_languages_letters(cli):
    assert found(cli, "mate", "--letters", "de", stdin="1.e4 e5 2.Lc4 Sc6 3.Dh5 Sf6 4.Dxf7#") == [(1, 7)]


def test_epd_and_fen_lists(cli):
    lines = 'k6R/8/K7/8/8/8/8/8 b - - bm a1; id "one; two";\n\nk7/8/K7/8/8/8/8/8 w - - 0 1\nk7/8 w\nk5R1/8/K7/8/8/8/8/8 b'
    assert found(cli, "mate", stdin=lines) == [(1, 0), (4, 0)]
    assert found(cli, "mate", "--tag", "id=two", stdin=lines) == [(1, 0)]


@pytest.mark.parametrize(
    "tail",
    [
        "hmvc 37; fmvn 60;",
        'acd 10; c0 "a; b"; fmvn 60; noop; hmvc 37;',
        "37 60 bm Ra8+;",
        "37 60 | 0.5 [1-0]",
    ],
)
def test_a_records_clocks(cli, tail):
    assert found(cli, "clock == 37 and move_number == 60", stdin=f"4k3/8/8/8/8/8/8/R3K3 w - - {tail}") == [
        (1, 0)
    ]


def test_a_bad_clock_is_not_read_past(cli):
    status, _, err = cli("search", "true", stdin="4k3/8/8/8/8/8/8/R3K3 w - - hmvc many;")
    assert (status, "bad FEN" in err) == (2, True)


@pytest.mark.parametrize("lead", ["", "sfen ", "position sfen "])
def test_a_list_of_sfens(cli, lead):
    line = f"{lead}4k4/9/9/9/9/9/9/9/K8 b Bb 1"
    row = json.loads(cli("search", "len(moves) == 82", "--rules", "shogi", "--json", stdin=line).out)
    assert row["fen"] == "4k4/9/9/9/9/9/9/9/K8[Bb] w - - 0 1"
    assert row["tags"] == {"FEN": line.removeprefix(lead)}


@pytest.mark.parametrize(
    "data",
    [
        b"",
        b"Dear Sir,\nno games today.\n",
        b"\x89PNG\0\0\0" * 9,
        b'[Variant "Goose"]\n1. e4 *',
        b"1. e5 *",
        b"k7/8/8/8 w",
    ],
)
def test_reading_nothing_is_an_error(cli, data):
    status, out, err = cli("search", "mate", "--count", stdin=data)
    assert (status, out) == (2, "")
    assert "no game or position in standard input" in err


def test_finding_nothing_is_an_answer(cli):
    assert cli("search", "mate", "--count", "--tag", "White=Nobody", stdin=GAMES)[:2] == (0, "0\n")
    assert cli("search", "mate", "--count", stdin="1. e4 e5 2. Ke3 *")[:2] == (0, "0\n")


def test_zstandard_with_a_long_window(cli):
    packed = bytearray(zstd_stream(GAMES.encode()))
    assert not packed[4] & 0x20  # So the next byte gives the size of the window.
    packed[5] = (31 - 10) << 3
    assert found(cli, "mate", stdin=bytes(packed)) == [(1, 7), (3, 6)]


def test_a_truncated_archive_is_reported(cli):
    _, _, err = cli("search", "mate", "--count", stdin=gzip.compress((GAMES * 50).encode())[:-30])
    assert "damaged or cut short" in err


def test_a_users_definitions_serve_other_variants_too(cli, write):
    rules = write("use chess let queenless = not any(is(s, Queen) for s in pieces)")
    text = '[Variant "Atomic"]\n[FEN "k6q/8/8/8/8/8/8/K6Q w - - 0 1"]\n1. Qxh8 *'
    assert found(cli, "queenless", "--rules", rules, stdin=text) == [(1, 1)]


MANY = (GAMES + "\n") * 60
EXPECTED = [(game + 3 * copy, ply) for copy in range(60) for game, ply in ((1, 7), (3, 6))]


@pytest.mark.parametrize("jobs", ["1", "2"])
def test_chunks_come_back_in_file_order(cli, monkeypatch, jobs):
    monkeypatch.setattr(databases, "CHUNK_CHARACTERS", 700)
    assert found(cli, "mate", "--jobs", jobs, stdin=MANY) == EXPECTED


@needs_data
@pytest.mark.filterwarnings("ignore:.*castling right")
@pytest.mark.parametrize("row", table("pgn/expected.tsv"), ids=lambda row: row["file"])
@pytest.mark.sampled(2)
def test_outside_files(standard, row):
    skipped, path = [], OUTSIDE / "pgn" / row["file"]
    ends = [m.hits[-1] for m in standard.search("true", path, every_position=True, on_skip=skipped.append)]
    placements = [end.fen.split()[0].partition("[")[0].replace("~", "") for end in ends]
    plies, errors = sum(end.ply for end in ends), len(skipped)
    digest = hashlib.sha1("\n".join(placements).encode()).hexdigest()
    assert [str(len(placements)), str(plies), digest, str(errors)] == [
        row[key] for key in ("games", "plies", "sha1", "games_with_errors")
    ]


@pytest.mark.parametrize(
    "query",
    [
        "count(is(s, Knight) and s.rank > 2 for s in pieces) == 2",
        "any(is(a, Knight) and is(b, Pawn) and threatens(a, b) for a in pieces, b in pieces)",
        "any(is(a, Bishop) and is(b, Pawn) and threatens(a, b) for a in pieces, b in pieces)",
        "any(is(a, Knight) and attacks(a, b) and empty(b) and b.rank == 5 for a in pieces, b in squares)",
        "any(is(a, Queen) and occupied(a + (0, 2)) for a in pieces)",
        "any(is(a, Queen) for a in squares if a.rank > 3 and a.rank < 6) and black_to_move",
        "all(not is(s, Queen) or s.file == 4 for s in pieces) and len(pieces) == 32",
        "count(is(s, Queen) or s.rank == 4 for s in pieces) == 3",
    ],
)
def test_skipping_moves_that_the_query_cannot_see_changes_nothing(cli, standard, query):
    expected = []
    for number, text in enumerate(scan_games(GAMES), 1):
        game = standard.game()
        positions = [game.position, *map(game.play, text.moves)]
        expected += [(number, ply) for ply, position in enumerate(positions) if position.ask(query)]
    assert expected
    assert found(cli, query, "--all") == expected
