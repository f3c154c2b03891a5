"""Each kind of play and each goal. The solutions of the small problems are Popeye's."""

import pytest
from support import needs_llvm

import chesslogic
from chesslogic.syntax.stipulations import parse_stipulation


@pytest.mark.parametrize(
    ("text", "plies", "first", "ending"),
    [
        ("#3", 5, 0, 0),
        ("exact-s=2", 4, 0, 1),
        ("semi-r002", 4, 0, 1),
        ("h#2.5", 5, 0, 0),
        ("hs#2.5", 5, 1, 0),
        ("hr+2", 4, 0, 1),
        ("ser-hze412", 13, 1, 1),
        ("za10 3", 5, 0, 0),
        ("2->exact-ser-hs#3", 7, 0, 1),
        ("dia4.5", 9, 0, 0),
        ("a=>b2", 4, 1, 1),
        ("h{check and not mate}1", 2, 1, 1),
    ],
)
def test_reading_and_writing(text, plies, first, ending):
    aim = parse_stipulation(text.upper() if "{" not in text else text)
    assert (str(aim), aim.plies, aim.first_side, aim.ending_side) == (text, plies, first, ending)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("reci-s#2", "no stipulation"),
        ("#1.5", "half moves"),
        ("ser-h#2.5", "half moves"),
        ("2->#2", "introductory"),
        ("sdia3", "nobody resists"),
        ("ser-#401", "1 to 400"),
        ("zi92", "not on the board"),
        ("a=>b2", "second position"),
    ],
)
def test_bad_stipulations(standard, text, cause):
    with pytest.raises(chesslogic.ChessLogicError, match=cause):
        standard.start.solve(text)


@pytest.mark.parametrize(
    ("pieces", "stipulation", "lines"),
    [
        ("White Ka1 Ra2 Pf6 Black Kh8 Pc2", "r#2", "a2a8 | f6f7"),
        ("White Ka1 Ra2 Pf6 Black Kh8 Pc2", "exact-r#2", "a2a8"),
        ("White Ka6 Qf6 Black Kb8 Rg4 Rh5", "r#1", ""),
        ("White Ka1 Bg7 Black Ka3 Pa2 Pa4 Pb3", "semi-r#1", "g7h6"),
        ("White Kg2 Bh1 Black Ka8 Ba7 Bb8 Ph6", "exact-h#1.5", "g2f3 h6h5 f3e2"),
        ("White Ka1 Ph3 Black Ka3 Pa2 Pb3 Ph6", "hr#1.5", "b3b2"),
        ("White Kb3 Black Kg5 Ph4 Pb2", "hs+1.5", ""),
        ("White Kb1 Sa2 Pb4 Pc3 Black Ka3 Ba1 Ba4 Pb2 Pb3 Pb5 Pc4", "ser-s#2", "a2c1 c1a2 b3a2"),
        ("White Ke1 Pg3 Black Ke3 Bh5 Sh2 Pd3", "ser-r#2", "g3g4 g4g5 d3d2"),
        ("White Ka1 Pa2 Black Kh8 Ph7", "ser-za52", "a2a4 a4a5"),
        ("White Ka1 Pb5 Black Kh8 Pa7", "hep1", "a7a5 b5a6"),
        ("White Ke1 Rh1 Sg1 Black Ka8", "ser-002", "g1e2 e1g1 | g1f3 e1g1 | g1h3 e1g1"),
        ("White Ka1 Pa2 Black Kc2 Pa4 Pb3", "ser-x2", "a2b3"),
    ],
)
def test_small_problems(standard, pieces, stipulation, lines):
    solution = standard.position(pieces).solve(stipulation, native=False)
    assert " | ".join(map(" ".join, solution.lines)) == lines


def test_a_proof_game_begins_at_the_start(standard):
    diagram = standard.start.play("e4").play("d5").play("exd5").play("Qxd5")
    assert diagram.solve("dia2", native=False).lines == [["e2e4", "d7d5", "e4d5", "d8d5"]]


def test_a_series_longer_than_any_game(rules_of):
    rules = rules_of('board 26 x 12 piece Crab "C" { moves if dx == 1 and dy == 0 or dx == -25 and dy == 1 }')
    (line,) = (
        rules.position("/".join(["26"] * 11 + ["C25 w"])).solve("exact-ser-za12 286", native=False).lines
    )
    assert (len(line), line[-1]) == (286, "z11a12")


def test_tries_have_their_refutations_and_variations(standard):
    tries = standard.position("8/8/1Q6/1pP5/k7/8/K7/8 w").solve("#2", tries=True, native=False).tries
    replies = next(play for play in tries if play.san == "Kb2").replies
    assert [(each.san, each.refutes, len(each.replies)) for each in replies] == [
        ("Kb4", True, 0),
        ("b4", False, 1),
    ]


@needs_llvm
def test_a_search_that_outlasts_its_draft_is_whole(rules_of, monkeypatch):
    monkeypatch.setattr("chesslogic.runtime.tiers.COMPILING_SECONDS", 0)
    monkeypatch.setattr("chesslogic.runtime.tiers.SLOW_LINES", 10**5)
    monkeypatch.setattr("chesslogic.runtime.searches._SECONDS_A_POSITION", 0)
    rules = rules_of("use gardner")
    solution = rules.start.solve("h#2.5", jobs=2)
    assert [code.tier.name for code in rules.start.playable()[0].tiers.codes.values()] == ["MIDDLE"]
    assert solution.lines == rules.start.solve("h#2.5", native=True).lines != []
