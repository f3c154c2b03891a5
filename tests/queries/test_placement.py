from itertools import permutations

import pytest

import chesslogic
from chesslogic.queries.questions import Question
from chesslogic.syntax.fen import print_rank

PEACE = "not any(attacks(a, b) for a in pieces, b in pieces)"
DOMINATION = "all(occupied(s) or any(attacks(a, s) for a in pieces) for s in squares)"


@pytest.mark.parametrize(
    ("pieces", "query", "count"),
    [("8Q", PEACE, 92), ("14B", PEACE, 256), ("9Q", PEACE, 0), ("5Q", DOMINATION, 4860)],
)
def test_known_counts(cli, pieces, query, count):
    assert cli("place", pieces, query, "--count")[:2] == (0, f"{count}\n")


def test_a_formula_is_kept_for_the_same_question_only(rules_of, monkeypatch):
    monkeypatch.setattr("chesslogic.queries.placement._WORTH_KEEPING_SECONDS", -1)
    rules = rules_of("use chess board 3 x 3")
    questions = [("3R", PEACE, None), ("2Q", PEACE, None), ("2R", PEACE, "R2/3/3"), ("Kq", "stalemate", None)]
    first = [list(rules.place(pieces, query, on=base)) for pieces, query, base in questions]
    assert [len(each) for each in first[:3]] == [6, 8, 2]
    monkeypatch.setattr("chesslogic.queries.placement.Symbolic", None)
    assert [list(rules.place(pieces, query, on=base)) for pieces, query, base in questions] == first


def test_ten_amazons(rules_of):
    assert len(list(rules_of("use fairy board 10 x 10").place("10(AMAZON)", PEACE))) == 4


@pytest.mark.parametrize(
    "query",
    [
        PEACE,
        DOMINATION,
        "not any(is(a, Rook) and is(b, Rook) and attacks(a, b) for a in pieces, b in pieces)",
        "count(attacks(a, b) for a in pieces, b in pieces) == 2",
        "any(is(a, Grasshopper) and threatens(a, b) for a in pieces, b in pieces)",
        "not any(is(a, Grasshopper) and attacks(a, s) for a in pieces, s in squares)",
        "mate or stalemate",
        "pin or len(moves) == 3",
        "kind(a1) == Rook and not attacked(b2) or value(b2) > 4",
    ],
)
@pytest.mark.parametrize(("pieces", "base"), [("RRg", "4/4/4"), ("Grr", "4/4/K3"), ("Kg", "r3/2p1/4")])
@pytest.mark.sampled(2)
def test_pruning_loses_nothing(rules_of, query, pieces, base):
    """Later pieces block lines and become hurdles."""
    rules = rules_of('use chess use Grasshopper "G" from fairy board 4 x 3')
    cells = [c for row in base.split("/") for ch in row for c in ([""] * int(ch) if ch.isdigit() else [ch])]
    expected = set()
    for squares in permutations([at for at, cell in enumerate(cells) if not cell], len(pieces)):
        board = [dict(zip(squares, pieces, strict=True)).get(at, cell) for at, cell in enumerate(cells)]
        expected.add("/".join(print_rank(board[at : at + 4]) for at in (0, 4, 8)) + " w - - 0 1")
    question = Question(rules.context, query)
    expected = {fen for fen in expected if question.answer(rules.position(fen).world()).value}
    assert sorted(position.fen() for position in rules.place(pieces, query, on=base)) == sorted(expected)


def test_add_a_knight_so_that_it_is_mate(cli):
    assert (
        cli("place", "N", "mate", "--on", "6rk/6pp/8/8/8/8/8/K7 b", "--all").out
        == "6rk/5Npp/8/8/8/8/8/K7 b - - 0 1\n"
    )


def test_where_a_grasshopper_forks_king_and_queen():
    query = "any(is(g, Grasshopper) and fork(g, a8, h8) for g in pieces)"
    (position,) = chesslogic.load("fairy").place("(GRASSHOPPER)", query, on="k6q/p5p1/8/8/8/8/8/7K w")
    assert position.piece_at("a1") == ("white", "Grasshopper")


def test_pieces_stand_only_where_they_may(standard):
    assert len(list(standard.place("P", "true"))) == 48


def test_a_time_limit_says_that_the_search_was_incomplete(cli):
    status, out, err = cli("place", "10N", "len(moves) == 0", "--count", "--time-limit", "0.2")
    assert (status, out) == (3, "at least 0 (incomplete)\n")
    assert "incomplete" in err
