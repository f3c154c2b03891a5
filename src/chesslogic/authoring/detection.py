"""Telling our rule files, even broken ones, from the .rules files of udev, polkit, Snort and the like."""

import re
from difflib import get_close_matches
from functools import lru_cache
from pathlib import Path

from chesslogic.language import library
from chesslogic.model import limits
from chesslogic.model.errors import RuleError
from chesslogic.model.source import Source
from chesslogic.syntax.rules import parse_rules
from chesslogic.system.files import decode

_SAMPLE = 20_000
_TEXT_OR_COMMENT = re.compile(r'("[^"\n]*")|(?:#|(?<!\S)//).*')
_OPENING_WORD = re.compile(r"(?m)^[ \t]*([A-Za-z]{2,9})\b")
_OPENERS = ("use", "board", "royal", "piece", "extend", "test", "zone", "let", "forbid", "restrain", "prefer")
_LABEL = r'(\s*"[^"\n]*")'
# Phrases that only our language has. One mistake breaks few of them, and most files have several.
_PHRASES = re.compile(
    rf"""
      ^[ \t]* use \s* "[^"\n]*\.rules
    | ^[ \t]* use \s+ [\w/]+ \( \s* \w+ \s* =
    | ^[ \t]* board \s+ \d+ \s* [x×X*] \s* \d
    | ^[ \t]* (royal\s+)? (piece|extend) \s+ \w+ {_LABEL} \s* (\{{|$)
    | ^[ \t]* (royal\s+)? (piece|extend) \b [^\n{{]{{0,80}} \{{ \s* (moves|captures|goes|like|promotes) \b
    | \b (moves|captures|goes) {_LABEL}? \s+ if \b [^\n]{{0,80}} (\b d[xy] \b | \b to \s* (-|==) | \(from\b | \(to\b)
    | \b test {_LABEL} \s* \{{? \s* (position|play|picture|moves|legal|illegal|outcome|perft) \b [\w ]{{0,40}} ["=]
    | ^[ \t]* (forbid|restrain|prefer|pass|((claim|declare|presume)\s+)?(win|loss|draw)) {_LABEL} \s+ if \b
    | ^[ \t]* (parameter \s+ \w+ \s* = \s* (\[|squares\b) | on \s+ finish {_LABEL} \s+ (if|then) \b)
    | ^[ \t]* ((private|redefine|extend) \s+ let \b | (tally|variable|attribute) \s+ \w+ [\w ]{{0,40}} = | about [ ] [^\n"]* ")
    | ^[ \t]* (zone \s+ \w+ \s* = \s* (\(|[a-z]\d) | drops \s+ if \b | after \s+ (capture|move) \s+ (if|then) \b)
    """,
    re.MULTILINE | re.VERBOSE,
)
_USE = re.compile(
    r'(?m)^[ \t]*use[ \t]+(?:[\w ",]{1,200} from[ \t]+)?"?([\w/]+)"?[ \t;]*(?:$|, \w|\w+ [\w ]{0,40}["{=])'
)
# JavaScript, as in polkit's rules, has `let` too; but its files seldom open with one, and its lines end in `;`.
_DEFINITIONS = re.compile(rf"\s*(\w+{_LABEL}\s*)?let\s+\w+\s*(\([\w\s,]*\))?\s*=[^;{{]*\Z")


def is_rule_file(path: Path) -> bool:
    """Whether the file parses as our statements, or has a phrase that no other tool's file would."""
    try:
        with path.open("rb") as file:
            text = decode(file.read(limits.FILE_BYTES))
    except OSError:
        return False
    try:
        return bool(parse_rules(Source(path.name, text)))
    except RuleError:
        code = _TEXT_OR_COMMENT.sub(lambda match: match[1] or "", text).lstrip()[:_SAMPLE]
    code = _OPENING_WORD.sub(lambda match: _respelt(match[1]), code)
    if _PHRASES.search(code) or _DEFINITIONS.match(code):
        return True
    known = [*library.shipped_names(), *library.aliases()]
    return any(get_close_matches(name.lower(), known, cutoff=0.8) for name in set(_USE.findall(code)))


@lru_cache(maxsize=1024)
def _respelt(word: str) -> str:
    """The keyword that a word is a misspelling of, if there is one."""
    swapped = [keyword for keyword in _OPENERS if sorted(keyword) == sorted(word.lower())]
    return next(iter(swapped or get_close_matches(word.lower(), _OPENERS, n=1, cutoff=0.75)), word)
