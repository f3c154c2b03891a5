import random

import pytest
from support import GAMES, random_game

import chesslogic

CASTLING = "r3k2r/8/b7/8/8/8/8/RN2K2R w KQ -"


@pytest.mark.parametrize(
    ("name", "fen", "move", "words"),
    [
        ("chess", "start", "Nf3", "Nf3 is legal\nthe knight on g1 goes to f3\n  rules/chess.rules:40"),
        ("chess", "start", "e4e5", "no such piece: White has no piece on e4"),
        ("chess", "start", "e7e5", "it is White's move"),
        ("chess", "start", "e2d3", "illegal\nthere is nothing to capture on d3, and the pawn"),
        ("xiangqi", "start", "b3b8", "there is no hurdle: no piece is on b4, b5, b6, b7"),
        ("xiangqi", "1r2k4/9/1p7/1p7/9/9/9/1C7/9/3K5 w", "b3b10", "hurdles: there are pieces on b7 and b8"),
        ("grasshopper", "7k/8/8/8/3G4/8/8/K7 w", "d4d7", "there is no hurdle: d6 is empty"),
        ("chess", "start", "exd3", "there is nothing to capture on d3"),
        ("chess", "k7/8/8/8/8/8/8/4K2R w K -", "Kg1", "castling is written O-O"),
        ("chess", "start", "Nf4", "wrong shape"),
        ("chess", "start", "Nd2", "d2 is occupied by a friendly pawn"),
        ("chess", "start", "Nxf3", "nothing to capture on f3"),
        ("chess", "k7/8/8/8/3p4/8/8/K2R4 w", "Rd8", "blocked on d4"),
        ("chess", "4k3/8/8/8/1b6/2N5/8/4K1N1 w", "Nd5", "the king would be attacked by the bishop on b4"),
        ("chess", CASTLING, "O-O", "f1 is attacked by the bishop on a6"),
        ("chess", CASTLING, "O-O-O", "b1 is occupied"),
        ("chess", CASTLING.replace("KQ", "-"), "O-O", "the king has moved"),
        ("chess", CASTLING.replace("KQ", "Q"), "e1g1", "the rook on h1 has moved"),
        ("chess", "k7/8/8/8/8/8/4K3/7R w", "O-O", "the king has moved"),
        ("chess", "k7/8/8/8/8/8/8/KN3N2 w", "Nd2", "two knights can go there"),
        ("chess", "k7/4P3/8/8/8/8/8/K7 w", "e8", "must promote"),
        ("chess", "k7/4P3/8/8/8/8/8/K7 w", "e8=K", "can't promote to a king"),
        ("chess", "k7/8/8/3pP3/8/8/8/K7 w", "exd6", "en passant: d6 was not passed by the last move"),
        ("chess", "k7/1Q6/K7/8/8/8/8/8 w", "Qxa8", "the king is never captured"),
        ("xiangqi", "4k4/9/9/9/9/9/9/9/2R6/2NK5 w", "c1d3", "the horse's leg on c2 is blocked"),
        ("antichess", "8/8/8/3p4/4P3/8/8/8 w", "e5", "e4d5 must be played"),
        ("crazyhouse", "start", "N@f3", "White has no knight in hand"),
        ("crazyhouse", "k7/8/8/8/8/8/8/K7[P] w", "P@e8", "a pawn can't stand on e8"),
        ("kingofthehill", "k7/8/8/8/4K3/8/8/8 b", "Kb8", "the game is over"),
    ],
)
def test_in_a_players_words(name, fen, move, words):
    explanation = chesslogic.load(name).position(fen).why(move)
    assert words in str(explanation)
    assert explanation.holds == ("is legal" in words)


@pytest.mark.parametrize("name", GAMES)
@pytest.mark.sampled(2)
def test_any_pair_of_squares_in_any_game(name):
    chance, rules = random.Random(3), chesslogic.load(name)
    *_, (position, _) = random_game(rules.start, chance, 24)
    names, legal = rules.context.ruleset.board.names, {move.uci() for move in position.legal_moves()}
    own = [square for square in names if (position.piece_at(square) or [""])[0] == position.turn]
    for text in [*sorted(legal)[:1], *(chance.choice(own) + chance.choice(names) for _ in range(4))]:
        explanation = position.why(text)
        assert explanation.holds == (text in legal)
        assert explanation.reasons[0].rule is not None


def test_a_stage_that_asks_about_mate_is_told():
    position = chesslogic.load("lost_pieces").position("n6k/8/3P4/2P5/8/8/8/1R5K w - - 0 1")
    assert "knight on a8 is removed" in str(position.why("Ra1"))


def test_friends_stay_the_movers_inside_opponent(rules_of):
    rules = rules_of("use chess extend Rook { moves if leap(1, 1) and opponent(friend(to + (0, 1))) }")
    assert "b1 holds no enemy piece" in str(rules.position("4k3/8/8/8/8/8/8/RR2K3 w").why("a1b2"))
