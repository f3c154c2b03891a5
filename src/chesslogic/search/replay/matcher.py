"""Playing through one line of moves and trying a query on each position, in Python. This is what a search means."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from chesslogic.formats.context import Context
from chesslogic.language.ops import Op
from chesslogic.language.queries import check_query
from chesslogic.model import limits
from chesslogic.model.errors import MoveError, RuleError
from chesslogic.model.setup import Setup
from chesslogic.model.source import Source
from chesslogic.runtime.engine import Engine
from chesslogic.runtime.history import GameHistory, Ply
from chesslogic.runtime.moves import EngineMove
from chesslogic.runtime.states import State
from chesslogic.search.problems.worlds import SolvingWorld
from chesslogic.search.replay.records import Job
from chesslogic.solver.evaluator import METER, Evaluator, environment
from chesslogic.syntax.pgn import NULL_MOVES


class Replayed(NamedTuple):
    engine: Engine
    state: Callable[[int], State]
    """By ply."""
    plies: int
    """How many of the moves were played."""
    hits: list[int]
    error: MoveError | RuleError | None = None
    """Why the next move can't be played, or why the query can't be answered."""


class Matcher:
    """A query compiled for one rule set."""

    def __init__(self, context: Context, query: str, either_colour: bool) -> None:
        self.context = context
        self.node = node = check_query(context.ruleset, Source("query", query)).as_condition()
        self.reads_tags = any(part.op == Op.TAG for part in node.walk())
        viewers = (Evaluator(context.ruleset, side, flipped=side == 1) for side in range(1 + either_colour))
        self.tests = [viewer.compile(node) for viewer in viewers]

    def replay(
        self, job: Job, setup: Setup, moves: Sequence[str], tags: Mapping[str, str], first: int
    ) -> Replayed:
        """`moves` are in standard notation, `tags` in lower case, and plies before `first` are not tried."""
        context, hits = self.context, list[int]()
        engine = context.engine(setup)
        line, play = [Ply(engine.state(setup))], context.notation(engine).play
        error: MoveError | RuleError | None = None
        try:
            for word in moves:
                move, state = played(engine, play, line[-1].state, word)
                line.append(Ply(state, move, line[-1]))
        except (MoveError, RuleError) as cause:
            error = cause
        world = SolvingWorld(context, engine, line[0], GameHistory(engine))
        world.line, world.tags = line, tags
        try:
            self._find(job, world, first, hits)
        except RuleError as cause:
            error = cause
        return Replayed(engine, lambda ply: line[ply].state, len(line) - 1, hits, error)

    def _find(self, job: Job, world: SolvingWorld, first: int, hits: list[int]) -> None:
        env, streaks = environment(world), [0] * len(self.tests)
        for ply in world.line[first:]:
            world.go_to(ply)
            env[METER][0] = limits.STEPS
            streaks = [run + 1 if test(env) else 0 for run, test in zip(streaks, self.tests, strict=True)]
            if max(streaks) >= job.lasting:
                hits.append(ply.index - job.lasting + 1)
                if not job.every_position:
                    return


def played(
    engine: Engine, play: Callable[[State, str], tuple[EngineMove, State]], state: State, word: str
) -> tuple[EngineMove | None, State]:
    """A database may have a null move where the rules have no pass."""
    try:
        return play(state, word)
    except MoveError:
        if word not in NULL_MOVES:
            raise
        return None, engine.states.passed(state)
