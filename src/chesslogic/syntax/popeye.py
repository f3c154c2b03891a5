"""Popeye's input files, to facts.

A word's role depends on what it abbreviates, in which language, and after which command. No lexer can tell,
so this reads word by word, with the keywords in grammar/popeye.tsv.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from chesslogic.model.errors import PositionError, suggestion
from chesslogic.model.source import Source, Span
from chesslogic.syntax.parser import attempt
from chesslogic.syntax.popeye_pieces import Covered, game_array, piece_code, read_forsyth, read_sides
from chesslogic.syntax.popeye_words import LANGUAGES, TwinWords, Words, meanings, sole_meaning
from chesslogic.syntax.problems import Command, ListedPiece
from chesslogic.syntax.stipulations import LONGEST_STRUCTURE
from chesslogic.syntax.tree import Word

_ENDS = ("NextProblem", "EndProblem")
_TEXTS = ("Remark", "Author", "Origin", "Title", "Award", "Protocol", "LaTeX")
"""Commands that take the rest of their line."""
_LACKS_LENGTH = re.compile(r".*([^0-9]|00|z[a-z][0-9]{1,2})", re.IGNORECASE)
_SHORTEST_COMMAND = 3
"""Within a line, a shorter word is more likely a piece's code."""
_WITH_SQUARES = ("move", "exchange", "shift", "remove")
_OPERANDS = {"rotate": "90|180|270", "mirror": "a1<-->(h1|a8|h8)|a8<-->h1", "substitute": r"(\w\w?/)?\w\w?"}


@dataclass
class ProblemText:
    span: Span
    language: str
    texts: dict[str, list[str]] = field(default_factory=dict)
    """The lines after `Author` and its like."""
    pieces: dict[str, ListedPiece] = field(default_factory=dict)
    first_pieces: dict[str, ListedPiece] | None = None
    """In `a=>b`, the pieces before the stipulation. `pieces` are then those after it."""
    covered: list[Covered] = field(default_factory=list)
    conditions: list[Word] = field(default_factory=list)
    """As written, since only the rule files know them."""
    options: list[Command] = field(default_factory=list)
    late_options: list[Command] = field(default_factory=list)
    """Those after a twin, which Popeye doesn't read."""
    stipulation: Word | None = None
    twins: list[list[Command]] = field(default_factory=list)
    zero_position: bool = False
    intended: int = 1
    """How many solutions each twin should have."""
    error: PositionError | None = None
    """The first thing that could not be read."""


def parse_problems(source: Source) -> Iterator[ProblemText]:
    """Every problem. What follows `EndProblem` is not read, unless it begins more."""
    words = Words(source.whole)
    if not _begins(words):
        message = "Popeye's input begins with BeginProblem, AnfangProblem or DebutProbleme"
        raise PositionError(message, words.peek().span)
    return _problems(words)


def parse_changes(source: Source) -> list[Command]:
    """One twin alone, in English."""
    words = TwinWords(source.whole)
    if words.next_as("command") == "Twin":
        words.take()
    changes = read_changes(words, source.span(0))
    words.require_end()
    return [changes[0]._replace(text=source.text), *(each._replace(text="") for each in changes[1:])]


def _begins(words: Words) -> bool:
    for words.language in LANGUAGES:
        if words.next_as("command") == "BeginProblem":
            words.take()
            return True
    return False


def _problems(words: Words) -> Iterator[ProblemText]:
    while words.peek().text:
        problem = ProblemText(words.peek().span, words.language)
        while words.peek().text and words.next_as("command") not in _ENDS:
            try:
                _read_command(words, problem)
            except PositionError as error:
                problem.error = problem.error or error
                while not _at_command(words):
                    words.take()
        if problem.error or problem.pieces or problem.stipulation:
            yield problem
        ending = words.next_as("command")
        words.take()
        if ending == "EndProblem" and not _begins(words):
            return


def _at_command(words: Words) -> bool:
    text = words.peek().text
    return not text or (
        words.next_as("command") is not None and (words.at_new_line or len(text) >= _SHORTEST_COMMAND)
    )


def _read_command(words: Words, problem: ProblemText) -> None:
    word = words.take()
    name = sole_meaning(word, words.known("command"))
    if name is None:
        hint = suggestion(word.text, words.known("command"))
        raise PositionError(f"'{word.text}' can't stand here{hint}", word.span)
    if name in _TEXTS:
        problem.texts.setdefault(name, []).append(words.take_line())
        if name == "LaTeX":
            _pass_latex_pieces(words)
    elif name == "LaTeXPieces":
        _pass_latex_pieces(words)
    elif name == "Twin" or (name == "ZeroPosition" and not problem.twins):
        problem.zero_position |= name == "ZeroPosition"
        problem.twins.append(read_changes(words, word.span))
    elif name == "Option" and problem.twins:
        problem.late_options += read_options(words)
    elif name == "Option":
        problem.options += read_options(words)
    elif problem.twins:
        raise PositionError(f"{name} must come before the first twin", word.span)
    elif name in ("Pieces", "Forsyth"):
        pieces = read_sides(words, problem.covered) if name == "Pieces" else read_forsyth(words)
        earlier = (problem.pieces[piece.square] for piece in pieces if piece.square in problem.pieces)
        problem.covered[:0] = map(Covered, earlier)
        problem.pieces |= {piece.square: piece for piece in pieces}
    elif name == "InitialGameArray":
        problem.pieces = {piece.square: piece for piece in game_array(word.span)}
    elif name == "Condition":
        problem.conditions += _conditions(words, in_twin=False)
    elif name in ("Stipulation", "SStipulation"):
        problem.stipulation = read_stipulation(words) if name == "Stipulation" else _structured(words)
        if "a=>b" in problem.stipulation.text.lower():
            problem.first_pieces, problem.pieces = problem.pieces, {}
    else:
        raise PositionError(f"{name} is not supported" + " here" * (name == "ZeroPosition"), word.span)


def _pass_latex_pieces(words: Words) -> None:
    """Lines that each begin with a piece's code."""
    while 0 < len(words.peek().text) < _SHORTEST_COMMAND:
        words.take()
        words.take_line()


def read_stipulation(words: Words) -> Word:
    """Its length may stand apart, and a query in braces may have spaces."""
    if not words.peek().text or (words.next_as("command") and words.peek().text[_SHORTEST_COMMAND - 1 :]):
        raise PositionError("a stipulation is missing here", words.peek().span)
    text, first = words.take()
    while text.count("{") > text.count("}") and words.peek().text and not words.at_new_line:
        words.take()
        text = words.since(first).text
    if _LACKS_LENGTH.fullmatch(text) and words.peek().text[:1].isdigit():
        text += " " * text[-2:].isdigit() + words.take().text  # A rank of two digits stays apart.
    return Word(text, words.since(first))


def _structured(words: Words) -> Word:
    """With its side in English. It may have spaces, and ends once it is whole and nothing is joined to it."""
    side, first = words.next_as("colour"), words.peek().span
    if side not in ("White", "Black"):
        raise PositionError("a structured stipulation begins with the side to move", first)
    words.take()
    text = side.lower()
    while not _at_command(words) and len(text) <= LONGEST_STRUCTURE:
        if words.peek().text[0] not in "&|[{" and attempt("problem", "structured", text):
            break
        text += " " + words.take().text
    return Word(text, words.since(first))


def _conditions(words: Words, in_twin: bool) -> list[Word]:
    """The first may also be short for a command, as `prot` is."""
    found = [words.take()] if words.peek().text and not words.at_new_line and _is_condition(words) else []
    while not _at_command(words) and not (in_twin and _next_change(words)):
        found.append(words.take())
    if not found:
        raise PositionError("a condition is missing here", words.peek().span)
    return found


def _is_condition(words: Words) -> bool:
    return bool(meanings(words.peek().text, words.known("condition")))


def read_options(words: Words) -> Iterator[Command]:
    while not _at_command(words) or (words.next_as("option") and not words.at_new_line):
        word, operands = words.take(), []
        name = sole_meaning(word, words.known("option"))
        if name is None:
            hint = suggestion(word.text, words.known("option"))
            raise PositionError(f"the option '{word.text}' is not known{hint}", word.span)
        while words.peek().text.replace(":", "").isdigit():
            operands.append(words.take())
        yield Command(name, word.span, (*operands, *words.take_squares()))


def _next_change(words: Words) -> str | None:
    """Only what follows tells `rem e7` from a remark, and `mirror a1<-->h1` from a condition's variant."""
    name = words.next_as("change")
    operand = words.squares.pattern if name in _WITH_SQUARES else _OPERANDS.get(name or "", ".*")
    return name if re.fullmatch(operand, words.peek(1).text, re.IGNORECASE) else None


def read_changes(words: Words, heading: Span) -> list[Command]:
    changes: list[Command] = []
    while True:
        if name := _next_change(words):
            change = _change(words, name)
            changes.append(change._replace(text=words.since(change.span).text))
        elif words.next_as("command") == "Remark":
            words.take()
            words.take_line()
        elif not _at_command(words):
            word, name = words.peek(), words.next_as("change")
            cause = f"what follows doesn't fit '{name}'" if name else f"a twin can't have '{word.text}'"
            raise PositionError(cause, word.span)
        elif changes:
            return changes
        else:
            raise PositionError("this twin changes nothing", heading)


def _change(words: Words, name: str) -> Command:
    span = words.take().span
    match name:
        case "add":
            return Command(name, span, pieces=tuple(read_sides(words)))
        case "condition":
            operands = _conditions(words, in_twin=True)
        case "stipulation":
            operands = [read_stipulation(words)]
        case "sstipulation":
            operands = [_structured(words)]
        case "substitute":
            operands = [Word(piece_code(word, words), word.span) for word in (words.take(), words.take())]
        case "rotate" | "mirror":
            operands = [words.take()]
        case _:
            operands = words.take_squares() if name in _WITH_SQUARES else []
            if name in ("move", "exchange", "shift") and len(operands) != 2:
                raise PositionError(f"'{name}' takes two squares", span)
    return Command(name, span, tuple(operands))
