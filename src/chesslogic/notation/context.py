"""One loaded rule set with its notations: what every question starts from."""

from functools import cached_property, lru_cache
from typing import TYPE_CHECKING

from chesslogic.engine.runtime import Runtime
from chesslogic.language.book import RuleBook
from chesslogic.language.checking import check
from chesslogic.language.linking import Recipe, relink
from chesslogic.model.errors import PositionError, RuleError
from chesslogic.notation.positions import PositionReader

if TYPE_CHECKING:
    from chesslogic.engine.engine import Engine
    from chesslogic.notation.fen import FenWriter
    from chesslogic.notation.san import MoveNotation


class Context(Runtime):
    def __init__(self, book: RuleBook, eager: bool = True) -> None:
        super().__init__(book)
        self.reader = PositionReader(self)
        for constant in book.constants if eager else ():
            self.solver.evaluators[0].value(constant)  # So that one past a limit is refused at once.
        if eager and book.start and book.program.is_own(book.start.span):
            try:
                self.reader.start  # noqa: B018 - reading it is the check
            except PositionError as error:
                raise RuleError(error.message, error.span) from None

    @cached_property
    def writer(self) -> "FenWriter":
        from chesslogic.notation.fen import FenWriter

        return FenWriter(self, self.reader.castling)

    def notation(self, engine: "Engine") -> "MoveNotation":
        if "notation" not in engine.attachments:
            from chesslogic.notation import san

            engine.attachments["notation"] = san.MoveNotation(engine)
        notation: MoveNotation = engine.attachments["notation"]
        return notation


@lru_cache(maxsize=32)
def context_of(recipe: Recipe) -> Context:
    """Unchanged rules keep their grounding from one load to the next."""
    return Context(check(relink(recipe)))
