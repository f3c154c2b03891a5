"""Each command on a small input and a large one: whole processes, with an empty cache and then again.

Arguments pick commands.
"""

import os
import random
import sys
import tempfile
from pathlib import Path

import chess
from measure import CHESSLOGIC, ROOT, children_cpu, compile_bytecode, process, timings

EXAMPLES = ROOT / "examples"
OPEN = "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1"
ROWS = 5_000


def random_fens():
    chance, board = random.Random(1), chess.Board()
    for _ in range(ROWS):
        board = chess.Board() if board.is_game_over() or board.ply() == 100 else board
        board.push(chance.choice(list(board.legal_moves)))
        yield f"{board.fen()}\n"


def cases(fens):
    return {
        "moves": ["moves", OPEN],
        "moves in shogi": ["moves", "start", "--rules", "shogi"],
        "moves on 26 x 26": ["moves", "start", "--rules", EXAMPLES / "colossus.rules"],
        "moves of each row": ["moves", fens, "--each"],
        "check of each row": ["check", fens, "--each"],
        "why": ["why", OPEN, "Ke2"],
        "attackers": ["attackers", OPEN, "--square", "d5", "--why"],
        "ask": ["ask", OPEN, "fork"],
        "ask of each row": ["ask", fens, "fork", "--each"],
        "search of the rows": ["search", "pin", fens, "--count", "--jobs", 1],
        "retract": ["retract", OPEN],
        "show": ["show", "Rose", "--rules", "fairy"],
        "lint": ["lint", ROOT / "rules" / "fairy.rules"],
        "test": ["test", ROOT / "rules" / "chess.rules"],
        "solve": ["solve", "White Kc1 Nb4 Black Ka1 Pa3", "#2", "--rules", "fairy"],
        "best to depth 5": ["best", OPEN, "--depth", 5],
        "best to depth 5 in shogi": ["best", "start", "--depth", 5, "--rules", "shogi"],
        "playtest of two games": ["playtest", "--games", 2, "--jobs", 1],
    }


def main(chosen):
    compile_bytecode()
    import_chess = process(sys.executable, "-c", "import chess")
    with tempfile.TemporaryDirectory() as folder:
        fens = Path(folder, "positions.fen")
        fens.write_text("".join(random_fens()))
        for what, command in cases(fens).items():
            if not chosen or command[0] in chosen:
                os.environ["CHESSLOGIC_CACHE"] = tempfile.mkdtemp(dir=folder)
                ours, peer = timings(
                    process(CHESSLOGIC, *command), import_chess, rounds=2, clock=children_cpu
                )
                first, later = (f"{each:5.2f} s, {each / min(peer):5.1f} x" for each in ours)
                print(f"{what:28} first {first}   later {later} as long as `import chess`", flush=True)


main(sys.argv[1:])
