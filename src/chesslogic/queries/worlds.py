"""An engine state as a world for the evaluator: how queries and endings get `mate` and `moves`."""

from typing import Any

from chesslogic.engine.engine import Engine
from chesslogic.engine.formulas import FLAG_FIELDS
from chesslogic.engine.moves import EngineMove
from chesslogic.engine.state import CLOCK, NUMBER, TURN, State
from chesslogic.model.board import NOWHERE
from chesslogic.model.errors import AmbiguousMoveError, IllegalMoveError
from chesslogic.model.setup import EMPTY
from chesslogic.notation.context import Context
from chesslogic.solver.referee import History
from chesslogic.solver.world import NO_MOVE, MoveValue, World

Step = tuple[State, EngineMove | None]
"""The position before the last move, and that move; None for a null move."""
_NO_HISTORY = History()


class StateWorld(World):
    __slots__ = ("context", "engine", "history", "state", "step", "turn", "viewer")

    def __init__(
        self,
        context: Context,
        engine: Engine,
        state: State,
        step: Step | None = None,
        history: History = _NO_HISTORY,
    ) -> None:
        self.context, self.engine, self.state = context, engine, state
        self.step, self.history, self.turn = step, history, state[TURN]
        self.viewer = 0
        """The side by whose pairs a query knows the squares."""

    def _other(self, state: State, step: Step | None = None, history: History = _NO_HISTORY) -> "StateWorld":
        world = StateWorld(self.context, self.engine, state, step, history)
        world.viewer = self.viewer
        return world

    def cell(self, square: int) -> int:
        return self.state[self.engine.cells + square]

    def where(self, code_set: int) -> int:
        return self.engine.formulas.where[code_set](self.state)

    def flag(self, name: str, square: int) -> bool:
        return self.state[FLAG_FIELDS[name]] >> square & 1 == 1

    def attacked(self, square: int, by: int) -> bool:
        return self.engine.threats[0].attacked(self.state, square, by)

    def attacks(self, origin: int, target: int) -> bool:
        return self.engine.threats[0].attacks(self.state, origin, target)

    def targets(self, origin: int, among: int) -> int:
        return self.engine.threats[0].targets(self.state, origin, among)

    def hand(self, code: int) -> int:
        return self.state[self.engine.layout.hands + code] if self.engine.book.has_hands else 0

    def counter(self, index: int) -> int:
        return self.state[self.engine.layout.counters + index]

    def check(self, side: int) -> bool:
        clear = side == self.turn and self.engine.exposure(self.state) != -1
        return not clear and self.engine.in_check(self.state, side)

    def stuck(self, in_check: bool) -> bool:
        """A game that another ending has stopped is mate if in check, but never stalemate."""
        engine, state = self.engine, self.state
        if self.check(self.turn) != in_check:
            return False
        return in_check if engine.is_stopped(state) else not engine.can_move(state)

    def fact(self, name: str, *args: Any) -> Any:
        state, step = self.state, self.step
        match name:
            case "clock" | "move_number":
                return state[CLOCK if name == "clock" else NUMBER]
            case "moves":
                return tuple(self._value(state, move) for move in self.engine.legal(state))
            case "last":
                return self._value(step[0], step[1]) if step and step[1] else NO_MOVE
            case "played":
                return step is not None
            case "written":
                return self._written(args[0], (step and step[0]) if args[1] else state)
            case "legal":
                return self._legal(args[0]) is not None
            case "after":
                move = self._legal(args[0])
                return move and StateWorld(
                    self.context, self.engine, self.engine.make(state, move), (state, move)
                )
            case "before":
                return step and self._other(step[0])
            case "without":
                state, square = state[:], self.engine.book.board.views[self.viewer].index.get(args[0])
                if square is not None:
                    self.engine.layout.put(state, square, EMPTY)
                return self._other(state, step, self.history)
        return getattr(self.history, name)

    def _written(self, text: str, state: State | None) -> MoveValue:
        """A move that can't be played equals no other."""
        try:
            if state:
                return self._value(state, self.context.notation(self.engine).play(state, text)[0])
        except (IllegalMoveError, AmbiguousMoveError):
            pass
        return NO_MOVE._replace(text=f"{text} (not legal)")

    def _legal(self, value: MoveValue) -> EngineMove | None:
        return next((move for move in self.engine.legal(self.state) if move.uci() == value.text), None)

    def _value(self, state: State, move: EngineMove) -> MoveValue:
        code, origin, target, lands, partner, _ = move.action
        view, captures = self.engine.book.board.views[self.viewer], self.engine.captures(state, move)
        facts = (captures, origin == NOWHERE, lands != code, partner != NOWHERE)
        return MoveValue(move.uci(), view.pair(origin), view.pairs[target], code >> 1, *facts)


class EndingWorld(StateWorld):
    """The endings see mate and stalemate by the moves alone, since it is they that stop play."""

    def stuck(self, in_check: bool) -> bool:
        return self.check(self.turn) == in_check and not self.engine.can_move(self.state)
