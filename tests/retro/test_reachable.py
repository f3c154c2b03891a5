"""Whether a game can have reached a position."""

from random import Random

import pytest
from support import EXHAUSTIVE, needs_data, random_game, table

import chesslogic
from chesslogic.retraction.retractor import retractor_for
from chesslogic.search.retro.reachability import game_finder

TRIPLE_CHECK = "4r2k/8/8/b7/8/5n2/8/4K3 w - - 0 1"


@pytest.mark.parametrize(
    ("name", "moves"),
    [
        ("chess", ""),
        ("chess", "e4 e5 Nf3 Nc6 Bb5 a6 Bxc6 dxc6 O-O"),
        ("chess", "e4 a6 e5 d5"),
        ("chess", "Nf3 Nf6 Rg1 Ng8 Rh1 Nf6 Ng1 Ng8"),
        ("andernach", "e4 d5 exd5"),
        ("crazyhouse", "e4 d5 exd5 Qxd5 P@e4"),
    ],
)
def test_yes_comes_with_a_game(name, moves):
    rules = chesslogic.load(name)
    fen = rules.game().play(moves).fen()
    found = rules.position(fen).reachable()
    assert found.answer == "yes" and found.game.positions[0] == rules.start
    assert found.game.position.fen().split()[:4] == fen.split()[:4]


@pytest.mark.parametrize(
    ("fen", "reason"),
    [
        (TRIPLE_CHECK, "no move of Black's can have given check by"),
        ("4k3/8/8/8/8/P7/PP6/4K3 w - - 0 1", "since the pieces on a2 and b2 can't have moved"),
        (
            "rnbqkbnr/pppppppp/8/8/8/2P5/P1PPPPPP/RNBQKBNR b KQkq - 0 1",
            "pawn on c3 must have made at least 1 capture",
        ),
        ("rnbqkbnr/pppp1ppp/8/4P3/4p3/8/PPPP1PPP/RNBQKBNR w KQkq - 0 1", "can't have got past each other"),
        ("4k3/8/8/8/8/8/1P6/B3K3 w - - 0 1", "bishop on a1 can't have come from anywhere"),
        ("8/8/8/1r1b4/B7/8/K1p5/3k4 w - - 0 1", None),
        ("8/8/8/1r1b4/B7/K7/8/3k4 b - - 0 1", "retracting runs out:\n  before Kb3-a3, no move"),
    ],
)
def test_no_comes_with_a_reason(standard, fen, reason):
    found = standard.position(fen).reachable(time_limit=None if reason else 0.01)
    assert (found.answer, found.game) == ("no" if reason else "unknown", None)
    assert found.reason is None if reason is None else reason in found.reason


def test_rights_that_are_not_stated_rule_nothing_out(standard):
    assert standard.position("White Ke1 Black Ke8 Ra8").reachable(0.1).answer != "no"
    assert standard.position("r3k3/8/8/8/8/8/8/4K3 w q - 0 1").reachable().answer == "no"


def test_a_placing_alone_needs_no_moves_to_lose_its_rights(standard):
    found = standard.position("rnbqkbnr/pppp1ppp/8/4p3/4P3/8/PPPP1PPP/RNBQKBNR").reachable()
    assert found.game.position.fen().split()[2] == "KQkq"


def test_another_array_of_chess960_is_not_ruled_out():
    rules = chesslogic.load("chess960")
    assert (
        rules.position("bbqnnrkr/pppppppp/8/8/8/8/PPPPPPPP/BBQNNRKR w HFhf - 0 1").reachable().answer
        == "unknown"
    )
    assert rules.position(TRIPLE_CHECK).reachable().answer == "no"


@pytest.mark.parametrize(
    "name", ["chess", "berolina", "losalamos"] + ["capablanca", "cylinder", "horde", "grid"] * EXHAUSTIVE
)
def test_play_is_never_ruled_out(name):
    rules = chesslogic.load(name)
    estimator = game_finder(retractor_for(rules.context, rules.start.setup), rules.start.setup).estimator
    for seed in range(30 if EXHAUSTIVE else 1):
        for position, _ in list(random_game(rules.start, Random(seed), 240))[::5]:
            assert not isinstance(fault := estimator.estimate(position.setup), str), (
                f"{fault} in {position.fen()}"
            )
            assert rules.position(position.fen()).warnings() == []


@needs_data
def test_texels_verdicts(standard):
    rows = table("reachable.tsv")[:: 1 if EXHAUSTIVE else 8]
    answers = [
        (row, standard.position(row["fen"]).reachable(1 if row["because"] == "last move" else 0.05))
        for row in rows
    ]
    assert [row["fen"] for row, found in answers if found.answer not in ("unknown", row["reachable"])] == []
    assert all(standard.position(row["fen"]).is_valid() for row in rows if row["reachable"] == "yes")


@pytest.mark.parametrize(
    ("fen", "warning"),
    [
        (TRIPLE_CHECK, "no move of Black's can have given check"),
        ("7k/8/8/8/8/3n1n2/8/4K3 w - - 0 1", "no move of Black's can have given check"),
        ("7k/8/8/3pP3/8/5n2/8/4K3 w - d6 0 1", "no move of Black's can have given check"),
        ("4k3/8/8/8/8/P7/PP6/4K3 w - - 0 1", "White's pawns on a2, a3 and b2"),
        ("4r2k/8/8/8/8/5n2/8/4K3 w - - 0 1", None),
        ("4k3/8/8/8/P7/P7/P7/4K3 w - - 0 1", None),
    ],
)
def test_the_quick_part_is_among_the_warnings(standard, fen, warning):
    position = standard.position(fen)
    assert [warning in each for each in position.warnings()] == [True] * bool(warning)
    assert position.is_valid() == (warning is None)
