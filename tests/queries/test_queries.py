import random

import pytest
from support import random_game

import chesslogic
from chesslogic.queries.questions import Question


@pytest.mark.parametrize(
    ("query", "value"),
    [
        ("count(is(s, Pawn) for s in pieces)", 16),
        ("sum(value(s) for s in pieces if white(s))", 39),
        ("black_to_move and not check and played", True),
        ("kind(e4)", "Pawn"),
        ("[s for s in pieces if s.rank == 4]", ["e4"]),
        ("last.to - last.from", (0, 2)),
        ("last", "e2e4"),
        ('last == "e4" and "e2e4" == last and last in ["d4", "e4"]', True),
        ('last == "e5" or "Nf3" == "Qh5" or before(last == "Qxf7" or last.from == last.to)', False),
        ("len(moves)", 20),
        ("before(occupied(e2))", True),
        ("without(e4, empty(e4))", True),
        ('after("f5", after("Qh5", check))', True),
        ('legal("e4")', False),
        ("for a in pieces if attacks(a, a6) and white(a)", [{"a": "f1"}]),
        ("for m in moves if m.mover == Knight and m.to.file == 1", [{"m": "b8a6"}]),
    ],
)
def test_vocabulary(standard, query, value):
    assert standard.start.play("e4").ask(query) == value


@pytest.mark.parametrize(
    ("fen", "moves", "holds", "fails"),
    [
        (
            "4k3/8/8/8/1b6/2N5/8/4K3 w",
            "",
            "pin(b4, c3, e1) and pinned(c3) and pin",
            "pinned(b4) or fork or skewer",
        ),
        (
            "r3k3/2N5/8/8/8/8/8/4K3 b",
            "",
            "fork(c7, a8, e8) and fork(c7) and hanging(a8)",
            "pin or hanging(c7)",
        ),
        ("k7/8/8/8/8/8/8/KR1r1R2 w", "", "xray_defence and xray_defence(f1, b1)", "xray_defence(d1, a8)"),
        ("q7/8/8/3k4/8/8/6B1/K7 b", "", "skewer(g2, d5, a8) and skewer", "pin"),
        (
            "4k3/8/8/8/4N3/8/8/K3R3 w",
            "Nf6",
            "discovered_attack(e1, e8) and discovered_check and double_check",
            "mate",
        ),
        ("4k3/8/8/8/4N3/8/8/K3R3 w", "Re2", "battery(e2, e4, e8)", "discovered_attack"),
        ("k2R4/8/8/3r4/8/8/8/K2R4 b", "", "xray_defence(d1, d5, d8)", "defends(d1, d8)"),
        ("R5k1/5ppp/8/8/8/8/8/K7 b", "", "back_rank_mate", "smothered_mate or double_check"),
        ("6rk/5Npp/8/8/8/8/8/K7 b", "", "smothered_mate", "back_rank_mate"),
        ("k7/8/1p6/8/2(NIGHTRIDER)5/8/8/K7 b", "", "pin(c4, b6, a8)", "check"),
        ("k7/p7/p7/8/8/8/8/(PAO)6K b", "", "pinned(a7) and pinned(a6)", "check"),
    ],
)
def test_tactics(fen, moves, holds, fails):
    position = chesslogic.load("fairy").game(fen).play(moves)
    assert (position.ask(holds), position.ask(fails)) == (True, False)


def test_users_keep_their_own(rules_of):
    rules = rules_of("use chess let doubled(s) = is(s, Pawn) and is(s + (0, 1), Pawn) and not pinned(s)")
    assert rules.position("k7/8/8/8/8/P7/P7/7K w").ask("for s in pieces if doubled(s)") == [{"s": "a2"}]


@pytest.mark.parametrize(
    "query",
    [
        "count(attacks(a, b) and opposed(a, b) for a in pieces, b in pieces)",
        "[s for s in squares if s.rank > 4 and (white(s) or not attacks(d1, s))]",
        "all(not is(s, [Knight, Bishop]) or guarded(s) for s in pieces if white(s))",
        "sum(value(s) for s in pieces if black(s) and s.file > 2)",
        "count(hanging(s) for s in pieces) + count(fork(s) for s in pieces)",
        "any(empty(s) and 8 // (s.file - 1) == 2 for s in squares if s.file != 1)",
    ],
)
def test_masks_give_what_plain_evaluation_does(standard, query):
    question = Question(standard.context, query)
    node, plain = question.query.node, standard.context.solver.evaluators[0]
    for position, _ in random_game(standard.start, random.Random(4), 50):
        assert question.evaluator.value(node, position.world()) == plain.value(node, position.world())


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        ("is(e4, Qeen)", "query:1:8: unknown name 'Qeen'; did you mean 'Queen'"),
        ("empty(to)", "no meaning in a query"),
        ("check and", "ends too soon"),
        ('after("e5", clock)', "not legal here"),
    ],
)
def test_bad_queries(cli, query, cause):
    status, _, err = cli("ask", "start", query)
    assert status == 2
    assert cause in err
