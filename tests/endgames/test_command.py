"""The command, its refusals, and the cache."""

import json
import os
import shutil
import signal
import time

import pytest
from support import needs_llvm

import chesslogic
from chesslogic.api.endgames import material_in
from chesslogic.search.endgames import survey
from chesslogic.system import memory

pytestmark = needs_llvm


def test_the_report_of_a_table(cli):
    status, out, err = cli("endgame", "KRvK", "--json")
    white, black = (json.loads(out)[side] for side in ("white", "black"))
    assert (status, white["win"], white["draw"], black["loss"], black["longest"]) == (
        0,
        175_168,
        0,
        201_700,
        None,
    )
    assert (white["longest"]["plies"], len(white["longest"]["line"]), white["wins_by_plies"]["1"]) == (
        31,
        31,
        1512,
    )
    assert "building 2 tables" in err and "kB of memory" in err
    assert cli("endgame", "KRvK").err == ""


def test_each_move_has_its_value(cli):
    found = json.loads(cli("endgame", "KRvK", "k7/2K5/8/8/8/8/8/1R6 w - - 99 80", "--json").out)
    values = {move["san"]: (move["result"], move["plies"]) for move in found["moves"]}
    assert (found["result"], found["plies"], [move["san"] for move in found["line"]]) == ("win", 1, ["Ra1#"])
    assert (values["Ra1#"], values["Rb7"], values["Rb2"]) == (("win", 1), ("draw", None), ("win", 3))


def test_the_audit_is_reported(cli, small_file):
    status, out, _ = cli("endgame", "KGvK", "--rules", small_file, "--audit")
    assert (status, out.splitlines()[-1]) == (0, "audit: every entry agrees with one ply of play")


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["KRK"], "as in KQvKR"),
        (["KXvK"], "no piece with the letter 'X'"),
        (["KQQQQQQQvK"], "at most 8 pieces"),
        (["KQRBNvKQ"], "of memory"),
        (["KRvK", "k7/8/8/8/8/8/8/KQ6 w"], "KQvK, which play from KRvK doesn't lead to"),
        (["KRvK", "k7/8/8/8/8/8/8/RK6 w"], "in check but not to move"),
        (["KRvK", "--rules", "diagram_circe"], "each piece remembers"),
        (["KRvKR", "--rules", "minishogi"], "depends on earlier moves"),
    ],
)
def test_refusals(cli, arguments, words):
    status, out, err = cli("endgame", *arguments)
    assert (status, out, words in err) == (2, "", True), err


@pytest.mark.parametrize("text", ["KR v K", "krvk", "RKVK", "KR vs. K", "K(rook)vsK"])
def test_material_as_people_type_it(small, text):
    assert small.endgame(text).material == "KRvK"


def test_pieces_in_hand():
    rules = chesslogic.load("gardner+crazyhouse")
    position = rules.position("k4/5/1K3/5/5[R] w")
    found = rules.endgame(material_in(position))
    assert (found.material, found.line(position)[0].uci()[:2], found.probe(position)) == (
        "K[R]vK",
        "R@",
        ("win", 1),
    )


def test_growing_material_and_state_that_has_no_index_are_refused(monkeypatch):
    monkeypatch.setattr(memory, "available_bytes", lambda: 4_000_000)
    rules = chesslogic.loads(
        "use gardner variable count = 0 after move if mover == Rook then set count to count + 1"
        " after move if mover == Queen then put friend Knight on from"
    )
    with pytest.raises(chesslogic.ChessLogicError, match=r"the material grows.*of memory"):
        rules.endgame("KQvK")
    with pytest.raises(chesslogic.ChessLogicError, match="can't hold the variable 'count'"):
        rules.endgame("KRvK")


def test_an_ending_that_waits_for_the_clock_is_ignored():
    rules = chesslogic.loads(
        'use gardner loss "late" if clock >= 9 and ago(2, check) loss "again" if ago(2, check)'
    )
    with pytest.raises(chesslogic.RuleError, match='may say `without "again"`'):
        rules.endgame("KRvK")


def test_moves_that_read_a_tally_are_refused():
    rules = chesslogic.loads(
        "use gardner tally n = 0 after move then set n to n + 1 forbid if n > 3 and capture"
    )
    with pytest.raises(chesslogic.RuleError, match="the tally 'n'"):
        rules.endgame("KRvK")


def test_a_move_that_the_survey_misses_is_found(small, monkeypatch):
    monkeypatch.setattr(survey, "_SAMPLES", 1)
    assert small.endgame("KPvK").audit() is None


def test_tables_are_kept_compressed_and_a_damaged_one_is_built_again(small, tables):
    built = []
    counts = small.endgame("KRvK", on_build=built.append).counts()
    assert small.endgame("KRvK", on_build=built.append).counts() == counts
    largest = max(tables.iterdir(), key=os.path.getsize)
    assert len(built) == 1 and largest.stat().st_size < built[0].positions
    largest.write_bytes(largest.read_bytes()[:-9] + b"something")
    assert small.endgame("KRvK", on_build=built.append).counts() == counts
    assert [each.tables for each in built] == [2, 1]


@pytest.mark.parametrize("jobs", [1, 2])
def test_ctrl_c_damages_nothing(small, jobs):
    shares = []

    def interrupt(share):
        shares.append(share)
        if share > 0.3 > shares[-2:][0]:
            os.kill(os.getpid(), signal.SIGINT)
            time.sleep(0.1)

    with pytest.raises(KeyboardInterrupt):
        small.endgame("KRvKN", jobs=jobs, on_progress=interrupt)
    built = []
    assert shares[-1] < 1
    assert small.endgame("KRvKN", on_build=built.append).audit() is None
    assert built[0].tables == 1


def test_python_alone_gives_the_same_table(tables):
    rules = chesslogic.loads('use gardner board 3 x 3 start "k2/3/2K w"')
    counts = rules.endgame("KPvK", native=False).counts()
    shutil.rmtree(tables)
    assert rules.endgame("KPvK").counts() == counts
