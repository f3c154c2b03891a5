"""Solving, and the other questions about a position, in a real browser."""

import pytest
from support import EXHAUSTIVE

WIDTH = 400
MORPHY = "kbK5/pp6/1P6/8/8/8/8/R7 w - - 0 1"


def solve(tab, stipulation, verdict=""):
    tab.enter("#stipulation", stipulation)
    tab("#verdict").to_contain_text(verdict or f"{stipulation}:")


def rows(tab):
    return [" ".join(row.split()) for row in tab.page.locator("#solution > *").all_text_contents()]


def written(result):
    return [" ".join(line.split()) for line in result.out.splitlines()]


def move(tab, text):
    return tab.page.locator("#solution .move", has_text=text).last


def test_the_verdict_belongs_to_its_diagram(tab):
    tab.open(game="chess", fen=MORPHY, job="solve")
    solve(tab, "#2")
    tab("#verdict").to_have_text("#2: sound (1 key)")
    move(tab, "Ra6!").click()
    tab("#turn").to_have_text("Black to move")
    with tab.page.expect_response("**/api/solve"):
        tab.press("Solve")
    tab("#verdict").to_have_text("#2: sound (1 key)")
    move(tab, "b7#").click()
    tab("#score").to_have_text("1.Ra6bxa62.b7#")
    tab("#board").to_be_in_viewport(ratio=0.99)
    tab("#turn").to_have_text("White wins by checkmate")
    tab.press("First position")
    tab.press("Set up")
    tab.press("black Pawn")
    tab.click("h4")
    tab("#verdict, #solution").to_have_text(["", ""])
    tab.press("Undo")
    tab("#verdict").to_contain_text("sound")
    tab.enter("#fen", "8/8/8/8/8/8/6k1/4KR1R")
    tab("#verdict").to_be_empty()
    solve(tab, "#3")
    tab("#verdict").to_contain_text("3 keys")


@pytest.mark.skipif(not EXHAUSTIVE, reason="the default tests have no time to spare")
def test_a_solution_joins_the_game_and_a_twin_sets_it_aside(tab):
    tab.open(game="chess", twins="remove a2")
    tab.paste("1. f3 {Weak} e5 2. g4 0-1")
    tab("#score .move").to_have_count(3)
    tab.press("Problem")
    solve(tab, "#1", "All 2 twins are sound")
    tab.page.locator("#solution .move").first.click()
    tab("#score").to_have_text("1.f3Weak1...e52.g42.g4Qh4#")
    move(tab, "Qh4#").click()
    tab("#score").to_have_text("1.Qh4#")
    tab.press("Back to the game")
    tab("#aside").to_be_hidden()
    assert tab.exported().endswith("1. f3 {Weak} 1... e5 2. g4 (2. g4 Qh4#) 0-1")


@pytest.mark.skipif(not EXHAUSTIVE, reason="the default tests have no time to spare")
def test_taking_a_move_back_keeps_the_game(tab):
    tab.open(game="chess", job="explore")
    tab.paste('[FEN "k7/8/1K6/p7/P7/8/1P5P/6RR w - - 0 30"]\n\n30. Rg7 {Slow} (30. Rg8#) Kb8 1-0')
    tab("#score .move").to_have_count(3)
    tab.press("Ka8-b8")
    tab("#score [aria-current]").to_have_text("30.Rg7")
    tab.press("Rg2-g7")
    tab("#aside").to_be_visible()
    tab.press("Back to the game")
    tab.press("First position")
    tab.press("Kb8-a8")
    assert tab.exported().endswith("29... Ka8 30. Rg7 {Slow} (30. Rg8#) 30... Kb8 1-0")


def test_the_pane_writes_as_the_command_does(tab, cli):
    fen, twin = "8/8/1Q6/1pP5/k7/8/K7/8 w", "move c5 d5"
    tab.open(game="chess", fen=fen, stipulation="#3", tries=1, set_play=1, themes=1, twins=twin)
    tab.press("Solve")
    tab("#solution h3").to_have_text(["a) diagram", f"b) {twin}"])
    printed = cli("solve", fen, "#3", "--tries", "--set-play", "--themes", "--twin", twin)
    assert list(filter(None, rows(tab))) == list(filter(None, written(printed)))
    tab.page.locator("#solution p", has_text="Kb3 threat").first.locator(".move").last.click()
    tab("#turn").to_have_text("White wins by checkmate")


def test_help_play_is_numbered_from_black_and_shows_its_effects(tab):
    tab.open(game="circe", fen="k7/8/1K6/8/8/3R4/2b5/8 w", job="solve")
    solve(tab, "h#1")
    assert "1. Bxd3[+wRh1] Rh8#" in rows(tab)
    move(tab, "Bxd3[+wRh1]").click()
    tab("#score").to_have_text("1.Bxd3[+wRh1]Rh8#")
    tab.marked("effect", "h1")
    solve(tab, "h#1.5")
    tab.page.locator("#solution p", has_text="1... Rh3 2. Be4").locator(".move").last.click()
    tab("#score").to_have_text("1...Rh32.Be4Rh8#")


def test_a_cooked_problem_is_made_sound(tab):
    tab.open(game="chess", fen="8/8/8/8/7k/8/2B2K2/1R6 w", stipulation="h#2")
    tab.page.fill("#add", "p")
    tab.press("Make it sound")
    tab("#settings").to_contain_text("black Pawn on h3 1. h2 Rb4+ 2. Kh3 Bf5#")
    tab.page.get_by_text("black Pawn on h3").click()
    tab("#verdict").to_have_text("h#2: sound (1 solution)")
    tab.shows("8/8/8/8/7k/7p/2B2K2/1R6 b - - 0 1")
    tab("#settings li").to_have_count(2)
    tab.enter("#fen", "k7/8/1K6/8/8/8/8/2R4R w")
    tab("#settings").to_be_empty()
    tab.page.fill("#stipulation", "#1")
    tab.page.fill("#add", "")
    tab.press("Make it sound")
    tab.page.get_by_text("black Pawn on h2").click()
    tab("#solution").to_have_text("1. Rc8#!")
    tab.press("Make it sound")
    tab("#settings").to_have_text("It is sound as it stands.")


def test_each_move_s_value_and_the_last_moves_are_one_click_away(tab):
    """The game is one that no other test plays from tables."""
    tab.open(game="gardner", fen="k4/5/1K3/5/4R w")
    tab.press("Explore")
    tab("#ending .verdict").to_have_text("KRvK, White to move: win in 1 ply")
    tab.page.locator("#ending .move", has_text="Re5# win in 1 ply").click()
    tab("#turn").to_have_text("White wins by checkmate")
    tab.press("Undo")
    tab.press("Kb5-a5")
    tab.shows("1k3/5/1K3/5/4R b - - 0 1")
    tab.press("Rd1-e1")
    tab("#score").to_have_text("1.Re1Ka5")
