"""A ply of a game as a world for the evaluator: how queries and endings get `mate`, `moves` and `last`."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

from chesslogic.formats.context import Context
from chesslogic.language.builtins import AS_ANOTHER_PIECE, RULE_CHOOSERS
from chesslogic.language.ops import Op
from chesslogic.model.board import NOWHERE
from chesslogic.model.errors import AmbiguousMoveError, IllegalMoveError
from chesslogic.model.setup import Setup
from chesslogic.runtime.engine import Engine
from chesslogic.runtime.history import GameHistory, Ply
from chesslogic.runtime.moves import EngineMove
from chesslogic.solver.referee import GameWorld, HistoryFacts
from chesslogic.solver.world import NO_MOVE, MoveValue, World, move_value


class StateWorld(World):
    """Without a `game_history`, no position counts as repeated."""

    def __init__(
        self, context: Context, engine: Engine, ply: Ply, game_history: GameHistory | None = None
    ) -> None:
        self.context, self.engine, self.game_history = context, engine, game_history
        self._snapshot: tuple[bytes, Setup] = (b"", Setup(()))
        self.line: Sequence[Ply] = ()
        """The whole game, where what comes next is known."""
        self.tags: Mapping[str, str] = {}
        """In lower case."""
        self.go_to(ply)

    def go_to(self, ply: Ply) -> None:
        self.ply, self.state, self.turn = ply, ply.state, ply.state[self.engine.turn_at]
        self._lifted: dict[int, StateWorld] = {}

    def _other(self, ply: Ply) -> "StateWorld":
        world = type(self)(self.context, self.engine, ply, self.game_history)
        world.line, world.tags = self.line, self.tags
        return world

    def snapshot(self) -> Setup:
        if self._snapshot[0] is not self.state:
            self._snapshot = (self.state, self.engine.setup(self.state))
        return self._snapshot[1]

    def cell(self, square: int) -> int:
        return self.engine.states.cell(self.state, square)

    def where(self, code_set: int) -> int:
        return self.engine.states.where(code_set)(self.state)

    def flag(self, name: str, square: int) -> bool:
        return self.engine.states.number(self.state, name) >> square & 1 == 1

    def attacked(self, square: int, by: int) -> bool:
        return self.engine.attackers(self.state, square, by) != 0

    def attacks(self, origin: int, target: int, viewer: int = 0) -> bool:
        return self.engine.attacks(self.state, origin, target, viewer)

    def targets(self, origin: int, among: int, viewer: int) -> int:
        return among and self.engine.targets(self.state, origin, viewer) & among

    def in_range(self, square: int, among: int, is_attacker: bool) -> int:
        return among and self.engine.in_range(self.state, square, is_attacker) & among

    def hand(self, code: int) -> int:
        return self.engine.states.hand(self.state, code)

    def counter(self, index: int) -> int:
        return self.engine.states.number(self.state, "counters", index)

    def check(self, side: int) -> bool:
        return self.engine.in_check(self.state, side)

    def stuck(self, in_check: bool, fully: bool = False) -> bool:
        """A game that another ending has stopped is mate if in check, but never stalemate."""
        engine, state = self.engine, self.state
        if engine.in_check(state, self.turn) != in_check:
            return False
        return in_check if engine.is_stopped(state) else not engine.can_move(state)

    def fact(self, name: str, *args: Any) -> Any:
        engine, state, ply = self.engine, self.state, self.ply
        match name:
            case Op.CLOCK | Op.MOVE_NUMBER:
                return engine.states.number(state, "clock" if name == Op.CLOCK else "number")
            case Op.MOVES:
                return tuple(map(self._value, engine.legal(state)))
            case Op.RETRACTIONS:
                return self._retractions()
            case Op.PLIES:
                return ply.index
            case Op.AGO:
                return self._other(ply.last(args[0] + 1)[0]) if 0 <= args[0] <= ply.index else None
            case Op.LAST | Op.LATEST:
                return self._value(ply.move) if ply.move else NO_MOVE
            case Op.PLAYED:
                return ply.previous is not None
            case Op.WRITTEN:
                played_in = ply.previous.state if ply.previous else None
                return self._written(args[0], played_in if args[1] else state)
            case Op.LEGAL:
                return self._legal(args[0]) is not None
            case Op.AFTER:
                move = self._legal(args[0])
                return move and self._other(Ply(engine.make(state, move), move, ply))
            case Op.BEFORE:
                return ply.previous and self._other(ply.previous)
            case Op.NEXT:
                known = self.line[ply.index : ply.index + 2]
                return self._other(known[1]) if known[1:] and known[0] is ply else None
            case "tags":
                return self.tags
            case Op.WITHOUT:
                return self._without(args[0])
            case Op.SUPPOSING:
                world = self._other(ply)
                there = GameWorld(self.context.referee, self.snapshot()).fact(name, *args)
                world.state = engine.states.state(there.setup)
                return world
        if name in (*AS_ANOTHER_PIECE, *RULE_CHOOSERS, Op.REPLIES, Op.AFTER_REPLY):
            return GameWorld(self.context.referee, self.snapshot()).fact(name, *args)
        return self.game_history.fact(ply, name) if self.game_history else getattr(HistoryFacts(), name)

    def _retractions(self) -> tuple[MoveValue, ...]:
        from chesslogic.retraction.retractor import retractor_for

        retractor = retractor_for(self.context, self.snapshot())
        found = retractor.all_last_moves(retractor.goal(self.snapshot()))
        values = (move_value(retractor.text(each), each.action, bool(each.victims)) for each in found)
        return tuple(sorted(values))

    def _without(self, square: int) -> "StateWorld":
        """Loops over pieces ask for the same few again and again."""
        if (world := self._lifted.get(square)) is None:
            world = self._lifted[square] = self._other(self.ply)
            world.state = self.state if square == NOWHERE else self.engine.states.without(self.state, square)
        return world

    def _written(self, text: str, state: bytes | None) -> MoveValue:
        """A move that can't be played equals no other."""
        with suppress(IllegalMoveError, AmbiguousMoveError):
            if state:
                return self._value(self.context.notation(self.engine).play(state, text)[0])
        return NO_MOVE._replace(text=f"{text} (not legal)")

    def _legal(self, value: MoveValue) -> EngineMove | None:
        return next((move for move in self.engine.legal(self.state) if move.uci() == value.text), None)

    def _value(self, move: EngineMove) -> MoveValue:
        return move_value(move.uci(), move.action, move.captures)


class EndingWorld(StateWorld):
    """The endings see mate and stalemate by the moves alone, since it is they that stop play."""

    def stuck(self, in_check: bool, fully: bool = False) -> bool:
        return self.check(self.turn) == in_check and not self.engine.can_move(self.state)
