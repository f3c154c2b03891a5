"""Rare corners of single conditions, each with the lines that Popeye gives."""

import pytest
from support import ROOT

import chesslogic
from chesslogic.language import library
from chesslogic.search.problems.solutions import paths
from chesslogic.system.files import table_rows


def lines(text):
    (problem,) = chesslogic.read_problems(f"Begin Option NoWk NoBk Pieces {text} End")
    (solution,) = problem.solve()
    found = (path if solution.whole_lines else path[:1] for play in solution.play for path in paths(play))
    return sorted({" ".join(play.text.removesuffix(" +") for play in path) for path in found})


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        # Each leg of a series is a move of its own.
        ("White Bb1 Black Pf5d3 Stip ze81 Cond SeriesCapture Circe", ["Bb1*d3[+bPd7]*f5[+bPf7]*d7-e8"]),
        ("White Pc6 Black Pd7e3 Stip ze31 Cond SeriesCapture AntiCirce", ["c6*d7[wPd7->d2]*e3[wPe3->e2]-e3"]),
        ("White Pc6 Black Pd7 Stip zg61 Cond SeriesCapture Wormholes d7g4g5", ["c6*d7[wPd7->g5]-g6"]),
        # En passant through a wormhole, as a key and as a check.
        ("White Pc6e5 Black Ph3 Stip ep1 Cond Wormholes d5h3 Option EnPassant d7d6h3", ["e5*d6 ep."]),
        ("White MPd5 Black Royal Pe7 Stip hzf71 Cond Wormholes e5h3", []),
        # The knight would be reborn on the imitator.
        ("White Sa7 Black Ke5 Stip +1 Cond AntiCirce Imitator c3", []),
        ("White Ke1 Rh1 Stip 001 Cond Imitator e2", ["0-0[Ie2]"]),
        ("White Ke1 Rh1 Black Kh2 Rd1 Stip 001 Cond AntiKings", ["0-0"]),
        # An attack is new if its path is, and two new ones undo each other.
        ("White Magic DGc1a4 White Be3 Pe4f5f6 Stip zd21", ["Be3-d2", "mDGa4-d2[f6=b]", "mDGc1-d2"]),
        (
            "White Magic Pc7d7 Black Sg8 Pf6g7 Stip c811 Cond PromOnly EA",
            ["mPc7-c8=mEA[g7=w]", "mPd7-d8=mEA"],
        ),
        ("White Be5 Black Pf6g2 Stip x1 Cond AntiCirce Cage", ["Be5*f6[wBf6->h1]"]),
        ("White RBc7 Black Pg3 Stip x1 Cond MultiCaptures", ["RBc7*g3"]),
        # The knight would castle to g1, and capture from there.
        ("White Kd1 Black Se1 Rh1 Stip ze21 Cond Make&TakeChess", []),
        ("White Of5 Sh1 Black Og3 Stip x1 Cond Make&TakeChess", []),
        ("White Pd2h3 Black Pe4 Stip ser-zd53 Cond Madrasi", ["d2-d4 h3-h4 d4-d5"]),
        ("White Kh5 Bh2 Black Pa4 Stip zh31 Cond CastlingChess HaanerChess", ["Kh5-h3/wBh2-h4"]),
        ("White Pa6 Kf4 Black Pf5 Stip ~1 Cond LostPieces Circe Option StartMoveNumber 9", ["a6-a7[-bPf5]"]),
        # Two pieces that change places have gone no way at all.
        (
            "White Pa2 Black Ph7 Stip zh71 Cond MessignyChess Parrain LastCapture Black Sg4",
            ["Pa2<->Ph7[+bSg4]"],
        ),
        # How effects are written.
        ("White Sd5 Black Pe3 Stip x1 Cond EquipollentsCirce PromOnly Q", ["Sd5*e3[+bPf1=Q]"]),
        ("White Rh7 Black Pa7 Stip x1 Cond Circe Assassin", ["Rh7*a7[+bPa7]"]),
        ("Neutral Ph2 Stip hze81 Cond ActuatedRevolvingBoard PromOnly R", ["nPh2-h1=nR nRa1-a5"]),
        ("White Ka1 Ra5 Black Kh1 Stip +1 Cond ExchangeCastling", ["Ra5-h5", "Ra5<->Ka1"]),
        ("White Qd5 Ra6d7 Ba7 Sa5b6 Ph8 Stip za11 Cond SingleBox Type3", ["[h8=B]Bh8-a1"]),
    ],
)
def test_the_lines_are_popeyes(text, expected):
    assert lines(text) == expected


@pytest.mark.parametrize(
    ("rules", "fen", "line", "is_check"),
    [
        ("assassin_circe+delayed_circe", "6k1/8/8/3n4/8/8/8/K2R4 w", "Rxd5", True),
        ("assassin_circe+delayed_circe", "7k/8/8/3n4/8/8/8/K2R4 w", "Rxd5", False),
        # Kb2 would bring the knight down on e6.
        ("assassin_circe+parrain_circe", "8/8/4k3/3n4/8/8/8/K2R4 w", "Rxd5", True),
    ],
)
def test_a_piece_that_waits_to_be_reborn_on_a_king_checks_it(rules, fen, line, is_check):
    assert chesslogic.load(rules).position(fen).play(line).is_check() == is_check


@pytest.mark.parametrize(("rules", "is_caged"), [("cage_circe", False), ("cage_circe+koeko", True)])
def test_a_ban_can_make_a_cage(rules, is_caged):
    position = chesslogic.load(rules).position("7k/8/8/8/8/2Pn4/8/K2R4 w")
    assert any(each.uci() == "d1d3,a8" for each in position.legal_moves()) == is_caged


def test_two_orders_of_the_same_captures_are_two_series():
    assert {"Ra2*a3*a1*a4-a2", "Ra2*a3*a4*a1-a2"} <= set(
        lines("White Ra2 Black Ba1 Pa3a4 Stip ~1 Cond SeriesCapture")
    )


def test_each_condition_that_popeye_numbers_otherwise_is_shipped():
    names = [name for name, _ in table_rows(ROOT / "rules" / "conditions" / "numbering.tsv")]
    assert len(names) > 5
    assert [name for name in names if not library.find_shipped(name)] == []
