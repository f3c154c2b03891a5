"""Common mistakes in rule files. The parser often stops some words past one; these name the mistake itself."""

import re
from collections.abc import Callable

from chesslogic.model.source import Span

Hint = tuple[str, Span]

_SIGNS = {
    "=": "to compare, write '=='",
    "/": "to divide, write '//'",
    "&": "write 'and'",
    "|": "write 'or'",
    "!": "write 'not'",
    ";": "nothing is needed between clauses",
    "–": "write a plain '-'",
    "−": "write a plain '-'",
    "*": "there are no powers; multiply instead",
    **dict.fromkeys("'“”‘’", "text goes in plain double quotes"),
}
_TEXT_OR_MARK = re.compile(r'"""[^"]*"""|"[^"\n]*"|#.*|(?P<mark>/\*|\(\*|<!--|//+|--+|[%;]+)')
_OPERATORS = ("//", "--", "%")
# Words that no operator, bracket or attribute follows. A number may begin either prose or a divisor.
_PROSE = re.compile(
    r"""\s*(
        [^\W\d]\w*\b (?! \s*[-+*/%<>]\s | \s*[=!<>]?= | [][()] | \.\w )
      | \d+[ -][^\W\d]+ ( [ ][^\W\d]+[ ][a-z]{3} | \W*$ )
      | $
    )""",
    re.VERBOSE,
)
_JOINING_WORDS = ("and", "then", "else")
_MOST_MARKS_TRIED = 3
_LOOK_BACK = 200

_VERBS = ("remove", "become", "mark", "take", "move", "put")
_NEEDLESS_SIDE = re.compile(
    r"\b(take|become|remove|mark|move|promotes?\s+to)\s+(friend|enemy|white|black)\s+\Z"
)
_WHY_NO_SIDE = {
    "take": "what is taken always goes to the mover's hand",
    **dict.fromkeys(["become", "promote", "promotes"], "the mover keeps its side"),
}
_BROKEN_LOCAL = re.compile(r"(=\s*(let|where)\s+\w+|\bwhere\s+\w+\s*(\(|=[^\n]*,))\Z")
_JOINED_EFFECT = re.compile(rf"(\band|,)\s+({'|'.join(_VERBS)})\s+\Z")
_ELSEWHERE = "put them in a piece's clause, or write 'after move if ... then ...'"
_WITHOUT_EFFECTS = {
    word: f"'{word}' takes no effects; {_ELSEWHERE}"
    for word in ("forbid", "restrain", "prefer", "legal", "check", "reset clock", "counter")
    + ("also check", "also legal", "also royal", "never check")
    + ("win", "loss", "draw", "stands", "like", "promotes", "may promote")
} | {"drops": "'drops' takes only a condition; for a drop's effects, write 'after move if drop then ...'"}
_OUT_OF_PLACE = {
    "where": "it ends a definition, and elsewhere needs round brackets, as in (a > 1 where a = 2)",
    "also": "it goes before 'check', 'legal' or 'royal'",
    "never": "it goes only before 'check'",
}


def comment(stretch: Span, found: Span, progress: Callable[[str], int]) -> Hint | None:
    """Another language's comment. `progress` says how far a text parses, to try it without the comment."""
    source, offset, end = stretch
    text = source.text
    matches = (match for match in _TEXT_OR_MARK.finditer(text, offset, end) if match["mark"])
    marks = [match for match in matches if match.start() <= found.start and _opens_comment(match, found)]
    for match in reversed(marks[-_MOST_MARKS_TRIED:]):
        mark = source.span(*match.span())
        if found.start < mark.end and mark.text != ";":
            return _not_a_comment(mark)
        rest = text[mark.start : end].partition("\n")[0]
        without = text[offset : mark.start] + " " * len(rest) + text[mark.start + len(rest) : end]
        if offset + progress(without) > found.start:
            return _not_a_comment(mark)
    return None


def comment_before(name: Span) -> Hint | None:
    """For a name that turns out to be unknown: `x // note` parses, as a division."""
    before = re.search(r"(//|--)[ \t]*\Z", _before(name))
    is_call = name.source.text.startswith("(", name.end)
    return _not_a_comment(_part(name, before, 1)) if before and not is_call else None


def in_rules(found: Span, unfinished: list[str]) -> Hint | None:
    """`unfinished` has the words of the statement that the parser was in, less its finished parts."""
    word, before = found.text, _before(found)
    if word == "=" and re.search(r"\w\)?\s*=\Z", before):
        return "'==' can't stand here; a definition has one '='", found._replace(start=found.start - 1)
    if word and (advice := _advice(word, before, unfinished)):
        return f"'{word}' can't stand here; {advice}", found
    if word.isidentifier() and (match := _NEEDLESS_SIDE.search(before)):
        verb = " ".join(match[1].split())
        why = _WHY_NO_SIDE.get(verb.split()[0], "it acts on a square, whatever stands there")
        return f"'{match[2]}' can't follow '{verb}': {why}; write '{verb} {word}'", _part(found, match, 2)
    if "then" in unfinished:
        if match := _JOINED_EFFECT.search(before):
            return f"'{match[1]}' doesn't join effects; write 'then {match[2]}'", _part(found, match, 1)
        if word == ",":
            return "',' can't stand here; each effect has its own 'then'", found
    opening = [text for text in (" ".join(each.split()) for each in unfinished) if text in _WITHOUT_EFFECTS]
    if word == "then" and opening:
        return f"'then' can't stand here; {_WITHOUT_EFFECTS[opening[-1]]}", found
    # `move` is more often meant for `moves`.
    if word in _VERBS and word != "move" and ("{" in unfinished or "after" in unfinished):
        return f"'{word}' can't stand here; an effect follows a clause, as 'then {word} ...'", found
    return None


def _advice(word: str, before: str, unfinished: list[str]) -> str | None:
    """How to write the form that a word has broken."""
    marks = [each for each in unfinished if each in ("(", "[", "{", "=", "if")]
    if word in _OUT_OF_PLACE:
        return _OUT_OF_PLACE[word]
    if "extend" in unfinished and not marks:
        return "write 'extend Rook { ... }' for a piece, or 'extend let f(s) = f(s) or ...' for a definition"
    # A piece's braces are the first mark of their statement, and a table's never are.
    if (marks[1:] and marks[-1] == "{" and word not in "&|!/") or (word == ":" and marks[-1:] == ["["]):
        return "a table is written {Knight: Bishop, [Rook, Queen]: Pawn, else: Rook}"
    if _BROKEN_LOCAL.search(before + word):
        return "each local name follows the value, with no parameters, as in: a + b where a = 1 where b = 2"
    return _SIGNS.get(word)


def _opens_comment(match: re.Match[str], found: Span) -> bool:
    from difflib import get_close_matches

    text, mark = match.string, match["mark"]
    if not text[text.rfind("\n", 0, match.start()) + 1 : match.start()].strip():
        return True
    if mark not in _OPERATORS:
        return mark != ";"
    if found.start < match.end() and mark != "%":
        return True
    rest = text[match.end() : match.end() + _LOOK_BACK].partition("\n")[0]
    misspelt = found.text not in _JOINING_WORDS and get_close_matches(found.text, _JOINING_WORDS, cutoff=0.8)
    return bool(_PROSE.match(rest)) and not misspelt


def _not_a_comment(mark: Span) -> Hint:
    return f"'{mark.text}' doesn't begin a comment; write '#', which runs to the end of the line", mark


def _before(place: Span) -> str:
    return place.source.text[max(0, place.start - _LOOK_BACK) : place.start]


def _part(place: Span, match: re.Match[str], group: int) -> Span:
    """The place of a group that was matched in `_before(place)`."""
    start = place.start - len(match.string)
    return place.source.span(start + match.start(group), start + match.end(group))
