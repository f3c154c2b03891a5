"""One loaded rule set with its notations: what every question starts from."""

import threading
from collections.abc import Hashable
from contextlib import suppress
from functools import cached_property, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from chesslogic.formats.fen.reader import PositionReader
from chesslogic.language.linker import Recipe, relink
from chesslogic.language.ruleset import CheckedRules
from chesslogic.model.board import bits
from chesslogic.model.errors import PositionError, RuleError
from chesslogic.model.setup import Setup
from chesslogic.runtime.runtime import MOST_ENGINES, Runtime
from chesslogic.system import cache

if TYPE_CHECKING:
    from chesslogic.formats.fen.writer import FenWriter
    from chesslogic.formats.san.notation import MoveNotation
    from chesslogic.runtime.engine import Engine

_MOST_CONTEXTS = 32


class Context(Runtime):
    def __init__(self, ruleset: CheckedRules, eager: bool = True) -> None:
        super().__init__(ruleset)
        self.reader = PositionReader(self)
        self.notation = lru_cache(MOST_ENGINES)(_notation)
        for constant in ruleset.constants if eager else ():
            self.solver.evaluators[0].value(constant)  # So that one past a limit is refused at once.
        if eager and ruleset.start and ruleset.program.is_own(ruleset.start.span):
            try:
                self.reader.start  # noqa: B018 - reading it is the check
            except PositionError as error:
                raise RuleError(error.message, error.span) from None

    @cached_property
    def writer(self) -> "FenWriter":
        from chesslogic.formats.fen.writer import FenWriter

        return FenWriter(self.reader)

    def describe(self, setup: Setup) -> str:
        """For an error in play. Marks stand apart, since a FEN's are found by playing, which would fail again."""
        marks = " and ".join(self.ruleset.board.names[square] for square in bits(setup.marked))
        return self.writer.fen(setup._replace(marked=0)) + f" with {marks} marked" * bool(marks)


def _notation(engine: "Engine") -> "MoveNotation":
    from chesslogic.formats.san.notation import MoveNotation

    return MoveNotation(engine)


def _loaded(recipe: Recipe) -> Context:
    """From the cache, unless a shipped file has changed. The recipe itself has the text of any other."""
    name = f"rules {recipe}"
    ruleset, texts = cache.load(name) or (None, {})
    with suppress(OSError, ValueError):
        if ruleset and all(Path(path).read_text("utf-8") == text for path, text in texts.items()):
            return Context(ruleset, eager=False)
    from chesslogic.language.checker import check

    context = Context(check(program := relink(recipe)))
    texts = {path: file.source.text for path, file in program.files.items() if file.location.is_shipped}
    cache.save(name, (context.ruleset, texts))
    return context


_contexts: dict[Hashable, tuple[Recipe, Context]] = {}
_lock = threading.RLock()


def context_of(recipe: Recipe) -> Context:
    """Unchanged rules keep their grounding from one load to the next, and edited ones replace what they were."""
    key = recipe._replace(texts=())
    with _lock:
        known = _contexts.pop(key, None)
        if not known or known[0] != recipe:
            known = recipe, _loaded(recipe)
        _contexts[key] = known
        if len(_contexts) > _MOST_CONTEXTS:
            del _contexts[next(iter(_contexts))]
        return known[1]
