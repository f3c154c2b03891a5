"""The kernel is held to the referee. A share of the seeds also runs as machine code, which takes a compile each."""

import random

import pytest
from agreement import assert_agrees, reaches_plainly
from inventions import invented_position, invented_rules, with_attributes
from support import EXHAUSTIVE, GAMES, HAS_LLVM, ROOT, needs_llvm, random_game, ucis, within_limits
from typed_rules import typed_rules, typed_seeds

import chesslogic


def walk(rules, chance, size, native):
    for _ in range(2):
        start = with_attributes(rules.position(invented_position(chance, size), puzzle=False), chance)
        for ply, (position, move) in enumerate(random_game(start, chance, 4)):
            assert_agrees(position, native, attacks=ply == 1)
            if move:
                assert position.move(position.san(move)) == move
                assert position.move(move.uci()) == move
                assert position.why(move)
    return start


@pytest.mark.parametrize("seed", range(1500 if EXHAUSTIVE else 40))
@pytest.mark.sampled(3)
def test_on_invented_rules(seed, rules_of):
    chance, native = random.Random(seed), HAS_LLVM and seed % 10 == 0
    text, size = invented_rules(chance, [(9, 8), (12, 11)] if seed % 30 == 20 else [(5, 5), (6, 4), (4, 6)])
    position = walk(rules_of(text), chance, size, native)
    if not position.warnings() and len(position.legal_moves()) < 15:
        for aim, kind, plies in (("#2", "direct", 3), ("=1", "direct", 1), ("s#1", "self", 2)):
            found = position.solve(aim, native=native, variations=False).lines
            assert sorted(found) == reaches_plainly(position, kind, plies, "#" in aim), (position.fen(), aim)


@pytest.mark.parametrize("seed", typed_seeds(600 if EXHAUSTIVE else 18))
def test_on_rules_with_every_operator(seed, rules_of):
    chance = random.Random(seed)
    text, size = typed_rules(chance)
    walk(rules_of(text), chance, size, HAS_LLVM and seed % 6 == 0)


# With seed 236 the referee takes over ten minutes to follow `full_mate` to its depth of six.
@pytest.mark.parametrize("seed", [seed for seed in range(1500 if EXHAUSTIVE else 13) if seed != 236])
def test_on_invented_conditions(seed, rules_of):
    chance = random.Random(seed)
    text, size = invented_rules(chance, conditions=1 + seed % 3)
    with within_limits():
        walk(rules_of(text), chance, size, HAS_LLVM and seed % 10 == 2)


def test_reach_leaves_out_a_clause_that_may_remove_a_piece(rules_of):
    hook = 'piece Hook "H" { goes if to - from == (0, 1) then remove to + (0, 1) if enemy(to + (0, 1)) }'
    rules = rules_of(f"use chess\n{hook}\nforbid if len(reach(Hook, d4)) > 0")
    position = rules.position("7k/8/8/8/8/8/8/K7 w")
    assert len(position.legal_moves()) == 3
    assert_agrees(position)


EXAMPLES = [ROOT / "examples" / f"{name}.rules" for name in ("circe", "madrasi", "cylinder")]


@pytest.mark.parametrize(
    "name",
    [*GAMES, "atomic+crazyhouse", "capablanca+kingofthehill", *EXAMPLES],
    ids=lambda name: getattr(name, "stem", name),
)
@pytest.mark.sampled(2)
def test_on_random_games(name):
    for ply, (position, move) in enumerate(random_game(chesslogic.load(name).start, random.Random(1), 90)):
        if ply % (15 if EXHAUSTIVE else 30) == 14 or move is None:
            assert_agrees(position, HAS_LLVM and (EXHAUSTIVE or name in GAMES))


@pytest.mark.parametrize(
    "name",
    [
        "all_in_chess+circe",
        "mate_c",
        "lost_pieces",
        "half_in_chess+madrasi",
        "series_capture",
        "mainly_in_chess+lost_pieces",
    ],
)
@pytest.mark.sampled(3)
def test_on_enemy_movers_and_stages_that_ask_about_mate(name):
    start = chesslogic.load(name).position("n3k2r/1P3ppp/3P4/2Pp4/1b6/8/5PPP/1R2K2R w Kk -")
    for position, _ in random_game(start, random.Random(1), 12 if EXHAUSTIVE else 3):
        assert_agrees(position, HAS_LLVM and EXHAUSTIVE)


@needs_llvm
@pytest.mark.parametrize("name", ["crazyhouse+circe+madrasi", "xiangqi", "duck"])
def test_once_optimised(name, optimised, write):
    rules = chesslogic.load(write(f"use {name.replace('+', ', ')}"))
    *_, (position, _) = random_game(rules.start, random.Random(2), 10)
    assert position.perft(2, native=True) == position.perft(2, native=False) > 0


@pytest.mark.parametrize("name", chesslogic.load("fairy").pieces[6 :: 1 if EXHAUSTIVE else 33])
def test_on_fairy_pieces(name):
    white, black = f"({name.upper()})", f"({name.lower()})"
    fen = f"3k4/2p1P3/1{black}3p2/3{white}4/2p2P2/1P2{black}3/4K1P1/7{white} w"
    for position, _ in random_game(chesslogic.load("fairy").position(fen), random.Random(1), 4):
        assert_agrees(position, HAS_LLVM)


@pytest.mark.parametrize(
    ("name", "fen"),
    [
        ("chess", "QQQQQQQQ/Q6Q/Q6Q/Q6Q/Q6q/q6q/q6q/qqqqqqqq w - - 0 1"),
        ("chess", "QqQqQqQq/qQqQqQqQ/" * 3 + "QqQqQqQq/qQqQqQqQ w - - 0 1"),
        ("crazyhouse", "k7/8/8/8/8/8/8/7K[" + "QRBNPqrbnp" * 30 + "] w - - 0 1"),
        ("minishogi", "k4/5/1G3/5/4K[" + "RBGSPrbgsp" * 20 + "] w - - 0 1"),
    ],
)
def test_on_crowded_positions(name, fen):
    assert_agrees(chesslogic.load(name).position(fen), HAS_LLVM)


def test_on_the_largest_board(rules_of):
    rules = rules_of("use chess board 26 x 26")
    position = rules.position("/".join(["k25", "r25", *["26"] * 22, "25Q", "K25"]) + " w - - 0 1")
    assert_agrees(position, HAS_LLVM)
    assert ucis(position.legal_moves()) == ["a1b1", "a1b2", "z2a2"]


@pytest.mark.parametrize(
    ("name", "fen"),
    [
        # Only the pieces on the first board threaten the king, or shield it.
        ("alice", "4r2k/8/8/b7/8/2n5/3N4/r{second_board}2BK3 w"),
        # Two pieces block the rook, and one may capture the other.
        ("alice", "7k/4r3/8/4p3/8/4R3/8/4K3 w"),
        # The rook on e8 keeps the square that a captor would start from.
        ("mars_diagram_circe", "4R2k/r{mars_square=e8}7/8/b7/8/8/3N4/4K3 w"),
        ("alphabetic", "7k/8/8/8/p7/P7/1r6/K1N4R w"),
    ],
)
def test_where_attackers_are_asked_and_pieces_are_ranked(name, fen):
    start = chesslogic.load(name).position(fen)
    for position, _ in random_game(start, random.Random(1), 30 if EXHAUSTIVE else 2):
        assert_agrees(position)
