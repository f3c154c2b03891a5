"""A game's options, once a section has been laid over its parents."""

import re
from functools import cache
from itertools import product
from typing import Any

from chesslogic.formats.ini import options
from chesslogic.formats.ini.options import ANY, SIDES, sided
from chesslogic.formats.ini.types import TYPES, Type
from chesslogic.formats.ini.values import OptionText
from chesslogic.model.board import Pair
from chesslogic.model.errors import RuleError, suggestion
from chesslogic.model.source import Source, Span
from chesslogic.syntax.ini import Section, parse_ini
from chesslogic.syntax.tree import Word
from chesslogic.system.files import read_text, shipped

_BUILT_IN = "fairy-stockfish.ini"


class Variant:
    def __init__(self, section: Section, parent: "Variant | None", is_built_in: bool = False) -> None:
        self.name, self.parent, self.is_built_in = section.name, parent, is_built_in
        self.letters: dict[str, str] = dict(parent.letters) if parent else {}
        """The types of piece in the game."""
        self.betza: dict[str, Span] = dict(parent.betza) if parent else {}
        self.values: dict[str, Any] = (parent.values if parent else options.DEFAULTS) | {"shippedAlike": True}
        self.places: dict[str, Span] = dict(parent.places) if parent else {}
        """Where each option was last set."""
        if section.strays:
            raise RuleError("this line is neither `option = value` nor a comment", section.strays[0])
        self._entries = {key.text: (key, value) for key, value in section.entries if value.text}
        self._refuse_unknown([key for key, _ in section.entries])
        for piece_type in TYPES:
            if piece_type in self._entries:
                self._define(piece_type, self._entries[piece_type][1])
        self._set_old_options()
        for name, (takes, targets) in options.SPELLINGS.items():
            if entry := self._entry(name):
                self._set(targets, entry.read(takes), entry.span)
        if not self.values["doubleStep"] or not any(self.values[each] for each in sided("doubleStepRegion")):
            self.values |= dict.fromkeys(sided("doubleStepRegion"), frozenset()) | {"doubleStep": False}
        self.files, self.ranks = self.number("maxFile"), self.number("maxRank")
        self.squares = frozenset(product(range(1, self.files + 1), range(1, self.ranks + 1)))
        self.longest = max(self.files, self.ranks) - 1
        """The most steps that a line of the board has."""

    def _refuse_unknown(self, keys: list[Word]) -> None:
        known = {*TYPES, *options.SPELLINGS, *options.BY_RANKS, *options.FOR_THE_ENGINE.split()}
        known -= set() if self.is_built_in else set(options.ONLY_BUILT_IN)
        for key in keys:
            if key.text not in known:
                hint = suggestion(key.text, known)
                raise RuleError(f"the import has no option '{key.text}'{hint}", key.span)

    def _entry(self, name: str) -> OptionText | None:
        return OptionText(*self._entries[name], self.letters) if name in self._entries else None

    def _set(self, targets: tuple[str, ...], value: object, span: Span) -> None:
        for target in targets:
            self.values[target] = self.values[target] | value if isinstance(value, dict) else value
            self.places[target] = span

    def _remove(self, piece_type: str) -> None:
        self.letters.pop(piece_type, None)
        self.values["synonyms"] = {t: s for t, s in self.values["synonyms"].items() if t != piece_type}
        for name in sided("promotionPieceTypes"):
            self.values[name] = tuple(each for each in self.values[name] if each != piece_type)

    def _define(self, piece_type: str, value: Word) -> None:
        """A piece that takes a letter drives out its holder, even itself, from the game and from promotion."""
        is_custom = piece_type.startswith("custom") or piece_type == Type.KING
        match = re.fullmatch(r"-.*|([A-Za-z])" + r"(?:\s*:\s*(.*))?" * is_custom, value.text)
        if not match:
            wanted = "a letter and Betza notation, such as a:NN," if is_custom else "a letter"
            raise RuleError(f"{piece_type} takes {wanted} or '-', not '{value.text}'", value.span)
        self.betza.pop(piece_type, None)
        self.values["kingMoves"] = Type.KING if piece_type == Type.KING else self.values["kingMoves"]
        if not match[1]:
            self._remove(piece_type)
            return
        for holder in [each for each, letter in self.letters.items() if letter == match[1].upper()]:
            self._remove(holder)
        self.letters[piece_type] = match[1].upper()
        if is_custom and match[2] is not None:
            start = value.span.end if match[2] == "-" else value.span.start + match.start(2)
            self.betza[piece_type] = value.span._replace(start=start)
            for name in sided("enPassantTypes") if "e" in match[2] and piece_type != Type.KING else ():
                self.values[name] += (piece_type,)

    def _set_old_options(self) -> None:
        ranks = entry.rank() if (entry := self._entry("maxRank")) else self.number("maxRank")

        def set_ranks(name: str, first: int, last: int, span: Span) -> None:
            white = options.ranks_between(first, last)
            self._set((f"{name}White",), white, span)
            self._set((f"{name}Black",), frozenset((file, ranks + 1 - rank) for file, rank in white), span)

        if entry := self._entry("promotionRank"):
            set_ranks("promotionRegion", entry.rank(), ranks, entry.span)
        last, first = self._entry("doubleStepRank"), self._entry("doubleStepRankMin")
        if entry := last or first:  # Given both, Fairy-Stockfish reads only the first of them.
            lowest = first.rank() if first and not last else 2
            set_ranks("doubleStepRegion", lowest, last.rank() if last else 2, entry.span)
        if (entry := self._entry("dropOnTop")) and entry.flag():
            self._set(("enclosingDrop",), "top", entry.span)

    def _value(self, name: str, side: int | None) -> Any:
        return self.values[name if side is None else name + SIDES[side]]

    def flag(self, name: str, side: int | None = None) -> bool:
        return bool(self._value(name, side))

    def number(self, name: str) -> int:
        return int(self.values[name])

    def word(self, name: str, side: int | None = None) -> str:
        return str(self._value(name, side))

    def region(self, name: str, side: int | None = None) -> frozenset[Pair]:
        return frozenset(self._value(name, side)) & self.squares

    def types(self, name: str, side: int | None = None) -> list[str]:
        """Those of the types that are in the game."""
        named = self._value(name, side)
        named = (named,) if isinstance(named, str) else named
        return [each for each in TYPES if each in self.letters and (each in named or ANY in named)]

    def is_any(self, name: str, side: int | None = None) -> bool:
        return ANY in self._value(name, side) or self._value(name, side) == ""

    def promoted_type(self, piece_type: str) -> str | None:
        """What a type turns over to, as in shogi."""
        face: str | None = self.values["promotedPieceType"].get(piece_type)
        return face if face in self.letters and piece_type != Type.KING else None

    def refusal(self, message: str, option: str) -> RuleError:
        """An error at the line that set an option, if the user's file did."""
        place = self.places.get(option, self.name.span)
        return RuleError(message, place if place.source == self.name.span.source else self.name.span)


@cache
def _built_in_sections() -> dict[str, Section]:
    source = Source(f"grammar/{_BUILT_IN}", read_text(shipped("grammar") / _BUILT_IN))
    return {section.name.text: section for section in parse_ini(source)}


def built_in_names() -> list[str]:
    return list(_built_in_sections())


@cache
def built_in(name: str) -> Variant:
    section = _built_in_sections()[name]
    return Variant(section, built_in(section.parent.text) if section.parent else None, is_built_in=True)


def configured(source: Source, name: str) -> Variant:
    """The first section of that name. A parent is one of Fairy-Stockfish's games, or else an earlier section."""
    sections = parse_ini(source)
    names = [section.name.text for section in sections]
    if name not in names:
        hint = "; it is built in, so name it without the file" if name in built_in_names() else ""
        listed = f"; it has {', '.join(names[:12])}{', ...' * (len(names) > 12)}" if names else ""
        raise RuleError(f"{source.name} has no section [{name}]{hint or suggestion(name, names) or listed}")
    line = [sections[at := names.index(name)]]
    while (parent := line[-1].parent) and parent.text not in built_in_names():
        if parent.text not in names[:at]:
            hint = suggestion(parent.text, [*built_in_names(), *names[:at]])
            message = f"'{parent.text}' is neither a built-in game nor an earlier section{hint}"
            raise RuleError(message, parent.span)
        line.append(sections[at := names.index(parent.text)])
    variant = Variant(line.pop(), built_in(parent.text) if parent else None)
    for section in reversed(line):
        variant = Variant(section, variant)
    return variant
