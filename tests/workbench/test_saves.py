"""The page in a real browser, while its rule file is edited."""

import re
import time

import pytest
from support import EXHAUSTIVE

WIDTH = 1280
WIZARD = "7k/8/8/8/3W2r1/8/8/K7 w - - 0 1"
SLOW = 'test "slow" { perft 12 = 62854969236701747 }'


def test_edit_reload_move_explain_break_and_recover(tab, workbench):
    text = workbench.template
    workbench.save(text)
    tab.open(fen=WIZARD)
    tab("#health").to_have_text("1 passed, 0 failed · 0 lint findings")
    tab("#source .is-piece").to_have_text("Wizard")
    tab.click("d4")
    tab("#board i.target").to_have_count(12)
    tab.click("g4")
    tab("#why").to_contain_text("wrong shape")

    workbench.save(text.replace('# captures "lunge"', 'captures "lunge"'))
    tab("#board i.target").to_have_count(13)
    tab("#why").to_contain_text("takes the rook on g4")
    tab("#source .cited").to_contain_text('captures "lunge"')

    workbench.write(text.replace("symmetric(1, 3)", "symetric(1, 3)"))
    tab("#error").to_contain_text("mine.rules:9:24: unknown name 'symetric'")
    tab("#source .broken").to_contain_text("symetric")
    tab.click("g4")
    tab.shows("7k/8/8/8/6W1/8/8/K7 b - - 0 1")

    workbench.save(text.replace("(1, 3)", "(1, 2)").replace('"W"', '"Z"').replace("@W", "@Z"))
    tab("#error").to_be_hidden()
    tab.shows("7k/8/8/8/6Z1/8/8/K7 b - - 0 1")
    tab("#notice").to_contain_text("The move list no longer fits")
    tab.page.get_by_text("✗ a wizard in the corner").click()
    tab.shows("8/8/8/8/8/8/1p6/Z7 w - - 0 1")
    tab.marked("expected", "b2 b4 d2")
    tab.marked("differing", "b3 b4 c2 d2")
    tab.press("Copy as test")
    tab("#dialog textarea").to_contain_text("@Z")


def test_no_save_loses_the_position(tab, workbench):
    workbench.save(workbench.template)
    tab.open(fen=WIZARD)
    workbench.save("use chess")
    tab.shows(WIZARD.replace("3W2", "6"))
    tab.click("a1 a2")
    tab.shows("7k/8/8/8/6r1/8/K7/8 b - - 1 1")
    tab("#notice").to_contain_text("no longer fits")

    workbench.save('use chess board 10 x 8 start "9k/10/10/10/10/10/10/K9 w"')
    tab("#board .square").to_have_count(80)
    workbench.save(workbench.template)
    tab("#board .square").to_have_count(64)
    tab.shows("7k/8/8/8/6r1/8/K7/8 b - - 1 1")
    tab("#notice").not_to_contain_text("fits")

    tab.open(fen=WIZARD)
    workbench.save("use chess")
    tab.shows(WIZARD.replace("3W2", "6"))
    tab.click("a1 a2")
    tab.settle()
    workbench.save(workbench.template)
    tab.press("Bring it back")
    tab.shows(WIZARD)
    tab("#notice").to_be_hidden()
    tab.press("Undo")
    tab.shows("7k/8/8/8/6r1/8/K7/8 b - - 1 1")

    workbench.save('use chess start "k7/8/8/8/8/8/8/7K w"')
    tab("#notice").to_contain_text("a new start position")
    tab.press("Use it")
    tab.shows("k7/8/8/8/8/8/8/7K w - - 0 1")
    workbench.save('use chess start "k7/8/8/8/8/8/8/6K1 w"')
    tab.shows("k7/8/8/8/8/8/8/6K1 w - - 0 1")


def test_a_finding_shows_its_broken_line_in_a_half_screen_window(tab, workbench):
    workbench.save(workbench.template)
    tab.page.set_viewport_size({"width": 700, "height": 720})
    tab.open(query="count(Unicorn)")
    tab("#answer").to_contain_text("unknown name")
    mended = "use chess\n" + "\n" * 90 + 'piece Unicorn "U" { goes if dx == 1 }\n' + "\n" * 90
    workbench.write(mended.replace("dx", "dz"))
    tab("#report").to_contain_text("dz")
    tab.page.select_option("#file", "rules/chess.rules")
    tab.page.locator("#report button").first.click()
    tab("#source .broken").to_contain_text("dz == 1")
    tab("#source .broken").to_be_in_viewport(ratio=1)
    assert tab.page.locator("#source .broken").bounding_box()["y"] < 600, "notices may cover it"
    workbench.save(mended)
    tab("#answer").not_to_contain_text(re.compile("unknown name|…"))


@pytest.mark.skipif(not EXHAUSTIVE, reason="its slow test runs for some seconds")
def test_a_slow_test_holds_up_no_other_and_a_copied_one_marks_all_that_differs(tab, workbench):
    tab.open(game="chess", fen="7k/8/8/8/8/8/P7/K7 w")
    tab.press("Copy as test")
    copied = tab.page.input_value("#dialog textarea")
    tab.press("Close")
    tab.press("Clear")
    tab.press("Copy as test")
    tab("#notice").to_contain_text("nothing to test")
    tab("#dialog").to_be_hidden()

    changed = 'piece Pawn "P" { moves if dx == 1 and dy == 1 }'
    workbench.save(f'use chess {changed} {SLOW} test "quick" {{ legal "Nf3" }}\n{copied}')
    tab("#health").to_contain_text("1 passed, 1 failed, 1 to go")
    tab("#report").to_contain_text("… slow")
    workbench.save(f"use chess {changed}\n{copied}")
    tab("#health").to_contain_text("0 passed, 1 failed ·")
    tab.page.click("#health")
    tab.page.get_by_text("✗ this position").click()
    tab.marked("differing", "a3 a4 b3")
    tab("#game").to_have_value("")


def test_a_large_board_by_keyboard_with_text_that_looks_like_markup(tab, workbench):
    markup, start = "<img src=x onerror=alert(1)>", "/".join(["16"] * 15 + ["A15"])
    workbench.save(
        f'about "{markup}" board 16 x 16 start "{start} w" piece A "A" {{ goes "{markup}" if dy == 1 }}'
    )
    tab.open()
    tab.square("a1").press("Enter")
    tab("#board i.target").to_have_count(16)
    tab.page.keyboard.press("ArrowUp")
    tab("#why").to_contain_text(markup)
    tab.page.keyboard.press("Enter")
    tab.says("a2", "a2, white A")
    tab.page.keyboard.press("f")
    tab.expect(tab.page.locator("#board .square").first).to_have_attribute("data-square", "p1")
    tab.expect(tab.square("a2")).to_be_focused()
    tab.page.keyboard.press("Backspace")
    tab.press("Set up")
    tab.settle()
    tab.says("a2", "a2, white A")
    tab.square("a2").press("Delete")
    tab("#board .piece").to_have_count(0)
    tab("img").to_have_count(0)


def test_neutral_pieces_attributes_and_obstacles_are_shown_kept_and_set_up(tab, workbench):
    workbench.save("use chess attribute neutral attribute dark walls [c4] holes [d3]")
    tab.open(fen="7k/8/3n{dark}4/8/3R{neutral}4/8/8/K7 b")
    tab.says("d6", "d6, black Knight, dark")
    tab.says("c4", "c4, wall")
    tab("#legend").to_contain_text("wallholeneutraldark")
    tab.click("d4")
    tab("#board i.target").to_have_count(4)
    tab.click("g4")
    tab.shows("7k/8/3n{dark}4/8/2*3R{neutral}1/3^4/8/K7 w - - 1 2")
    tab.press("Place a wall")
    tab.click("a8 a1")
    tab("#flags").to_contain_text("On a1")
    tab.page.get_by_role("checkbox", name="dark").click()
    tab.shows("*6k/8/3n{dark}4/8/2*3R{neutral}1/3^4/8/K{dark}7 w - - 1 2")


def test_turns_of_several_parts_and_other_boards(tab, workbench):
    workbench.save("use chess walls [] pass on finish choose s in squares if empty(s) then put wall on s")
    tab.open()
    tab.drag("e2", "e4")
    tab("#turn").to_have_text("White to place the wall")
    tab("#why").to_contain_text("Click a square for the wall")
    tab("#board i.target").to_have_count(32)
    tab.says("e4", "e4, white Pawn")
    tab.click("e2")
    tab.shows("rnbqkbnr/pppppppp/8/8/4P3/8/PPPP*PPP/RNBQKBNR b KQkq - 0 1")
    tab.press("Pass")
    tab.click("a3")
    tab.shows("rnbqkbnr/pppppppp/8/8/4P3/*7/PPPP*PPP/RNBQKBNR w KQkq - 1 2")

    workbench.save(
        'board hexagon 3 start "s/3/5/5/S4[Ss] w" piece Stone "S" { goes if dx == 0 } drops if true\n'
        "on finish if not drop choose k in [nothing, Stone] if k == nothing or held(k) > 0"
        " then spend k then put friend k on from"
    )
    tab("#board .square").to_have_count(19)
    tab.drag("a1", "a3")
    tab.page.get_by_role("button", name="Sa3/S").click()
    tab.settle()
    tab.square("a3").focus()
    for key in ("ArrowRight", "ArrowRight", "ArrowDown", "Enter"):
        tab.page.keyboard.press(key)
    tab.shows("s/3/S4/2s2/S4[] w - - 2 2")

    tab.open(game="chess", conditions="alice")
    tab("#board .square").to_have_count(128)
    tab.square("g1").first.drag_to(tab.square("f3").first)
    tab.expect(tab.square("f3").last).to_have_attribute("aria-label", "f3, second board, white Knight")
    tab.press("Set up")
    tab.square("a8").first.drag_to(tab.square("a8").last)
    tab.expect(tab.square("a8").last).to_have_attribute(
        "aria-label", "a8, second board, black Rook, selected"
    )


def test_a_tab_that_slept_through_a_restart_follows_files_in_other_folders(tab, workbench):
    workbench.save(workbench.template)
    tab.open(fen="7k/8/8/8/8/8/8/K7 w")
    held = []
    with tab.page.expect_request("**/api/status*"):
        tab.page.route("**/api/status*", lambda route: held.append(route))
    workbench.stop()
    tab.click("a1")
    tab("#notice").to_contain_text("not answering")
    above, below = workbench.path.parent.parent / "above.rules", workbench.path.parent / "a/b/below.rules"
    below.parent.mkdir(parents=True, exist_ok=True)
    below.unlink(missing_ok=True)
    workbench.write('use "../above.rules"')
    workbench.write('use "game/a/b/below.rules" piece', above)
    workbench.start(workbench.port)
    assert workbench.get("status")["rules"] is None
    tab.page.unroute("**/api/status*")
    tab("#error").to_contain_text("above.rules")
    tab("#notice").to_be_hidden()
    workbench.write('use "game/a/b/below.rules"', above)
    tab("#error").to_contain_text("there is no rule file")
    workbench.write('use chess piece Imp "I" { goes if dx == 1 }', below)
    tab("#palette").to_contain_text("Imp")
    tab("#error").to_be_hidden()
    tab.shows("7k/8/8/8/8/8/8/K7 w - - 0 1")


def test_a_used_file_is_followed_and_an_emptied_one_is_waited_for(tab, workbench):
    zoo, text = workbench.path.with_name("zoo.rules"), 'use chess\nuse Zebra from "zoo.rules"\n'
    text += 'test "leap" { position "7k/8/8/8/8/8/8/Z6K w" legal "Zc4" }'
    workbench.write('piece Zebra "Z" { goes if leap(2, 3) }', zoo)
    workbench.save(text)
    tab.open(fen="7k/8/8/8/8/8/8/Z6K w")
    tab.click("a1")
    tab.says("c4", "c4, can go here")
    workbench.write('piece Zebra "Z" { goes if leap(1, 3) }', zoo)
    tab.says("b4", "b4, can go here")
    tab("#health").to_contain_text("1 failed")

    loaded = workbench.get("status")["loaded"]
    with workbench.path.open("w") as emptied:
        time.sleep(0.5)  # Several times as long as a save takes to be noticed.
        assert workbench.get("status")["loaded"] == loaded
        emptied.write(text.replace("Zc4", "Zb4"))
    tab("#health").to_contain_text("1 passed")
    tab.shows("7k/8/8/8/8/8/8/Z6K w - - 0 1")


def test_a_start_that_does_not_fit_and_a_typo_are_shown_until_they_are_mended(tab, workbench):
    workbench.save("use chess")
    tab.open()
    workbench.save("use chess board 10 x 8")
    tab("#notice").to_contain_text("The start position doesn't fit")
    tab("#notice").not_to_contain_text("new start")
    tab("#turn").to_have_text("White to move")

    text = "use chess\n" + "\n" * 90 + 'piece Imp "I" { goes if dx == 1 }'
    workbench.save(text)
    tab("#notice").not_to_contain_text("fit")
    workbench.write(text.replace("dx", "dz"))
    tab("#source .broken").to_contain_text("dz == 1")
    tab.click("g1")
    tab.settle()
    tab.square("f3").hover()
    tab("#why").to_contain_text("g1f3 is legal")
    tab("#error code").to_be_in_viewport()
    tab.page.locator("#listing").scroll_into_view_if_needed()
    tab("#source .broken").to_be_in_viewport()
    workbench.save(text)
    tab("#error").to_be_hidden()
    tab("#source .broken").to_have_count(0)


def test_a_failing_test_shows_its_moves_and_squares(tab, workbench):
    workbench.save(
        'use chess test "one" { play "e4 e5" legal "Qh6" }\ntest "two" { play "e4 d5" attackers e4 "d8" }\n'
    )
    tab.open()
    tab.page.get_by_text("✗ one").click()
    tab("#score").to_have_text("1.e4e5")
    tab.marked("subject", "d1")
    tab.marked("differing", "h6")
    tab.page.get_by_text("✗ two").click()
    tab("#score").to_have_text("1.e4d5")
    tab.marked("differing", "d5 d8 e4")


def test_a_game_under_own_rules_and_a_condition_is_loaded_under_them(tab, workbench):
    workbench.save(workbench.template)
    tab.open(conditions="circe", fen=WIZARD)
    tab.click("d4 e7")
    pgn = tab.exported()
    tab.open(game="duck")
    tab.paste(pgn)
    tab("#name").to_have_text("mine.rules+circe")
    tab("#score").to_have_text("1.We7+")
