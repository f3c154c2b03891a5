"""The files of rules/mechanics have no board, so each is tested here in a small game."""

import pytest

from chesslogic.authoring.rule_tests import own_tests, run_test
from chesslogic.system.files import shipped

COMMONERS = "use chess\nroyals []\n"
DISCS = 'board 4 x 4 start "4/4/4/4[PPPppp] w" piece Disc "P" { } drops\n'
GAMES = {
    "endings": """use mechanics/endings  use King, Queen from chess  board 4 x 4
        test "mate" { position "k3/1Q2/2K1/4 b" outcome "1-0" by "checkmate" }
        test "stalemate" { position "k3/2Q1/2K1/4 b" outcome "1/2-1/2" by "stalemate" }""",
    "extinction": """use chess, mechanics/extinction(kinds = [Queen, Rook])
        test "one kind is enough" { position "q3k2r/8/8/8/8/8/8/Q3K2R w" outcome "*" play "Rxh8"
          outcome "1-0" by "extinction" }""",
    "results": """use chess, mechanics/extinction(left = 1, result = WIN)
        test "a bare king wins" { position "4k3/8/8/8/8/8/8/R3K3 w" outcome "0-1" by "extinction" }""",
    "last_royal": COMMONERS + """use mechanics/last_royal(kinds = [King])
        test "two" { position "4r2k/8/8/8/8/8/P7/K3K3 w" no check legal "a3" }
        test "one" { position "4r2k/8/8/8/8/8/P7/4K3 w" check illegal "a3" legal "Kd1" }""",
    "blast": """use chess, mechanics/blast(sturdy = [Pawn], immune = [Rook])
        test "a blast" { position "4k3/8/rpn5/1p6/8/8/8/1Q2K3 w" after "Qxb5" is "4k3/8/rp6/8/8/8/8/4K3" }""",
    "blast_check": """use chess, mechanics/blast, mechanics/blast_check
        test "touching" { position "8/8/8/8/8/8/4k3/r3K3 w" no check }
        test "winning" { position "4kn1R/8/8/8/8/8/8/r3K3 w" check play "Rxf8" outcome "1-0" by "explosion" }""",
    "petrify": """use chess, mechanics/petrify(kinds = [Rook, King])
        test "stone" { position "n3k3/8/8/8/8/8/3n4/R3K3 w" illegal "Kxd2" after "Rxa8" is "*3k3/8/8/8/8/8/3n4/4K3" }""",
    "duck": COMMONERS + """use mechanics/duck(region = [a3, b3])
        test "it moves on" { position "k7/8/8/8/8/*7/8/7K w" after "h1h2" is "k7/8/8/8/8/1*6/7K/8" }""",
    "arrows": """use mechanics/arrows  use Rook from chess  board 3 x 1
        test "two ways" { position "R2 w" perft 1 = 4 }""",
    "trail": """use chess, mechanics/trail
        test "left behind" { after "e2e4" is "rnbqkbnr/pppppppp/8/8/4P3/8/PPPP*PPP/RNBQKBNR" }""",
    "walling": """use mechanics/walling(edges = true)  use Knight from chess  board 3 x 3
        test "the rim" { position "3/3/N2 w" perft 1 = 14 }""",
    "outflanking": DISCS + """use mechanics/outflanking
        test "a line" { position "4/4/4/Ppp1[P] w" moves "P@d1" after "P@d1" is "4/4/4/PPPP[]" }""",
    "infection": DISCS + """use mechanics/infection(lone_drops = false)
        test "beside a friend" { position "4/p3/4/Pp2[P] w" after "P@a2" is "4/P3/P3/PP2[]"
          after "P@c1" is "4/p3/4/PpP1[]" }""",
    "flag": """use chess, mechanics/flag(kinds = [Rook], safe = true)
        test "only if safe" { position "k7/8/8/8/8/8/8/1R2K2R w" play "Rb8" outcome "*" play "Ka7 Rh2 Ka6"
          outcome "1-0" by "reaching the goal" }""",
    "connection": DISCS + """use mechanics/connection(row = 3, block = 2)
        test "a row" { position "4/4/1P2/P3[P] w" play "P@c3" outcome "1-0" by "a row" }
        test "a block" { position "4/4/1P2/PP2[P] w" play "P@a2" outcome "1-0" by "a block" }""",
    "bishop_colours": """use mechanics/bishop_colours(kinds = [Bishop])  use Bishop, Knight from chess
        board 3 x 1  drops
        test "one of each" { position "3[BBN] w" moves "B@a1 B@b1 B@c1 N@a1 N@c1" }
        test "the second" { position "B2[B] w" moves "B@b1" }""",
    "castling": """use mechanics/castling  use Rook from chess  board 5 x 2
        royal piece King "K" { castles with rook in [e1] if to == d1 and castling_is_clear(rook, c1)
          and castling_is_safe then move rook to c1 }
        test "free" { position "5/1K2R w K" after "O-O" is "5/2RK1" }
        test "attacked" { position "2r2/1K2R w K" illegal "b1d1" }""",
    "passes": """use chess, mechanics/passes  pass  draw "two passes" if both_passed
        test "in a row" { play "pass e5 pass" outcome "*" play "pass" outcome "1/2-1/2" by "two passes" }""",
    "facing": """use chess, mechanics/facing  pass  draw "bikjang" if facing_twice
        test "part or pass" { position "4k3/8/8/8/8/8/P7/1N2K3 w" illegal "a3 Ke2" legal "Kd1"
          play "pass" outcome "1/2-1/2" by "bikjang" }""",
    "gating": """use chess, mechanics/gating(kinds = [Queen])
        start "4k3/8/8/8/8/8/8/4K2R[Q] w K"  hands [Queen]
        test "each first move doubles" { perft 1 = 31 }""",
    "null_moves": """use chess, mechanics/null_moves
        test "not twice" { play "--" illegal "--" play "e5" legal "--" }""",
    "exclusive_castlings": """use chess, mechanics/exclusive_castlings(pairs = [[a1, h8]])
        test "one of the pair" { position "r3k2r/3p4/8/8/8/8/8/R3K2R w KQkq" play "O-O-O" illegal "O-O" legal "O-O-O" }
        test "another rook" { position "r3k2r/5p2/8/8/8/8/8/R3K2R w KQkq" play "O-O" legal "O-O" }""",
    "journeys": """use chess, mechanics/journeys
        test "two change places" { play "Nf3 a6 Rg1 a5 Nh4 a4 Nf5 b6 Ng3 b5" expect "not place_exchange"
          play "Nh1" expect "place_exchange and not circuit" }""",
    "self_check": """use chess, mechanics/self_check  on finish then set may_stay_in_check to true
        test "once it is set" { position "k7/8/8/8/8/8/r7/7K w" illegal "Kh2" play "Kg1 Kb8" legal "Kh2" }""",
}  # fmt: skip


@pytest.mark.parametrize("name", GAMES)
def test_a_mechanic_in_a_small_game(name, write):
    context, tests = own_tests(write(GAMES[name]))
    assert tests
    assert [result.failure for test in tests if (result := run_test(context, test)).failure] == []


def test_each_has_no_board_and_is_tested_here_or_by_a_shipped_game():
    games = "".join(path.read_text("utf-8") for path in (shipped("rules") / "variants").rglob("*.rules"))
    for path in (shipped("rules") / "mechanics").glob("*.rules"):
        assert path.read_text("utf-8").startswith("about ")
        assert own_tests(f"mechanics/{path.stem}") == (None, [])
        assert path.stem in GAMES or f"mechanics/{path.stem}" in games
