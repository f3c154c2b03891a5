"""Wording a parser's failure: what was found, and what could have stood there."""

import re

from chesslogic.model.errors import series, suggestion
from chesslogic.model.source import Span
from chesslogic.syntax import hints
from chesslogic.syntax.grammars import END
from chesslogic.syntax.lalr import Failure, Parser

_IN_WORDS = {
    END: "the end",
    "NAME": "a name",
    "WORD": "a name",
    "INT": "a number",
    "NUMBER": "a number",
    "STRING": "text in double quotes",
    "TEXT": "text in double quotes",
    "PICTURE": "a picture in triple quotes",
    "BLOCK": "a block in braces, with its quotes closed",
    "COMPARE": "a comparison",
    "TIMES": "'*', '//', '%'",
    "_BY": "'x'",
    "_IS": "'='",
    "_SEPARATOR": "','",
    "TURN": "the side to move, 'w' or 'b'",
    "CASTLING": "castling rights",
    "MARKS": "an en passant square or '-'",
    "EMPTY": "'_' for an empty square",
    "PIECE": "a piece's letter",
    "GAP": "a count of empty squares",
}
_KEYWORDS = re.compile(r"\(?([a-z|]+(?:\\s\+[a-z|]+)*)\)?\\b")
_MOST_EXPECTED = 8
_UNSAID = ("_LEAD", "_TAIL", "_TITLE", "LEFT", "GIVEN", "VIA", "_ENDING", "BORDER", "SIGN", "LONE_SIGN")


def worded(grammar: str, built: Parser, failure: Failure, stretch: Span) -> tuple[str, Span]:
    """The message for a failure to parse a stretch of a source, and the place to blame."""
    source, offset, end = stretch
    start = offset + failure.at
    word = re.match(r"\s*(\w{1,40}|\S)", source.text[start:end])
    found, start = (word[1], start + word.start(1)) if word else ("", start)
    place = source.span(start, start + max(1, len(found)))
    hint = None
    if grammar in ("rules", "tests"):
        hint = hints.comment(stretch, place, lambda text: _progress(built, text))
    if grammar == "rules" and not hint:
        hint = hints.in_rules(place, failure.unfinished)
    if hint:
        return hint
    message = f"'{found}' can't stand here" if found else "the text ends too soon"
    if found == '"' and '"' not in source.text[start + 1 : end].split("\n", 1)[0]:
        return f"{message}; the quote is never closed", place
    # The grammar lets every rule have `most` or `least`, but the checker doesn't.
    unsaid = _UNSAID + ("EXTREME",) * {"prefer", "favour"}.isdisjoint(failure.unfinished)
    return message + _hint(found, _expected(built, failure, unsaid)), place


def _progress(built: Parser, text: str) -> int:
    """Where a text stops parsing; past its end if it never does."""
    try:
        built.parse(text)
    except Failure as failure:
        return failure.at
    return len(text) + 1


def _expected(built: Parser, failure: Failure, unsaid: tuple[str, ...]) -> list[str]:
    accepted = (name for name in (*built.tables.terminals, END) if built.fed(failure.stack, name))
    return sorted({text for name in accepted if name not in unsaid for text in _spellings(built, name)})


def _hint(found: str, expected: list[str]) -> str:
    keywords = [text.strip("'") for text in expected if re.fullmatch(r"'[a-z ]+'", text)]
    near = suggestion(found, keywords) if found.isalpha() and found not in keywords else ""
    if near or not expected:
        return near
    return "; expected " + series(_likeliest(expected) if len(expected) > _MOST_EXPECTED else expected, "or")


def _likeliest(expected: list[str]) -> list[str]:
    """Of many things that could come next, those that a writer most likely left out."""
    wanted = ("a name", "'and'", "'if'", "'}'", "')'", "'goes'", "'piece'", "'let'", "'use'")
    return [text for text in wanted if text in expected][:4] + ["the like"]


def _spellings(built: Parser, name: str) -> list[str]:
    if name == END:
        return [_IN_WORDS[END]]
    found = built.tables.terminals[name]
    if keywords := _KEYWORDS.fullmatch(found.written):
        return [f"'{word}'" for word in keywords[1].replace("\\s+", " ").split("|")]
    if found.is_literal:
        return [f"'{found.written}'"]
    return [_IN_WORDS.get(name) or name.strip("_").lower().replace("_", " ")]
