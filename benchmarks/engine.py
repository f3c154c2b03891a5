"""The Python interface, and perft with no machine code, against python-chess and pyffish, in processor time."""

import random
import statistics
import time
from functools import partial

import chess
import chess.variant
import pyffish
from measure import faster, python_chess_perft, timings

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
WALK_PLIES = 3

timed = partial(timings, clock=time.process_time)


def both(name, fen):
    kind = chess.variant.find_variant(name)
    board = kind(fen or kind.starting_fen)
    return chesslogic.load(name).position(board.fen()), board


def summary(ratios):
    worst = min(ratios, key=ratios.get)
    print(f"  median {statistics.median(ratios.values()):.2f} x; worst {ratios[worst]:.2f} x, {worst}\n")


def perft_in_python():
    ratios = {}
    for name, stage, fen, depth in POSITIONS:
        position, board = both(name, fen)
        ours, peer = partial(position.perft, depth, native=False), partial(python_chess_perft, board, depth)
        assert ours() == peer()
        what = f"{name}, {stage}"
        ratios[what] = faster(
            f"perft {depth} with no machine code, {what}", *timed(ours, peer, rounds=3), 0.5
        )
    summary(ratios)


def walk(position, plies):
    """Every move is played, those of the last ply too."""
    return sum(walk(position.play(move), plies - 1) for move in position.legal_moves()) if plies else 1


def walk_board(board, plies):
    if not plies:
        return 1
    count = 0
    for move in list(board.legal_moves):
        board.push(move)
        count += walk_board(board, plies - 1)
        board.pop()
    return count


def walks():
    """As in any long loop, the kernel is machine code by now."""
    ratios = {}
    for name, stage, fen, _ in POSITIONS[:5]:
        position, board = both(name, fen)
        plies = WALK_PLIES - (position.perft(WALK_PLIES, native=True) > 50_000)
        ours, peer = partial(walk, position, plies), partial(walk_board, board, plies)
        assert ours() == peer()
        what = f"{name}, {stage}"
        ratios[what] = faster(f"legal_moves and play, {what}", *timed(ours, peer), 2.2)
    summary(ratios)


def random_games(name, count, plies=80):
    chance, rules = random.Random(1), chesslogic.load(name)
    for _ in range(count):
        position = rules.start
        for _ in range(plies):
            if not (moves := sorted(position.legal_moves(), key=str)):
                break
            move = chance.choice(moves)
            yield position, move
            position = position.play(move)


def questions():
    played = [(p, p.san(move), chess.Board(p.fen())) for p, move in random_games("chess", 30)]
    positions, sans, boards = zip(*played, strict=True)

    def push_all():
        for san, board in zip(sans, boards, strict=True):
            board.push_san(san)
            board.pop()

    def attackers(board):
        """The square is one that nothing is taken on en passant, which we count as an attack."""
        return sorted(map(chess.square_name, board.attackers(chess.WHITE, chess.F6)))

    for what, ours, peer in [
        ("is_check", lambda: [p.is_check() for p in positions], lambda: [b.is_check() for b in boards]),
        (
            "attackers, by name",
            lambda: [p.attackers("f6", "white") for p in positions],
            lambda: list(map(attackers, boards)),
        ),
    ]:
        assert ours() == peer()
        faster(what, *timed(ours, peer, rounds=15), 1)
    listing = timed(
        lambda: [p.legal_moves() for p in positions], lambda: [list(b.legal_moves) for b in boards]
    )
    faster("legal_moves", *listing, 1)
    faster("playing a SAN move", *timed(lambda: [p.play(san) for p, san, _ in played], push_all), 1)


def from_fens(name):
    rules, fens = chesslogic.load(name), [position.fen() for position, _ in random_games(name, 2)]
    ours, peer = timed(
        lambda: [[move.uci() for move in rules.position(fen).legal_moves()] for fen in fens],
        lambda: [pyffish.legal_moves(name, fen, []) for fen in fens],
        rounds=3,
    )
    faster(f"a FEN's legal moves, {name}, against pyffish", ours, peer, 3)


perft_in_python()
walks()
questions()
for game in ("xiangqi", "shogi", "capablanca"):
    from_fens(game)
