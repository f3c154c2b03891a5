"""Seeded random games against python-chess and pyffish."""

import random
import subprocess
import sys

import chess
import chess.variant
import pytest
from fairy_stockfish import Allowed, first_difference, result_of
from support import EXHAUSTIVE, GAMES, OURS_ALONE, random_game, ucis

import chesslogic
from chesslogic.authoring import catalogue
from chesslogic.language import library

SEEDS = range(40 if EXHAUSTIVE else 3)
REASONS = {
    "CHECKMATE": "checkmate",
    "STALEMATE": "stalemate",
    "INSUFFICIENT_MATERIAL": "insufficient material",
    "SEVENTYFIVE_MOVES": "75-move rule",
    "FIVEFOLD_REPETITION": "fivefold repetition",
}


def comparable(fen, name):
    """python-chess never zeroes crazyhouse's clock for a drop, where Fairy-Stockfish and we always do."""
    fields = fen.split()
    return fields[:4] + fields[5:] if name == "crazyhouse" else fields


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize(
    "name",
    [
        "chess",
        "fischerandom",
        "crazyhouse",
        "atomic",
        "antichess",
        "giveaway",
        "horde",
        "racingkings",
        "kingofthehill",
        "3check",
    ],
)
@pytest.mark.sampled(3)
def test_python_chess(name, seed):
    chance = random.Random(seed)
    board = (
        chess.Board.from_chess960_pos(chance.randrange(960))
        if name == "fischerandom"
        else chess.variant.find_variant(name)()
    )
    game = chesslogic.load(name).game(board.fen())
    for _ in range(600 if name == "chess" else 200):
        position, theirs, ours = game.position, board.outcome(), game.outcome()
        assert comparable(position.fen(), name) == comparable(board.fen(), name)
        assert ucis(position.legal_moves()) == ucis(board.legal_moves), board.fen()
        assert (ours and ours.result) == (theirs and theirs.result()), board.fen()
        if theirs:
            assert name not in ("chess", "fischerandom") or ours.reason == REASONS[theirs.termination.name]
            break
        move = chance.choice(sorted(board.legal_moves, key=str))
        san = board.san(move)
        assert position.san(move.uci()) == ("P" + san if san.startswith("@") else san), board.fen()
        game.play(san)
        board.push(move)


# Where the manual lists a difference from pyffish.
OTHER_MATERIAL = (  # noqa: SIM905
    "atomic antichess giveaway shatranj courier nightrider grasshopper knightmate newzealand ai-wok "
    "bughouse supply janggi janggimodern"
).split()
ALLOWED = {name: Allowed(material=True) for name in OTHER_MATERIAL}
ALLOWED |= {name: Allowed(rights=True) for name in ("seirawan", "shouse", "cambodian", "karouk")}
SHUFFLED = ("fischerandom", "caparandom")
SAMPLE = [*GAMES, "duck", "seirawan", "janggi", "kyotoshogi", "cambodian", "sittuyin", "flipello", "spartan"]


def compared_games():
    if not EXHAUSTIVE:
        return SAMPLE
    return [name for name in catalogue.names(catalogue.Group.GAME) if name not in OURS_ALONE]


@pytest.mark.parametrize("seed", range(6) if EXHAUSTIVE else [1])
@pytest.mark.parametrize("name", compared_games())
@pytest.mark.sampled(3)
def test_pyffish(name, seed):
    pytest.importorskip("pyffish")
    difference = first_difference(
        chesslogic.load(name),
        name,
        seed,
        plies=200 if EXHAUSTIVE else 3 if name == "duck" else 40,
        shuffled=name in SHUFFLED,
        allowed=ALLOWED.get(name, Allowed()),
    )
    assert difference is None, difference


# Positions from which a game's own rules come up within a few moves.
CLOSE_QUARTERS = [
    ("makruk", "4k3/2s5/3n4/4p3/3P4/2R5/2N5/3K4 w - - 0 40"),
    ("makruk", "4k3/8/8/8/8/8/RR6/3K4 b - 16 8 60"),
    ("cambodian", "4k3/2s5/3nm3/4p3/3P4/2R5/2N5/3K4 w - - 0 40"),
    ("asean", "4k3/3q4/8/8/8/2R5/2B5/3K4 w - - 0 40"),
    ("makpong", "4k3/2sr4/3n4/8/8/2R5/2NM4/3K4 w - - 0 40"),
    ("sittuyin", "7k/1r6/2P2n2/3P2p1/4p3/2p2P2/5N2/K1R5[] w - - 0 40"),
    ("shatar", "k7/p1K5/8/3N4/8/8/7p/1R3BB1 w - - 0 1"),
    ("spartan", "2k2k2/8/3l4/8/8/1h4h1/3Q4/R3K2R w KQ - 0 1"),
    ("shoshogi", "4k4/3g5/2r6/5E3/9/3e5/6R2/5G3/4K4 w - - 0 1"),
    ("coregal", "r3k2r/1P2q3/8/8/8/8/3Q2p1/R3K2R w KQkq - 0 1"),
    ("petrified", "r3k2r/1P2q3/8/3pp3/2PP4/8/3Q2p1/R3K2R w KQkq - 0 1"),
    ("atomar", "8/2n5/3k1p2/3pb3/2NK4/2P1B3/8/8 w - - 0 1"),
    ("bughouse", "r3k3/1P6/8/8/8/8/6p1/4K2R[NPqp] w Kq - 0 1"),
    ("koedem", "r3k3/1P6/8/8/8/8/6p1/4K2R[KNPkp] w Kq - 0 1"),
    ("supply", "3k5/9/9/9/9/9/9/9/9/4K4[BNPCARbnpcar] w - - 0 1"),
    ("seirawan", "r3k2r/pp4pp/8/8/8/8/PP4PP/R1B1K2R[EHeh] w KQCkq - 0 1"),
    ("janggi", "3a5/3k5/2c6/4P4/9/9/4p4/2C2r3/4K4/3R1A3 w - - 0 1"),
    ("janggimodern", "3a5/3k5/2c6/4P4/9/9/4p4/2C2n3/4K4/3N1A3 w - - 0 1"),
    ("wolf", "7k/1p1s1P2/2S2p2/P1P1P3/8/8/p1p1p3/5s2/1S1P1P2/7K w - - 0 1"),
    ("torpedo", "7k/1p1p1p2/8/P1P1P3/1p1p1p2/8/P1P1P3/7K w - - 0 1"),
]


@pytest.mark.parametrize("seed", range(12) if EXHAUSTIVE else [1])
@pytest.mark.parametrize(("name", "fen"), CLOSE_QUARTERS if EXHAUSTIVE else CLOSE_QUARTERS[:3])
def test_pyffish_at_close_quarters(name, fen, seed):
    pytest.importorskip("pyffish")
    rules, allowed = chesslogic.load(name), ALLOWED.get(name, Allowed())
    difference = first_difference(rules, name, seed, 40, fen=fen, allowed=allowed)
    assert difference is None, difference


def shuffles(chance, position):
    """Lines in which each side moves one piece out and back. White's first move makes a new attack."""
    for first in sorted(position.legal_moves(), key=str):
        after = position.play(first)
        if position.piece_at(first.target) or after.is_check():
            continue
        attacked = [move for move in after.legal_moves() if first.target in after.attackers(move.origin)]
        for second in chance.sample(sorted(attacked, key=str), min(3, len(attacked))):
            line = [first.uci(), second.uci(), first.target + first.origin, second.target + second.origin]
            if not after.piece_at(second.target):
                yield line * 2


@pytest.mark.parametrize("seed", range(60 if EXHAUSTIVE else 1))
def test_pyffish_on_chasing(seed):
    pyffish = pytest.importorskip("pyffish")
    rules, chance = chesslogic.load("xiangqi"), random.Random(seed)
    *_, (position, _) = random_game(rules.start, chance, 41)
    draws = 0
    for line in shuffles(chance, position):
        game = rules.game(position.fen())
        try:
            game.play(" ".join(line))
        except chesslogic.ChessLogicError:
            continue  # The way back is closed.
        _, value = pyffish.is_optional_game_end("xiangqi", position.fen(), line)
        draws += value == 0
        if value or draws <= 3:  # Most are draws, and each takes a while.
            assert game.outcome().result == result_of(value, position.turn == "white"), (position.fen(), line)


def test_every_game_of_pyffish_is_shipped():
    pyffish = pytest.importorskip("pyffish")
    # A test that loads a variants.ini adds to its list, so a fresh process is asked.
    asked = [sys.executable, "-c", f"import {pyffish.__name__} as peer; print(*peer.variants())"]
    names = subprocess.run(asked, capture_output=True, text=True, check=True).stdout.split()
    assert len(names) == 121
    assert [name for name in names if not library.find_shipped(name)] == []
