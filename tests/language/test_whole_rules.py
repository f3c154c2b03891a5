"""Stages, borrowed moves and state, each on a position whose answer can be seen."""

import pytest
from agreement import assert_agrees
from support import ucis

import chesslogic


@pytest.fixture
def game(write):
    def position(text, fen):
        found = chesslogic.load(write(f"use chess\n{text}")).position(fen)
        assert_agrees(found, attacks=True)
        return found

    return position


def placement(position):
    return position.fen().split()[0]


def moves_from(position, square):
    return [move for move in ucis(position.legal_moves()) if move.startswith(square)]


def test_a_stage_sees_the_promoted_kind(game):
    position = game("on transform if capture then change side of to", "1r5k/P7/8/8/8/8/8/2K5 w")
    assert placement(position.play("a7b8n")) == "1n5k/8/8/8/8/8/8/2K5"


def test_stages_run_in_their_own_order_whatever_the_files(game):
    rules = ["on transform if capture then change side of to", "on return if capture then move to to h1"]
    for text in ("\n".join(rules), "\n".join(reversed(rules))):
        assert placement(game(text, "k7/8/8/8/8/1n6/K7/1R6 w").play("b1b3")) == "k7/8/8/8/8/8/K7/7r"


def test_a_choice_gives_a_move_for_each_result(game):
    text = "on rebirth if capture choose s in [h4, h5] then put enemy captured on s"
    assert moves_from(game(text, "k7/8/8/8/8/1n6/P7/4K3 w"), "a2b3") == ["a2b3,h4", "a2b3,h5"]


def test_a_failed_requirement_makes_the_move_illegal(game):
    position = game("on finish then require to.rank < 4", "k7/8/8/8/8/8/P7/4K3 w")
    assert moves_from(position, "a2") == ["a2a3"]


def test_to_a_ban_the_last_move_is_the_one_before(game):
    position = game("forbid if to.file == last.to.file", "1k6/8/8/8/8/8/8/R3K3 w").play("a1a2")
    assert moves_from(position, "b8") == ["b8b7", "b8c7", "b8c8"]
    assert "a2b2" not in moves_from(position.play("b8b7"), "a2")


def test_a_borrowed_threat_pins(game):
    text = "extend every piece { goes as kind(from - (0, 1)) instead if friend(from - (0, 1)) }"
    assert moves_from(game(text, "k3r3/4p3/8/8/8/8/4N3/4K3 w"), "e2") == ["e2e3"]


def test_a_restrained_capture_does_not_hide_another_of_the_same_piece(game):
    text = """
        extend Bishop { captures if dx == 0 and dy == 2 then remove to - (1, 1) }
        restrain if mover == Bishop and abs(dx) == 1
    """
    assert game(text, "k7/8/8/8/3P4/2n5/3B4/7K w").attackers("c3") == []
    assert game(text, "k7/8/8/8/3p4/2n5/3B4/7K w").attackers("c3", "white") == ["d2"]


def test_a_preference_for_one_side_leaves_the_other_free(game):
    position = game("prefer most dy if playing_white", "k7/8/8/8/8/8/8/4K2R w")
    assert ucis(position.legal_moves()) == ["h1h8"]
    assert moves_from(position.play("h1h8"), "a8") == ["a8a7", "a8b7"]


@pytest.mark.parametrize("kind", ["B", "mover", "kind(to)"])
def test_a_clause_may_not_ask_about_itself(write, kind):
    with pytest.raises(chesslogic.RuleError, match="lead back to itself"):
        chesslogic.load(write(f"use chess piece B {{ moves if dx == 1 and len(reach({kind}, c3)) > 0 }}"))


def test_a_threat_whose_stages_move_the_imagined_victim(game):
    text = 'on rebirth "back" if capture then put before(piece(victim)) on h4 attacks obey "back"'
    position = game(f"{text} after capture then move victim to h5", "k7/8/8/8/8/8/8/1R2K3 w")
    assert position.attackers("b5") == ["b1"]


def test_castling_is_named_by_the_partners_wing():
    position = chesslogic.load("mars_circe").position("8/1k6/8/8/8/8/4K3/7R{unmoved} w")
    assert position.play("O-O") == position.play("e2g1")


def test_attackers_lists_a_neutral_piece_under_the_side_that_it_acts_for(cli):
    answer = cli("attackers", "k7/8/8/3P{neutral}4/8/8/8/K7 w", "--rules", "neutral", "--square", "e4")
    assert answer.out.splitlines() == ["White: none", "Black: Pawn d5"]


@pytest.mark.parametrize("word", ["obeying", "ignoring"])
def test_a_files_own_function_may_have_a_rule_choosers_name(game, word):
    position = game(f"let {word}(s) = s.rank == 3 forbid if {word}(to)", "k7/8/8/8/8/8/P7/4K3 w")
    assert moves_from(position, "a2") == ["a2a4"]


def test_a_ban_for_want_of_neighbours_names_the_empty_squares():
    reason = chesslogic.load("koeko").start.why("e4")
    assert "no piece is on d3, e3, f3, d4, f4, d5, e5, f5" in str(reason)


def test_parameters_in_a_name_point_to_a_rule_file():
    with pytest.raises(chesslogic.RuleError, match=r"write `use madrasi\(rex = true\)` in one"):
        chesslogic.load("fairy+madrasi(rex = true)")


def test_a_kind_is_put_with_its_owner(write):
    with pytest.raises(chesslogic.RuleError, match="'put friend' or 'put enemy'") as caught:
        chesslogic.load(write("use chess after move then put Pawn on from"))
    assert caught.value.span.text == "Pawn"
