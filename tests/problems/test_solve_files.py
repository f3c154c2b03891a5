"""`solve FILE`, what it prints, and files of problems in the other commands."""

import json

import pytest

import chesslogic

pytestmark = pytest.mark.usefixtures("without_compiling")

FORSBERG = "White Kg4 Rb4 Sd3 Black Ka3 Qa6"
MATE = "Pieces White Kf6 Ra1 Black Kh6 Stipulation #1"
FILE = f"""BeginProblem
Author H. Forsberg
Origin Revista 1935
Pieces {FORSBERG}
Stipulation h#2
Twin substitute Q R
NextProblem
{MATE} Condition Dummy
NextProblem
{MATE} Option NoBoard
EndProblem
"""
WIZARD = 'use chess\npiece Wizard "W" { goes if leap(1, 3) or leap(1, 1) }\n'
TETHER = 'use chess\nrestrain "tether" if max(abs(dx), abs(dy)) > 2\n'


@pytest.fixture
def solve(cli, write, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def command(text, *options):
        write(text if text.lower().startswith(("beg", "anf", "deb")) else f"Begin\n{text}\nEnd\n", "a.inp")
        return cli("solve", "a.inp", "--no-native", *options)

    return command


def test_a_file_is_solved_past_what_is_refused(solve):
    status, out, err = solve(FILE)
    assert out == (
        "Problem 1 (a.inp:2)\nH. Forsberg\nRevista 1935\n"
        "+---a---b---c---d---e---f---g---h---+\n"
        "8   .   .   .   .   .   .   .   .   8\n"
        "7   .   .   .   .   .   .   .   .   7\n"
        "6  -Q   .   .   .   .   .   .   .   6\n"
        "5   .   .   .   .   .   .   .   .   5\n"
        "4   .   R   .   .   .   .   K   .   4\n"
        "3  -K   .   .   S   .   .   .   .   3\n"
        "2   .   .   .   .   .   .   .   .   2\n"
        "1   .   .   .   .   .   .   .   .   1\n"
        "+---a---b---c---d---e---f---g---h---+\n"
        "  h#2                         3 + 2\n\n"
        "a) diagram\n1.Qa6-f6 Sd3-c5 2.Qf6-b2 Rb4-a4 #\nh#2: sound (1 solution)\n"
        "b) substitute Q R\n1.Ra6-b6 Rb4-b1 2.Rb6-b3 Rb1-a1 #\nh#2: sound (1 solution)\n\n"
        "Problem 2 (a.inp:8)\nrefused: the condition 'Dummy' is not supported\n\n"
        "Problem 3 (a.inp:10)\n1.Ra1-h1 # !\n#1: sound (1 key)\n"
    )
    assert status == 2
    assert err.startswith("error: a.inp:8:57: the condition 'Dummy'")
    assert err.splitlines()[-1].startswith("3 problems in ")
    assert err.endswith(" s: 2 sound, 1 refused\n")
    assert chesslogic.load().position(out.split("\n\n")[0]) == chesslogic.load().position(FORSBERG)


def test_json_has_a_line_for_each_problem(solve, cli):
    twinned, refused, plain = map(json.loads, solve(FILE, "--json").out.splitlines())
    assert [twin["solutions"] for twin in twinned["twins"]] == [
        ["a6f6 d3c5 f6b2 b4a4"],
        ["a6b6 b4b1 b6b3 b1a1"],
    ]
    assert (refused["problem"], refused["line"], refused["kind"]) == (2, 8, "position")
    assert plain.keys() >= json.loads(cli("solve", "White Kf6 Ra1 Black Kh6", "#1", "--json").out).keys()
    assert (plain["solutions"], plain["verdict"]) == (["a1h1"], "sound")


def test_choosing_a_problem_a_stipulation_and_a_twin(solve):
    assert solve(FILE, "--problem", 3, "--uci")[:2] == (0, "Problem 3 (a.inp:10)\na1h1\n")
    out = solve(MATE, "+1", "--twin", "mirror a1<-->h1", "--notation", "algebraic", "--no-diagram").out
    assert out.endswith("b) mirror a1<-->h1\n1. Ra1#!\n+1: sound (1 key)\n")
    assert "the last in a.inp is 3" in solve(FILE, "--problem", 4).err


def test_each_problem_has_the_time_limit(solve):
    endless = f"Pieces {FORSBERG} Stipulation h=9 Option Duplex"
    status, out, _ = solve(f"{endless} Next {MATE}", "--json", "--time-limit", 1)
    late, quick = map(json.loads, out.splitlines())
    assert (status, [half["complete"] for half in late["twins"]], quick["complete"]) == (3, [False] * 2, True)


def test_a_lone_position_needs_a_stipulation(cli):
    status, _, err = cli("solve", FORSBERG)
    assert (status, "Missing argument 'STIPULATION'" in err) == (2, True)


@pytest.mark.parametrize(
    ("problem", "move"),
    [
        ("White Ke1 Rh1 Black Ka8", "0-0"),
        ("White Ka1 Pe5 Black Kh8 Pd5 Option EnPassant d7d6d5", "e5*d6 ep."),
        ("White Ka1 Pe5 Black Kh8 P/Bd5 Option EnPassant d7d6d5", "e5*d6 ep."),
        ("White Ka1 Neutral Pd3 Black Kh8 Condition Wormholes d4f1", "nPd3-d4[nPd4->f1]"),
        ("White Ka1 Pb7 Gd1 Black Kh7", "b7-b8=G"),
        ("White Ka1 Lc1 Black Kh8 Pc5", "Lc1*c5-c6"),
        ("White Ka1 Rc1 Black Kh8 Sc5 Condition Circe", "Rc1*c5[+bSb8]"),
        ("White Ka1 Qc1 Black Kh8 Sc5 Condition AntiCirce Circe", "Qc1*c5[wQc5->d1][+bSb8]"),
        ("White Ka1 Rc1 Black Kh8 Sc5 Bb8 Condition CirceAssassin", "Rc1*c5[-bBb8][+bSb8]"),
        ("White Ka1 Rc1 Black Kh8 Sc5 Condition Andernach", "Rc1*c5=b"),
        ("White Ka1 Rc1 Black Kh8 Sc5 Condition Take&Make Circe", "Rc1*c5-e4[+bSb8]"),
        ("White Ka1 Rc1 Black Kh8 Sc5 Condition Kobul", "Rc1*c5[h8=rS]"),
        ("White Ka1 Rc1 Black Kh8 Black Chameleon Sc5 Condition Kobul", "Rc1*c5[h8=rcS]"),
        ("White Ka1 Black Kh8 Condition WhiteOscillatingKings", "Ka1-b1[Kh8<->Kb1]"),
        ("White Ka1 White Kamikaze Rc1 Black Kh8 Sc5", "kRc1*c5[-wkRc5]"),
        ("White Ka1 Rc1 Black Kh8 Sd5 White Se1 Condition Messigny", "Se1<->Sd5"),
        ("White Ka1 Rc1 Black Kh8 Condition Volage", "Rc1-c2=b"),
        ("White Ka1 Rc1 Black Kh8 Condition Einstein", "Rc1-c2=B"),
        ("White Ka1 Neutral Rc2 Black Kh8 Condition Alice", "nRc2-c3B"),
        ("White Ka1 Rc1 Black Kh8 Condition Imitator d4b5", "Rc1-c2[Id5,b6]"),
        ("White Ka1 Bb1 Black Kh8 Pc2 Pd3 Condition SeriesCapture", "Bb1*c2*d3-c2"),
        ("White Ka1 Pc5 Black Kh7 Pd6 Pf7 Condition SeriesCapture Einstein", "c5*d6=S*f7=B-a2=S"),
        ("White Ka1 Pb7 Black Kh7 Condition Imitator d4", "b7-b8[Id5]=I"),
    ],
)
def test_effects_are_written(problem, move):
    (found,) = chesslogic.read_problems(f"Begin Stipulation ~1 Pieces {problem} End")
    assert move in [play.text for play in found.solve()[0].play]


def test_algebraic_moves_show_effects_too(cli):
    out = cli("solve", "White Ka1 Rc1 Black Kh8 Sc5", "x1", "--rules", "circe").out
    assert out.startswith("1. Rxc5[+bNb8]!\n")
    out = cli("solve", "White Ka1 Rc1 Black Kh8 Sc5", "x1", "--rules", "take_and_make").out
    assert "1. Rxc5-e4!\n" in out


def test_an_imitator_is_drawn_and_has_no_proof_game(solve):
    assert "4   .   .   .   I   .   .   .   .   4\n" in solve(f"{MATE} Condition Imitator d4")[1]
    assert "dia1 is not supported with an imitator" in solve(f"{MATE} Condition Imitator d4 Stip dia1")[1]


def test_codes_are_in_the_files_language(solve):
    german = "Anfang Steine Weiss Kf6 Ta1 Schwarz Kh6 Forderung #1 Ende"
    assert "1.Ta1-h1 # !" in solve(german).out
    assert "1.Ra1-h1 # !" in solve(german, "--notation", "popeye").out
    assert "1.Rf6-f7 z !" in solve("Debut Pieces Blanc Rf6 Noir Rh6 Enonce zf71 Fin").out


@pytest.mark.parametrize(
    ("problem", "line"),
    [
        ("White Kf7 Pg4 Black Kh8 Ph7 Stipulation ser-#4", "1.g4-g5 2.g5-g6 3.g6-g7 #"),
        ("White Kf7 Rg1 Black Kh6 Stipulation ser-h#2", "1.Kh6-h7 2.Kh7-h8 Rg1-h1 #"),
        ("White Kf7 Rg1 Black Kh7 Stipulation 1->ser-#1", "1.Kh7-h8 1.Rg1-h1 #"),
        ("White Kf7 Rg1 Black Kh7 Stipulation h#2 Option WhiteToPlay", "1...Rg1-a1 2.Kh7-h8 Ra1-h1 #"),
        ("White Ka1 Black Kh8 Stip a=>b1 Pieces White Ka2 Black Kh7 Option White", "1.Ka1-a2 Kh8-h7 a=>b"),
        ("White Kf7 Rg1 Black Kh8 Stipulation h#1 Option SetPlay", "Set play:\n    1...Rg1-h1 #"),
    ],
)
def test_lines_are_numbered(solve, problem, line):
    assert f"\n{line}\n" in solve(f"Pieces {problem}").out


def test_tries_have_variations_and_play_goes_as_deep_as_asked(cli):
    problem = ("solve", "White Kf6 Ra1 Black Kh7", "#2", "--no-native")
    assert "    1. Rg1? but 1... Kh8!\n        1... Kh6  2. Rh1#\n" in cli(*problem, "--tries").out
    assert "2. " not in cli(*problem, "--depth", 1).out


def test_the_verdict_tells_of_duals_and_missing_solutions(cli):
    assert cli("solve", FORSBERG, "h#2", "--solutions", 2).out.endswith(
        "h#2: too few (1 solution, fewer than the 2 intended)\n"
    )
    assert "with duals after" in cli("solve", "White Kc6 Qc1 Black Ka7", "#2", "--no-native").out


def test_a_position_has_all_of_popeyes_twins(cli):
    twins = ("rotate 90", "continued substitute R Q", "PolishType", "condition Circe", "shift a1 a2")
    out = cli("solve", "White Kf6 Ra1 Black Kh6", "~1", "--json", *(f"--twin={twin}" for twin in twins)).out
    assert [twin["fen"].split()[0] for twin in json.loads(out)["twins"][1:]] == [
        "2k5/8/2K5/8/8/8/8/7R",
        "2k5/8/2K5/8/8/8/8/7Q",
        "8/8/5k1K/8/8/8/8/r7",
        "8/8/5K1k/8/8/8/8/R7",
        "8/5K1k/8/8/8/8/R7/8",
    ]


def test_a_users_own_piece(write):
    text = "Begin Pieces White Ka1 Wd4 Pb7 Black Kh7 Stipulation ~1 End"
    (problem,) = chesslogic.read_problems(text, write(WIZARD))
    assert {"Wd4-e7", "b7-b8=W"} <= {play.text for play in problem.solve()[0].play}
    with pytest.raises(chesslogic.PositionError, match="the piece W is not supported"):
        chesslogic.read_problems(text)[0].solve()


def test_a_users_own_condition(solve, write):
    def keys(*options):
        out = solve(f"{MATE} Condition Tether Next {MATE}", "--json", *options).out
        return [json.loads(line).get("solutions") for line in out.splitlines()]

    assert keys() == [None, ["a1h1"]]
    assert keys("--rules", write(f'{TETHER}code "Tethered"')) == [[], ["a1h1"]]
    assert "was not used" in solve(MATE, "--rules", "mine.rules").err
    assert keys("--rules", write(TETHER, "tether.rules")) == [[], []]


def test_a_users_condition_takes_the_place_of_a_shipped_one(write):
    (problem,) = chesslogic.read_problems(f"Begin {MATE} Cond Circe End", write(f'{TETHER}code "circe"'))
    assert [root.name[-10:] for root in problem.position.rules.recipe.roots] == ["mine.rules"]


def test_any_command_takes_a_file_as_its_position(cli, write):
    path = write("Begin Pieces White Ka1 Gh1 Ph7 Black Kh8 Stipulation h#2 Condition Circe End", "a.inp")
    assert cli("check", path).out == "Grasshopper Check\n"
    assert cli("attackers", path, "--square", "h8").out.startswith("White: Grasshopper h1")
    assert cli("moves", path, "--uci").out == "h8g7\nh8h7\n"
    assert cli("perft", "--depth", 1, stdin=path.read_text()).out == "2\n"
    assert cli("ask", path, "kind(h2)", "--after", "Kxh7").out == "Pawn\n"
    assert "is legal" in cli("why", path, "Kg7").out
    assert "(GRASSHOPPER)" in cli("show", path).out
    assert "G" in cli("place", "r", "true", "--on", path).out
    assert "about the first" in cli("moves", write(FILE, "b.inp")).err


def test_a_hexagon_keeps_its_shape(cli):
    out = cli("solve", "start", "x1", "--rules", "glinski", "--diagram").out
    assert out.startswith(str(chesslogic.load("glinski").start).splitlines()[0])
    assert "18 + 18" in out


def test_an_illegal_twin_leaves_the_others(solve, cli):
    text = f"{MATE} Twin move a1 h1 Twin continued move h1 b1 Twin remove h6"
    status, out, err = solve(text, "--json")
    twins = json.loads(out)["twins"]
    assert [twin["solutions"] for twin in twins] == [["a1h1"], [], ["b1h1"], []]
    assert [twin["verdict"] for twin in twins] == ["sound", "illegal"] * 2
    assert (status, "no king" in twins[3]["error"], "1 with an illegal twin" in err) == (2, True, True)
    (problem,) = chesslogic.read_problems(f"Begin {text} End")
    assert ["is in check" in each.objection for each in problem.solve()] == [False, True, False, False]
    status, out, _ = cli("solve", "White Kf6 Ra1 Black Kh6", "#1", "--twin=move a1 h1", "--twin=move a1 b1")
    assert (status, out.count("#1: sound"), out.count("#1: illegal")) == (2, 2, 1)


def test_a_check_in_a_duplex_is_no_fault(solve):
    status, _, err = solve("Pieces White Ka1 Rb2 Black Kb8 Stip zc81 Option Duplex")
    assert (status, "is in check" in err, "1 sound" in err) == (0, True, True)


@pytest.mark.parametrize(
    ("twin", "fen"),
    [
        ("move a1 a2", "7k/8/8/3pP3/8/8/K7/8 w - d6 0 9"),
        ("mirror a1<-->h1", "k7/8/8/3Pp3/8/8/8/7K w - e6 0 9"),
        ("condition Circe", "7k/8/8/3pP3/8/8/8/K7 w - d6 0 9"),
        ("add Black Sd7", "7k/3n4/8/3pP3/8/8/8/K7 w - - 0 9"),
        ("add Black Sd6", "7k/8/3n4/3pP3/8/8/8/K7 w - - 0 9"),
        ("add Black Sd5", "7k/8/8/3nP3/8/8/8/K7 w - - 0 9"),
    ],
)
def test_a_twin_keeps_en_passant_while_the_double_step_is_possible(cli, twin, fen):
    out = cli("solve", "7k/8/8/3pP3/8/8/8/K7 w - d6 0 9", "ep1", "--json", "--twin", twin).out
    found = json.loads(out)["twins"][1]
    assert (found["fen"], len(found["solutions"])) == (fen, " - - " not in fen)


def test_a_twin_keeps_a_mark_under_a_piece():
    position = chesslogic.load("berolina").position("7k/2p5/8/3P4/8/8/8/K7 b").play("c7e5")
    assert position.solve("x1", twin="move a1 a2").lines == [["d5d6"]]


def test_a_twin_keeps_other_state(cli):
    fen = "r3k2r/8/8/8/8/8/1Q~6/4K3[Nb] w q - 0 1"
    out = cli("solve", fen, "~1", "--json", "--rules", "crazyhouse", "--twin", "move b2 c2").out
    assert json.loads(out)["twins"][1]["fen"] == fen.replace("1Q~6", "2Q~5")


def test_the_side_that_a_fen_names_keeps_en_passant_where_it_begins():
    position = chesslogic.load().position("7k/8/8/3pP3/8/8/8/K7 w - d6")
    assert [play.uci for play in position.solve("hx1", set_play=True).set_play] == ["e5d6"]
    assert position.solve("hx1", twin="stipulation ep1").lines == [["e5d6"]]


def test_python_has_every_twin_and_writes_effects():
    position = chesslogic.load().position("White Kf6 Ra1 Black Kh6")
    assert position.solve("#1", twin="rotate 180").lines == [["h8a8"]]
    (key,) = chesslogic.load("circe").position("White Ka1 Rc1 Black Kh8 Sc5").solve("x1").play
    assert key.text == "Rxc5[+bNb8]"


def test_a_users_squares_are_the_same_for_both_sides(solve, write):
    rules = write('use chess code "Bog" parameter listed = [a1] forbid "bog" if to in listed')
    _, out, err = solve(
        "Pieces White Ka1 Black Kh8 Cond Bog a2g8 Stip ~1 Opt Duplex", "--json", "--rules", rules
    )
    assert [half["solutions"] for half in json.loads(out)["twins"]] == [["a1b1", "a1b2"], ["h8g7", "h8h7"]]
    assert "not used" not in err


def test_a_cook_found_by_max_solutions_is_an_answer(solve):
    status, out, _ = solve("Pieces White Kb6 Rh1 Black Kb8 Stip exact-h#2 Option MaxSolutions 2")
    assert (status, out.count("\n1."), "h#2: cooked (2 solutions" in out) == (0, 2, True)


def test_coordinates_of_a_lone_problem_need_no_heading(solve):
    assert solve(MATE, "--uci").out == "a1h1\n"


def test_a_users_condition_of_no_colour_is_not_misread_where_white_defends(write):
    rules = write(f'{TETHER}code "UltraSchachZwang"')
    text = "Pieces White Ka1 Black Kh8 Condition UltraSchachZwang Stipulation"
    black, white = chesslogic.read_problems(f"Begin {text} #1 Next {text} ser-h#1 End", rules)
    assert black.solve()[0].complete
    with pytest.raises(chesslogic.PositionError, match="means WhiteUltraSchachZwang"):
        white.solve()


MIXED = f"""Begin {MATE} Twin move a1 b1 Option Duplex
Next {MATE} Condition Nonsense
Next Pieces White Kf6 Rh1 Black Kh6 Stipulation #1 Twin move h1 a1
Next {MATE} Condition Circe
End"""


@pytest.mark.parametrize("form", [(), ("--json",), ("--uci",)])
def test_jobs_share_the_problems_and_change_no_output(solve, form):
    alone, shared = solve(MIXED, *form), solve(MIXED, *form, "--jobs", "2")
    assert (shared.status, shared.out) == (alone.status, alone.out)
    assert shared.err.splitlines()[:-1] == alone.err.splitlines()[:-1] != []


def test_a_cluster_solves_the_problems_in_order(solve):
    distributed = pytest.importorskip("distributed")
    local = {"processes": False, "dashboard_address": None, "protocol": "inproc"}
    with distributed.LocalCluster(n_workers=1, threads_per_worker=2, **local) as cluster:
        shared = solve(MIXED, "--scheduler", cluster.scheduler_address)
    assert shared.out == solve(MIXED).out


def test_a_cluster_is_for_files_alone(cli):
    status, _, err = cli("solve", "start", "#1", "--scheduler", "inproc://none")
    assert (status, "--scheduler is for a file" in err) == (2, True)


def test_a_rook_that_leaves_a_wormhole_at_home_may_castle(solve):
    out = solve("Pieces White Ke1 Rc1 Black Ka8 Condition Wormholes c3h1 Stipulation ser-002").out
    assert "1.Rc1-c3[wRc3->h1] 2.0-0" in out


def test_a_neutral_king_may_mate_both_sides(solve):
    out = solve("Pieces White Qa3 Pb2c4 Black Ra7 Sa1 Pa4c5c6 Neutral Ka5 Stipulation h##0.5").out
    assert "nKa5*a4" in out


def test_a_captor_that_changes_side_at_once_goes_to_its_new_sides_home(solve):
    pieces = "Pieces White Kf6 Rf8h1 Black Kg8 Ra8"
    assert "1.Rh1-h8" in solve(f"{pieces} Condition AntiCirce MagicSquares f8g8 Type2 Stipulation =1").out
