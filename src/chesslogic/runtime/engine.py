"""The questions that the program puts to a compiled game. Any number of threads may ask at once."""

import threading
from collections.abc import Callable
from functools import lru_cache, partial
from typing import Any

from chesslogic.compiler.game import CompiledGame
from chesslogic.kernel.entry_points import SIGNS, Entries
from chesslogic.kernel.scratch import FIRST_SITE, HALTED, HAND_FULL, STACK_FULL
from chesslogic.kernel.state import WALLS
from chesslogic.language.ops import Op
from chesslogic.language.ruleset import Clause, StageRule
from chesslogic.model.board import NOWHERE
from chesslogic.model.errors import RuleError
from chesslogic.model.setup import Setup
from chesslogic.model.source import Span
from chesslogic.runtime.moves import EngineMove, LazyMove, Moves
from chesslogic.runtime.sessions import PythonSession, Session
from chesslogic.runtime.states import State, States
from chesslogic.runtime.tiers import LOADING_SECONDS, Tiers
from chesslogic.solver.actions import hand_overflow
from chesslogic.solver.coordinates import with_all_paths

_STATES_NAMED = 16


def _unknowns(rule: StageRule | Clause) -> int:
    return sum(part.op == Op.BIND for root in rule.nodes() for part in root.walk())


class _PerThread(threading.local):
    def __init__(self, make: Callable[[], Session]) -> None:
        self.make, self.session = make, make()


class Engine:
    """Its `tiers` decide when the questions move from Python to machine code."""

    __slots__ = ("__dict__", "__weakref__", "interface")  # Machine code reads that one.

    def __init__(self, compiled: CompiledGame, describe: Callable[[Setup], str] | None = None) -> None:
        """`describe` writes a position for a message."""
        self._describe = describe
        self.interface: Any = None
        """What `api.native` keeps for this game."""
        self.compiled, self.ruleset, self.game = compiled, compiled.ruleset, compiled.game
        self.states, self.moves = States(compiled), Moves(compiled)
        self.turn_at, self.setup = self.states.turn_at, self.states.setup
        self.tiers = Tiers(compiled, self.states, self._switch)
        self._local = _PerThread(partial(PythonSession, self.states, self._worked))
        self._names_in = lru_cache(_STATES_NAMED)(lambda state: dict[int, EngineMove]())

    def _switch(self, search: Entries) -> None:
        self._local = _PerThread(partial(self.tiers.session, search, True))

    def _worked(self, seconds: float) -> None:
        tiers = self.tiers
        tiers.seconds_in_python += seconds
        work = tiers.seconds_in_python - self.compiled.seconds_grounding  # No tier speeds that up.
        if work >= LOADING_SECONDS:
            tiers.choose(tiers.search, None, work)

    def error(self, fault: int, session: Session | None = None) -> BaseException:
        if fault == HALTED:
            raised = (vars(code.raised).pop("error", None) for code in list(self.tiers.codes.values()))
            error: BaseException = next(filter(None, raised), TimeoutError())
            return error
        state = session and session.blamed()
        where = f", in the position {self._describe(self.setup(state))}" if state and self._describe else ""
        if fault >= FIRST_SITE:
            message, span = self.compiled.program.sites[fault - FIRST_SITE]
            return RuleError(message + where, span)
        if fault == HAND_FULL:
            overflow = hand_overflow(self.ruleset)
            return RuleError(overflow.message + where, overflow.span)
        if fault == STACK_FULL:
            message = f"this makes more moves or changes than the engine has room for{where}"
            return RuleError(message, self._most_prolific())
        return IndexError("the kernel went outside one of its arrays")

    def _most_prolific(self) -> Span | None:
        """The rule that is likeliest to have filled a stack: a choice, or else the clause with the most unknowns."""
        clauses = [clause for piece in self.compiled.piece_set.pieces.values() for clause in piece.clauses]
        rules = [rule for rule in self.ruleset.stages if rule.choice] or clauses + self.ruleset.after
        return max(rules, key=_unknowns).span if rules else None

    def _failure(self, session: Session) -> BaseException:
        self._local.session = self._local.make()
        error = self.error(session.status[0], session)
        # Nothing halts a short question, unless Ctrl-C came just as machine code called back.
        return KeyboardInterrupt() if type(error) is TimeoutError and not error.__traceback__ else error

    def _ask(self, entry: str, state: State, *numbers: int) -> tuple[int, Session]:
        session = self._local.session
        result = getattr(session, entry)(state, *numbers)
        if session.status[0]:
            raise self._failure(session)
        return result, session

    def state(self, setup: Setup) -> State:
        state = self.states.state(setup)
        self.prepare(state)
        return state

    def prepare(self, state: State) -> None:
        """Ground the pieces of a state that `states` packed. Until then it is not fit for questions."""
        self._ask("prepare", state)

    # The next few are what a loop over positions calls, and so are written out.

    def legal_numbers(self, state: State) -> tuple[list[int], bool]:
        """The legal moves as the kernel has them, and whether some need a suffix to tell them apart."""
        session = self._local.session
        count = session.legal(state)
        if session.status[0]:
            raise self._failure(session)
        return session.listed(abs(count)), count < 0

    def make(self, state: State, move: EngineMove) -> State:
        session = self._local.session
        session.play(state, move.word, move.choice)
        if session.status[0]:
            raise self._failure(session)
        return session.result()

    def replay(self, state: State, written: int) -> tuple[EngineMove, State] | None:
        """The move that fits `kernel.entry_points.written`, and the next state, if just one plainly does."""
        session = self._local.session
        number = session.replay(state, written)
        if session.status[0]:
            raise self._failure(session)
        return (self.moves[number], session.result()) if number else None

    def in_check(self, state: State, side: int) -> bool:
        session = self._local.session
        result = session.in_check(state, side)
        if session.status[0]:
            raise self._failure(session)
        return result != 0

    def attackers(self, state: State, target: int, by: int | None = None) -> int:
        """The squares of the pieces that attack a square, for one side or for either."""
        session = self._local.session
        session.attackers(state, target, 3 if by is None else 1 + by)
        if session.status[0]:
            raise self._failure(session)
        return session.answer()

    def lazily_named(self, state: State, numbers: list[int], has_namesakes: bool) -> list[EngineMove]:
        """As `named`, for a caller who may never look at most of them."""
        if has_namesakes or self.moves.naming.has_parts:
            name_of = self.name_of
            return [LazyMove(name_of, state, number) for number in numbers]
        moves = list(map(self.moves.__getitem__, numbers))
        if not self.game.passes:
            return moves
        return [LazyMove(self.name_of, state, m.number) if m.origin == m.target else m for m in moves]

    def is_lazy_in(self, state: State, move: object) -> bool:
        return isinstance(move, LazyMove) and move.state == state and move.namer == self.name_of

    def is_among(self, numbers: list[int], move: object) -> bool:
        """Whether a move is surely one of some that have no namesakes and no parts."""
        if not isinstance(move, EngineMove) or move.home is not self.moves:
            return False
        return move.number in numbers and not move.via and move.origin != move.target

    def name_of(self, state: State, number: int) -> EngineMove:
        """The first move of a state to be asked is named with just those that might share its name. Then all are."""
        known, late = self._names_in(state), self.game.late_flag
        if number | late not in known:
            numbers, has_namesakes = self.legal_numbers(state)
            is_partial = not (known or self.game.has_paths) and self.moves.end_of(number) != NOWHERE
            if is_partial:
                ends = self.moves.end_of(number), NOWHERE
                numbers = [each for each in numbers if self.moves.end_of(each) in ends]
            found = zip(numbers, self.named(state, numbers, has_namesakes), strict=True)
            known |= {each | late: m for each, m in found if not is_partial or each | late == number | late}
        return known[number | late]

    def named(self, state: State, numbers: list[int], has_namesakes: bool) -> list[EngineMove]:
        moves = list(map(self.moves.__getitem__, numbers))
        if not (moves and (has_namesakes or self.moves.need_position)):
            return moves
        if self.game.has_paths:
            late = self.game.late_flag  # A move may have it in one listing and not the next, as tables fill.
            found = {move.number | late: move for move in self._routes(state, {m.origin for m in moves})}
            return [found[number | late] for number in numbers]
        before = self.setup(state)
        if has_namesakes or self.moves.naming.may_have_parts(before):
            return self._renamed(state, before, moves)
        # Only a pass is left to name, and only a move that ends where it began can share that name.
        passes = self._renamed(state, before, [move for move in moves if move.origin == move.target])
        return list(map({move.number: move for move in passes}.get, numbers, moves))

    def _renamed(self, state: State, before: Setup, moves: list[EngineMove]) -> list[EngineMove]:
        actions = [move.action for move in moves]

        def walls(at: int) -> int:
            after = self.make(state, moves[at])
            return self.states.number(after, "obstacles", WALLS) if self.game.obstacle_count else 0

        return self.moves.named(moves, actions, before, lambda at: self._after(state, moves[at]), walls)

    def _routes(self, state: State, origins: set[str | None]) -> list[EngineMove]:
        """The moves from some squares, once for each path. A move has the same name by any of them."""
        moves = [self.moves[number] for number in self._list("routes", state)]
        moves = [move for move in moves if move.origin in origins]
        legs = (self._list("legs", state, move.word, move.choice) if move.origin else [] for move in moves)
        routes = [
            (move.action.going_on(squares), self._after(state, move))
            for move, squares in zip(moves, legs, strict=True)
        ]
        actions = with_all_paths(self.ruleset, routes)
        return self.moves.named(moves, actions, self.setup(state), lambda at: routes[at][1])

    def _list(self, entry: str, state: State, *numbers: int) -> list[int]:
        count, session = self._ask(entry, state, *numbers)
        return session.listed(count)

    def _after(self, state: State, move: EngineMove) -> Setup:
        return self.setup(self.make(state, move))

    def legal(self, state: State) -> list[EngineMove]:
        return self.named(state, *self.legal_numbers(state))

    def unopposed(self, state: State) -> list[EngineMove]:
        """The legal moves, endings aside."""
        count, session = self._ask("unopposed", state)
        return self.named(state, session.listed(abs(count)), count < 0)

    def victims(self, state: State, move: EngineMove) -> int:
        """The squares of the pieces that a move captures, and of the enemies that go as it follows its path."""
        captured = self._ask("play", state, move.word, move.choice)[1].answer()
        return captured | (self._ask("legs", state, move.word, move.choice)[1].answer() if move.stops else 0)

    def attacks(self, state: State, origin: int, target: int, viewer: int = 0) -> bool:
        return bool(self._ask("is_attacking", state, origin, target, viewer)[0])

    def targets(self, state: State, origin: int, viewer: int = 0) -> int:
        """The squares that a piece attacks."""
        return self._ask("targets", state, origin, viewer)[1].answer()

    def in_range(self, state: State, square: int, is_attacker: bool) -> int:
        """The squares that a piece attacks in some position, or else the pieces that so attack a square."""
        return self._ask("in_range", state, square, is_attacker)[1].answer()

    def can_move(self, state: State) -> bool:
        return bool(self._ask("can_move", state)[0])

    def is_stopped(self, state: State) -> bool:
        return bool(self._ask("is_stopped", state)[0])

    def check_sign(self, state: State, move: EngineMove) -> str:
        return SIGNS[self._ask("check_sign", state, move.word, move.choice)[0]]

    def is_decided(self, state: State) -> bool:
        return bool(self._ask("is_decided", state)[0])
