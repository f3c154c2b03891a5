"""How boards and pieces look and are handled, and the reasons that are given, in a real browser."""

import pytest

WIDTH = 400
_ASTRAY = """pieces => pieces.filter(piece => {
    const [own, square] = [piece.firstChild, piece.parentNode].map(each => each.getBoundingClientRect());
    const offsets = ["left", "right", "top", "bottom"].map(edge => Math.abs(own[edge] - square[edge]));
    return Math.max(...offsets) > 1 || own.left < 0 || own.right > innerWidth || own.width < 30;
}).map(piece => piece.parentNode.dataset.square)"""


@pytest.mark.parametrize(
    ("game", "style", "mover"),
    [("shogi", "wedges", "Sente"), ("xiangqi", "points", "Red"), ("alice", "squares", "White")],
)
def test_a_board_is_as_its_players_know_it_and_its_pieces_are_whole(tab, game, style, mover):
    tab.open(game=game)
    tab("#turn").to_have_text(f"{mover} to move")
    tab("body").to_have_attribute("data-style", style)
    assert "".join(tab.page.locator("#board .far").all_text_contents()) == "987654321abcdefghi" * (
        game == "shogi"
    )
    assert tab.page.locator("#board .piece").count() >= 32
    assert tab.page.eval_on_selector_all("#board .piece", _ASTRAY) == []


def test_the_duck_is_a_duck(tab):
    tab.open(game="duck")
    tab.click("e2 e4")
    tab("#turn").to_have_text("White to place the duck")
    tab.click("e5")
    tab("#board [data-square=e5] .obstacle svg").to_be_visible()


def test_a_dragged_piece_shows_its_targets_a_move_slides_and_a_check_is_marked(tab):
    tab.open(game="chess", fen="7k/8/8/8/8/8/8/KR6 w")
    tab.carry(tab.square("b1"), tab.square("b8"))
    tab("#board [data-square=b1] .piece").to_have_css("opacity", "0")
    tab("#board i.target").to_have_count(13)
    tab.page.mouse.up()
    tab.marked("checked", "h8")
    tab.page.evaluate("""() => {
        const { animate } = Element.prototype;
        Element.prototype.animate = function (...given) {
            this.dataset.slid = "";
            Element.prototype.animate = animate;
            return animate.apply(this, given);
        };
    }""")
    tab.page.emulate_media(reduced_motion="no-preference")
    tab.click("h8 h7")
    tab("#board [data-square=h7] .piece[data-slid]").to_be_visible()
    tab.page.emulate_media(reduced_motion="reduce")
    tab.marked("checked", "")


def test_a_palette_drag_off_the_board_does_nothing(tab):
    tab.open(game="chess", moves="e2e4 e7e5", job="rules")
    tab.carry(tab.page.get_by_label("white Queen", exact=True), tab.page.locator("#why"))
    tab.page.mouse.up()
    tab.shows("rnbqkbnr/pppp1ppp/8/4p3/4P3/8/PPPP1PPP/RNBQKBNR w KQkq - 0 2")
    tab("#score").to_have_text("1.e4e5")


def test_a_piece_joins_the_hand_that_it_is_put_in_and_an_empty_board_has_no_result(tab):
    tab.open(game="crazyhouse", fen="7k/8/8/8/8/8/8/KR6[] w", setup=1)
    for square in ("b1", "a1"):
        tab.carry(tab.square(square), tab.page.locator("#hand-top"))
        tab.page.mouse.up()
        tab.shows("7k/8/8/8/8/8/8/K7[r] w - - 0 1")
    tab("#notice").to_contain_text("a hand can't hold the king")
    tab.press("Clear")
    tab.press("Play")
    tab.shows("8/8/8/8/8/8/8/8[] w - - 0 1")
    tab("#turn").to_have_text("White to move")


@pytest.mark.parametrize(
    ("game", "fen", "squares", "reason"),
    [
        ("chess", "8/8/8/K2pP2r/8/8/8/7k w - d6 0 1", "e5 d6", "rook on h5"),
        ("chess", "start", "e2 d3", "nothing to capture"),
        ("xiangqi", "start", "b3 b8", "there is no hurdle"),
        ("grasshopper", "7k/8/8/8/3G4/8/8/K7 w", "d4 d7", "there is no hurdle"),
    ],
)
def test_a_reason_is_the_one_that_a_player_would_give_and_is_whole(tab, game, fen, squares, reason):
    tab.open(game=game)
    tab.enter("#fen", fen)
    tab.click(squares)
    tab("#why").to_contain_text(reason)
    assert tab.page.eval_on_selector("#why", "why => why.scrollHeight <= why.clientHeight")
