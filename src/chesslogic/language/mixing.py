"""Warning where the files of a mix, neither of which builds on the other, get in each other's way."""

import re
from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import NamedTuple, Protocol, TypeVar

from chesslogic.language.book import RuleBook
from chesslogic.language.interference import effects_interfere, select_together
from chesslogic.language.library import File
from chesslogic.language.linking import GameRule, Program, rule_key
from chesslogic.language.naming import Definition
from chesslogic.model.source import Span
from chesslogic.syntax import tree

Warnings = Iterator[tuple[str, Span]]
_DESCRIPTIVE = ("about", "code")
_TOKEN = re.compile(r'#.*|("[^"\n]*"|\w+|\S)')
_MATTERS = "so the order of the mix"


class _Placed(Protocol):
    @property
    def span(self) -> Span: ...


_Rule = TypeVar("_Rule", bound=_Placed)


class _Claim(NamedTuple):
    """One file's say on something of which a game has only one."""

    key: object
    what: str
    span: Span
    """Where to warn."""
    text: Span
    cure: str = ""
    is_meant: bool = False
    """Whether it says that it replaces a definition."""


def mix_warnings(book: RuleBook) -> list[tuple[str, Span]]:
    """For a book with no errors. Each warning stands at the later file's line, and cites the earlier one's."""
    mix = _Mix(book.program)
    if not mix.strangers:
        return []
    return list(dict.fromkeys([*mix.replacements(), *mix.lost_extensions(), *_orders(book, mix)]))


class _Mix:
    def __init__(self, program: Program) -> None:
        self.program, self.files = program, program.applied[1:]
        self.bases: dict[str, set[str]] = {}
        for file in program.files.values():
            used = (self.bases[other.source.name] for _, other in file.uses)
            self.bases[file.source.name] = {file.source.name}.union(*used)
        # A shipped file means the order in which it uses others.
        settled = [self.bases[file.source.name] for file in self.files if file.location.is_shipped]
        self.strangers = {
            frozenset(pair)
            for pair in combinations([file.source.name for file in self.files], 2)
            if pair[0] not in self.bases[pair[1]] and not any(bases.issuperset(pair) for bases in settled)
        }

    def are_strangers(self, a: Span, b: Span) -> bool:
        return frozenset([a.source.name, b.source.name]) in self.strangers

    def pairs(self, rules: Sequence[_Rule]) -> Iterator[tuple[_Rule, _Rule]]:
        for first, second in combinations(rules, 2):
            if self.are_strangers(first.span, second.span) and not self._agree(first.span, second.span):
                yield first, second

    def _agree(self, a: Span, b: Span) -> bool:
        """Whether two texts have the same words, each with the same meaning."""
        names, (words, others) = self.program.names, (_words(span) for span in (a, b))
        keys = names.keys_in(a.source.name) | names.keys_in(b.source.name)
        return words == others and all(
            names.find(key, a.source.name) is names.find(key, b.source.name)
            for key in keys
            if key[0] in words
        )

    def replacements(self) -> Warnings:
        live: dict[object, list[_Claim]] = {}
        for file in self.files:
            bases = self.bases[file.source.name]
            for claim in self._claims(file):
                others = [old for old in live.get(claim.key, []) if old.span.source.name not in bases]
                live[claim.key] = [*others, claim]
        for *losers, winner in live.values():
            for loser in losers:
                if (
                    self.are_strangers(loser.span, winner.span)
                    and winner.is_meant <= loser.is_meant
                    and not self._agree(loser.text, winner.text)
                ):
                    cure = winner.cure or f", {_MATTERS} decides which one stands"
                    yield f"this replaces {loser.what} of {loser.span.citation}{cure}", winner.span

    def _claims(self, file: File) -> Iterator[_Claim]:
        for slot, definition in self.program.names.fills(file).items():
            yield from _of_definition(slot, definition)
        for statement in file.statements:
            if isinstance(statement, tree.Setting):
                # Linking has its own warning for a second board.
                if statement.name not in (*_DESCRIPTIVE, "board"):
                    yield _Claim(statement.name, f"the `{statement.name}`", statement.span, statement.span)
            elif isinstance(statement, GameRule):
                if (key := rule_key(statement)) in self.program.rules:
                    what = f'the rule "{key[1]}"' if key[1] else f"the `{key[0]}`"
                    yield _Claim(key, what, statement.span, statement.span, _relabel(key[1]))
            elif isinstance(statement, tree.PieceText) and statement.extends:
                yield from _of_extension(statement)

    def lost_extensions(self) -> Warnings:
        """Defining a piece undoes what earlier files added to it, and `without` takes only what is there."""
        statements = [statement for file in self.files for statement in file.statements]
        pieces = [each for each in statements if isinstance(each, tree.PieceText)]
        removals = [word for each in statements if isinstance(each, tree.Without) for word in each.names]
        for extension in (piece for piece in pieces if piece.extends):
            name, span = extension.name
            labels = {move.label for move in extension.moves if not isinstance(move, tree.Word)}
            defined = [piece.name for piece in pieces if not piece.extends and piece.name.text == name]
            # Two unrelated definitions have their warning already.
            rivals = [word for word in defined[1:] if not self.are_strangers(defined[0].span, word.span)]
            rivals += [word for word in removals if word.span.text.startswith('"') and word.text in labels]
            for rival in rivals:
                if self.are_strangers(rival.span, span) and name in (*self.program.in_play, tree.EVERY_PIECE):
                    verb = "defines it anew" if rival.text == name else f'takes out "{rival.text}"'
                    cause = f"this extends {name} and {rival.span.citation} {verb}"
                    yield f"{cause}, {_MATTERS} decides whether the addition stands", span


def _words(span: Span) -> list[str]:
    return [word for word in _TOKEN.findall(span.source.text, span.start, span.end) if word]


def _relabel(label: object) -> str:
    return " only because their labels match; to keep both, change one label" if label else ""


def _of_definition(slot: object, definition: Definition) -> Iterator[_Claim]:
    name, span = definition.name
    match definition:
        case tree.Let(argument_of=tree.Word(), body=body):
            what = f"the value `{body.span.text}` for the parameter '{name}'"
            yield _Claim(slot, what, span, body.span, f", {_MATTERS} decides its value", is_meant=True)
        case tree.Let(modifier=modifier):
            yield _Claim(slot, f"'{name}'", span, definition.span, is_meant=modifier == "redefine")
        case tree.PieceText():
            yield _Claim(("piece", name), f"the piece {name}", span, definition.span)
        case tree.StateText(is_attribute=True, initial=None):
            pass  # Attributes with one name are one attribute.
        case _:
            yield _Claim(slot, f"'{name}'", span, definition.span)


def _of_extension(extension: tree.PieceText) -> Iterator[_Claim]:
    name = extension.name.text
    for move in extension.moves:
        if not isinstance(move, tree.Word) and move.label:
            what = f'the move "{move.label}"'
            yield _Claim((name, "move", move.label), what, move.span, move.span, _relabel(move.label))
    for keyword, parts in (("stands", extension.stands), ("promotes", extension.promotions)):
        if parts:
            whole = parts[0].span._replace(end=parts[-1].span.end)
            yield _Claim((name, keyword), f"{name}'s `{keyword}`", parts[0].span, whole)
    if letter := extension.letter:
        yield _Claim((name, "letter"), f"{name}'s letter", letter.span, letter.span)


def _orders(book: RuleBook, mix: _Mix) -> Warnings:
    def warning(first: _Placed, second: _Placed, what: str, how: str) -> tuple[str, Span]:
        cause = f"this and the {what} of {first.span.citation} {how}"
        return f"{cause}, {_MATTERS} may change the result", second.span

    written = {text.span for _, group in book.program.rules.values() for text in group}
    for first, second in mix.pairs([rule for rule in book.stages if rule.span in written]):
        if first.stage == second.stage and effects_interfere(book, first, second):
            how = f"both apply on {first.stage}, where one may change what the other uses"
            yield warning(first, second, f'rule "{first.label}"' if first.label else "rule", how)
    for early, late in mix.pairs(book.after):
        if effects_interfere(book, early, late):
            yield warning(early, late, f"`{early.mode}`", "may change the same thing")
    for keyword in ("forbid several", "prefer"):
        for one, other in mix.pairs(book.rules_of(keyword)):
            if select_together(one, other):
                yield warning(one, other, f"`{keyword}`", "select among moves one after the other")
    # Where both sides race for a goal, the side to move has won only in a position that play can't reach.
    lost = {ending.label for ending in book.endings if ending.result == "loss"}
    endings = [each for each in book.endings if each.result != "win" or each.label not in lost]
    for later, earlier in mix.pairs(endings):
        if {later.result, earlier.result} == {"win", "loss"} and later.claimed == earlier.claimed:
            yield warning(earlier, later, f'ending "{earlier.label}"', "name different winners if both hold")
