"""What a position, a rule set and a game tell of themselves."""

import copy
import pickle
import random

import chess
import chess.variant
import pytest
from support import random_game

import chesslogic
from chesslogic import AmbiguousMoveError, MalformedMoveError


@pytest.mark.parametrize("name", ["chess", "crazyhouse", "3check"])
def test_a_position_has_what_python_chess_finds_in_its_fen(name):
    rules = chesslogic.load(name)
    assert rules.squares == chess.SQUARE_NAMES
    for position, _ in random_game(rules.start, random.Random(5), 60):
        board = chess.variant.find_variant(name)(position.fen())
        pieces = {
            chess.square_name(square): (
                chess.COLOR_NAMES[piece.color],
                chess.piece_name(piece.piece_type).title(),
            )
            for square, piece in board.piece_map().items()
        }
        assert position.pieces() == pieces
        assert (position.clock, position.move_number) == (board.halfmove_clock, board.fullmove_number)
        assert position.en_passant() == ([chess.square_name(board.ep_square)] if board.ep_square else [])
        rooks = [rook for side in ("white", "black") for _, rook in position.castling_rights(side)]
        assert rooks == [*map(chess.square_name, chess.SquareSet(board.castling_rights))]
        for colour, side in enumerate(chess.COLOR_NAMES):
            held = board.pockets[colour].count if name == "crazyhouse" else lambda _: 0
            assert position.hand(side) == {
                chess.piece_name(k).title(): held(k) for k in range(1, 7) if held(k)
            }
            given = [3 - board.remaining_checks[colour]] if name == "3check" else []
            assert [*position.counters(side).values()] == given


def test_rights_are_a_sides_own(standard):
    position = standard.position("r3k2r/8/8/3pP3/8/8/8/R3K2R w Kq d6 0 9")
    assert (position.castling_rights("white"), position.castling_rights("black")) == (
        [("e1", "h1")],
        [("e8", "a8")],
    )
    assert position.en_passant() == ["d6"]
    assert standard.start.play("e4").en_passant() == []
    with pytest.raises(chesslogic.ChessLogicError, match="a side is"):
        position.hand("red")


def test_squares_and_pieces_of_other_boards():
    assert len(chesslogic.load("glinski").squares) == 91
    position = chesslogic.load("neutral").position("4k3/8/8/8/3R{neutral}4/8/8/4K3 w - -")
    assert position.pieces() == {"e1": ("white", "King"), "d4": ("neutral", "Rook"), "e8": ("black", "King")}


def test_is_legal(standard):
    position = standard.position("4k3/8/8/8/8/8/8/1N2KN2 w - -")
    assert position.is_legal("Nc3") and position.is_legal(chess.Move.from_uci("b1d2"))
    assert not position.is_legal("Nc4") and not position.is_legal(standard.start.move("e4"))
    assert not position.is_legal(chess.Move.null()) and not position.is_legal("--")
    with pytest.raises(AmbiguousMoveError):
        position.is_legal("Nd2")
    with pytest.raises(MalformedMoveError):
        position.is_legal("knight")


def test_anything_with_coordinates_is_a_move(standard):
    move, game = chess.Move.from_uci("g1f3"), standard.game()
    assert game.play(move) == standard.start.play(move) == standard.start.play("Nf3")
    assert (standard.start.san(move), standard.start.move(move).piece) == ("Nf3", "Knight")
    assert standard.start.why(move)
    assert (
        standard.start.svg(arrows=[move])
        == standard.start.svg(arrows=move)
        == standard.start.svg(arrows="g1f3")
    )
    with pytest.raises(MalformedMoveError, match="unlike this tuple"):
        standard.start.play(("g1", "f3"))


@pytest.mark.parametrize(
    "copied", [chesslogic.Game.copy, copy.copy, lambda game: pickle.loads(pickle.dumps(game))]
)
def test_a_copy_changes_apart(copied):
    (game,) = chesslogic.read_games('[White "A"]\n\n1. Nf3 {a} Nf6 (1... d5 {b}) 2. Ng1 Ng8 1-0')
    before, other = game.pgn(), copied(game)
    assert (other.pgn(), other.repetitions()) == (before, 2)
    other.tags["White"] = "B"
    other.notes[1].comments.clear()
    other.notes[2].variations[0].play("d4")
    other.play("e4")
    assert (game.pgn(), other.result()) == (before, "*")


def test_notes_keep_in_step_with_the_moves(standard):
    game = standard.game()
    game.play("e4")
    notes = game.notes
    game.play(game.position.move("e5"))
    game.play("Nf3 Nc6")
    game.undo()
    assert notes is game.notes and notes == [chesslogic.Note()] * 4


class Annotated(chesslogic.Game):
    def __init__(self, rules, annotator):
        super().__init__(rules.start)
        self.annotator = annotator


@pytest.mark.parametrize(
    "copied", [chesslogic.Game.copy, copy.copy, copy.deepcopy, lambda game: pickle.loads(pickle.dumps(game))]
)
def test_a_copy_keeps_its_class_and_what_a_program_has_added(standard, copied):
    game = Annotated(standard, "me")
    game.play("e4")
    other = copied(game)
    other.play("e5")
    assert (type(other), other.annotator, len(other.moves), len(game.moves)) == (Annotated, "me", 2, 1)


def test_a_move_is_not_changed_for_other_positions(standard):
    with pytest.raises(AttributeError):
        standard.start.move("e4").promotion = "Queen"
    assert standard.start.move("e4").promotion is None


@pytest.mark.parametrize("read", [chesslogic.read_games, chesslogic.read_tags])
def test_a_missing_file_with_a_space_in_its_name(read, tmp_path):
    for name in ("my games.pgn", "My Games/all.PGN.zst"):
        with pytest.raises(chesslogic.ChessLogicError, match="there is no file"):
            read(name)
    (folder := tmp_path / "my games").mkdir()
    with pytest.raises(chesslogic.ChessLogicError, match="is a folder"):
        read(str(folder))
    assert len(list(read("1.e4 d5 2.exd5"))) == 1


@pytest.mark.parametrize("name", ["racingkings", "minishogi"])
def test_the_order_of_moves_is_the_same_before_and_after_tables_are_filled(name):
    start = chesslogic.loads(f'use {name}  about "Its tables are not in the cache."').start
    chance, position, listed = random.Random(3), start, []
    for _ in range(30):
        listed.append((position, moves := position.legal_moves()))
        position = position.play(chance.choice(moves)) if moves else start
    assert [position.legal_moves() for position, _ in listed] == [moves for _, moves in listed]
