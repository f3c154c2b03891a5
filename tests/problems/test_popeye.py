"""Reading Popeye's input."""

import pickle

import pytest
from popeye_moves import placement
from support import OUTSIDE, ROOT, needs_data, table, ucis

import chesslogic
from chesslogic.formats.popeye.arguments import PLACEHOLDERS
from chesslogic.formats.popeye.codes import Code, Codes, scan, shipped_codes
from chesslogic.formats.popeye.conditions import uses_for
from chesslogic.formats.popeye.position_twins import parts_of_position
from chesslogic.formats.popeye.twins import twins_of
from chesslogic.language import library
from chesslogic.model.source import Source
from chesslogic.syntax import tree
from chesslogic.syntax.popeye import parse_changes

KINGS = "Pieces White Ka1 Black Kh8"
FORSBERG = "Pieces White Kg4 Rb4 Sd3 Black Ka3 Qa6"


def problem(text):
    (only,) = chesslogic.read_problems(f"BeginProblem\n{text}\nEndProblem\n")
    return only


def position(text):
    return problem(f"Stipulation ~1\n{text}").position


def lines(text):
    return [[" ".join(line) for line in solution.lines] for solution in problem(text).solve()]


@pytest.mark.parametrize(
    "text",
    [
        "BeginProblem Pieces White Ka1 Rb2c2 Pd2 Black Kh8 Qh7 Bg7 Condition GridChess Stipulation h#2 EndProblem",
        "beg\r\nrem pieces white qd4\r\npie wh ka1, R b2c2; pd2\r\n bl kh8 qh7 bg7\r\ncond grid\r\nstip h# 2\r\nend",
        "\ufeffbegin\nfors 7k/6bq/32/1RRP\nfors 56K stip H#2 opti vari movenum maxtime 9 cond grid",
        "anfang\nautor Wer\nsteine weiss ka1 tb2c2 bd2\nschw kh8 dh7 lg7\nbedi gitter\nford h#2\nende\nNotizen",
        "Debut Pieces Blanc Ra1 Tb2c2 Pd2 Noir Rh8 Dh7 Fg7 Condition Grille Enonce h#2 Fin",
        "beg latex a.tex\ng DU Grashuepfer\nfors 7k/6bq/32/1RRP4/K7/16 stip h#2 cond grid opt keep end",
        "Anfa Forsyth 7k/6ld/8/8/8/8/1TTB4/K7 Forderung h#2 Bedingung Gitterschach Weiter Ende",
    ],
)
def test_the_ways_to_write_one_problem(text):
    (found,) = chesslogic.read_problems(text)
    assert found.position == chesslogic.load("grid").position("7k/6bq/8/8/8/8/1RRP4/K7 b - -")


def test_a_file_in_a_windows_encoding(write, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    path = write(f"beg\nprot out.txt\nauthor Jörg\nauthor Ève\n{KINGS} stip ~1 end".encode("cp1252"), "a.inp")
    (found,) = chesslogic.read_problems(path)
    assert found.author == "Jörg\nÈve"
    assert found.solve()[0].lines == [["a1a2"], ["a1b1"], ["a1b2"]]
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize("text", ["", "Pieces White Ka1", "8/8/8/8/8/8/8/8", 3])
def test_other_input_is_refused(text):
    with pytest.raises(chesslogic.PositionError, match=r"BeginProblem|text or a path"):
        chesslogic.read_problems(text)


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("", "chess"),
        ("White Gd4", "fairy"),
        ("White Gd4 Oe4", "fairy+orphan"),
        ("Neutral Rd4 Condition Circe\nMadrasi Condition Koeko", "neutral+circe+madrasi+koeko"),
        ("White AliceA Rd4", "alice"),
        ("White AliceB Rd4 Condition Alice", "alice"),
    ],
)
def test_the_rules_are_those_that_it_needs(text, name):
    assert position(f"{KINGS} {text}").rules.name == name


@pytest.fixture
def files_for():
    """The mix for a condition, from a library that is made up."""
    names = (
        "Circe:a|Circe Mirror:b|MirrorCirce:b|Circe Strict:c|SuperCirce:d|Madrasi:e|Madrasi RexInclusive:f"
    )
    pairs = (name.split(":") for name in f"{names}|Maximummer:g|UltraPatrol:h".split("|"))
    codes = Codes((file, scan(f'code "{code}"')) for code, file in pairs)

    def files(text, language="english"):
        words = [tree.Word(word, Source("", word).span(0)) for word in text.split()]
        return "".join(uses_for(codes, words, language, 1))

    return files


def test_variants_combine(files_for):
    assert files_for("Circe Strict Mirror") == "acb"
    assert files_for("mirrorc strict madr rexi") == "bcef"
    assert files_for("Circe SuperCirce") == "ad"
    assert files_for("Madrasi Super") == "ed"
    assert files_for("SpiegelCirce Strikt Madrasi RexInkl", "german") == "bcef"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Circe Super", "'Circe Super' is not supported"),
        ("Circe Madrasi Strict", "'Strict' is not supported"),
        ("Maximummer Ultra", "'Maximummer Ultra' is not supported"),
        ("Ma", "short for both"),
    ],
)
def test_a_variant_is_not_taken_for_a_condition(files_for, text, cause):
    with pytest.raises(chesslogic.PositionError, match=cause):
        files_for(text)


def test_the_scan_for_codes_agrees_with_the_parser():
    conditions, pieces, attributes = {}, set(), set()
    rules = ROOT / "rules"
    for path in [rules / "chess.rules", *rules.glob("fairy/*.rules"), *rules.glob("conditions/**/*.rules")]:
        for each in library.statements(
            library.read(library.require_shipped(path.relative_to(rules).with_suffix("").as_posix()))
        ):
            if isinstance(each, tree.Setting) and each.name == "code":
                words, _, arguments = each.value.span.text.strip('"').partition(":")
                for one in words.split(","):
                    name, option, code = Code.read(f"conditions/{path.stem}", one, arguments.strip())
                    assert conditions.setdefault(name, {}).setdefault(option, code) == code
                    assert all(part in PLACEHOLDERS for part in option if part.startswith("<"))
            elif isinstance(each, tree.PieceText):
                pieces |= {word.text.upper() for name, word in each.details if name == "code"}
            elif isinstance(each, tree.StateText) and each.code:
                attributes.add(each.code)
    codes = shipped_codes()
    assert codes.conditions == conditions
    assert (set(codes.pieces), set(codes.attributes)) == (pieces, attributes)


@pytest.mark.parametrize(
    ("text", "cause", "blamed"),
    [
        ("Condition Circe Nonsense", "condition 'Nonsense' is not", "Nonsense"),
        ("Condition Circe d4", "follow no condition", "d4"),
        ("Condition Hole", "needs its squares", "Hole"),
        ("Condition Hole a1", "a1 is a hole", "Ka1"),
        ("White XXd4", "piece XX", "XXd4"),
        ("White Sleepy Qd4", "Sleepy pieces", "Sleepy"),
        ("White Qd4 Rc3d4", "given two pieces", "d4"),
        ("White Qd9", "a piece and its squares", "Qd9"),
        ("Stipulation qser-h#5", "'qser-h#5' is not", "qser-h#5"),
        ("Stipulation #2!", "'#2!' is not", "#2!"),
        ("Stipulation Option Try", "stipulation is missing", "Option"),
        ("White S/Xd4", "piece X", "S/Xd4"),
        ("TotalInvisible 2", "TotalInvisible pieces", "TotalInvisible"),
        ("Condition Madrasi S Q R B S", "with 'S'", "S"),
        ("Option Try Threat", "takes a number", "Threat"),
        ("Option NonTrivial 1", "takes two numbers", "NonTrivial"),
        ("Option MaxTime 1:2", "with '1:2'", "1:2"),
        ("Option CastlingMutuallyExclusive a1h1", "two rooks", "CastlingMutuallyExclusive"),
        ("Option Try 2", "with '2'", "2"),
        ("Option Fast", "'Fast' is not known", "Fast"),
        ("Stipulation ser-h#2 Option WhiteToPlay", "with ser-h#2", "WhiteToPlay"),
        ("Option EnPassant e7e6e5", "no piece on e5", "e5"),
        ("Option EnPassant e7e5", "last move's squares", "EnPassant"),
        ("Option NoCastling", "squares", "NoCastling"),
        ("Forsyth 8/7/8", "after 7 squares", "/"),
        ("Forsyth 64K", "last square", "K"),
        ("Twin move a1", "two squares", "move"),
        ("Twin rotate 45", "doesn't fit 'rotate'", "rotate"),
        ("Twin", "changes nothing", "Twin"),
        ("Twin remove a1 Pieces White Qd4", "before the first twin", "Pieces"),
        ("SStipulation white 1a#", "'white 1a#' is not", "white 1a#"),
        ("SStipulation 1a[#]d", "begins with the side", "1a[#]d"),
        ("Solve", "can't stand here", "Solve"),
    ],
)
def test_what_is_lacking_fails_that_problem_alone(text, cause, blamed):
    good = f"Stipulation ~1 {KINGS}"
    before, bad, after = chesslogic.read_problems(f"beg {good} next\n{good} {text}\nnext {good} end")
    assert before.position == after.position
    for ask in (lambda: bad.position, bad.solve):
        with pytest.raises(chesslogic.PositionError, match=cause) as caught:
            ask()
        assert (caught.value.span.line, caught.value.span.text) == (2, blamed)


@pytest.mark.parametrize(
    ("twin", "cause"), [("move b2 c3", "no piece on b2"), ("shift a1 a2", "h8 off the board")]
)
def test_a_wrong_twin_leaves_the_diagram(twin, cause):
    found = problem(f"{KINGS} Stipulation ~1 Twin {twin}")
    assert found.position.piece_at("a1") == ("white", "King")
    with pytest.raises(chesslogic.PositionError, match=cause):
        found.solve()


@pytest.mark.parametrize(
    ("twins", "expected"),
    [
        ("Twin move b1 c2 Twin exch a1 b1", ["Ka1 Rb1 kc5", "Ka1 Rc2 kc5", "Kb1 Ra1 kc5"]),
        ("Zero rem b1 Twin cont add black Sd4e4\nremark rem a1", ["Ka1 kc5", "Ka1 kc5 sd4 se4"]),
        ("Zero rotate 90 Twin rotate 270", ["Kh1 Rh2 kd3", "Ka8 Ra7 ke6"]),
        ("Zero mirror a1<-->h1 Twin mirror a1<-->h8", ["Kh1 Rg1 kf5", "Kh8 Rh7 kd6"]),
        ("Zero shift a1 b3 Twin polish subst R G", ["Kb3 Rc3 kd7", "Kc5 gb1 ka1"]),
    ],
)
def test_twins(twins, expected):
    text = problem(f"Pieces White Ka1 Rb1 Black Kc5 Stipulation #1 {twins}")._text
    found = [
        " ".join(sorted((man.code.lower() if man.side else man.code) + at for at, man in twin.pieces.items()))
        for twin in twins_of(text)
    ]
    assert found == expected


def test_a_twin_replaces_conditions_and_stipulation():
    text = "Pieces White Ka1 Black Kh8 Sb2 Cond Koeko Stip ~1 Twin cond grid Twin cont stip h~1 move h8 g8 rem b2"
    assert lines(text) == [["a1a2", "a1b1"], [], []]
    assert lines(f"{KINGS} Stip #1 Twin stip h~1")[1][:2] == ["h8g7 a1a2", "h8g7 a1b1"]


def test_who_begins():
    both = "Pieces White Kf6 Ra1 Black Kh6 Stipulation #1 Option Duplex"
    assert lines(both) == [["a1h1"], []]
    assert lines("Pieces Black Kf6 Ra1 White Kh6 Stipulation #1 Option HalfDuplex") == [["a1h1"]]
    assert lines("Pieces White Kf6 Ra1 Black Kh6 Stipulation h#1 Option WhiteToPlay") == [["a1h1"]]
    assert lines("Pieces White Kf6 Ra1 Black Kh6 Stipulation h#0.5 Option WhiteToPlay") == [["a1h1"]]
    assert problem(f"{FORSBERG} Stipulation h#2 Option HalfDuplex").position.turn == "white"


def test_a_check_leaves_one_half_of_a_duplex():
    assert lines("Pieces White Ka1 Rb2 Black Kb8 Stip zc81 Option Duplex") == [[], ["b8c8"]]


def test_black_begins_from_a_to_b():
    assert lines(f"{KINGS} Stipulation a=>b1 Pieces White Ka2 Black Kh7") == [["h8h7 a1a2"]]


def test_a_maximummer_is_the_defender_in_each_half():
    text = "Pieces White Ka1 Black Kh8 Condition Maximummer Stipulation ~1 Option Duplex"
    assert lines(text) == [["a1a2", "a1b1", "a1b2"], ["h8g7", "h8g8", "h8h7"]]


@pytest.mark.parametrize(
    ("stipulation", "side"),
    [
        *((text, "black") for text in ("#2", "s#2", "r#2", "h#2", "h#1.5", "hs#2", "ser-#2", "ser-s#2")),
        *((text, "white") for text in ("ser-h#2", "1->ser-h#2", "dia2", "#2 Option HalfDuplex")),
        ("ser-h#2 Option HalfDuplex", "black"),
    ],
)
def test_a_plain_maximummer_binds_the_defending_side(stipulation, side):
    found = problem(f"{KINGS} Condition Maximummer Stipulation {stipulation}")
    assert found.position.rules.name == f"{side}_maximummer"


def test_max_solutions_stops_at_its_number():
    text = "Pieces White Kb6 Rh1 Black Kb8 Stipulation exact-h#2 Option Intelligent 5"
    (whole,), (one,), (two,) = (problem(f"{text} {most}").solve() for most in ("", "MaxSol 1", "MaxSol 2"))
    assert (one.lines, one.verdict) == (whole.lines[:1], "incomplete")
    assert (two.lines, two.verdict, two.complete) == (whole.lines[:2], "cooked", False)


def test_set_play_may_take_en_passant():
    (solution,) = problem(f"{KINGS} White Pe5 Black Pd5 Option EnPassant d7d6d5 SetPlay Stip hx1").solve()
    assert [play.uci for play in solution.set_play] == ["e5d6"]


def test_set_play_tries_and_the_time_limit():
    (solution,) = problem("Pieces White Kf6 Ra1 Black Kh7 Stipulation #2 Option Set Try").solve()
    assert [play.uci for play in solution.set_play] == ["h7h6"]
    assert solution.tries
    late = problem(f"{FORSBERG} Stipulation h#9 Option Duplex").solve(time_limit=0.01)
    assert [solution.verdict for solution in late] == ["incomplete"] * 2


def test_castling_and_en_passant():
    pieces = "Pieces White Ke1 Ra1h1 Pe5 Black Kh8 Pd5"
    special = {"e1g1", "e1c1", "e5d6"}
    assert special & set(ucis(position(pieces).legal_moves())) == {"e1g1", "e1c1"}
    found = position(f"{pieces} Option NoCastling h1 EnPassant d7d6d5")
    assert special & set(ucis(found.legal_moves())) == {"e1c1", "e5d6"}
    assert position(f"{pieces} Option NoCastling h1 EnPassant d6") == found
    assert " w k " in position("Pieces White Ka1 Black Ke8 Bf8 Neutral Rh8").fen()


def test_a_lone_king_castles_with_a_reborn_rook():
    after = position("Pieces White Ke1 Rb3 Black Ka8 Pa4 Condition Circe Option HalfDuplex").play("a4b3")
    assert "e1g1" in ucis(after.legal_moves())


def test_only_the_first_kind_is_royal():
    found = placement(position("Pieces White Royal Kamikaze Sc8 Pb6 Black Ka8"), {"Royal", "Kamikaze"})
    assert (found["c8"].attributes, found["b6"].attributes) == ({"Royal", "Kamikaze"}, {"Kamikaze"})


def test_holes_and_attributes_survive_pickling():
    found = position("Pieces White Ka1 Neutral Rb2 Black Royal Sh8 Condition Hole b3c2 Hole a2")
    copy = pickle.loads(pickle.dumps(found))
    assert copy == found
    assert ucis(copy.legal_moves()) == ["a1b2"]
    assert placement(copy, {"Royal"})["h8"] == ("b", "S", {"Royal"})


def test_a_piece_list_and_its_twins_carry_attributes():
    rules = chesslogic.load("neutral+royal")
    listed = rules.position("White Ka1 Neutral Rb2 Black Royal Qh7")
    assert listed == rules.position("8/7q{royal}/8/8/8/8/1R{neutral}6/K7 w")
    changes = "swap b2 h7 move a1 c1 add Neutral Royal Sd4"
    twin = rules.position("Black Royal Qb2 White Kc1 Neutral Rh7 Neutral Royal Sd4")
    assert parts_of_position(rules.context, listed.reading, "~1", [changes])[1].setup == twin.setup
    with pytest.raises(chesslogic.PositionError, match="no loyal pieces; did you mean 'royal'"):
        rules.position("White Loyal Qa1")


@needs_data
@pytest.mark.parametrize("row", table("popeye/files/expected.tsv"), ids=lambda row: row["file"])
def test_problemists_files(row):
    problems = chesslogic.read_problems(OUTSIDE / "popeye/files" / row["file"])
    assert len(problems) == int(row["problems"])
    assert [str(each._text.error) for each in problems if each._text.error] == []


@pytest.mark.parametrize(
    ("text", "words", "pieces"),
    [
        ("Twin move a1 to j10", ["a1", "j10"], []),
        ("move a1-->b2", ["a1", "b2"], []),
        ("stipulation za11 2", ["za11 2"], []),
        ("add white: Ra1, a2 (Rook)j10k11", [], ["Ra1", "a2", "(ROOK)j10", "(ROOK)k11"]),
        ("add b my_own R a1", [], ["Ra1"]),
    ],
)
def test_a_lone_twin_may_be_for_any_board(text, words, pieces):
    (change,) = parse_changes(Source("twin", text))
    assert [word.text for word in change.words] == words
    assert [piece.code + piece.square for piece in change.pieces] == pieces


def test_a_zero_position_need_not_be_fit_to_play():
    text = "Pieces White Kf6 Rh1 Black Kf8 Stipulation #1\nCondition Nonsense\nZeroPosition Condition Circe"
    [problem] = chesslogic.read_problems(f"BeginProblem\n{text}\nEndProblem\n")
    assert [(each.stipulation, each.lines) for each in problem.solve()] == [("#1", [["h1h8"]])]
