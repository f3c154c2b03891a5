import json
import random
from functools import partial
from itertools import islice

import pytest
from support import EXHAUSTIVE

import chesslogic
from chesslogic import ChessLogicError, PositionError, TimeLimitError
from chesslogic.formats.popeye.writer import problem_lines
from chesslogic.syntax.stipulations import parse_stipulation

MORPHY = "kbK5/pp6/1P6/8/8/8/8/R7 w"
SQUARES = [file + rank for rank in "12345678" for file in "abcdefgh"]


def boards(positions):
    return [position.fen().split()[0] for position in positions]


def is_sound(position, stipulation, solutions=1):
    try:
        solution = position.solve(stipulation, variations=False)
    except PositionError:
        return False
    return solution.count == solutions and not solution.short


def by_trying_each(rules, sketch, stipulation, letter, solutions):
    piece = f"{'White' if letter.isupper() else 'Black'} {letter.upper().replace('N', 'S')}"
    squares = (s for s in SQUARES if s not in sketch and not (letter in "Pp" and s[1] in "18"))
    settings = (rules.position(f"{sketch} {piece}{square}") for square in squares)
    return boards(each for each in settings if is_sound(each, stipulation, solutions))


@pytest.mark.sampled(2)
@pytest.mark.parametrize(
    ("name", "sketch", "stipulation", "letter", "solutions"),
    [
        ("chess", "White Kc8 Pb6 Black Ka8 Bb8 Pa7b7", "#2", "R", 1),
        ("chess", "White Kf6 Black Kh8 Ph7", "h#1.5", "R", 2),
        ("chess", "White Ke1 Qc4 Black Kf3", "#2", "R", 2),
        ("chess", "White Kh2 Black Kd5 Pf3 Qf1", "r#1", "R", 1),
        ("chess", "White Kh3 Rf7 Black Kh1", "h=1", "p", 1),
        ("chess", "White Kf3 Re7 Black Kg1", "ser-h#3", "p", 1),
        ("circe", "White Kf7 Rb1 Black Kh8", "h#1", "b", 1),
    ],
)
def test_adding_gives_what_solving_each_setting_does(name, sketch, stipulation, letter, solutions):
    rules = chesslogic.load(name)
    found = boards(rules.position(sketch).compose(stipulation, letter, solutions=solutions))
    assert found and sorted(found) == sorted(by_trying_each(rules, sketch, stipulation, letter, solutions))


STIPULATIONS = [
    "#1",
    "#2",
    "=2",
    "+2",
    "h#2",
    "h#1.5",
    "h=2",
    "s#2",
    "r#2",
    "hs#2",
    "ser-h#3",
    "ser-#3",
    "ser-s#2",
    "x2",
    "h+1",
    "hx1",
    "semi-r#2",
    "s+2",
    "h==1",
    "ser-=3",
]
RULES = ["chess", "circe", "madrasi", "atomic", "giveaway", "marseillais", "andernach", "kingofthehill"]


@pytest.mark.parametrize("seed", range(32 if EXHAUSTIVE else 2))
def test_counts_are_those_of_solve(seed):
    chance = random.Random(seed)
    rules, counted = chesslogic.load(RULES[seed % len(RULES) if EXHAUSTIVE else 0]), 0
    brief = [each for each in STIPULATIONS if each[-1] == "1"]
    for stipulation in chance.sample(brief if rules.name == "marseillais" else STIPULATIONS, 4):
        turn = "black" if stipulation.startswith(("h", "ser-h")) and stipulation[:2] != "hs" else "white"
        turn = "white" if "." in stipulation else turn
        pieces = "KQk" + "".join(chance.sample("RNPrbp", 2))
        for position in islice(rules.place(pieces, "not opponent(check)", turn=turn, seed=seed), 3):
            try:
                solution = position.solve(stipulation, variations=False)
            except PositionError:
                continue
            answers = position.ask(f'solutions("{stipulation}")'), position.ask(f'sound("{stipulation}")')
            assert answers == (solution.count, solution.verdict == "sound"), (position, stipulation)
            counted += 1
    assert counted


def test_an_added_rook_may_castle(standard):
    settings = standard.position("White Ke1 Black Kb6").compose("001", "R")
    assert sorted(each.fen().split()[2] for each in settings) == ["K", "Q"]


def test_a_piece_behind_a_double_step_ends_en_passant(standard):
    sketch = standard.position("7k/8/8/8/3Pp3/8/8/K7 b - d3")
    found = set(boards(sketch.compose("ep1", "P")))
    assert "7k/8/8/8/3Pp3/8/2P5/K7" in found and not found & {
        "7k/8/8/8/3Pp3/8/3P4/K7",
        "7k/8/8/8/3Pp3/3P4/8/K7",
    }


def test_puzzles_are_varied_and_repeat_and_have_no_idle_piece(standard):
    def puzzles(seed):
        return list(standard.empty.compose("#2", "KQRkp", seed=seed, limit=4))

    found = puzzles(1)
    assert found == puzzles(1) != puzzles(2) and len(set(found)) == 4
    for puzzle in found:
        assert puzzle.is_valid() and is_sound(puzzle, "#2")
        commoners = (square for square, (_, name) in puzzle.pieces().items() if name != "King")
        for square in commoners:
            assert not puzzle.ask(f'without({square}, sound("#2"))')


def test_pieces_stand_only_where_they_can_get_to():
    palace = {file + rank for file in "def" for rank in ("1", "2", "3", "8", "9", "10")}
    for puzzle in chesslogic.load("xiangqi").empty.compose("#1", "KRk", limit=6, seed=3, native=False):
        assert {square for square, (_, name) in puzzle.pieces().items() if name == "General"} <= palace


def test_a_theme_keeps_some_settings(standard):
    sketch = standard.position("White Kf7 Black Kh8")
    every, kept = (set(sketch.compose("h#1", "R", theme=theme)) for theme in ("", "last.to.rank < 4"))
    assert set() < kept < every
    assert kept == {each for each in every if each.solve("h#1").lines[0][-1][-1] in "123"}


def test_twins_are_sound_and_new(standard):
    sketch = standard.position("White Kc1 Rh1 Black Ka1")
    settings, own = sketch.compose("h#1", twins=True), sketch.solve("h#1").lines
    found = list(settings)
    assert len(set(found)) == len(found) == 16
    for setting in found:
        solution = sketch.solve("h#1", twin=settings.change(setting))
        assert solution.verdict == "sound" and solution.lines == setting.solve("h#1").lines != own


def test_trimming_takes_pieces_that_go_only_together(standard):
    settings = standard.position("kbK5/pp6/1P6/8/8/7p/7P/R7 w").compose("#2", trim=True)
    (setting,) = settings
    assert (boards([setting]), settings.change(setting)) == ([MORPHY[:-2]], "remove h2 h3")
    assert not list(setting.compose("#2", trim=True))


def test_jobs_give_the_same_settings_in_the_same_order(cli):
    arguments = ("compose", "White Kf7 Black Kh8", "h#1", "--add", "Rp", "--limit", 30, "--seed", 5)
    alone = cli(*arguments).out
    assert alone.count("\n") == 30 and alone == cli(*arguments, "--jobs", 2).out


def test_a_clusters_threads_give_the_same_settings(standard):
    distributed = pytest.importorskip("distributed")
    composed = partial(standard.position("White Kf7 Black Kh8").compose, "h#1", "Rp", limit=200)
    local = {"processes": False, "dashboard_address": None, "protocol": "inproc"}
    with distributed.LocalCluster(n_workers=1, threads_per_worker=4, **local) as cluster:
        assert list(composed(scheduler=cluster.scheduler_address)) == list(composed())


def test_a_popeye_file_reads_back_as_sound_problems(cli):
    text = cli(
        "compose",
        "White Kd3 Rg7 Black Kf1",
        "h#1",
        "--add",
        "b",
        "--limit",
        3,
        "--popeye",
        "--rules",
        "circe",
    ).out
    problems = chesslogic.read_problems(text)
    assert "Condition Circe" in text and [each.solve()[0].verdict for each in problems] == ["sound"] * 3


def test_a_popeye_file_keeps_the_turn_and_the_rights(cli):
    fen = "4k2r/8/8/8/3pP3/8/8/R3K3 b Q e3 0 1"
    text = cli("compose", fen, "x1", "--add", "p", "--popeye").out
    assert chesslogic.read_problems(text)[0].position.fen().split()[1:4] == fen.split()[1:4]


def test_json_and_a_sheet(cli, tmp_path):
    sheet = tmp_path / "sheet.html"
    result = cli("compose", MORPHY, "#2", "--twins", "--json", "--html", sheet)
    record = json.loads(result.out)
    assert record.keys() == {"fen", "stipulation", "solutions", "change"} and "b) " in sheet.read_text()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("empty", "#2"), "pieces to add"),
        (("empty", "#2", "--add", "KQ"), "Black has no king"),
        (("empty", "#2", "--trim"), "empty board"),
        (("empty", "#2", "--add", "KQx"), "x"),
        (("empty", "dia3", "--add", "KQk"), "proof game"),
        (("empty", "#2", "--add", "KQk", "--theme", "modle_mate"), "model_mate"),
        (("empty", "#2", "--add", "KQk", "--popeye", "--rules", "atomic"), "no word"),
        ((MORPHY, "#2", "--twins", "--trim"), "one of these"),
    ],
)
def test_bad_requests(cli, arguments, cause):
    result = cli("compose", *arguments)
    assert (result.status, result.out) == (2, "") and cause in result.err


@pytest.mark.parametrize(
    "wanted", [{"add": "Rq"}, {"twins": True}, {"trim": True}, {"add": "QRBNq", "query": "len(moves) > 300"}]
)
def test_the_time_limit(standard, wanted):
    sketch = standard.position("White Ka1 Sb1 Pa2 Black Ke5 Qh7 Rh6 Pa3")
    with pytest.raises(TimeLimitError):
        list(sketch.compose("h#7", time_limit=0.05, native=False, **wanted))


def test_no_solutions_is_refused(standard):
    with pytest.raises(ChessLogicError, match="solutions"):
        standard.empty.compose("#2", "KQk", solutions=0)


def test_place_with_a_seed(standard):
    def placed(seed):
        return boards(standard.place("R", "check", on="White Kf7 Black Kh8", turn="black", seed=seed))

    assert placed(1) == placed(1) != placed(2) and sorted(placed(1)) == sorted(placed(None))


def test_mining_in_machine_code_agrees_with_python(cli, write):
    games = write("1. e4 e5 2. Bc4 Nc6 3. Qh5 Nf6 4. Qxf7# 1-0\n\n1. f3 e5 2. g4 Qh4# 0-1\n", "games.pgn")
    arguments = ("search", 'sound("#1") or solutions("x1") == 1', games, "--all", "--format", "fen")
    found = cli(*arguments, "--no-native").out
    assert found.count("\n") > 2 and found == cli(*arguments, "--native").out


@pytest.mark.parametrize(
    ("pieces", "conditions"),
    [
        ("White Ka1 Gb2 Neutral Nc3 Black Kh8", "MirrorCirce Madrasi RexInclusive"),
        ("White Ka1 R/Bb3 White Paralysing Rb2 Black Kh8", "Hole a4 AntiCirce Cheylan"),
    ],
)
def test_a_problems_own_conditions_are_written(pieces, conditions):
    text = f"BeginProblem Pieces {pieces} Stipulation h#1 Condition {conditions} EndProblem"
    position = chesslogic.read_problems(text)[0].position
    lines = problem_lines(position.context, position.setup, parse_stipulation("h#1"))
    assert lines[-1] == f"Condition {conditions}"
