"""Putting a compiled game together. The code generator is imported only for a game that the cache lacks."""

import time
from collections.abc import Callable
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, NamedTuple

from chesslogic.compiler.codegen.program import Code, WayCode
from chesslogic.compiler.piece_set import PieceSet
from chesslogic.compiler.storage import Storage
from chesslogic.kernel.game_data import GameData, RuleFunctions
from chesslogic.kernel.memory_layout import Memory
from chesslogic.kernel.python_subset import outside
from chesslogic.kernel.scratch import Work
from chesslogic.model.setup import STAND_IN, code_of
from chesslogic.solver.division import Divider
from chesslogic.system import cache
from chesslogic.system.stack import stack_for

if TYPE_CHECKING:
    from chesslogic.compiler.codegen.hooks import Hooks
    from chesslogic.compiler.tables import TableFiller

_MOST_UNSAVED = 48
"""The tables of a game that has gone stay in memory until they are saved."""
JudgeWriter = Callable[["Hooks"], None]


class _Generated(NamedTuple):
    """All of a compiled game but its tables, as plain data."""

    constants: dict[str, Any]
    program: Code
    ways: dict[tuple[int, int], WayCode]


def _generated(piece_set: PieceSet, divider: Divider, write_judges: JudgeWriter | None) -> _Generated:
    from chesslogic.compiler.codegen.expressions import CodeGenerator
    from chesslogic.compiler.codegen.hooks import Hooks
    from chesslogic.compiler.constants import game_data

    with stack_for(piece_set.is_deep):
        hooks = Hooks(CodeGenerator(piece_set), divider)
        if write_judges:
            write_judges(hooks)
        program = hooks.program.finished()
        return _Generated(vars(game_data(piece_set, divider, hooks)), program, hooks.ways)


class CompiledGame:
    """The game's constants, its generated code, and its tables, which begin as the cache last had them."""

    def __init__(
        self,
        piece_set: PieceSet,
        divider: Divider,
        write_judges: JudgeWriter | None = None,
        history_length: int = 0,
    ) -> None:
        """A `history_length` takes the place of the usual one, for a job that keeps many histories."""
        self.piece_set, self.ruleset, self.divider = piece_set, piece_set.ruleset, divider
        generate = partial(_generated, piece_set, divider, write_judges)
        is_named = not (write_judges or piece_set.questions)
        constants, self.program, self._ways = (
            cache.kept(self.cache_name("game"), generate) if is_named else generate()
        )
        constants["history_length"] = history_length or constants["history_length"]
        self.constants = repr(sorted(constants.items()))
        self.game = game = GameData()
        vars(game).update(constants)
        functions = self.program.functions()
        for hook in (*RuleFunctions.__annotations__, *["judges"] * bool(write_judges)):
            setattr(game, hook, functions[hook])

        cache.flush(keeping=_MOST_UNSAVED)
        self.memory = Memory(game)
        self.storage = Storage(self.memory, self.cache_name("tables", self.program.text))
        self.seconds_grounding = 0.0
        if self.storage.is_new:
            self.storage.extend("pool", self.program.words)
            for side in (0, 1):  # It has no ways, but the stages of a threat may move it.
                game.ready[code_of(STAND_IN, side)] = game.everywhere
            for at, region in enumerate(self.program.regions):
                game.regions[at] = region
        game.ground = self._grounding()

    def cache_name(self, what: str, *more: str) -> str:
        """For something that depends on the rule files, on the piece set, and on these texts."""
        return entry_name(
            what, self.ruleset.digest, repr((self.piece_set.kinds, self.piece_set.diagram)), *more
        )

    def _grounding(self) -> Callable[[Work, int, int], None]:
        @outside
        def ground(work: Work, code: int, origin: int) -> None:
            if not work.fault:
                self.fill(code, origin)

        return ground

    @cached_property
    def _filler(self) -> "TableFiller":
        from chesslogic.compiler.tables import TableFiller

        return TableFiller(self.piece_set, self.divider, self.game, self.storage, self._ways)

    def fill(self, code: int, origin: int) -> None:
        game = self.game
        with self.storage.lock:
            if not (game.ready_in_hand[code] if origin == game.size else game.ready[code] >> origin & 1):
                started = time.thread_time()
                with stack_for(self.piece_set.is_deep):
                    self._filler.fill(code, origin)
                self.seconds_grounding += time.thread_time() - started
        self.storage.save_later()


def entry_name(what: str, *parts: str) -> str:
    """The cache's name for something that depends on these texts and on our own source."""
    return f"{what} {cache.source_digest()} {cache.digest(*parts)}"
