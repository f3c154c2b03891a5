"""The syntax tree of a rule file, before any name in it is known."""

import re
from typing import NamedTuple

from chesslogic.model.source import Span


def words_of(span: Span) -> list[str]:
    """The names, texts and signs of some rule text, without its layout and comments."""
    return list(filter(None, re.findall(r'#.*|("[^"\n]*"|\w+|\S)', span.written)))


def encloses(outer: Span, inner: Span) -> bool:
    return outer.source.name == inner.source.name and outer.start <= inner.start < outer.end


class Word(NamedTuple):
    """A name or a quoted text, and where it stands."""

    text: str
    span: Span


class Expr(NamedTuple):
    """An expression. `form` is its rule in rules.lark; `words` are its names, digits or operators."""

    form: str
    args: "tuple[Expr, ...]"
    words: tuple[str, ...]
    span: Span


Loops = tuple[Expr, ...]
"""The `binding` and `filter` forms of a `for ... if ...`, in order."""


class EffectText(NamedTuple):
    verb: str
    owner: str | None
    """`friend` or `enemy` after `put`; the name after `give`, `strip` or `set`."""
    args: tuple[Expr, ...]
    loops: Loops
    span: Span


class ClauseText(NamedTuple):
    """A clause of a piece, or `drops`, `after capture` or `after move`."""

    mode: str
    label: str | None
    loops: Loops
    partnered: bool
    effects: tuple[EffectText, ...]
    span: Span


class BorrowingText(NamedTuple):
    """`goes as kind from square to square instead if guard for ...`."""

    mode: str
    label: str | None
    kind: Expr
    start: Expr | None
    goal: Expr | None
    instead: bool
    guard: Loops
    loops: Loops
    effects: tuple[EffectText, ...]
    span: Span


class StageText(NamedTuple):
    stage: str
    label: str | None
    guard: Loops
    choice: Loops
    effects: tuple[EffectText, ...]
    span: Span
    repeats: bool = False


class RuleText(NamedTuple):
    """A keyword, a label and a condition: `stands`, `forbid`, an ending and the like."""

    keyword: str
    label: str | None
    condition: Expr
    span: Span
    extreme: tuple[str, Expr] | None = None
    """`most` or `least`, and of what."""

    @property
    def result(self) -> str:
        """For an ending: `win`, `loss` or `draw`."""
        return self.keyword.split()[-1]


MoveText = ClauseText | BorrowingText | Word
EVERY_PIECE = "every piece"
"""The name in `extend every piece`."""


class PromotionText(NamedTuple):
    forced: bool
    kinds: tuple[Expr, ...]
    loops: Loops
    span: Span


class PieceText(NamedTuple):
    name: Word
    letter: Word | None
    royal: bool
    extends: bool
    moves: tuple[MoveText, ...]
    """Clauses, and the names after `like`, in order."""
    stands: tuple[RuleText, ...]
    promotions: tuple[PromotionText, ...]
    details: tuple[tuple[str, Word], ...]
    span: Span


class Let(NamedTuple):
    name: Word
    parameters: tuple[Word, ...]
    body: Expr
    is_zone: bool
    span: Span
    modifier: str | None = None
    """`redefine`, `extend`, `private` or `parameter`. The span leaves out all but the last."""
    argument_of: Word | None = None
    """For `use file(name = value)`, that file."""


class Use(NamedTuple):
    target: Word
    quoted: bool
    picks: tuple[tuple[Word, Word | None], ...]
    """The pieces asked for, each with its new letter; empty to bring in everything."""


class Without(NamedTuple):
    names: tuple[Word, ...]


class Setting(NamedTuple):
    name: str
    value: Expr
    span: Span


class CounterText(NamedTuple):
    name: Word
    limit: int
    condition: Expr
    span: Span


class StateText(NamedTuple):
    """An `attribute`, a `variable` or a `tally`."""

    keyword: str
    name: Word
    code: str | None
    per: str | None
    """`side` or `square`."""
    room: tuple[Word, ...]
    """For a list, the number and the noun after `up to`."""
    initial: Expr | None
    span: Span

    @property
    def is_attribute(self) -> bool:
        return self.keyword == "attribute"

    @property
    def per_side(self) -> bool:
        return self.per == "side"

    @property
    def arity(self) -> int:
        """It is read as `name(square)` or as `name`."""
        return int(self.is_attribute or self.per == "square")


class Obey(NamedTuple):
    labels: tuple[Word, ...]
    span: Span


class TestText(NamedTuple):
    title: str
    body: Span
    span: Span


Definition = Let | PieceText | CounterText | StateText
GameRule = RuleText | ClauseText | StageText
Statement = Definition | GameRule | Use | Without | Setting | Obey | TestText
