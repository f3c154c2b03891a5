"""What the shared arguments stand for: the rules, and a position, a game or rows of them."""

import sys
from dataclasses import dataclass
from functools import cached_property

from chesslogic.api import inputs
from chesslogic.api.game import Game
from chesslogic.api.rows import Rows, gives_rows
from chesslogic.api.rule_set import RuleSet, load
from chesslogic.cli.output import note, warn
from chesslogic.model import limits
from chesslogic.model.errors import PositionError
from chesslogic.model.source import Source


def load_rules(name: str) -> RuleSet:
    rules = load(name)
    warn(*rules.warnings())
    return rules


def is_piped() -> bool:
    return sys.stdin is not None and not sys.stdin.isatty()


def is_typed() -> bool:
    return sys.stdin is not None and sys.stdin.isatty()


@dataclass
class Given:
    """The shared arguments of a command line. One that the command doesn't take has its default."""

    rules_name: str = "chess"
    position: str | None = None
    after: str = ""
    each: bool = False
    play: str = ""
    as_json: bool = False

    @cached_property
    def rules(self) -> RuleSet:
        return load_rules(self.rules_name)

    def source(self, wanted: str = "a position (a FEN or a grid)", limit: int = limits.FILE_BYTES) -> Source:
        """The text behind the POSITION argument."""
        if self.position is not None and self.position != "-":
            return inputs.source_named(self.position, limit)
        if not is_piped():
            if self.position is None or not is_typed():
                raise PositionError(f"give {wanted}: as an argument, as a file's name, or on standard input")
            note(f"Type {wanted}, then Ctrl-D.")
        if not (source := inputs.standard_input(limit)).text.strip():
            raise PositionError(f"standard input is empty; give {wanted}")
        return source

    def game(self) -> Game:
        """With moves to play and no position from anywhere, play begins at the start."""
        rules = self.rules  # A fault in them is told before any input is waited for.
        if self.position is not None or not self.after:
            source = self.source()
        elif not is_piped() or not (source := inputs.standard_input()).text.strip():
            source = Source("standard input", "start")
        return inputs.game_in(rules, source, self.after, warn)

    def rows(self) -> Rows | None:
        """None if the POSITION argument gives one position."""
        rules, source = self.rules, "-" if self.position is None else self.position
        is_many = gives_rows(source, self.each or bool(self.play))
        return Rows(rules, source, self.after, self.play, self.as_json, warn) if is_many else None
