"""A game as a tree, and PGN in and out, in a real browser."""

import re

import pytest
from support import EXHAUSTIVE

WIDTH = 400
ANNOTATED = (
    '[White "Tal"]\n[Site "Riga"]\n\n{Open} 1. e4! {<b>Best</b>} (1. d4 d5 (1... f5)) e5 $14 2. Nf3 1-0'
)


def test_notes_and_variations_are_shown_changed_kept_and_saved(tab):
    tab.open(game="chess")
    tab.paste(ANNOTATED)
    tab("#score").to_have_text("Open1.e4!<b>Best</b>1.d4d51...f51...e5 ⩲2.Nf3")
    tab("#tags summary").to_contain_text("Tal – ? 1-0")
    assert tab.page.locator("#score").bounding_box()["height"] >= 200
    tab.page.locator("#score .move", has_text="e5").click()
    tab.click("f2 f4")
    tab.settle()
    tab.page.select_option("#sign", "!?")
    tab.enter("#comment", "Bold")
    tab("#score > .variation:last-child").to_have_text("2.f4!?Bold")
    tab.page.reload()
    tab("#score [aria-current]").to_have_text("2.f4!?")
    saved = tab.exported()
    assert '[Site "Riga"]' in saved
    assert saved.endswith("(1. d4 d5 (1... f5)) 1... e5 $14 2. Nf3 (2. f4 $5 {Bold}) 1-0")
    tab.press("Promote")
    tab("#score > .variation:last-child").to_have_text("2.Nf3")
    tab.press("Delete")
    assert tab.exported().endswith("e5 $14 2. Nf3 *")
    tab.press("Undo")
    tab.press("Undo")
    assert tab.exported() == saved


@pytest.mark.skipif(not EXHAUSTIVE, reason="the default tests have no time to spare")
def test_notes_and_the_result_outlast_a_trial_move_and_rules_that_add_to_the_fen(tab):
    text = "1. e4 {[%clk 0:03:00] Best} (1. d4) 1... e5 1-0"
    tab.open(game="chess")
    tab.paste(text)
    tab("#score").to_have_text("1.e4Best1.d41...e5")
    tab.click("g1 f3")
    assert tab.exported().endswith("1... e5 (1... e5 2. Nf3) 1-0")
    tab.press("Delete")
    assert tab.exported().endswith(text)
    tab.click("g1 f3")
    tab.press("Promote")
    assert tab.exported().endswith("1... e5 2. Nf3 *")
    tab.page.select_option("#condition", "imitator")
    tab("#fen").to_have_value(re.compile("imitators"))
    tab("#score .comment").to_have_text("Best")
    tab("#score .variation").to_contain_text("1.d4")


def test_an_ordinary_game_is_chess_whatever_is_chosen(tab):
    for game, tag in (("duck", '[Variant "Standard"]'), ("alice", "")):
        tab.open(game="chess")
        tab.page.select_option("#game", game)
        tab.paste(f"{tag}\n\n1. e4 d5 2. exd5 Qxd5 *")
        tab("#score").to_have_text("1.e4d52.exd5Qxd5")
        tab("#game").to_have_value("chess")
        assert re.findall(r"\[Variant .*?\]", tab.exported()) == [tag] * bool(tag)


def test_a_text_with_an_illegal_move_stays_to_be_mended(tab):
    text = "1. Nf3 {Best.} d5 2. Ke3 e6 *"
    tab.open(game="chess", moves="e2e4")
    tab.paste(text)
    tab("#dialog .bad").to_contain_text("Ke3")
    tab("#dialog textarea").to_have_value(text)
    tab.press("Load what could be read")
    tab("#score").to_have_text("1.Nf3Best.1...d5")
    tab("#notice").to_contain_text("Ke3")
    tab.press("PGN")
    tab("#dialog textarea").to_have_value(text)
    tab.page.fill("#dialog textarea", text.replace("Ke3", "e3"))
    tab.press("Load this text")
    tab("#score .move").to_have_count(4)
    tab("#notice").to_be_hidden()


def test_every_game_of_a_file_is_offered(tab):
    last = '[White "Réti"]\n[Variant "Crazyhouse"]\n\n1. e4 d5 2. exd5 Qxd5 3. P@e4 *\n'
    games = f'[White "A"]\n\n1. e4 {{{"long " * 60}}} *\n\n' * 299 + last
    tab.open(game="chess")
    tab.paste("")
    tab("#dialog").to_contain_text("there is no game")
    file = {"name": "many.pgn", "mimeType": "text/plain", "buffer": games.encode("utf-16")}
    tab.page.set_input_files("#dialog input", file)
    tab("#dialog").to_contain_text("Which of these 300 games?")
    tab.page.get_by_text("300. Réti").click()
    tab("#game").to_have_value("crazyhouse")
    tab("#score .move").to_have_count(5)


def test_a_result_stands_when_play_goes_on(tab):
    tab.open(game="chess", fen="7k/8/8/8/8/8/8/KR6 w - - 149 90")
    tab.click("b1 b2")
    tab("#turn").to_contain_text("Draw")
    tab.click("h8 h7")
    tab("#score .move").to_have_count(2)
    tab("#turn").to_contain_text("Draw")
    tab.open(game="chess", moves="g1f3 g8f6 f3g1 f6g8 " * 4)
    tab.click("e2 e4")
    tab("#score [aria-current]").to_have_text("9.e4")
    tab("#turn").to_have_text("Draw by fivefold repetition")


def test_the_computer_tries_again_after_a_failed_request(tab):
    tab.open(game="chess", fen="6k1/5ppp/8/8/8/8/r7/1R2K3 w", level="easy", computer="black")
    tab.page.route("**/api/best", lambda route: route.abort(), times=1)
    tab.click("b1 b2")
    tab("#score").to_have_text("1.Rb2Rxb2")
    tab("#advice").to_be_empty()
