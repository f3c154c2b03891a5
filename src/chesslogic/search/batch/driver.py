"""A batch's compiled game and its records, and the calls to the kernel."""

from ctypes import c_void_p
from functools import lru_cache
from hashlib import sha256
from typing import Any

import numpy as np
from numpy.typing import NDArray

from chesslogic.compiler.game import CompiledGame
from chesslogic.compiler.piece_set import PieceSet, kinds_from, kinds_in
from chesslogic.formats.context import Context
from chesslogic.kernel.history import History
from chesslogic.kernel.python_subset import Record
from chesslogic.model.errors import ChessLogicError, IllegalMoveError, RuleError
from chesslogic.model.setup import Setup
from chesslogic.runtime.engine import Engine
from chesslogic.runtime.llvm.addresses import Bytes
from chesslogic.runtime.moves import WORD, EngineMove
from chesslogic.runtime.records import NativeRecord, PythonRecord
from chesslogic.runtime.searches import KernelSearch
from chesslogic.runtime.states import State
from chesslogic.runtime.tiers import Tier
from chesslogic.search.batch.numbering import Numberer
from chesslogic.search.batch.planes import Planes
from chesslogic.search.batch.steps import ENTRIES, Games, Numbering, Reached, Slot, Slots
from chesslogic.solver.division import Divider
from chesslogic.system import cache

_MOST_GAMES_KEPT, _MOVES_A_REVIEW, _ENOUGH_FOR_A_DRAFT = 8, 2000, 1 << 30
_UNNUMBERED = (
    "the moves of these rules can't be numbered: a position has more of them than the rules' forms show"
)


class NumberedGame:
    """What the batches of one game share. Its histories have room for so many plies."""

    def __init__(self, context: Context, kinds: tuple[int, ...], diagram: tuple[int, ...], room: int) -> None:
        piece_set = PieceSet(context.ruleset, kinds, diagram)
        compiled = CompiledGame(piece_set, Divider(context.solver), history_length=room)
        self.numbered = cache.kept(compiled.cache_name("actions"), lambda: Numberer(compiled).numbered())
        self.engine, self.planes = Engine(compiled, context.describe), Planes(compiled)
        blocks = [(block.width, block.places) for block in self.numbered.blocks]
        gated = [
            compiled.ruleset.symbols[c]
            for c, at in zip(piece_set.ruleset_codes, self.numbered.offsets, strict=True)
            if at
        ]
        shape = (compiled.game.files, compiled.game.ranks, self.planes.names)
        self.fingerprint = sha256(repr((self.numbered.names, blocks, gated, shape)).encode()).hexdigest()[:16]


_numbered_game = lru_cache(_MOST_GAMES_KEPT)(NumberedGame)


class Stepper(KernelSearch):
    """It keeps to the way of running that it began with, since the histories can't be moved to the other."""

    def __init__(self, context: Context, first: Setup, count: int, claim: bool, most_plies: int) -> None:
        kinds = kinds_from(context.ruleset, [*kinds_in(context.ruleset, first), *first.diagram])
        self.game = _numbered_game(context, kinds, first.diagram, 1 << most_plies.bit_length())
        super().__init__(self.game.engine, None, ENTRIES)
        self._is_native = self.expect_positions(0, _ENOUGH_FOR_A_DRAFT) > Tier.PYTHON
        self.native, self._unreviewed = None if self._is_native else False, 0
        self.start, numbered = self.engine.state(first), self.game.numbered
        self.action_count = numbered.action_count

        self._numbering = self._record(Numbering, len(numbered.blocks))
        self._numbering.fill(
            block_count=len(numbered.blocks),
            action_count=self.action_count,
            offsets=numbered.offsets,
            first_block=numbered.first_block,
            blocks=numbered.blocks,
        )
        self._games, self._slots, self._reached = (
            self._record(each, count) for each in (Games, Slots, Reached)
        )
        self._histories = [self._record(History) for _ in range(count)]
        places = [getattr(each.argument, "value", each.argument) for each in self._histories]
        self._games.fill(count=count, claim=claim, most_plies=most_plies, histories=places)

    def restart(self) -> None:
        self._plies = np.zeros(len(self._histories), np.int64)

    def _record(self, shape: type[Record], length: int = 0) -> Any:
        try:
            return (NativeRecord if self._is_native else PythonRecord)(
                self.engine.compiled.memory, shape, length
            )
        except OSError as cause:
            raise ChessLogicError(f"there is no room for so many games: {cause.strerror}") from None

    def _bytes(self, array: NDArray[np.bool_]) -> object:
        return c_void_p(array.ctypes.data) if self._is_native else Bytes(array.reshape(-1))  # type: ignore[arg-type]

    def moves(self, state: State) -> dict[int, EngineMove]:
        return dict(zip(self.actions(state), self.engine.legal(state), strict=True))

    def actions(self, state: State) -> list[int]:
        """Those of the legal moves, in the kernel's order."""
        row = np.zeros(self.action_count, bool)
        count = self._run(lambda session: session.actions(state, self._numbering.argument, self._bytes(row)))
        if row.sum() != count:
            raise RuleError(_UNNUMBERED)
        return [number & WORD for number in self._session().listed(count)]

    def step(
        self, actions: NDArray[np.int64]
    ) -> tuple[NDArray[np.uint8], NDArray[np.int64], NDArray[np.bool_]]:
        """Each game's new state, how it has ended, and its legal actions unless it has. An error changes nothing."""
        count = len(actions)
        self._unreviewed += count
        if self._unreviewed >= _MOVES_A_REVIEW:
            self._unreviewed = 0
            self._tier()
        legal = np.zeros((count, self.action_count), bool)
        if self._is_native:
            slots = np.frombuffer(self._slots.block, np.int64).reshape(count, -1)
            slots[:, 0], slots[:, 1] = actions, self._plies
        else:
            self._slots.fill(
                at=[Slot(int(a), int(ply), 0, 0) for a, ply in zip(actions, self._plies, strict=True)]
            )
        records = (each.argument for each in (self._numbering, self._games, self._slots, self._reached))
        arguments = (self.start, *records, self._bytes(legal))
        done = self._run(lambda session: session.step(*arguments))
        if done < count:
            raise IllegalMoveError(f"action {actions[done]} is not legal in game {done}")
        if self._is_native:
            is_unnumbered, packed = self._games.words("unnumbered")[0], self._reached.block[:]
        else:
            is_unnumbered = self._games.argument.unnumbered
            packed = b"".join(self.engine.states.pack(self._reached.argument.at[at]) for at in range(count))
            slots = np.array(
                [(0, 0, each.next_ply, each.ending) for each in self._slots.argument.at.values()]
            )
        if is_unnumbered:
            raise RuleError(_UNNUMBERED)
        self._plies = slots[:, 2].copy()
        return np.frombuffer(packed, np.uint8).reshape(count, -1), slots[:, 3].copy(), legal
