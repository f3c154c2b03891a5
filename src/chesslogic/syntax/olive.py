"""Olive's and YACPDB's YAML collections, to facts. Their pieces, options and twins are in Popeye's English.

Documents are only composed into nodes, by the safe loader, so no tag builds an object and `1.10` stays text.
"""

import difflib
import math
import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise
from typing import Any

import yaml
from yaml.nodes import MappingNode, Node, ScalarNode, SequenceNode

from chesslogic.model.errors import PositionError
from chesslogic.model.source import Source, Span
from chesslogic.syntax.popeye import ProblemText, read_changes, read_options, read_stipulation
from chesslogic.syntax.popeye_pieces import read_side
from chesslogic.syntax.popeye_words import LANGUAGES, Words
from chesslogic.syntax.problems import Command
from chesslogic.syntax.tree import Word

_DOCUMENT = re.compile(r"^(?:%.*\n)*---(?=\s|\Z)", re.MULTILINE)
_COLOURS = ("white", "black", "neutral")
_BRANCHING = re.compile(r"[0-9]{1,4}(?:\.[0-9]{1,4}){0,99}")
_SOURCE_PARTS = {"name": "", "volume": "vol. ", "issue": "", "round": "round ", "problemid": "no. "}
_FIELDS = ("algebraic", "stipulation", "options", "twins", "intended-solutions")
"""Those that decide what is solved. Others are passed over, unless they look like one of these."""
_CREDITS = ("authors", "source", "source-id", "date", "award", "distinction", "tourney")
_MEANT = {name: name for name in _FIELDS} | {"conditions": "options"}
_LIKENESS = 0.75
_MERGE = "tag:yaml.org,2002:merge"
_MOST_GROWTH = 16
"""How many times its own length a document may come to, with its aliases written out."""
_MARKS = {"*": "SetPlay", "v": "Try"}
"""After a stipulation, as in `#2*vv`."""
_TWIN_LABEL = re.compile(r"[a-z]|z[0-9]+")


def parse_collection(source: Source) -> Iterator[ProblemText]:
    """Each document is read apart, so that a fault in one spares the others. It may be a list of entries."""
    starts = [0, *(found.start() for found in _DOCUMENT.finditer(source.text)), len(source.text)]
    for start, end in pairwise(starts):
        document = _Document(source.span(start, end))
        try:
            for node in _entries(source.text[start:end]):
                if not _is_null(node):
                    yield document.problem(node)
        except (yaml.YAMLError, RecursionError) as error:
            yield ProblemText(source.span(start), LANGUAGES[0], error=document.fault(error))


def _entries(text: str) -> Iterator[Node]:
    """One at a time, so that the first of a long list comes at once."""
    loader: Any = yaml.SafeLoader(text)
    while loader.check_node():
        loader.get_event()
        is_list = loader.check_event(yaml.SequenceStartEvent) and loader.get_event()
        while not loader.check_event(yaml.SequenceEndEvent, yaml.DocumentEndEvent):
            yield loader.compose_node(None, None)
        if is_list:
            loader.get_event()
        loader.get_event()


@lru_cache(maxsize=256)
def _meant(name: str) -> str | None:
    """The field that an unknown one is a misspelling of."""
    near = difflib.get_close_matches(name[:64], _MEANT, 1, _LIKENESS)
    return _MEANT[near[0]] if near and name not in _FIELDS else None


def _is_null(node: Node | None) -> bool:
    return node is None or node.tag.endswith(":null")


def _listed(node: Node | None) -> list[Node]:
    """A lone item is a list of one."""
    items = node.value if isinstance(node, SequenceNode) else [node]
    return [item for item in items if item and not _is_null(item)]


def _fields(node: Node | None) -> dict[str, Node]:
    """Merge keys are resolved in place, and so only once. A mapping's own fields come first."""
    if not isinstance(node, MappingNode):
        return {}
    merged = [each for key, value in node.value if key.tag == _MERGE for each in _listed(value)]
    node.value = [(key, value) for key, value in node.value if key.tag != _MERGE]
    for other in dict.fromkeys(merged):
        if not isinstance(other, MappingNode):
            raise yaml.MarkedYAMLError(problem="only mappings can be merged", problem_mark=other.start_mark)
        missing = _fields(other).keys() - _fields(node).keys()
        node.value += [(key, value) for key, value in other.value if _text(key).lower() in missing]
    return {key.value.lower(): value for key, value in node.value if isinstance(key, ScalarNode)}


def _text(node: Node | None) -> str:
    return " ".join(node.value.split()) if isinstance(node, ScalarNode) and not _is_null(node) else ""


def _date(node: Node | None) -> str:
    parts = [_text(_fields(node).get(name)) for name in ("year", "month", "day")]
    return _text(node) or "-".join(part.zfill(2) for part in parts if part)


def _publication(entry: dict[str, Node]) -> str:
    """Older files have the source's name, number and date as fields of the entry."""
    older = {"name": "source", "problemid": "source-id", "date": "date"}
    source = _fields(entry.get("source")) or {new: entry[old] for new, old in older.items() if old in entry}
    parts = [(label, _text(source.get(name))) for name, label in _SOURCE_PARTS.items()]
    labelled = [label * text[:1].isdigit() + text for label, text in parts]
    return ", ".join(filter(None, [*labelled, _date(source.get("date"))]))


def _award(entry: dict[str, Node]) -> str:
    award = _fields(entry.get("award")) or entry
    tourney = _text(_fields(award.get("tourney")).get("name"))
    return ", ".join(filter(None, [_text(award.get("distinction")), tourney]))


class _Document:
    def __init__(self, text: Span) -> None:
        self._text = text
        self._room = _MOST_GROWTH * (text.end - text.start)

    def _spend(self, node: Node, entry: Node) -> None:
        """Count all that is under a node against what the document may come to."""
        self._room -= 1 + len(node.value)
        if self._room < 0:
            cause = f"its aliases make it over {_MOST_GROWTH} times as long"
            raise yaml.MarkedYAMLError(problem=cause, problem_mark=entry.start_mark)
        parts = node.value if isinstance(node, SequenceNode) else _fields(node).values()
        for each in parts:
            self._spend(each, entry)

    def fault(self, error: Exception) -> PositionError:
        if isinstance(error, yaml.MarkedYAMLError) and error.problem_mark:
            cause, at = error.problem, error.problem_mark.index
        else:
            cause, at = getattr(error, "reason", "it is nested too deeply"), getattr(error, "position", 0)
        return PositionError(f"this can't be read as YAML: {cause}", self._text.part(at, at + 1))

    def _span(self, node: Node) -> Span:
        return self._text.part(node.start_mark.index, node.end_mark.index)

    def _words(self, node: Node) -> Words:
        """Errors point into the file, unless quoting has changed the text."""
        span = self._span(node)
        if not isinstance(node, ScalarNode):
            raise PositionError("text is expected here, not a list or a mapping", span)
        start = span.source.text.rfind(node.value, span.start, span.end)
        if start < 0:
            return Words(Source(f"the text at {span.citation}", node.value).whole)
        return Words(span.source.span(start, start + len(node.value)))

    def _mapping(self, node: Node, what: str) -> dict[str, Node]:
        """Of two fields with one name, YAML would silently keep the last."""
        if not isinstance(node, MappingNode):
            raise PositionError(f"{what} expected here", self._span(node))
        fields = _fields(node)
        for key, value in node.value:
            if fields.get(name := _text(key).lower(), value) is not value:
                raise PositionError(f"'{name}' is given twice; is a line of --- missing?", self._span(key))
        return fields

    def problem(self, node: Node) -> ProblemText:
        problem, entry = ProblemText(self._span(node), LANGUAGES[0]), _fields(node)
        self._room -= len(entry)
        for name in entry.keys() & {*_FIELDS, *_CREDITS}:
            self._spend(entry[name], node)
        authors = [_text(author) for author in _listed(entry.get("authors"))]
        texts = {"Author": authors, "Origin": [_publication(entry)], "Award": [_award(entry)]}
        problem.texts = {command: list(filter(None, lines)) for command, lines in texts.items()}
        try:
            self._read(self._mapping(node, "a problem's fields, such as `algebraic`, are"), problem)
        except PositionError as error:
            problem.error = error
        return problem

    def _read(self, entry: dict[str, Node], problem: ProblemText) -> None:
        for name, node in entry.items():
            if meant := _meant(name):
                raise PositionError(f"this goes under '{meant}', not '{name}'", self._span(node))
        if "algebraic" in entry:
            self._pieces(entry["algebraic"], problem)
        if "stipulation" in entry:
            self._stipulation(entry["stipulation"], problem)
        for item in _listed(entry.get("options")):
            words = self._words(item)
            if words.next_as("option"):
                problem.options += read_options(words)
            while words.peek().text:
                problem.conditions.append(words.take())
        if not _is_null(entry.get("twins")):
            self._twins(entry["twins"], problem)
        if intended := _text(entry.get("intended-solutions")):
            found = _BRANCHING.match(intended.lstrip(". "))
            if not found:
                cause = "a number of solutions, such as 2 or 2.1.1.1, is expected here"
                raise PositionError(cause, self._span(entry["intended-solutions"]))
            # A zero stands for a move that is left out, as in `h#2.5`.
            problem.intended = math.prod(int(number) or 1 for number in found[0].split("."))

    def _pieces(self, node: Node, problem: ProblemText) -> None:
        for colour, group in self._mapping(node, "lists of white, black and neutral pieces are").items():
            if colour not in _COLOURS:
                raise PositionError(f"'{colour}' is not white, black or neutral", self._span(group))
            for item in _listed(group):
                words = self._words(item)
                read_side(words, Word(colour.title(), self._span(item)), problem.pieces)
                words.require_end()

    def _stipulation(self, node: Node, problem: ProblemText) -> None:
        if _is_null(node):
            cause = "the stipulation is empty; in YAML, one that begins with # goes in quotes"
            raise PositionError(cause, self._span(node))
        words = self._words(node)
        text, span = read_stipulation(words)
        if words.peek().text:
            raise PositionError(f"the stipulation '{_text(node)}' is not supported", self._span(node))
        bare = text.rstrip("".join(_MARKS))
        problem.options += (Command(name, span) for mark, name in _MARKS.items() if mark in text[len(bare) :])
        problem.stipulation = Word(re.sub(r"(?i)(^|-)s?pg(?=[0-9])", r"\1dia", bare), span)

    def _twins(self, node: Node, problem: ProblemText) -> None:
        """A twin `a` makes the diagram a zero position."""
        twins = self._mapping(node, "twins, as in `b: Move a1 a2`, are")
        for label in sorted(twins, key=lambda label: (len(label), label)):
            if not _TWIN_LABEL.fullmatch(label):
                raise PositionError(f"a twin's label is a letter, not '{label}'", self._span(twins[label]))
            if label != "a" or _text(twins[label]).lower() != "diagram":
                words = self._words(twins[label])
                problem.zero_position |= label == "a"
                problem.twins.append(read_changes(words, self._span(twins[label])))
                words.require_end()
