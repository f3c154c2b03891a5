"""The kernel's search is held to Python's, and its quick path to the scanner and the grammar."""

import io
import random
import warnings

import pytest
from support import EXHAUSTIVE, OUTSIDE, ROOT, needs_data

from chesslogic.search.replay import games as searching
from chesslogic.search.replay.matcher import Matcher
from chesslogic.syntax.grammars import parser

pytest.importorskip("llvmlite")

GAMES = "\n".join((ROOT / name).read_text() for name in ("examples/games.pgn", "tests/data/sequences.pgn"))
GAMES += """
[Event "perpetual"]
[FEN "6k1/6p1/8/7Q/8/8/8/K7 w - - 0 1"]

1. Qe8+ Kh7 2. Qh5+ Kg8 3. Qe8+ Kh7 4. Qh5+ Kg8 5. Kb1 -- 6. Ka1 -- *
"""
QUERIES = [
    "mate or stalemate",
    "pin or smothered_mate",
    "fork and not skewer",
    "discovered_attack or double_check",
    "greek_gift or queen_sacrifice_and_mate",
    "within(2, check) and earlier(last.castling) and not later(mate)",
    "last.to.rank > 4 and next(last.to) != before(last.to) and ago(2, black_to_move)",
    'tag("WhiteElo") - plies > 2690 or result == "0-1" or "tal" in tag("White") and clock > 2',
    'material("KRB v KR") or pattern("Ng5 kh7 .h6") or last == "d5" or legal("Nxe5")',
    "any(after(m, mate and before(played and plies > 3) and not next(true)) for m in moves)",
    "12 // (plies - 7) == 1",
    "cycle == 4 or checked_throughout or any(after(m, repetitions > 1 or checking_throughout) for m in moves)",
]
# One query holds them all, so that they are compiled once. A tag picks among them.
QUERY = " or ".join(f'tag("Pick") == {at} and ({query})' for at, query in enumerate(QUERIES))


def answers(rules, query, text, native, **options):
    skipped = []
    with warnings.catch_warnings(record=True) as notices:
        warnings.simplefilter("always")
        found = list(
            rules.search(
                query,
                io.StringIO(text),
                native=native,
                on_skip=skipped.append,
                every_position=True,
                **options,
            )
        )
    return found, skipped, [str(notice.message) for notice in notices]


def picking(at, text=GAMES):
    return text.replace("[Event ", f'[Round "1"]\n[Pick "{at}"]\n[Place ').replace(
        '[Round "1"]', '[Event "1"]'
    )


@pytest.mark.parametrize("at", range(len(QUERIES)), ids=QUERIES)
def test_the_kernel_answers_as_python_does(standard, monkeypatch, at):
    options = [{}, {"lasting": 2}, {"variations": True}]
    expected = [answers(standard, QUERY, picking(at), False, either_colour=True, **each) for each in options]
    assert expected[0][0] or expected[0][1]
    if "//" not in QUERIES[at]:
        monkeypatch.setattr(Matcher, "replay", None)
    assert [
        answers(standard, QUERY, picking(at), True, either_colour=True, **each) for each in options
    ] == expected


WORDS = ["Nf3", "Nf6", "Ng1", "Ng8"]
ASIDES = [
    " ",
    " ",
    "\n",
    " 1. ",
    " 23...",
    " {a} ",
    "{é}",
    " $1 ",
    " (1. e4 {)} (1. d4)) ",
    "{ [%clk 0:01] }\n",
]
ODDITIES = [
    *"{}()[];%$.*-+é\t\x7f",
    "\n\n",
    "\n%",
    " 1-0",
    "1/2",
    " 12 ",
    " N ",
    "(NN)",
    "$1",
    '\n[Event "x"]\n',
    "--",
]


def damaged(seed):
    choose, games = random.Random(seed), []
    for _ in range(3):
        parts = ['[Event "a"]\n[Pick "6"]\n[Result "*"]\n\n']
        for ply in range(choose.randrange(12)):
            parts += [WORDS[ply % 4], choose.choice(ASIDES)]
        text = "".join(parts) + choose.choice(["*", "1-0", "1/2-1/2"]) + "\n\n"
        at = choose.randrange(len(text))
        games.append(text[:at] + choose.choice(ODDITIES) + text[at:] if choose.random() < 0.6 else text)
    return "".join(games)


def test_the_quick_path_reads_as_the_scanner_and_the_grammar_do(cli, monkeypatch):
    taken, take = [], searching._ChunkSearch._take_quickly

    def watched(search, head):
        if end := take(search, head):
            replayer = search._starts["", ""].native
            taken.append(
                (
                    search.text[head.start() : end],
                    [replayer.word(at) for at in range(replayer._fields["count"][0])],
                )
            )
        return end

    monkeypatch.setattr(searching._ChunkSearch, "_take_quickly", watched)
    command = ["search", QUERY, "--either-colour", "--all", "--json"]
    for seed in range(3000 if EXHAUSTIVE else 120):
        text = damaged(seed)
        assert cli(*command, "--native", stdin=text) == cli(*command, "--no-native", stdin=text), text
    assert len(taken) > 100
    for text, words in taken:
        assert words == [
            each
            for each in parser("pgn", "games").parse(text).children
            if getattr(each, "type", "") == "MOVE"
        ]


@pytest.mark.parametrize(
    "tests", [["--tag", "WhiteElo>2600"], ["--tag", "Result==*"], ["--count"], ["--variations"]]
)
def test_the_quick_path_minds_the_options(cli, tests):
    command = ["search", QUERY, "--either-colour", *tests]
    assert cli(*command, "--native", stdin=picking(2)) == cli(*command, "--no-native", stdin=picking(2))


@needs_data
@pytest.mark.skipif(not EXHAUSTIVE, reason="each variant is compiled")
def test_outside_files(cli):
    for path in sorted((OUTSIDE / "pgn").glob("*.pgn")):
        command = [
            "search",
            "check or last.castling or last.drop",
            path,
            "--all",
            "--json",
            "--variations",
            "--jobs",
            "1",
        ]
        assert cli(*command, "--native") == cli(*command, "--no-native"), path


def test_what_the_kernel_lacks_is_left_to_python(standard):
    text, query = '[Event "a"]\n1. Nf3 Nf6 2. Ne5 Ng8 *', "strikes(Knight, e5, f7) and is(e5, Knight)"
    assert [m.hits[0].ply for m in standard.search(query, io.StringIO(text), native=True)] == [3]
