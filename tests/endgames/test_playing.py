"""The opponent and `playtest` with tables."""

import json

import pytest
from support import needs_llvm

import chesslogic
from chesslogic.api.endgames import known_moves
from chesslogic.authoring.playtest import mating

pytestmark = needs_llvm
QUICK = {"depth": 1, "native": False}


@pytest.mark.parametrize("reverse", [False, True])
def test_the_opponent_plays_perfectly_from_a_table_that_exists(small, reverse):
    assert small.position("k4/5/2K2/5/4R w").best(**QUICK).plies_to_end is None
    found = small.endgame("KRvK")
    placing, plies = found.longest.fen().split()[0], found.probe(found.longest).plies
    game = small.game(f"{'/'.join(placing.swapcase().split('/')[::-1])} b" if reverse else found.longest)
    for left in range(plies, 0, -1):
        advice = game.best(**QUICK)
        assert (advice.plies_to_end, len(advice.line), advice.score > 0) == (left, left, left % 2 == 1)
        game.play(advice.move)
    assert game.outcome().reason == "checkmate"


def test_it_keeps_a_draw_and_builds_nothing(small, tables):
    position = small.position("5/2k2/2P2/2K2/5 b")
    assert known_moves(position) is None and position.best(**QUICK) and not tables.exists()
    values = small.endgame("KPvK").moves(position)
    assert known_moves(position) == (("draw", None), values)
    assert {value.result for value in values.values()} == {"draw", "loss"}
    advice = position.best(**QUICK)
    assert (values[advice.move].result, advice.score) == ("draw", 0)


def test_it_announces_no_win_that_the_clock_forestalls(small):
    found = small.endgame("KRvK")
    for clock in (96, 99):
        advice = small.position(found.longest.fen().replace(" 0 1", f" {clock} 80")).best(**QUICK)
        assert (advice.plies_to_end, advice.score) == (None, 0)
        assert found.moves(found.longest)[advice.move] == found.probe(found.longest)


def test_uci_answers_from_a_table(cli, small, small_file):
    found = small.endgame("KRvK")
    orders = f"position fen {found.longest.fen()}\ngo depth 1\n"
    out = cli("uci", "--rules", small_file, "--no-native", stdin=orders).out
    assert f"score mate {(found.probe(found.longest).plies + 1) // 2} " in out


def test_a_playtest_says_which_pieces_can_force_mate(cli, small_file, tmp_path, tables):
    options = ("--rules", small_file, "--games", 1, "--depth", 1, "--max-plies", 2)
    out = cli("playtest", *options, "--html", tmp_path / "page.html").out
    for words in ("Rook can force mate, within ", "Knight can't force mate\n", "Pawn can force mate from "):
        assert words in out
    assert "Rook can force mate" in (tmp_path / "page.html").read_text(encoding="utf-8")
    pieces = {
        each["name"]: each["against_a_lone_king"]
        for each in json.loads(cli("playtest", *options, "--json").out)["pieces"]
    }
    assert (pieces["King"], pieces["Rook"]["share"], pieces["Bishop"]["share"]) == (None, 1, 0)
    assert not tables.exists()


def test_a_playtest_leaves_out_tables_that_need_much_memory(monkeypatch):
    monkeypatch.setattr(mating, "_MOST_BYTES", 0)
    rules = chesslogic.loads('use gardner board 3 x 3 start "k2/3/1RK w"')
    found = mating.matings(rules.context, rules.start.setup)
    assert {each.reason for each in found.values()} == {"the table is large; try `chesslogic endgame`"}
