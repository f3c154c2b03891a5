"""`search` over ten copies of master-games.pgn against python-chess's visitors and pgn-extract, as whole processes."""

import argparse
import os
import sys
import tempfile
from pathlib import Path

import chess
import chess.pgn
from measure import (
    CHESSLOGIC,
    DATA,
    children_cpu,
    compile_bytecode,
    faster,
    memory,
    peak_megabytes,
    process,
    program,
    timings,
    within,
)


def knight_fork(board):
    for side in chess.COLORS:
        theirs = board.occupied_co[not side]
        for knight in chess.scan_forward(board.knights & board.occupied_co[side]):
            if (chess.BB_KNIGHT_ATTACKS[knight] & theirs & (board.kings | board.queens)).bit_count() >= 2:
                return True
    return False


def pin(board):
    """By python-chess's own quickest test, which is about the side to move."""
    turn, found = board.turn, False
    for board.turn in chess.COLORS:
        found = found or bool(board._slider_blockers(board.king(board.turn)))
    board.turn = turn
    return found


def fork(board):
    return any(
        (board.attacks_mask(square) & board.occupied_co[not side]).bit_count() >= 2
        for side in chess.COLORS
        for square in chess.scan_forward(board.occupied_co[side])
    )


def smothered_mate(board):
    around = chess.BB_KING_ATTACKS[board.king(board.turn)]
    return not around & ~board.occupied_co[board.turn] and board.is_checkmate()


ROYAL_FORK = "any(is(a, Knight) and count(is(b, [King, Queen]) and threatens(a, b) for b in pieces) >= 2 for a in pieces)"
QUERIES = {
    "fork": ("fork", fork),
    "royal fork": (ROYAL_FORK, knight_fork),
    "pin": ("pin", pin),
    "smothered_mate": ("smothered_mate", smothered_mate),
}
COPIES = 10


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


def copied(games, copies, folder):
    path = Path(folder, f"{copies}.pgn")
    with path.open("wb") as file:
        for _ in range(copies):
            file.write(games + b"\n")
    return path


def against_extract(extract, tenfold, folder):
    ending = Path(folder, "ending.txt")
    ending.write_text("krb kr\n")
    for name, query, option in [
        ("mate", ["mate"], "--checkmate"),
        ("material", ['material("KRB v KR")', "--either-colour"], f"-z{ending}"),
    ]:
        ours = process(*search(query[0], tenfold), *query[1:])
        ours()  # So that the cache has the machine code.
        peer = process(extract, option, "--quiet", "-s", tenfold)
        faster(f"{name}, against pgn-extract", *timings(ours, peer, rounds=3, clock=children_cpu), 1)


def against_python_chess(once, tenfold):
    """The peer reads one copy, and its time is multiplied: all but its start grows with the file."""
    [[start]] = timings(process(sys.executable, __file__, "pin", os.devnull), rounds=1, clock=children_cpu)
    for name, (query, _) in QUERIES.items():
        expected = int(process(*search(query, once))())

        def peer(name=name, expected=expected):
            assert int(process(sys.executable, __file__, name, once)()) == expected

        [ours] = timings(process(*search(query, tenfold)), rounds=2, clock=children_cpu)
        [[theirs]] = timings(peer, rounds=1, clock=children_cpu)
        faster(f"{name}, against python-chess", ours, [start + COPIES * (theirs - start)] * len(ours), 20)


def first_runs(once, folder):
    """With an empty cache, and then with one that knows the game and the file but not the query."""
    os.environ["CHESSLOGIC_CACHE"] = tempfile.mkdtemp(dir=folder)
    for name, query in (
        ("an empty cache: mate", "mate"),
        ("a new query: fork", "fork"),
        ("a new query: pin", "pin"),
    ):
        [[first, *later]] = timings(process(*search(query, once)), rounds=3, clock=children_cpu)
        within(f"{name}, against its later runs", [first] * 2, later, 2.5)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sample", action="store_true", help="time only the first runs, on one copy")
    is_sample, once = parser.parse_args().sample, DATA / "master-games.pgn"
    compile_bytecode()
    with tempfile.TemporaryDirectory() as folder:
        first_runs(once, folder)
        if is_sample:
            return
        tenfold = copied(once.read_bytes(), COPIES, folder)
        if extract := program("pgn-extract"):
            against_extract(extract, tenfold, folder)
        against_python_chess(once, tenfold)
        two, one = (process(*search("mate", tenfold, jobs)) for jobs in (2, 1))
        faster("two jobs against one", *timings(two, one, rounds=3), 1.7)
        memory("once", peak_megabytes(*search("mate", once)), 150)
        hundredfold = copied(once.read_bytes(), 100, folder)
        memory("a hundred times the file", peak_megabytes(*search("mate", hundredfold)), 150)
        two, one = (process(*search("mate", hundredfold, jobs)) for jobs in (2, 1))
        faster("two jobs against one, at a hundred times", *timings(two, one, rounds=1), 1.7)


if sys.argv[2:]:
    print(visit(sys.argv[2], QUERIES[sys.argv[1]][1]))
elif DATA is None:
    sys.exit("Set CHESSLOGIC_DATA to the folder that holds master-games.pgn.")
else:
    main()
