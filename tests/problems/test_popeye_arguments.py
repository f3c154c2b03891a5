"""A condition's options and arguments in Popeye's input, on their way to a file's parameters."""

import pytest

import chesslogic
from chesslogic.language import library

RULES = """use chess
code "Bog: depth = 1"
code "Bog RexInclusive: rex = true"
code "Bog RexExclusive: rex = false"
code "Bog <squares>: wet = $1"
code "Bog <number>: depth = $1, width = $1"
code "Bog <number> <number>: depth = $1, width = max($2, 0)"
code "Bog Reach <hundredths>: width = $1"
code "Bog Reach -: width = -1"
code "Bog Only <pieces>: kinds = $1"
code "Bog Irregular <groups>: cells = $1"
code "Bog Orthogonal <lines>: wet = $1"
code "Fen <square>: wet = [$1]"
parameter rex = false
parameter wet = [a1]
parameter depth = 0
parameter width = 0
parameter kinds = [Pawn]
parameter cells = [[a1]]
piece Newt "W" { code "NW" goes if leap(0, 1) }
"""


@pytest.fixture
def position(write):
    rules = write(RULES)

    def read(words, language="english"):
        text = {
            "english": "Begin Pieces White Ka1 Black Kh8 Stip ~1 Cond {} End",
            "german": "Anfang Steine Weiss Ka1 Schwarz Kh8 Ford ~1 Bedingung {} Ende",
        }[language]
        return chesslogic.read_problems(text.format(words), rules)[0].position

    return read


@pytest.mark.parametrize(
    ("words", "query"),
    [
        ("Bog", "depth == 1 and width == 0 and not rex"),
        ("bog rexi c3d4 E5 Circe Bog b2", "rex and wet == [c3, d4, e5, b2]"),
        ("Bog 3 Madrasi", "depth == 3 and width == 3"),
        ("Bog 3 4", "depth == 3 and width == 4"),
        ("Bog Reach 3.4", "width == 340"),
        ("Bog Reach -", "width == -1"),
        ("Bog Only s g NW RexInclusive", "kinds == [Knight, Grasshopper, Newt] and rex"),
        ("Bog Only r/b G/NW", "kinds == [RookOrBishopHunter, GrasshopperOrNewtHunter]"),
        ("Bog Irregular a2a3 b2", "cells[0] == [a2, a3] and cells[1] == [b2]"),
        ("Bog Orthogonal c5", "wet == [(3, 0), (0, 5)]"),
        ("Fen e4 RexInclusive", "wet == [e4] and rex and depth == 0"),
    ],
)
def test_words_reach_parameters(position, words, query):
    assert position(words).ask(query)


def test_options_and_pieces_are_in_the_problems_language(position):
    assert position("Bog RexInklusive Only T L", "german").ask("rex and kinds == [Rook, Bishop]")


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("Bog RexInclusive RexExclusive", "contradicts"),
        ("Bog Only", "needs its pieces"),
        ("Bog Only XX", "piece XX is not supported"),
        ("Bog Only R/XX", "piece R/XX is not supported"),
        ("Bog Reach 1.234", "needs its hundredths"),
        ("Bog 1234567890", "not supported"),
        ("Fen", "needs its square"),
        ("Fen a2 a3", "contradicts"),
    ],
)
def test_what_does_not_fit_is_refused(position, words, cause):
    with pytest.raises(chesslogic.PositionError, match=cause):
        position(words)


def test_a_condition_in_a_folder_has_its_short_name(tmp_path, monkeypatch):
    (tmp_path / "conditions" / "wet").mkdir(parents=True)
    (tmp_path / "conditions" / "wet" / "bog.rules").write_text("")
    library.aliases()
    monkeypatch.setattr(library, "shipped", lambda _: tmp_path)
    monkeypatch.setattr(library, "files_in", library.files_in.__wrapped__)
    found = {library.require_shipped(name).name for name in ("bog", "conditions/bog", "conditions/wet/bog")}
    assert found == {"rules/conditions/wet/bog.rules"}
