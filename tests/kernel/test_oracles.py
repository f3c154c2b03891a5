"""Seeded random games against python-chess and pyffish."""

import random

import chess
import chess.variant
import pytest
from support import EXHAUSTIVE, GAMES, ucis

import chesslogic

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


def pyffish_result(pyffish, name, start, played):
    """The result, where the side to move has no move."""
    value = pyffish.game_result(name, start, played)
    return "1/2-1/2" if value == 0 else "1-0" if (value > 0) == (len(played) % 2 == 0) else "0-1"


@pytest.mark.parametrize("seed", SEEDS[: max(1, len(SEEDS) // 4)])
@pytest.mark.parametrize("name", GAMES)
def test_pyffish(name, seed):
    pyffish = pytest.importorskip("pyffish")
    chance, start, shuffled = random.Random(seed), pyffish.start_fen(name), name == "fischerandom"
    position, played = chesslogic.load(name).start, []
    for _ in range(120):
        fen, ours = (
            pyffish.get_fen(name, start, played, shuffled).split(),
            position.fen(shredder=shuffled).split(),
        )
        if ours[3] == "-":  # We name an en passant square only if the capture is legal.
            fen[3] = "-"
        fields = 3 if name == "makruk" else None  # Its counting rules take over the later fields.
        assert ours[:fields] == fen[:fields]
        moves = ucis(position.legal_moves())
        extra = set(pyffish.legal_moves(name, start, played, shuffled)) ^ set(moves)
        assert all("mate by a pawn drop" in str(position.why(move)) for move in extra), position.fen()
        if not moves:
            assert extra or position.outcome().result == pyffish_result(pyffish, name, start, played)
            break
        played.append(chance.choice(moves))
        position = position.play(played[-1])
