"""One rule set's opponent: a game compiled with its endings, and the weights that its rules give."""

import math
import threading
from contextlib import suppress
from functools import lru_cache

from chesslogic.compiler.game import CompiledGame
from chesslogic.compiler.piece_set import PieceSet, kinds_in
from chesslogic.formats.context import Context
from chesslogic.model.errors import PositionError
from chesslogic.model.setup import Setup
from chesslogic.runtime.engine import Engine
from chesslogic.runtime.tiers import Tier
from chesslogic.search.alphabeta.alphabeta import ENTRIES
from chesslogic.search.alphabeta.endings import write_judging
from chesslogic.search.alphabeta.evaluation import Weights
from chesslogic.search.alphabeta.mobility import Mobility
from chesslogic.search.alphabeta.objectives import Objectives
from chesslogic.search.alphabeta.weights import WeightFinder
from chesslogic.solver.division import Divider
from chesslogic.system import cache
from chesslogic.system.stack import stack_for

_MOST_OPPONENTS = 8


class Opponent:
    """Its `engine` packs states as any engine of the same piece set does, but numbers its moves in its own way."""

    def __init__(self, context: Context, piece_set: PieceSet, base: Setup) -> None:
        self.context, ruleset = context, context.ruleset
        compiled = CompiledGame(piece_set, Divider(context.solver), write_judging)
        self.engine = Engine(compiled, context.describe)
        self.engine.tiers.search = ENTRIES
        self.mobility = Mobility(compiled)
        self.mobility.fill_tables()
        cache.flush()
        codec = compiled.memory.codec(compiled.memory.layout(Weights))
        name = compiled.cache_name("weights", repr(base), compiled.constants, compiled.program.text)
        packed = cache.read(name)
        if packed is None:
            with stack_for(ruleset.is_deep):
                packed = codec.pack(WeightFinder(self.mobility, Objectives(context.referee, base)).weights())
            cache.write(name, packed)
        self.weights: Weights = codec.unpack(packed, 0)

    def get_ready(self, native: bool | None, work: float = math.inf) -> bool:
        """Take up the tier that so much work deserves. Says whether that is machine code."""
        return self.engine.tiers.choose(ENTRIES, native, work) > Tier.PYTHON


_known = lru_cache(maxsize=_MOST_OPPONENTS)(Opponent)
_lock = threading.Lock()


def opponent_for(context: Context, piece_set: PieceSet, first: Setup) -> Opponent:
    """Its weights are read from the rules' start or, where that won't serve, from the `first` position of the game."""
    base = first
    with suppress(PositionError):
        start = context.reader.start.setup
        base = start if kinds_in(context.ruleset, start) <= set(piece_set.kinds) else first
    with _lock:
        return _known(context, piece_set, base)
