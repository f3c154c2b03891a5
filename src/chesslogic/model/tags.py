"""Questions about a game's tags, as `--tag` and a query's `tag(...)` put them."""

import operator
import re
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from chesslogic.model import limits
from chesslogic.model.errors import ChessLogicError

CONTAINS, NUMBER = "=", ""
DECIDED = ("1-0", "0-1", "1/2-1/2")
RESULT, RESULTS = "result", (*DECIDED, "*")
_ORDERS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_TEST = re.compile(r"([^=<>!]*[^=<>!\s]\s*)(==|!=|<=|>=|[=<>])(.*)", re.DOTALL)
_DECIMAL = re.compile(r"[-+]?[0-9]{1,18}(\.[0-9]{1,18})?")
_FIELDS = re.compile(r"[0-9]{1,18}(?:[-./:+][0-9]{1,18})*")
_COLOURS = {"white": "black", "black": "white"}
_OTHER_RESULT = {"1-0": "0-1", "0-1": "1-0"}


class TagTest(NamedTuple):
    """The name and the text are in lower case. A tag that a game lacks is empty."""

    name: str
    relation: str
    text: str = ""
    is_of_two: bool = False
    """Whether the text is the name of a second tag, to compare with."""

    def answer(self, tags: Mapping[str, str]) -> int | None:
        """A truth value, or for NUMBER the tag's number if it has one. `tags` are `folded`."""
        value, relation = tags.get(self.name, ""), self.relation
        if relation == CONTAINS:
            return self.text in value
        value = value.strip()
        if self.is_of_two:
            return _of_two(value, relation, tags.get(self.text, "").strip())
        if relation == NUMBER:
            found = _DECIMAL.match(value)
            number = int(found[0].partition(".")[0]) if found else None
            return None if number is None or abs(number) > limits.INTEGER else number
        if relation in _ORDERS:
            pair = _comparable(value, self.text)
            return pair is not None and bool(_ORDERS[relation](*pair))
        return (value == self.text) == (relation == "==")

    def mirrored(self) -> "TagTest":
        """The same question with the colours swapped."""
        if self.is_of_two:
            return self._replace(name=_opposite(self.name), text=_opposite(self.text))
        if self.name == RESULT:
            return self._replace(text=_OTHER_RESULT.get(self.text, self.text))
        return self._replace(name=_opposite(self.name))


def _opposite(name: str) -> str:
    return _COLOURS.get(name[:5], name[:5]) + name[5:]


def _of_two(value: str, relation: str, other: str) -> bool:
    """An unknown value equals nothing, and only numbers, dates and times have an order."""
    if relation not in _ORDERS:
        return (value == other and bool(value.strip("?-*."))) == (relation == "==")
    known = _DECIMAL.fullmatch(other) or _FIELDS.match(other)
    pair = _comparable(value, known[0]) if known else None
    if pair is None or (pair[0] == pair[1] and "?" in other):
        return False
    return bool(_ORDERS[relation](*pair))


def tag_test(name: str, relation: str, text: str = "") -> TagTest:
    text = text if relation == CONTAINS else text.strip()
    return TagTest(name.strip().casefold(), relation, text.casefold())


def tag_tests(wanted: Mapping[str, str] | Iterable[str]) -> tuple[TagTest, ...]:
    """From the text that each tag must contain, or from tests such as `WhiteElo>2600`."""
    if isinstance(wanted, Mapping):
        return tuple(tag_test(name, CONTAINS, text) for name, text in wanted.items())
    return tuple(map(_read, [wanted] if isinstance(wanted, str) else wanted))


def _read(text: str) -> TagTest:
    found = _TEST.fullmatch(text)
    if found is None or (found[2] in _ORDERS and not found[3].strip()):
        raise ChessLogicError(
            f"'{text}' is no test of a tag; write NAME=TEXT, NAME==TEXT or a comparison, "
            "as in White=Tal or 'WhiteElo>2600'"
        )
    return tag_test(*found.groups())


def folded(tags: Mapping[str, str]) -> dict[str, str]:
    """In lower case. Of two tags that then have one name, the first counts."""
    return {name.casefold(): value.casefold() for name, value in reversed(list(tags.items()))}


def _comparable(value: str, wanted: str) -> tuple[Any, Any] | None:
    """Numbers; dates and times, to as many fields as are wanted; or else text. None for an unknown value."""
    if _DECIMAL.fullmatch(value) and _DECIMAL.fullmatch(wanted):
        return float(value), float(wanted)
    if not _FIELDS.fullmatch(wanted):
        return (value, wanted) if value.strip("?-*") and not _DECIMAL.fullmatch(wanted) else None
    known = _FIELDS.match(value)
    own, other = ([*map(int, re.findall("[0-9]+", text))] for text in (known[0] if known else "", wanted))
    if len(own) < len(other) and own == other[: len(own)]:
        return None
    return own[: len(other)], other[: len(own)]
