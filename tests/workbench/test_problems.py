"""Solving, and the other questions about a position, in a real browser."""

WIDTH = 400
MORPHY = "kbK5/pp6/1P6/8/8/8/8/R7 w - - 0 1"


def solve(tab, stipulation):
    tab.enter("#stipulation", stipulation)
    tab("#verdict").to_contain_text(f"{stipulation}:")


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


def test_the_pane_writes_as_the_command_does(tab, cli):
    fen, twin = "8/8/1Q6/1pP5/k7/8/K7/8 w", "move c5 d5"
    tab.open(game="chess", fen=fen, stipulation="#3", tries=1, set_play=1, twins=twin)
    tab.press("Solve")
    tab("#solution h3").to_have_text(["a) diagram", f"b) {twin}"])
    printed = cli("solve", fen, "#3", "--tries", "--set-play", "--twin", twin)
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


def test_a_last_move_is_one_click_away(tab):
    tab.open(game="chess", fen="k7/8/8/8/8/8/1p6/K7 w")
    tab.press("Explore")
    tab.press("c3xQb2")
    tab.shows("k7/8/8/8/8/2p5/1Q6/K7 b - - 0 1")
