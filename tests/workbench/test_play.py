"""Playing and setting up in a real browser, with shipped games."""

import re

import pytest

WIDTH = 1280
SHUFFLE = "g1f3 g8f6 f3g1 f6g8"


def test_the_work_outlasts_a_reload_and_is_in_the_address(tab):
    built = "7k/8/8/8/3Q4/8/8/K7 b - - 0 1"
    tab.load(game="chess", fen="7k/8/8/8/8/8/8/K7 b", job="rules")
    tab.carry(tab.page.get_by_label("white Queen", exact=True), tab.square("d4"))
    tab.page.mouse.up()
    tab.click("h8 h7")
    tab.enter("#query", "last")
    tab("#answer").to_have_text("h8h7")
    bookmark = tab.page.url.partition("#")[2]
    tab.page.go_back()
    tab.page.go_forward()
    tab("#answer").to_have_text("h8h7")
    tab.page.reload()
    tab("#score").to_have_text("1...Kh7")
    tab.press("Undo")
    tab.shows(built)
    tab.press("Undo")
    tab.shows(built.replace("3Q4", "8"))
    tab.page.goto(f"{tab.address}#{bookmark}")
    tab("#query").to_have_value("last")
    tab("#answer").to_have_text("h8h7")
    tab.page.goto(f"{tab.address}#game=nonesuch")
    tab("#notice").to_contain_text("no shipped rule set 'nonesuch'")
    tab.page.select_option("#game", "chess")
    tab("#notice").to_be_hidden()


@pytest.mark.parametrize("width", [1280, 400])
def test_mate_is_plain_and_nothing_overflows(tab, width):
    tab.page.set_viewport_size({"width": width, "height": 720})
    tab.open(game="chess", fen="6k1/5ppp/8/8/8/8/8/R3K3 w")
    tab.click("a1 a8")
    tab("#turn").to_have_text("White wins by checkmate")
    for part in ("#turn", "#board", "#clear", "#copy-test"):
        tab(part).to_be_in_viewport(ratio=1)
    overflows = (
        "parts => parts.filter(part => part.scrollWidth > part.clientWidth).map(part => part.outerHTML)"
    )
    assert tab.page.eval_on_selector_all("html, #turn, .bar, #inspect", overflows) == []


def test_the_move_list_steps_and_counts_repetitions(tab):
    tab.open(game="chess", moves=f"{SHUFFLE} {SHUFFLE[:-5]}", query="repetitions")
    tab.click("f6 g8")
    tab("#turn").to_contain_text("A draw can be claimed by threefold repetition")
    tab("#answer").to_have_text("3")
    tab.press("First position")
    tab("#answer").to_have_text("1")
    tab.page.keyboard.press("ArrowRight")
    tab("#score [aria-current]").to_have_text("1.Nf3")
    tab.click("e7 e5")
    tab("#score .variation").to_have_text("1...e5")
    tab.press("Undo")
    tab("#score .move").to_have_count(8)


def test_a_reason_stays_and_says_whose_move_it_is(tab):
    tab.open(game="chess")
    tab.click("e7 e5")
    tab("#why .verdict").to_have_text("It is White's move")
    tab.click("b1 b3")
    tab("#why .verdict").to_have_text("b1b3 is illegal")
    asked = []
    tab.page.route("**/api/why", lambda route: (asked.append(route), route.continue_()))
    tab.square("c3").hover()
    tab.page.locator("#why .link").first.click()
    tab("#source .cited").not_to_have_count(0)
    tab("#why .verdict").to_have_text("b1b3 is illegal")
    tab.page.unroute("**/api/why")
    assert asked == []
    tab("#legend").to_contain_text(re.compile("selected.*move.*asked about"))
    tab.click("b3")
    tab.settle()
    tab.square("c3").hover()
    tab("#why .verdict").to_have_text("b1c3 is legal")


def test_setting_up_overwrites_nothing_and_keeps_the_rest(tab):
    tab.open(game="crazyhouse", fen="k6q~/8/8/8/8/8/8/4K3[n] w - - 7 30")
    tab.press("Set up")
    tab.press("white Rook")
    tab.click("h1 h8")
    tab.says("h8", "h8, black Queen, promoted, selected")
    tab.click("h1")
    tab.says("h1", "h1, white Rook, selected")
    tab.page.get_by_label("e1 with h1").click()
    tab.shows("k6q~/8/8/8/8/8/8/4K2R[n] w K - 7 30")
    tab.drag("h8", "g7")
    tab.shows("k7/6q~1/8/8/8/8/8/4K2R[n] w K - 7 30")
    tab.press("Remove pieces")
    tab.click("g7")
    tab.press("Play")
    tab.click("e1 h1")
    tab.shows("k7/8/8/8/8/8/8/5RK1[n] b - - 8 30")


def test_promoting_dropping_and_asking(tab):
    tab.open(game="crazyhouse", fen="k7/4P3/8/8/8/8/8/K7[n] w", query="for p in pieces if pinned(p)")
    tab.drag("e7", "e8")
    tab.page.get_by_role("button", name="e8=R+").click()
    tab("#turn").to_have_text("Black to move, in check")
    tab.press("black Knight in hand")
    tab("#board i.target").to_have_count(3)
    tab.click("c8")
    tab.shows("k1n1R~3/8/8/8/8/8/8/K7[] w - - 0 2")
    tab.marked("answer", "c8")


def test_a_king_that_stays_castles_by_either_gesture(tab):
    castled = "4k3/8/8/8/8/8/8/5RK1 b - - 1 1"
    tab.open(game="fischerandom", fen="4k3/8/8/8/8/8/8/6KR w H - 0 1")
    tab.drag("g1", "h1")
    tab.shows(castled)
    tab.press("Undo")
    tab.click("g1")
    tab.marked("partner", "h1")
    tab.click("g1")
    tab.page.locator("#dialog .choice").click()
    tab.shows(castled)


def test_a_pawn_promotes_in_place(tab):
    tab.open(game="sittuyin", fen="7k/8/8/3P4/8/8/8/KR6[] w")
    tab.click("d5 d5")
    tab.page.locator("#dialog .choice").click()
    tab("#fen").to_have_value(re.compile("^7k/8/8/3F4/"))


def test_the_computer_answers_and_hints(tab):
    fen = "6k1/5ppp/8/8/8/8/r7/1R2K3 w - - 0 1"
    tab.open(game="chess", fen=fen, level="easy")
    tab.press("Hint")
    tab("#advice").to_have_text("Hint: Rb8#")
    tab.marked("hint", "b1 b8")
    tab.page.select_option("#computer", "black")
    tab.click("b1 b2")
    tab("#score").to_have_text("1.Rb2Rxb2")
    tab.press("Undo")
    tab.shows(fen)


def test_the_catalogue_the_tokens_and_the_palette(tab):
    tab.open(game="circe")
    tab("#game").to_have_value("circe")
    tab.open(game="chess", fen="7k/8/n7/8/8/8/8/R6K w")
    tab.page.select_option("#condition", "circe")
    tab.click("a1 a6")
    tab.shows("6nk/8/R7/8/8/8/8/7K b - - 0 1")
    tab.press("Remove circe")
    tab("#conditions button").to_have_count(0)

    tab.page.select_option("#game", "fairy")
    tab.press("Set up")
    tab("#palette").to_contain_text("Nightrider")
    tokens = tab.page.eval_on_selector_all("#palette .piece.white", "all => all.map(each => each.innerHTML)")
    assert len(set(tokens)) == len(tokens) > 100
    tab("#palette [tabindex='0']").to_have_count(1)
    tab("#palette button:not([tabindex])").to_have_count(0)
    tab.page.fill("#filter", "bu")
    tab.expect(tab.page.locator("#palette .entry").first).to_contain_text("Fiveleaper")
    tab.page.keyboard.press("Tab")
    tab.page.keyboard.press("ArrowRight")
    tab.expect(tab.page.get_by_label("black Fiveleaper")).to_be_focused()
    tab.page.fill("#filter", "neutral")
    tab.press("add neutral")
    tab.expect(tab.page.get_by_label("neutral Queen", exact=True)).to_be_attached()
    tab.page.fill("#filter", "zzz")
    tab("#no-piece").to_contain_text("No piece has “zzz”")
    tab.page.fill("#filter", "")

    tab.page.select_option("#game", "xiangqi")
    tab("#board .ground path").to_have_count(1)
    tab.open(game="minishogi", fen="4k/5/2+R2/5/K3R w")
    tab.expect(tab.square("c3")).to_have_attribute("title", re.compile(r"sente Dragon \(\+R\), promoted\n.+"))
