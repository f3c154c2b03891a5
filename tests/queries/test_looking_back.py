"""`before` at any depth, and the squares of a move that was not played."""

import json
import random

import pytest
from support import random_game

GAME = "1. d4 d5 2. c4 -- 3. cxd5 Qxd5 *"


def nested(depth, query):
    return "before(" * depth + query + ")" * depth


def plies_matching(cli, query, *options, text=GAME):
    status, out, err = cli("search", query, "--all", "--format", "jsonl", *options, stdin=text)
    assert (status, "warning" in err, "skipped" in err) == (0, False, False)
    return [json.loads(line)["ply"] for line in out.splitlines()]


def test_each_before_looks_one_move_further_back(standard):
    *steps, (position, _) = random_game(standard.start, random.Random(5), 41)
    game = standard.game()
    for _, move in steps:
        game.play(move)
    for asked in (position, game):
        for depth, (earlier, move) in enumerate(reversed(steps)):
            assert asked.ask(nested(depth, f'last == "{earlier.san(move)}" and last.to == {move.target}'))
            assert not asked.ask(nested(depth, f"last.from == {move.target}"))
        assert asked.ask(nested(len(steps), "not played"))
        assert not asked.ask(nested(len(steps) + 1, "true"))


@pytest.mark.parametrize(
    ("query", "answer"),
    [
        ('before(before(last == "d4"))', "true"),
        ('before(before(last == "d5"))', "false"),
        ("before(before(before(last.to != d4)))", "true"),
        ('after("e6", before(before(last == "d5")))', "true"),
        ('before(after("Nf3", before(before(last == "d4"))))', "true"),
        ('without(d5, before(last == "d5"))', "true"),
        ("for s in pieces if before(before(empty(s)))", "s = c4\ns = d5"),
    ],
)
def test_before_among_other_what_ifs(cli, query, answer):
    assert cli("ask", "start", "--after", "d4 d5 c4", query).out == f"{answer}\n"


@pytest.mark.parametrize(
    ("query", "plies"),
    [
        ('last == "Qxd5" and before(last.capture and before(before(last == "c4")))', [6]),
        ("before(before(is(c4, Pawn)))", [5, 6]),
        ("before(before(not played))", [2]),
        ("last.to == d5", [2, 5, 6]),
        ("last.to != d5", [0, 1, 3, 4]),
        ("last.from.rank < 3", [1, 3]),
        ("is(last.to, Queen) or not played", [0, 6]),
        ("before(last.from.file == 4)", [2, 3]),
        ("for s in [last.to] if is(s, Queen)", [6]),
    ],
)
def test_a_search_looks_back_and_skips_no_game(cli, query, plies):
    assert plies_matching(cli, query) == plies


def test_either_colour_looks_back_too(cli):
    query = "last.to == d4 and before(last.to == d5 and before(not played))"
    assert plies_matching(cli, query) == []
    assert plies_matching(cli, query, "--either-colour") == [2]


@pytest.mark.parametrize("move", ["last", '"e5"'])
@pytest.mark.parametrize("end", ["from", "to"])
@pytest.mark.parametrize(
    ("query", "value"),
    [
        ("{}", None),
        ("{}.rank", None),
        ("kind({})", None),
        ("{} == (-1, -1)", False),
        ("{} == (0, 0)", False),
        ("{}.file < 3", False),
        ("{} in squares", False),
        ("empty({})", False),
        ("{} != e4", True),
        ("{} not in squares", True),
        ("is({}, Pawn) or white_to_move", True),
        ("count(s != {} for s in pieces)", 32),
    ],
)
def test_a_move_that_was_not_played_has_no_squares(cli, standard, move, end, query, value):
    query = query.format(f"{move}.{end}")
    assert standard.start.ask(query) == standard.game().ask(query) == value
    assert cli("ask", "start", query) == (0, f"{str(value).lower()}\n", "")
    assert json.loads(cli("ask", "start", query, "--json").out) == {"value": value}
