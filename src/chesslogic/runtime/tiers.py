"""The ways of running the kernel, and the one policy for choosing among them.

A quicker tier is taken up once the *work* is about as great as the cost of getting it. Work is counted in the seconds
that Python would take for it: those spent so far or, if a caller can guess, those to come. Machine code that is not
optimised counts its own, for each function.
"""

import math
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial
from typing import TYPE_CHECKING

from chesslogic.compiler.game import CompiledGame
from chesslogic.kernel.entry_points import Entries
from chesslogic.kernel.perft import perft
from chesslogic.model.errors import ChessLogicError
from chesslogic.runtime.llvm import object_code
from chesslogic.runtime.llvm.object_code import Tier as Tier
from chesslogic.runtime.sessions import PythonSession, Session
from chesslogic.runtime.states import States

if TYPE_CHECKING:
    from chesslogic.runtime.llvm.session import MachineCode


LOADING_SECONDS, COMPILING_SECONDS = 0.03, 0.1
"""The work that repays loading machine code from the cache, and making a draft. Most of the first is importing LLVM."""
NATIVE_SPEED = 400
"""About how many times as fast as Python machine code is."""
OPTIMISING_SECONDS = 4.0 * NATIVE_SPEED
SLOW_LINES = 2_000_000_000
"""Running so many lines of code that is not optimised repays the middle tier."""
_HOT_SHARE = 0.001


class Tiers:
    """One game's machine code. Each piece has the entries of one search, and the kernel's common ones."""

    def __init__(self, compiled: CompiledGame, states: States, on_load: Callable[[Entries], None]) -> None:
        self._compiled, self._states, self._on_load = compiled, states, on_load
        self.may_go_native = object_code.has_llvm()
        self.seconds_in_python = 0.0
        """Taken by short questions, with any grounding that they caused."""
        self.searched = 0.0
        """The work that searches have done."""
        self.search: Entries = (perft,)
        """The latest search. Short questions that go native get its code, which is the likeliest to be wanted."""
        self.codes: dict[Entries, MachineCode] = {}
        self._best_built = cache(partial(object_code.best_built, compiled))
        self._optimised: dict[Entries, bytes] = {}
        """Code from the background, which is empty until that is done."""
        self._loading = threading.Lock()

    def current(self, search: Entries) -> Tier:
        code = self.codes.get(search)
        return Tier.PYTHON if code is None else code.tier

    def slow_lines(self, search: Entries) -> int:
        """How many lines the present machine code has run of functions that are not optimised."""
        return sum(self.codes[search].weights) if search in self.codes else 0

    def deserved(self, search: Entries, work: float, lines_ahead: float = 0) -> Tier | None:
        """The tier to take up now, if any. The middle one may be made again, once other functions are hot.

        `lines_ahead` is a guess at the slow lines that are still to be run.
        """
        code = self.codes.get(search)
        if not self.may_go_native or self.current(search) is Tier.OPTIMISED:
            return None
        if work == math.inf:
            return Tier.OPTIMISED
        if code is None:
            if work < (0 if object_code.is_llvm_loaded() and work else LOADING_SECONDS):
                return None
            if work >= OPTIMISING_SECONDS:
                return Tier.OPTIMISED
            return self._best_built(search) or (Tier.DRAFT if work >= COMPILING_SECONDS else None)
        if self._optimised.get(search):
            return Tier.OPTIMISED
        if self.slow_lines(search) + lines_ahead >= SLOW_LINES:
            return Tier.MIDDLE
        if work >= OPTIMISING_SECONDS and search not in self._optimised:
            self._optimised[search] = b""
            threading.Thread(target=self._optimise, args=[search], daemon=True).start()
        return None

    def _optimise(self, search: Entries) -> None:
        with suppress(ChessLogicError):
            self._optimised[search] = object_code.object_code(self._compiled, search, Tier.OPTIMISED)

    def choose(self, search: Entries, native: bool | None, work: float = 0, lines_ahead: float = 0) -> Tier:
        """Get the tier ready. `native` is True to insist on the best machine code, and False to do without any."""
        if native is False:
            return Tier.PYTHON
        old = self.codes.get(search)
        is_insisted = native and self.current(search) < Tier.OPTIMISED
        if wanted := Tier.OPTIMISED if is_insisted else self.deserved(search, work, lines_ahead):
            try:
                with self._loading:
                    if self.codes.get(search) is old or (native and self.current(search) < wanted):
                        self._load(search, wanted)
            except ChessLogicError:
                self.may_go_native = False
                if native:
                    raise
        return self.current(search)

    def _load(self, search: Entries, tier: Tier) -> None:
        weights = list(self.codes[search].weights) if search in self.codes and tier is Tier.MIDDLE else []
        least = _HOT_SHARE * sum(weights)
        hot = {number for number, weight in enumerate(weights, 1) if not 0 <= weight < least}
        code = self._optimised.get(search) if tier is Tier.OPTIMISED else None
        code = code or object_code.object_code(self._compiled, search, tier, hot)
        from chesslogic.runtime.llvm.session import MachineCode

        self.codes[search] = MachineCode(self._compiled, code, search, tier)
        self._on_load(search)

    def session(self, search: Entries, is_native: bool) -> Session:
        """For one thread."""
        return self.codes[search].session() if is_native else PythonSession(self._states, None, search)
