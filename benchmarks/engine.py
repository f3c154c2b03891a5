"""The Python interface against other libraries, and perft with no machine code, in processor time.

    python benchmarks/engine.py [calls] [first] [games] [random] [names] [questions] [perft] [fens]

A peer that is not installed is left out. bulletchess needs Python 3.13.
"""

import gc
import io
import os
import pickle
import random
import statistics
import sys
import tempfile
import time
from functools import partial
from importlib.util import find_spec
from itertools import islice
from pathlib import Path
from unittest.mock import patch

import chess
import chess.pgn
import chess.variant
from measure import DATA, children_cpu, compile_bytecode, faster, process, python_chess_perft, timings, within

import chesslogic

POSITIONS = [
    ("chess", "opening", chess.STARTING_FEN, 4),
    ("chess", "middlegame", "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1", 3),
    ("chess", "endgame", "8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - - 0 1", 4),
    ("crazyhouse", "hands", "2rn1b1r/1pp2n1p/B1PBk1pP/5p1P/P5p1/2P2RP1/RP1QNP2/1NBK4[QPp] w - - 0 1", 3),
    ("atomic", "middlegame", "rn2kb1r/1pp1p2p/p2q1pp1/3P4/2P3b1/4PN2/PP3PPP/R2QKB1R b KQkq - 0 1", 3),
    ("antichess", "start", None, 3),
    ("horde", "start", None, 4),
    ("3check", "start", None, 3),
    ("racingkings", "start", None, 3),
]
VARIANTS = os.environ.get("VARIANTS", "chess crazyhouse atomic 3check").split()
ROUNDS, A_ROUND, FIRST_RUN, GAMES = 5, 2000, 10_000, 200
CALLS = {
    "reading a FEN": ("rules.position(fen)", "kind(fen)"),
    "legal_moves": ("position.legal_moves()", "list(position.legal_moves)"),
    "play, a Move": ("position.play(move)", "position.push(move)"),
    "play, SAN": ("position.play(san)", "position.push_san(san)"),
    "is_check": ("position.is_check()", "position.is_check()"),
    "attackers": ("position.attackers('f6', 'white')", "position.attackers(True, 45)"),
    "outcome": ("position.outcome()", "position.outcome()"),
    "fen": ("position.fen()", "position.fen()"),
    "san": ("position.san(move)", "position.san(move)"),
    "is_valid": ("position.is_valid()", "position.is_valid()"),
}
"""Ours, and python-chess's."""
QUESTIONS = [
    "why(san)",
    "why_check()",
    "ask('mate')",
    "ask('count(attacked(s) for s in pieces)')",
    "ask('for p in pieces if pinned(p)')",
]


def timed(*jobs, rounds=ROUNDS):
    """Garbage is collected before each job, so that none pays for another's."""
    return timings(
        *(step for job in jobs for step in (gc.collect, job)), rounds=rounds, clock=time.process_time
    )[1::2]


def random_plies(name, count):
    """A FEN, and a move in coordinates and in SAN, for each ply of some random games."""
    chance, kind, plies = random.Random(1), chess.variant.find_variant(name), []
    while len(plies) < count:
        board = kind()
        while len(board.move_stack) < 100 and (moves := list(board.legal_moves)):
            move = chance.choice(moves)
            plies.append((board.fen(), move.uci(), board.san(move)))
            board.push(move)
    return plies[:count]


def calls():
    """Once a program is under way. Each round has other positions, and each is read anew for each call."""
    for name in VARIANTS:
        rules, kind = chesslogic.load(name), chess.variant.find_variant(name)
        plies = iter(random_plies(name, (ROUNDS + 1) * A_ROUND))
        warm_up, *rounds = ([*islice(plies, A_ROUND)] for _ in range(ROUNDS + 1))
        for fen, uci, san in warm_up:
            rules.position(fen).play(san).outcome(), rules.position(fen).san(uci)
        makers = (rules.position, lambda p, uci: p.move(uci)), (kind, lambda _, uci: chess.Move.from_uci(uci))
        moves = [
            [[move_of(read(fen), uci) for fen, uci, _ in each] for each in rounds] for read, move_of in makers
        ]
        for what, texts in CALLS.items():
            times = [], []
            for at, each in enumerate(rounds):
                for (read, _), text, own, taken in zip(makers, texts, moves, times, strict=True):
                    rows = [
                        (fen, read(fen), move, san) for (fen, _, san), move in zip(each, own[at], strict=True)
                    ]
                    names = {"rules": rules, "kind": kind, "rows": rows}
                    exec(f"def job():\n for fen, position, move, san in rows: {text}", names)
                    taken += timed(names["job"], rounds=1)[0]
            faster(f"{what}, {name}", *times)
        print()


def whole_runs(what, ours, peer):
    """Two scripts, less the interpreter's own start. The first run of ours has an empty cache."""
    with tempfile.TemporaryDirectory() as folder:
        jobs = [process(sys.executable, "-c", script) for script in ("", peer, ours, ours)]
        with patch.dict(os.environ, CHESSLOGIC_CACHE=folder):
            bare, theirs, first, later = (taken for (taken,) in timings(*jobs, rounds=1, clock=children_cpu))
    faster(f"{what}, first run", [first - bare], [theirs - bare])
    faster(f"{what}, later run", [later - bare], [theirs - bare])


def first():
    """A whole process that reads some thousands of positions and makes one call on each."""
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "plies")).write_bytes(pickle.dumps(random_plies("chess", FIRST_RUN)))
        loop = f"import pickle\nfor fen, move, san in pickle.load(open({str(path)!r}, 'rb')):\n"
        for what, (ours, peer) in CALLS.items():
            ours, peer = ("pass", "pass") if "FEN" in what else (ours, peer)
            whole_runs(
                f"{FIRST_RUN:,} FENs, {what}",
                f"import chesslogic; rules = chesslogic.load('chess')\n{loop} position = rules.position(fen); {ours}",
                f"import chess\n{loop} position = chess.Board(fen); {peer.replace('(move)', '(chess.Move.from_uci(move))')}",
            )
    print()


def games():
    if not DATA:
        return
    path = DATA / "master-games.pgn"
    whole_runs(
        f"read_games, {GAMES} games",
        f"import chesslogic\nfor _ in zip(range({GAMES}), chesslogic.read_games({str(path)!r})): pass",
        f"import chess.pgn; file = open({str(path)!r})\nfor _ in range({GAMES}): chess.pgn.read_game(file)",
    )
    whole_runs(
        "read_tags, the whole file",
        f"import chesslogic\nfor _ in chesslogic.read_tags({str(path)!r}): pass",
        f"import chess.pgn; file = open({str(path)!r})\nwhile chess.pgn.read_headers(file): pass",
    )
    text = path.read_text()

    def peer(read, count):
        file = io.StringIO(text)
        return [*islice(iter(partial(read, file), None), count)]

    for what, ours, theirs, count in [
        ("read_games", chesslogic.read_games, chess.pgn.read_game, GAMES),
        ("read_tags", chesslogic.read_tags, chess.pgn.read_headers, None),
    ]:
        jobs = (
            partial(lambda read, most: [*islice(read(path), most)], ours, count),
            partial(peer, theirs, count),
        )
        faster(f"{what}, under way", *timed(*jobs))
    print()


def by_positions(rules, plies):
    choose, position = random.Random(1).choice, rules.start
    for _ in range(plies):
        position = rules.start if position.outcome() else position
        position = position.play(choose(position.legal_moves()))


def by_games(rules, plies):
    choose, game = random.Random(1).choice, rules.game()
    for _ in range(plies):
        game = rules.game() if game.outcome() else game
        game.play(choose(game.position.legal_moves()))


def by_bulletchess(plies):
    from bulletchess import CHECKMATE, FORCED_DRAW, Board

    choose, board = random.Random(1).choice, Board()
    for _ in range(plies):
        board = Board() if board in CHECKMATE or board in FORCED_DRAW else board
        board.apply(choose(board.legal_moves()))


def by_cshogi(plies):
    from cshogi import REPETITION_DRAW, Board

    choose, board = random.Random(1).choice, Board()
    for _ in range(plies):
        board = Board() if board.is_game_over() or board.is_draw() == REPETITION_DRAW else board
        board.push(choose(list(board.legal_moves)))


def random_play(plies=100_000):
    for name, library, peer in [("chess", "bulletchess", by_bulletchess), ("shogi", "cshogi", by_cshogi)]:
        if find_spec(library):
            rules = chesslogic.load(name)
            by_games(rules, 5 * plies)
            for what, ours in [("Position", by_positions), ("Game", by_games)]:
                jobs = partial(ours, rules, plies), partial(peer, plies)
                faster(f"random play with {what}.outcome, {name}, against {library}", *timed(*jobs))
    print()


def with_names(rules, plies):
    choose, position = random.Random(1).choice, rules.start
    for _ in range(plies):
        position = rules.start if position.outcome() else position
        position = position.play(choose([move.uci() for move in position.legal_moves()]))


def names():
    """Games in which a move's name depends on the position. They have no peer."""
    for name, plies in [("duck", 2000), ("janggi", 20_000), ("checkers", 20_000), ("seirawan", 20_000)]:
        rules = chesslogic.load(name)
        by_positions(rules, 3 * plies)
        for what, job, count in [
            ("random play", by_positions, plies),
            ("with names", with_names, plies // 100),
        ]:
            (seconds,) = timed(partial(job, rules, count), rounds=3)
            print(f"a ply of {name}, {what}: {statistics.median(seconds) / count * 1e6:.1f} µs")
    print()


def questions():
    """These have no peer, so each is set against python-chess's listing of the same position's moves."""
    rules, plies = chesslogic.load("chess"), random_plies("chess", 300)
    for text in QUESTIONS:
        code, ours, peer = compile(f"position.{text}", text, "eval"), [], []
        for fen, _, san in plies:
            names, board = {"position": rules.position(fen), "san": san}, chess.Board(fen)
            names["position"].is_check()
            jobs = partial(eval, code, names), partial(list, board.legal_moves)
            own, theirs = timings(*jobs, rounds=1, clock=time.process_time)
            ours, peer = ours + own, peer + theirs
        within(text, ours, peer)
    print()


def perft_in_python():
    ratios = {}
    for name, stage, fen, depth in POSITIONS:
        kind = chess.variant.find_variant(name)
        board = kind(fen or kind.starting_fen)
        ours = partial(chesslogic.load(name).position(board.fen()).perft, depth, native=False)
        peer = partial(python_chess_perft, board, depth)
        assert ours() == peer()
        what = f"{name}, {stage}"
        ratios[what] = faster(f"perft {depth} with no machine code, {what}", *timed(ours, peer, rounds=3))
    worst = min(ratios, key=ratios.get)
    print(f"  median {statistics.median(ratios.values()):.2f} x; worst {ratios[worst]:.2f} x, {worst}\n")


def from_fens():
    for name in ("xiangqi", "shogi", "capablanca") if find_spec("pyffish") else ():
        import pyffish

        choose, rules = random.Random(1).choice, chesslogic.load(name)
        fens, position = [], rules.start
        for _ in range(200_000):
            position = position.play(choose(moves)) if (moves := position.legal_moves()) else rules.start
            fens += [position.fen()] * (len(fens) < 100)
        jobs = (
            lambda rules=rules, fens=fens: [[m.uci() for m in rules.position(f).legal_moves()] for f in fens],
            lambda name=name, fens=fens: [pyffish.legal_moves(name, fen, []) for fen in fens],
        )
        faster(f"a FEN's legal moves, {name}, against pyffish", *timed(*jobs, rounds=3))


PARTS = {
    "calls": calls,
    "first": first,
    "games": games,
    "random": random_play,
    "names": names,
    "questions": questions,
    "perft": perft_in_python,
    "fens": from_fens,
}
compile_bytecode()
for part in sys.argv[1:] or PARTS:
    PARTS[part]()
