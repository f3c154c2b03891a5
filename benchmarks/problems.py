"""`solve` on the orthodox #3 and h#3 problems, against a plain exhaustive search on python-chess.

The plain search would take hours on a helpmate in three, so there it gets a few seconds, and the ratio
is a lower bound.
"""

import csv
import sys
import time

import chess
from measure import DATA, faster, timings

import chesslogic

PATIENCE_SECONDS = 3


def after(board, move, question, *arguments):
    board.push(move)
    answer = question(board, *arguments)
    board.pop()
    return answer


def is_lost(board, moves):
    """Whether the side to move is mated now, or within so many of the opponent's moves."""
    if moves == 0 or not any(board.legal_moves):
        return board.is_checkmate()
    return all(after(board, reply, wins, moves) for reply in list(board.legal_moves))


def wins(board, moves):
    return any(after(board, move, is_lost, moves - 1) for move in list(board.legal_moves))


def helpmates(board, plies, deadline):
    if plies == 0:
        return int(board.is_checkmate())
    if time.perf_counter() > deadline:
        return 0
    return sum(after(board, move, helpmates, plies - 1, deadline) for move in list(board.legal_moves))


def keys(fen):
    board = chess.Board(fen)
    return sorted([move.uci()] for move in list(board.legal_moves) if after(board, move, is_lost, 2))


def solved(fen, stipulation):
    return chesslogic.load().position(fen).solve(stipulation, variations=False).lines


if DATA is None:
    sys.exit("Set CHESSLOGIC_DATA to the folder that holds problems.tsv.")
with (DATA / "problems.tsv").open(encoding="utf-8") as file:
    rows = [row for row in csv.DictReader(file, delimiter="\t") if row["rules"] == "chess"]
mates, helps = ([row["fen"] for row in rows if row["stipulation"] == aim] for aim in ("#3", "h#3"))
assert [solved(fen, "#3") for fen in mates] == list(map(keys, mates))
faster(
    f"the {len(mates)} mates in three",
    *timings(lambda: [solved(fen, "#3") for fen in mates], lambda: list(map(keys, mates)), rounds=3),
    50,
)
ours, peer = timings(
    lambda: [solved(fen, "h#3") for fen in helps],
    lambda: [helpmates(chess.Board(fen), 6, time.perf_counter() + PATIENCE_SECONDS) for fen in helps],
    rounds=1,
)
faster(f"the {len(helps)} helpmates in three, the peer unfinished", ours, peer)
