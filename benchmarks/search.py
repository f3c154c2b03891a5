"""`search` over master-games.pgn against python-chess's visitors and pgn-extract, as whole processes."""

import sys
import tempfile
from pathlib import Path

import chess
import chess.pgn
from measure import CHESSLOGIC, DATA, faster, memory, peak_megabytes, process, program, timings, within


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


def main():
    games = DATA / "master-games.pgn"
    for name, (query, _) in QUERIES.items():
        ours, peer = process(*search(query, games)), process(sys.executable, __file__, name, games)
        assert ours() == peer()
        faster(f"{name}, against python-chess", *timings(ours, peer, rounds=3), 2)
    once = process(*search("mate", games))
    if extract := program("pgn-extract"):
        faster(
            "mate, against pgn-extract",
            *timings(once, process(extract, "--checkmate", "--quiet", "-s", games), rounds=3),
        )
    with tempfile.TemporaryDirectory() as folder:
        tenfold = Path(folder, "tenfold.pgn")
        tenfold.write_bytes((games.read_bytes() + b"\n") * 10)
        jobs = [process(*search("mate", path, jobs)) for path in (games, tenfold) for jobs in (1, 2)]
        one, two, one_tenfold, two_tenfold = timings(*jobs, rounds=2)
        faster("two jobs against one", two, one, 1.7)
        faster("two jobs against one, ten times the file", two_tenfold, one_tenfold, 1.7)
        within("ten times the file against once", one_tenfold, one, 10)
        memory("once", peak_megabytes(*search("mate", games)), 200)
        memory("ten times the file", peak_megabytes(*search("mate", tenfold)), 200)


if sys.argv[1:]:
    print(visit(sys.argv[2], QUERIES[sys.argv[1]][1]))
elif DATA is None:
    sys.exit("Set CHESSLOGIC_DATA to the folder that holds master-games.pgn.")
else:
    main()
