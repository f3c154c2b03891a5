"""FENs, grids and moves carry attributes, variables, walls and holes."""

import random
import re
from contextlib import suppress

import pytest
from inventions import CONDITION_RULES, invented_position, with_attributes
from support import EXHAUSTIVE, ROOT, random_game, ucis, within_limits

import chesslogic
from chesslogic import PositionError
from chesslogic.authoring import catalogue
from chesslogic.formats.fen.operations import variable_texts

CONDITIONS = sorted(path.stem for path in ROOT.glob("rules/conditions/*/*.rules"))
ONLY_PIECES = ("fairy_kings", "fairy_pawns")
"""Their grids have no castling rights, as in chess."""
MOST_MOVES = 200
"""A mix with more, as where a rebirth may go anywhere, is too slow to follow."""
OPEN_FILES = "r3k2r/1P3p2/2n5/3pP3/1r4N1/5R2/P5p1/R3K2R w KQkq d6 0 1"
DRESSED = """
use chess
attribute neutral  attribute royal  attribute kamikaze  attribute origin = here
variable taken per side = 0  variable away = nobody  variable spot = nowhere  variable id = false
variable lost = nothing
walls [b5]  holes [c5]
restrain if to == last.from and last.capture
"""
SMALL = """
board 5 x 5  code "Invented"
royal piece K "K" {
  goes if max(abs(dx), abs(dy)) == 1
  castles with p in [from + (2, 0)] if to == from + (1, 0) then move p to from
}
piece A "A" {
  moves if dx == 0 and dy == 1  captures if abs(dx) == 1 and dy == 1
  moves if dx == 0 and dy == 2 and unmoved(from)
  promotes to B, C if to.rank == ranks
}
piece B "B" { goes if to - from in symmetric(1, 2) }
piece C "C" { goes if (dx == 0 or dy == 0) and all(empty(s) for s in between(from, to)) }
"""
REBORN = """
use chess
on rebirth if capture and captured == Rook and empty(h8)
  then put enemy Rook on h8 then give unmoved to h8
"""


def future(position):
    return {move.uci(): position.play(move).fen() for move in position.legal_moves()}


def assert_reads_back(start, chance, plies):
    for position, move in random_game(start, chance, plies):
        again = position.rules.position(position.fen())
        assert again == position, position.fen()
        assert position.rules.position(str(position)) == position, str(position)
        if move:
            assert ucis(again.legal_moves()) == ucis(position.legal_moves()), position.fen()
            assert again.play(move) == position.play(move), position.fen()
            with_choices = [each for each in position.legal_moves() if not each.uci().isalnum()]
            for each in [move, *with_choices[:6]]:
                assert position.move(position.san(each)) == position.move(each.uci()) == each


@pytest.mark.parametrize("seed", range(len(CONDITION_RULES)))
def test_invented_conditions_read_back(rules_of, seed):
    chance = random.Random(seed)
    rules = rules_of(f"{SMALL}\n{CONDITION_RULES[seed]}")
    start = with_attributes(rules.position(invented_position(chance, (5, 5)), puzzle=False), chance)
    assert_reads_back(start, chance, 12 if EXHAUSTIVE else 5)


@pytest.mark.parametrize(
    "name", [name for name in CONDITIONS if name not in ONLY_PIECES][:: 1 if EXHAUSTIVE else 24]
)
def test_shipped_conditions_read_back(name):
    chance = random.Random(name)
    start = chesslogic.load(name).position("r3k2r/1P3p2/2n5/3pP3/1b4N1/5Q2/P5p1/R3K2R w KQkq d6 0 1")
    assert_reads_back(with_attributes(start, chance), chance, 10)


def prospects(position):
    """What a player can see of a position's future. A count's FEN has no clock, so claims are left out.

    Two lists for `diagram` may differ by kinds that make no difference, and equal positions show that they do.
    """
    return (
        position,
        re.sub("diagram [^;]*;", "", position.fen()),
        ucis(position.legal_moves()),
        position.outcome(),
    )


def assert_fen_holds_the_state(position, chance, plies):
    """A copy that goes through a FEN at every ply keeps up with a position that never does."""
    copy, moved = position, set()
    for _ in range(plies):
        # What a tally counts is history, like a repetition, so a FEN leaves it out unless told.
        tallies = variable_texts(position.rules.context.ruleset, position.setup)
        copy = position.rules.position(" ".join([copy.fen(), *(t for t in tallies if t not in copy.fen())]))
        assert prospects(copy) == prospects(position), position.fen()
        moves = sorted(position.legal_moves(), key=str)
        if not 0 < len(moves) < MOST_MOVES:
            return
        # Captures set conditions to work, and pieces that stay at home keep their rights.
        captures = [move for move in moves if move.target and position.piece_at(move.target)]
        liked = chance.choice([captures, captures, [move for move in moves if move.origin in moved], moves])
        move = chance.choice(liked or moves)
        moved.add(move.target)
        position, copy = position.play(move), copy.play(move.uci())


def test_a_mark_that_no_piece_can_use_is_nothing_to_an_ending_that_looks_back():
    rules = chesslogic.load("xiangqi+gothic")
    after = rules.start.play("b2b4")
    assert rules.position(after.fen()) == after


def random_mix(chance):
    """A position of a game with a condition or two, and now and then a second game."""
    games = catalogue.names(catalogue.Group.GAME)
    while True:
        names = [
            *chance.sample(games, chance.choice([1, 1, 1, 2])),
            *chance.sample(CONDITIONS, chance.randint(1, 2)),
        ]
        with suppress(chesslogic.ChessLogicError):  # They contradict each other, or the start doesn't fit.
            rules = chesslogic.load("+".join(names))
            start = rules.start
            if chance.random() < 0.5 and "KQkq" in start.fen():
                with suppress(PositionError):
                    start = with_attributes(rules.position(OPEN_FILES), chance)
            if 0 < len(start.legal_moves()) < MOST_MOVES:
                return start


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("seed", range(400 if EXHAUSTIVE else 3))
def test_a_fen_holds_the_state_of_a_random_mix(seed):
    chance = random.Random(seed)
    with within_limits():
        assert_fen_holds_the_state(random_mix(chance), chance, 60)


@pytest.mark.parametrize("name", ["almost+kobul_kings", "kobul_kings+almost", "seirawan+kobul_kings"])
def test_a_rook_keeps_its_right_while_its_king_is_another_piece(name):
    rules = chesslogic.load(name)
    position = rules.position("4k2r/8/8/np6/8/8/8/R3K3 w k - 0 1")
    for move in ["Rxa5", "b4", "Ra4", "b3", "Rb4", "b2", "Rxb2"]:
        position = rules.position(position.play(move).fen())
    assert "e8g8" in ucis(position.legal_moves())


@pytest.mark.parametrize(
    ("rules", "fen", "sans"),
    [
        ("use chess", "4k3/8/8/8/8/8/8/4K2R w K", {"O-O,f1,h1,a3", "O-O,f1,h1,b3"}),
        ("use crazyhouse", "4k3/8/8/8/8/8/8/4K3[N] w", {"N@e4,a3", "N@e4,b3"}),
        ("use minishogi", "2k2/4S/5/5/4K w", {"Se5=+S,a3", "Se5=+S,b3", "Se5,a3"}),
    ],
)
def test_castling_drops_and_promotions_keep_their_choices(rules_of, rules, fen, sans):
    choice = "on finish choose s in [a3, b3] then put friend Pawn on s"
    position = rules_of(f"{rules}\n{choice}").position(fen)
    assert sans <= {position.san(move) for move in position.legal_moves()}
    for move in position.legal_moves():
        assert position.move(position.san(move)) == position.move(f"{move.uci()}!") == move


def test_a_grid_has_the_same_marks(rules_of):
    rules = rules_of(DRESSED)
    position = rules.position("4k3/8/8/8/3R{neutral}4/8/q{royal,kamikaze}7/^3K2R b K - 2 7 spot e4;")
    lines = [" ".join(line.split()) for line in str(position).splitlines()]
    assert lines[3:] == [
        "5 . (*) (^) . . . . .",
        "4 . . . R{neutral} . . . .",
        "3 . . . . . . . .",
        "2 q{royal,kamikaze} . . . . . . .",
        "1 (^) . . . K . . R",
        "a b c d e f g h",
        "state: b K - 2 7 spot e4;",
    ]
    assert rules.position("\n".join(lines)) == position
    assert rules.position("\n".join(lines[:-1])).fen() == f"{position.fen().split()[0]} w - - 0 1"
    assert (position.piece_at("d4"), position.piece_at("b5")) == (("neutral", "Rook"), None)
    with pytest.raises(PositionError, match="no attribute 'loyal'") as error:
        rules.position("\n".join(lines).replace("royal", "loyal"))
    assert error.value.span.line == 7


@pytest.mark.parametrize(
    "fen",
    [
        "4k3/8/8/1*^5/3R{neutral}4/8/q{royal,kamikaze}7/4K2R{origin=a1} w K - 0 1",
        "4k3/8/8/1^*5/8/8/8/4K{origin=-}3 b - - 3 9 taken 1 -2; away q{royal,origin=d8}; spot e4;",
        "4k3/8/8/2^5/8/8/8/4K3 w - - 0 1 cleared b5; variable.id true; lost N; last.from e2; last.capture true;",
        "4k2R{neutral}/8/8/1*^5/8/8/8/R{neutral}3K3 w Qk - 0 1",
    ],
)
def test_a_fen_prints_as_it_was_read(rules_of, fen):
    assert rules_of(DRESSED).position(fen).fen() == fen


def test_what_the_rules_imply_may_be_left_out(rules_of):
    position = rules_of(DRESSED).position("4k3/8/8/8/8/8/r{ neutral , origin=a2 }7/4K3 w - - 0 1 spot -;")
    assert position.fen() == "4k3/8/8/1*^5/8/8/R{neutral}7/4K3 w - - 0 1"


def test_a_lone_unmoved_king_matters_where_its_rook_may_be_reborn(rules_of):
    rules = rules_of(REBORN)
    unmoved, moved = (rules.position(f"4{king}3/8/8/8/8/8/r7/K7 w - - 0 1") for king in ("k{unmoved}", "k"))
    assert unmoved != moved
    assert unmoved.fen() == "4k{unmoved}3/8/8/8/8/8/r7/K7 w - - 0 1"
    assert unmoved.play("Kxa2").fen() == "4k2r/8/8/8/8/8/K7/8 b k - 0 1"
    assert moved.play("Kxa2").fen() == "4k2r{unmoved}/8/8/8/8/8/K7/8 b - - 0 1"


def test_a_piece_that_has_come_home_is_not_unmoved(rules_of):
    rules = rules_of("use chess extend Knight { moves if unmoved(from) and to - from == (0, 2) }")
    position = rules.start
    for move in ["Nf3", "a6", "Ng1", "a5"]:
        position = position.play(move)
    assert "/RNBQKBN{-unmoved}R w" in position.fen()
    assert future(rules.position(position.fen())) == future(position)


def test_a_neutral_pawn_is_taken_en_passant(rules_of):
    position = rules_of("use chess attribute neutral").position("4k3/3P{neutral}4/8/4P3/8/8/8/4K3 b")
    again = position.rules.position(position.play("d5").fen())
    assert again.play("exd6").fen() == "4k3/8/3P4/8/8/8/8/4K3 b - - 0 2"


@pytest.mark.parametrize(
    ("rank", "rest", "message", "place"),
    [
        ("R{kamikazi}7", "", "no attribute 'kamikazi'.*kamikaze", "kamikazi"),
        ("R{royal,royal}7", "", "given twice", "royal"),
        ("R{royal=a1}7", "", "takes no value", "a1"),
        ("R{origin}7", "", "holds a square", "origin"),
        ("R{origin=k9}7", "", "not a square", "k9"),
        ("R{royal neutral}7", "", "commas", "royal neutral"),
        ("8", "taken 1;", "two values", "taken"),
        ("8", "taken 1 x;", "whole number", "x"),
        ("8", "spot e4; spot e5;", "given twice", "spot"),
        ("8", "away QR;", "one piece", "QR"),
        ("8", "away Q{dark};", "no attribute 'dark'", "dark"),
        ("8", "last.capture yes;", "true or false", "yes"),
    ],
)
def test_a_slip_is_named_with_its_place(rules_of, rank, rest, message, place):
    with pytest.raises(PositionError, match=message) as error:
        rules_of(DRESSED).position(f"4k3/8/8/8/{rank}/8/8/4K3 w - - 0 1 {rest}")
    assert error.value.span.text == place


@pytest.mark.parametrize(
    ("rank", "message"), [("R{neutral}7", r"\+neutral"), ("*7", "has no walls"), ("^7", "has no holes")]
)
def test_state_that_the_rules_lack_is_refused(rules_of, rank, message):
    with pytest.raises(PositionError, match=message):
        rules_of("use chess").position(f"4k3/8/8/8/{rank}/8/8/4K3 w")


def test_a_misspelt_variable_is_warned_of(rules_of):
    position = rules_of(DRESSED).position("4k3/8/8/8/8/8/8/4K3 w - - 0 1 sport e4; bm Kd1;")
    assert [warning.split(":")[0] for warning in position.warnings()] == ["'sport' is not read"]


def test_a_piece_list_has_attributes_and_a_title_is_no_piece_list(rules_of):
    rules = rules_of(DRESSED)
    position = rules.position("White Kamikaze Qa1 Neutral Rb2 Black Royal Qh8")
    assert position.fen() == "7q{royal}/8/8/1*^5/8/8/1R{neutral}6/Q{kamikaze}7 w - - 0 1"
    assert rules.position(f"White wins with Qa8\n{position}") == position
