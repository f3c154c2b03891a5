"""Olive's and YACPDB's YAML collections."""

import json

import pytest

import chesslogic
from chesslogic.model.source import Source
from chesslogic.syntax import olive

pytestmark = pytest.mark.usefixtures("without_compiling")

KINGS = "algebraic: {white: [Ka1], black: [Kh8]}\n"
GOOD = f"{KINGS}stipulation: ~1\n"


def only(text):
    (problem,) = chesslogic.read_problems(text)
    return problem


def test_an_entry_as_yacpdb_has_it():
    problem = only(
        "---\nauthors:\n  - Forsberg, Henry\n  - Ægir\n"
        "source: {name: Revista, issue: 01-02, problemid: 1.10, date: {year: 1935, month: 2}}\n"
        "award: {tourney: {name: Pauly MT}, distinction: 1st Prize}\n"
        "algebraic:\n  white: [Kf7, Ra1]\n  black:\n  - Kh7\n"
        "stipulation: h#1\nintended-solutions: 1.2.1.1\n"
        "twins:\n  c: Continued Substitute R S\n  b: Add black Ra8\n"
        "solution: |\n  1.Qf6 --- stipulation: s#9\nkeywords: [Forsberg twins]\n"
    )
    assert (problem.author, problem.award) == ("Forsberg, Henry\nÆgir", "1st Prize, Pauly MT")
    assert problem.origin == "Revista, 01-02, no. 1.10, 1935-02"
    solutions = problem.solve()
    assert [len(each.lines) for each in solutions] == [1, 7, 0]
    assert [each.intended for each in solutions] == [2, 2, 2]


def test_an_entry_as_early_olive_saved_it():
    problem = only(
        f"{GOOD}authors: [!!python/unicode 'Lind, C.']\nsource: !!python/unicode 'Tidskrift'\ndate: 1938"
    )
    assert (problem.author, problem.origin) == ("Lind, C.", "Tidskrift, 1938")


def test_lists_and_json():
    entry = {"algebraic": {"white": ["Ka1"], "black": ["Kh8"]}, "stipulation": "#1"}
    assert [each.stipulation for each in chesslogic.read_problems(json.dumps([entry, entry]))] == ["#1"] * 2


def test_pieces_conditions_and_options():
    problem = only(
        "algebraic: {white: [Ka1, PAg7], black: [Royal Zf3], neutral: [Pa2]}\nstipulation: h#2\n"
        "options: [SetPlay, Defence 1, Madrasi RexInclusiv, Hole d4, WhiteToPlay]"
    )
    assert problem.position.rules.name == "fairy+neutral+royal+madrasi+madrasi_rex_inclusive+hole(d4)"
    assert (problem.position.turn, problem.position.piece_at("g7")) == ("white", ("white", "Pao"))


def test_a_twin_labelled_a_makes_a_zero_position():
    zero, plain = (only(f"{GOOD}twins: {{a: {first}, b: Move a1 d4}}") for first in ("Move a1 a2", "Diagram"))
    assert [len(each.lines) for each in zero.solve()] == [5, 8]
    assert [len(each.lines) for each in plain.solve()] == [3, 8]


def test_a_proof_game():
    army = [f"{code}{file}1" for code, file in zip("RSBQKBSR", "abcdefgh", strict=True)]
    army += [f"P{file}2" for file in "abcdefgh"]
    black = [man.replace("1", "8").replace("2", "7") for man in army]
    entry = {"algebraic": {"white": [*army[:-1], "Ph4"], "black": black}, "stipulation": "PG 0.5"}
    assert only(json.dumps(entry)).solve()[0].lines == [["h2h4"]]


@pytest.mark.parametrize(
    ("text", "cause", "line"),
    [
        (f"{KINGS}stipulation: #2", "goes in quotes", 5),
        (f"{KINGS}stipulation: '+ black to move'", "'\\+ black to move' is not supported", 5),
        (f"{KINGS}stipulation: [h#2]", "text is expected", 5),
        (f"{GOOD}options: [Circe, Nonsense]", "'Nonsense' is not supported", 6),
        (f"{GOOD}options: [Threat]", "Threat takes a number", 6),
        (f"{GOOD}conditions: [Circe]", "goes under 'options'", 6),
        (f"{GOOD}optoins: [Circe]", "goes under 'options'", 6),
        (f"{GOOD}intended_solutions: 2", "goes under 'intended-solutions'", 6),
        (f"{GOOD}intended-solutions: two", "a number of solutions", 6),
        (f"{GOOD}<<: Circe", "only mappings", 6),
        (f"{GOOD}twins: {{b: Move a1}}", "two squares", 6),
        (f"{GOOD}twins: [Move a1 a2]", "twins, as in", 6),
        (f"{GOOD}{GOOD}", "given twice", 4),
        ("algebraic: {white: [Ka1, Qa1]}", "a1 is given two pieces", 4),
        ("algebraic: {red: [Ka1]}", "'red' is not white", 4),
        ("algebraic: {white: [Ka1}", "can't be read as YAML", 4),
        ("a: \x01", "can't be read as YAML", 4),
        pytest.param("- " * 2000, "nested too deeply", 3, id="deep"),
        ("just words", "fields, such as", 4),
    ],
)
def test_a_faulty_entry_fails_alone(text, cause, line):
    before, bad, after = chesslogic.read_problems(f"{GOOD}---\n{text}\n---\n{GOOD}---\n")
    assert before.position == after.position
    with pytest.raises(chesslogic.PositionError, match=cause) as caught:
        bad.solve()
    assert caught.value.span.line == line


def test_a_tag_builds_nothing(tmp_path):
    folder = tmp_path / "made"
    assert only(f"{GOOD}comments: !!python/object/apply:os.mkdir ['{folder}']").position.turn == "white"
    assert not folder.exists()


def test_marks_after_a_stipulation_ask_for_set_play_and_tries():
    army = "algebraic: {white: [Kf6, Ra1], black: [Kh7]}\n"
    (both,), (one,) = (only(f"{army}stipulation: '#2{marks}'").solve() for marks in ("*vv", "*"))
    assert [play.uci for play in both.set_play] == [play.uci for play in one.set_play] == ["h7h6"]
    assert (bool(both.tries), one.tries) == (True, None)


@pytest.mark.parametrize(("text", "number"), [("0.2.1.1", 2), ("...3.1", 3), ("2.2.1.1", 4), ("3", 3)])
def test_intended_solutions(text, number):
    assert only(f"{GOOD}intended-solutions: '{text}'").solve()[0].intended == number


def test_merge_keys():
    problems = chesslogic.read_problems(
        "- &a {algebraic: &pieces {white: [Ka1], black: [Kh8]}, stipulation: ~1, options: [Circe]}\n"
        "- &b {<<: *a, options: [Koeko]}\n"
        "- {stipulation: +1, <<: [*b, *a], algebraic: {<<: *pieces, white: [Kb1]}}\n"
    )
    assert [(each.position.rules.name, each.stipulation) for each in problems] == [
        ("circe", "~1"),
        ("koeko", "~1"),
        ("koeko", "+1"),
    ]
    assert problems[2].position.fen().startswith("7k/8/8/8/8/8/8/1K6")


def test_aliases_cannot_multiply_a_file():
    options = f"[&word {'Circe ' * 300}{', *word' * 300}]"
    (problem,) = chesslogic.read_problems(
        f"- &all {{{KINGS.strip()}, options: {options}}}\n" + "- *all\n" * 300
    )
    with pytest.raises(chesslogic.PositionError, match="its aliases make it over"):
        problem.solve()


def test_a_list_is_read_only_as_far_as_it_is_needed():
    first, rest = olive.parse_collection(Source("", f"- {{{KINGS.strip()}}}\n- {{]"))
    assert (len(first.pieces), first.error, "can't be read" in rest.error.message) == (2, None, True)
