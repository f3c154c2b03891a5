"""Rules that ask about one piece's moves or paths, or have it play a further move."""

import pytest
from agreement import assert_agrees
from support import EXHAUSTIVE, HAS_LLVM

import chesslogic
from chesslogic import RuleError


@pytest.mark.parametrize(
    ("rules", "fen"),
    [
        ("series_capture+circe", "7k/1P6/8/8/8/p2p4/8/R5K1 w"),
        ("series_capture+koeko", "7k/8/8/8/1p6/p2p4/4P3/R5K1 w"),
        ("cage_circe+annan", "7k/2p5/1p6/8/8/3n4/8/K2R4 w"),
        ("fairy+magic", "7k/8/8/(ROSE){magic}7/8/5p2/1p6/K3(eagle){magic}3 w"),
    ],
)
def test_the_kernel_agrees_with_the_referee(rules, fen):
    assert_agrees(chesslogic.load(rules).position(fen), HAS_LLVM and (EXHAUSTIVE or "magic" in rules))


def test_a_path_is_listed_once_for_each_way():
    position = chesslogic.load("fairy").position("7k/8/8/8/8/8/8/K7 w")
    assert position.ask("paths(Rook, d1, d3) == [[d1, d2, d3]] and len(paths(Rose, d4, e6)) > 1")
    assert position.ask("len(paths(Grasshopper, d1, d3)) == 0")


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("on rebirth if capture then play to", "belongs in the stage 'finish'"),
        ("on finish if capture then play s for s in pieces", "takes no 'for'"),
        ("after move then play to", "belongs in a stage"),
    ],
)
def test_play_is_refused_out_of_its_place(rules_of, text, said):
    with pytest.raises(RuleError, match=said):
        rules_of(f"use chess {text}")
