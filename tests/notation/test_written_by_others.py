"""What python-chess and pyffish write is read as they mean it."""

import itertools
import random

import chess
import chess.variant
import pytest
from support import EXHAUSTIVE, GAMES, random_game

import chesslogic

SEEDS = range(10 if EXHAUSTIVE else 1)
OPERATIONS = {"acd": 10, "c0": 'a; "b" hmvc 9; _ ./././././././././.', "noop": None, "Own_1": 0.5}


def passant_boards(kind):
    """After a double step on each file by each side, with and without a pawn that can take it."""
    for file, black, taker in itertools.product(range(8), (False, True), (False, True)):
        board = kind("r3k2r/8/8/8/8/8/8/R3K2R w KQkq - 0 31")
        board.set_piece_at(chess.square(file, 1), chess.Piece.from_symbol("P"))
        if taker:
            board.set_piece_at(chess.square(file - 1 if file else 1, 3), chess.Piece.from_symbol("p"))
        move = chess.Move(chess.square(file, 1), chess.square(file, 3))
        if black:
            board = board.mirror()
            move = chess.Move(chess.square_mirror(move.from_square), chess.square_mirror(move.to_square))
        board.push(move)
        yield board


def epd(board, operations, options):
    if chess.__version__.startswith("1."):
        return board.epd(**options, **operations)
    return board.epd(operations, **options)


def spellings(board):
    clocks = {"hmvc": board.halfmove_clock, "fmvn": board.fullmove_number}
    for shredder, passant in itertools.product((False, True), ("legal", "fen", "xfen")):
        for promoted in (None, True) if board.uci_variant == "crazyhouse" else (None, True, False):
            options = {"shredder": shredder, "en_passant": passant, "promoted": promoted}
            yield board.fen(**options)
            yield epd(board, clocks, options)
            yield epd(board, {**OPERATIONS, "bm": list(board.legal_moves)[:2], **clocks}, options)


@pytest.mark.parametrize("name", ["chess", "crazyhouse", "3check", "atomic", "giveaway", "kingofthehill"])
def test_every_en_passant_file(name):
    rules = chesslogic.load(name)
    for board in passant_boards(chess.variant.find_variant(name)):
        for text in set(spellings(board)):
            assert rules.position(text).fen() == board.fen(), text


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize(
    "name", ["fischerandom", "crazyhouse", "3check", "antichess", "horde", "racingkings"]
)
def test_python_chess_games(name, seed):
    chance, rules = random.Random(seed), chesslogic.load(name)
    shuffled = chess.Board.from_chess960_pos(chance.randrange(960))
    board = shuffled if name == "fischerandom" else chess.variant.find_variant(name)()
    while board.ply() < (100 if EXHAUSTIVE else 40) and not board.is_game_over():
        for text in chance.sample(list(spellings(board)), 3):
            position = rules.position(text)
            assert (position.fen(), position.warnings()) == (board.fen(), []), text
        board.push(chance.choice(sorted(board.legal_moves, key=str)))


def test_python_chess_diagrams(standard):
    board = chess.Board("r3k3/8/8/1Pp5/8/8/8/4K2R w - - 0 1")
    for text in (str(board), board.unicode(), board.unicode(borders=True), board.unicode(empty_square=".")):
        assert standard.position(text).fen() == board.fen(), text


def test_every_en_passant_file_from_pyffish(standard):
    pyffish = pytest.importorskip("pyffish")
    for board in passant_boards(chess.Board):
        text = pyffish.get_fen("chess", board.root().fen(), [board.peek().uci()])
        assert standard.position(text).fen() == board.fen(), text


def but_the_clock(position):
    fields = position.fen().split()
    return fields[:-2] + fields[-1:]


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("name", GAMES)
@pytest.mark.sampled(3)
def test_pyffish_games(name, seed, rules_of):
    pyffish = pytest.importorskip("pyffish")
    shuffled, is_shogi = name == "fischerandom", name.endswith("shogi")
    rules = chesslogic.load(name)
    notations = [pyffish.NOTATION_SAN, pyffish.NOTATION_LAN]
    notations += [pyffish.NOTATION_DEFAULT, pyffish.NOTATION_SHOGI_HODGES] * is_shogi
    chance, fen = random.Random(seed), pyffish.start_fen(name)
    for position, move in random_game(rules.start, chance, 120 if is_shogi or EXHAUSTIVE else 40):
        read = rules.position(fen)
        assert (but_the_clock(read), read.warnings()) == (but_the_clock(position), []), fen
        if move is None:
            break
        for notation in (pyffish.NOTATION_SAN, chance.choice(notations[1:])):
            text = pyffish.get_san(name, fen, move.uci(), shuffled, notation)
            assert position.move(text).uci() == move.uci(), (fen, text)
        if is_shogi:
            sfen = pyffish.get_fen(name, fen, [], False, True)
            assert but_the_clock(rules.position(sfen)) == but_the_clock(position), sfen
        fen = pyffish.get_fen(name, fen, [move.uci()], shuffled, False, chance.random() < 0.5)


@pytest.mark.parametrize("count_started", [0, -1, 119])
def test_a_count_from_pyffish(count_started):
    pyffish = pytest.importorskip("pyffish")
    start, moves = "7k/6M1/8/8/8/8/8/KR6 b - - 0 60", ["h8g7", "b1b2"]
    text = pyffish.get_fen("makruk", start, moves, False, False, True, count_started)
    assert text.split()[3].isdigit()
    assert chesslogic.load("makruk").position(text).fen() == text
