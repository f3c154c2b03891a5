"""Every error that chesslogic raises on purpose."""

from collections.abc import Iterable, Sequence

from chesslogic.model.source import Span, visible


class ChessLogicError(Exception):
    """The base of all errors. `message` is the cause; the text adds the place, if there is one."""

    def __init__(self, message: str, span: Span | None = None) -> None:
        super().__init__(message, span)
        self.message = message
        self.span = span

    def __str__(self) -> str:
        if self.span is None:
            return visible(self.message)
        return visible(f"{self.span.place}: {self.message}\n") + self.span.excerpt()


class RuleError(ChessLogicError):
    """A rule file or a query is wrong, or goes past a limit."""


class PositionError(ChessLogicError):
    """A position or a square can't be read."""


class MoveError(ChessLogicError):
    """A move can't be played."""


class MalformedMoveError(MoveError):
    """The text is no move in this rule set."""


class IllegalMoveError(MoveError):
    """The text is a move, but not a legal one here."""


class AmbiguousMoveError(MoveError):
    """The text fits more than one legal move."""


class TimeLimitError(ChessLogicError):
    """A search ran out of time, so what it found may not be all there is."""


def series(items: Sequence[str], conjunction: str) -> str:
    """As in `a, b and c`."""
    return f" {conjunction} ".join(filter(None, [", ".join(items[:-1]), items[-1]]))


def suggestion(word: str, known: Iterable[str]) -> str:
    """A hint at the nearest known word, ready to append to a message; empty if none is near."""
    import difflib

    by_lower = {name.lower(): name for name in known}
    near = difflib.get_close_matches(word[:64].lower(), list(by_lower), n=1)
    return f"; did you mean '{by_lower[near[0]]}'?" if near else ""
