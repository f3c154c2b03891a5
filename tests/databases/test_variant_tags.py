"""Which rules a game gets, from its tags as other programs write them."""

import random

import chess.pgn
import chess.variant
import pytest
from support import EXHAUSTIVE, GAMES, OURS_ALONE

import chesslogic
from chesslogic.authoring import catalogue
from chesslogic.formats.pgn.variants import variant_of

ARRAY = "nrbbqkrn/pppppppp/8/8/8/8/PPPPPPPP/NRBBQKRN w KQkq - 0 1"


@pytest.fixture
def last_fen(standard, write):
    def search(text):
        skipped = []
        (match,) = standard.search("true", write(text, "g.pgn"), every_position=True, on_skip=skipped.append)
        assert skipped == []
        return match.hits[-1].fen

    return search


def placement(fen):
    return fen.split()[0].partition("[")[0].replace("~", "")


@pytest.mark.filterwarnings("ignore:.*castling right")  # python-chess writes KQkq for suicide.
@pytest.mark.parametrize("kind", chess.variant.VARIANTS, ids=lambda kind: kind.uci_variant)
def test_python_chess_spellings(last_fen, kind):
    board, chance = kind(), random.Random(1)
    while board.ply() < 40 and not board.is_game_over():
        moves = sorted(board.legal_moves, key=str)
        board.push(chance.choice([move for move in moves if board.is_capture(move)] or moves))
    game = chess.pgn.Game.from_board(board)
    for alias in kind.aliases:
        game.headers["Variant"] = alias
        assert placement(last_fen(str(game))) == board.board_fen()


LATER_GAMES = ["capahouse", "seirawan", "ai-wok", "kyotoshogi"]
if EXHAUSTIVE:
    LATER_GAMES = sorted({*catalogue.names(catalogue.Group.GAME)} - {*GAMES, *OURS_ALONE})


@pytest.mark.parametrize("name", [*GAMES, *LATER_GAMES])
@pytest.mark.sampled(2)
def test_a_game_as_pychess_exports_it(last_fen, name):
    pyffish = pytest.importorskip("pyffish")
    start, moves, chance = pyffish.start_fen(name), [], random.Random(2)
    while len(moves) < 24 and (legal := sorted(pyffish.legal_moves(name, start, moves))):
        moves.append(chance.choice(legal))
    written = " ".join(pyffish.get_san_moves(name, start, moves, False, pyffish.NOTATION_SAN))
    text = f'[Variant "{name.capitalize()}"]\n[FEN "{start}"]\n[SetUp "1"]\n\n1. {written} *'
    assert placement(last_fen(text)) == placement(pyffish.get_fen(name, start, moves))


@pytest.mark.parametrize(
    "tag",
    [
        *("", "Standard", "From Position", "Chess960", "Chess 960", "Fischer Random", "wild/fr", "Atomic960"),
        *("Crazyhouse", "Crazyhouse960", "King of the Hill", "Kingofthehill 960", "Three-check", "3check960"),
        *("Giveaway960", "Atomic Chess960", "atomic+fischerandom"),
        *("Atomic Fischerandom", "Crazyhouse Fischer Random", "Atomic Fischer Random Chess"),
    ],
)
def test_free_castling(last_fen, tag):
    assert placement(last_fen(f'[Variant "{tag}"]\n[FEN "{ARRAY}"]\n1. O-O O-O *')) == (
        "nrbbqrkn/pppppppp/8/8/8/8/PPPPPPPP/NRBBQRKN"
    )


@pytest.mark.parametrize("tag", ["Caparandom", "Capablanca960", "Capablanca", "Capahouse960"])
def test_free_castling_on_ten_files(last_fen, tag):
    text = f'[Variant "{tag}"]\n[FEN "1rk5r1/pppppppppp/10/10/10/10/10/1RK5R1 w KQkq - 0 1"]\n1. O-O *'
    assert placement(last_fen(text)).endswith("/1R5RK1")


@pytest.mark.parametrize(
    ("tag", "first"), [("Antichess960", "e3"), ("Horde960", "a5"), ("Racingkings960", "Kg3")]
)
def test_a_mix_keeps_its_games_start(last_fen, tag, first):
    assert last_fen(f'[Variant "{tag}"] 1. {first} *') == last_fen(f'[Variant "{tag[:-3]}"] 1. {first} *')


@pytest.mark.parametrize("number", random.Random(3).sample(range(960), 25))
def test_a_chess960_start_with_no_tag(last_fen, number):
    fen = chess.Board.from_chess960_pos(number).fen()
    assert last_fen(f'[FEN "{fen}"]\n*') == fen


@pytest.mark.parametrize(
    ("tags", "rights"),
    [
        ('[FEN "r4rk1/8/8/8/8/8/8/R3K2R w KQkq - 0 1"]', "KQ"),
        ('[Variant "wild/2"]\n[FEN "r2k3r/8/8/8/8/8/8/R3K2R w KQkq - 0 1"]', "KQ"),
    ],
)
def test_other_rights_that_do_not_fit_are_dropped_with_a_warning(last_fen, tags, rights):
    with pytest.warns(UserWarning, match="castling right"):
        assert last_fen(f"{tags}\n*").split()[2] == rights


@pytest.mark.parametrize(
    ("tag", "moves", "board"),
    [
        ("wild/0", "1. O-O O-O", "1kr4r/8/8/8/8/8/8/R4RK1"),
        ("Wildcastle", "1. Ra2 O-O-O+", "r3rk2/8/8/8/8/8/R7/4K2R"),
    ],
)
def test_a_wild_king_castles_from_the_d_file(last_fen, tag, moves, board):
    text = f'[Variant "{tag}"]\n[FEN "r2k3r/8/8/8/8/8/8/R3K2R w KQkq - 0 1"]\n{moves} *'
    assert last_fen(text).split()[0] == board
    assert moves in next(chesslogic.read_games(text)).pgn()


@pytest.mark.parametrize(
    ("tag", "name"),
    [
        *(("Duck Chess", "duck"), ("Five-check", "5check"), ("S-Chess", "seirawan"), ("Ai-Wok", "ai-wok")),
        *(("Fox and Hounds", "fox-and-hounds"), ("Kyoto Shogi", "kyotoshogi"), ("Othello", "flipello")),
        *(("Ouk Chaktrang", "cambodian"), ("Gliński's chess", "glinski"), ("wild/17", "losers")),
        *(("Seirawan960", "seirawan+fischerandom"), ("Makruk+Checkless", "makruk+checkless")),
    ],
)
def test_the_names_that_players_use(standard, tag, name):
    assert variant_of(standard.recipe, tag).recipe.name == name


@pytest.mark.parametrize("tag", ["Goose960", "Prelude", "Atomic+Goose", "chess" * 500, "象棋"])
def test_a_tag_that_names_no_game_is_reported(cli, tag):
    status, _, err = cli("search", "mate", stdin=f'[Variant "{tag}"]\n1. e4 *\n[Event "b"]\n1. e4 *')
    assert (status, "1 skipped" in err) == (0, True)


@pytest.mark.parametrize(
    ("rules", "text"),
    [
        ("xiangqi", '[Format "ICCS"]\n1. B0-C2 H9-G7 *'),
        ("xiangqi", "1. h2e2 h9g7 *"),
        ("xiangqi", "1. Hc3 Ece8 *"),
        ("shogi", "7g7f 3c3d *"),
    ],
)
def test_a_games_own_notation(cli, rules, text):
    out = cli("search", "move_number == 2", "--rules", rules, stdin=text).out
    assert f"1... {text.split()[-2]}" in out


def test_a_known_spelling_goes_before_a_name_that_looks_like_it():
    def name_of(text):
        return next(chesslogic.read_games(text)).position.rules.name

    assert name_of('[Variant "Chinese Chess"]\n\n*') == "xiangqi"
    assert name_of(chesslogic.load("chinese_chess").game().pgn()) == "chinese_chess"
