"""`search` over master-games.pgn against python-chess's visitors and pgn-extract, as whole processes."""

import sys
import tempfile
from functools import partial
from pathlib import Path

import chess
import chess.pgn
from measure import CHESSLOGIC, DATA, faster, memory, peak_megabytes, process, program, timings


def knight_fork(board):
    for side in chess.COLORS:
        theirs = board.occupied_co[not side]
        for knight in chess.scan_forward(board.knights & board.occupied_co[side]):
            if (chess.BB_KNIGHT_ATTACKS[knight] & theirs & (board.kings | board.queens)).bit_count() >= 2:
                return True
    return False


QUERIES = {
    "mate": ("mate", chess.Board.is_checkmate),
    "material": ("count(is(s, Queen) for s in pieces) >= 3", lambda board: board.queens.bit_count() >= 3),
    "fork": (
        "any(is(a, Knight) and count(is(b, [King, Queen]) and threatens(a, b) for b in pieces) >= 2 for a in pieces)",
        knight_fork,
    ),
}


def visit(path, test):
    """python-chess's fastest way: no game tree and no variations."""

    class Finder(chess.pgn.BaseVisitor):
        found = False

        def begin_variation(self):
            return chess.pgn.SKIP

        def visit_board(self, board):
            self.found = self.found or test(board)

        def result(self):
            return self.found

    with open(path, encoding="utf-8", errors="replace") as file:
        return sum(iter(lambda: chess.pgn.read_game(file, Visitor=Finder), None))


def search(query, path, jobs=1):
    return CHESSLOGIC, "search", query, path, "--count", "--jobs", jobs


def noting(outputs, job):
    outputs.append(job())


def main():
    games = DATA / "master-games.pgn"
    once = process(*search("mate", games))
    once()  # So that the cache has the machine code.
    for name, (query, _) in QUERIES.items():
        ours, peer = process(*search(query, games)), process(sys.executable, __file__, name, games)
        counts = []
        times = timings(*(partial(noting, counts, job) for job in (ours, peer)), rounds=1)
        assert counts[0] == counts[1]
        faster(f"{name}, against python-chess", *times, 2)
    if extract := program("pgn-extract"):
        faster(
            "mate, against pgn-extract",
            *timings(once, process(extract, "--checkmate", "--quiet", "-s", games), rounds=2),
        )
    faster("two jobs against one", *timings(process(*search("mate", games, 2)), once, rounds=2), 1.7)
    with tempfile.TemporaryDirectory() as folder:
        threefold = Path(folder, "threefold.pgn")
        threefold.write_bytes((games.read_bytes() + b"\n") * 3)
        memory("once", peak_megabytes(*search("mate", games)), 200)
        memory("three times the file", peak_megabytes(*search("mate", threefold)), 200)


if sys.argv[1:]:
    print(visit(sys.argv[2], QUERIES[sys.argv[1]][1]))
elif DATA is None:
    sys.exit("Set CHESSLOGIC_DATA to the folder that holds master-games.pgn.")
else:
    main()
