"""A position of some rule set. Imports are late so that a short job pays only for what it uses."""

from typing import TYPE_CHECKING, Any

from chesslogic.explain import checks
from chesslogic.model import limits
from chesslogic.model.board import SIDE_NAMES
from chesslogic.model.errors import ChessLogicError, MalformedMoveError, PositionError
from chesslogic.model.explanation import Explanation
from chesslogic.model.move import Move, Outcome
from chesslogic.notation.positions import Reading

if TYPE_CHECKING:
    from chesslogic.api.ruleset import RuleSet
    from chesslogic.engine.moves import EngineMove
    from chesslogic.engine.state import State
    from chesslogic.notation.san import MoveNotation
    from chesslogic.problems.solving import Solution
    from chesslogic.queries.worlds import StateWorld, Step
    from chesslogic.solver.referee import History


class Position:
    """Immutable, hashable and picklable. Get one from `RuleSet.position` or `RuleSet.start`."""

    # A position is born as facts (when read) or as an engine state (when played), and gains the other
    # form only if something asks for it.
    __slots__ = ("_facts", "_legal", "_live", "_notation", "_puzzle", "_rules", "_step")

    def __init__(self, rules: "RuleSet", reading: Reading, puzzle: bool | None = None) -> None:
        self._rules, self._puzzle = rules, puzzle
        self._facts: Reading | None = reading
        self._live: State | None = None
        self._notation: MoveNotation
        self._step: Step | None = None
        self._legal: list[EngineMove] | None = None

    @property
    def _reading(self) -> Reading:
        if self._facts is None:
            self._facts = Reading(self._notation.engine.setup(self._state()), True, False)
        return self._facts

    def _state(self) -> "State":
        if self._live is None:
            context, setup = self._rules._context, self._reading.setup
            self._notation = context.notation(context.engine(setup.diagram))
            self._live = self._notation.engine.state(setup)
        return self._live

    def _subject(self) -> checks.Subject:
        return checks.subject_of(self._rules._context.solver, self._reading, self._puzzle)

    @property
    def rules(self) -> "RuleSet":
        return self._rules

    @property
    def turn(self) -> str:
        """`"white"` or `"black"`. A position that doesn't say is White's."""
        return SIDE_NAMES[self._reading.setup.turn].lower()

    def warnings(self) -> list[str]:
        """What is odd here, such as the side not to move being in check."""
        return checks.warnings_of(self._rules._context.solver, self._reading._replace(turn_given=True))

    def piece_at(self, square: str) -> tuple[str, str] | None:
        """The colour and the name of the piece on a square."""
        book = self._rules._context.book
        code = self._reading.setup.cells[book.board.square(square)]
        return (SIDE_NAMES[code & 1].lower(), book.piece_of(code).name) if code else None

    def is_check(self) -> bool:
        """Whether the side to move is in check; either side, if the position names none."""
        return checks.is_check(self._rules._context.solver, self._subject())

    def checks(self) -> list[str]:
        """What the `check` command prints: `["R Check"]` or `["No Check"]`."""
        return checks.verdict(self._rules._context.solver, self._subject())

    def why_check(self) -> Explanation:
        return checks.explain_check(self._rules._context.solver, self._subject())

    def attackers(self, square: str, by: str | None = None) -> list[str]:
        """The squares of the pieces that attack a square: of both sides, or of `"white"` or `"black"`."""
        solver, setup = self._rules._context.solver, self._subject().setup
        board, sides = solver.book.board, (0, 1) if by is None else (side_named(by),)
        routes = [route for side in sides for route in solver.attackers(setup, board.square(square), side)]
        return sorted(board.names[route.action.origin] for route in routes)

    def why_attacks(self, origin: str, target: str) -> Explanation:
        solver, setup = self._rules._context.solver, self._subject().setup
        pair = solver.book.board.square(origin), solver.book.board.square(target)
        if not setup.cells[pair[0]]:
            raise PositionError(f"there is no piece on {origin}")
        holds = solver.attack(setup, *pair) is not None
        return Explanation(holds, str(holds).lower(), checks.attack_reasons(solver, setup, [pair]))

    def _moves(self) -> "list[EngineMove]":
        if self._legal is None:
            state = self._state()
            self._legal = self._notation.engine.legal(state)
        return self._legal

    def legal_moves(self) -> list[Move]:
        state = self._live or self._state()
        self._legal = moves = self._notation.engine.legal(state)
        return list(moves)

    def _resolve(self, move: Move | str) -> "tuple[EngineMove, State]":
        state = self._live or self._state()
        if isinstance(move, str):
            return self._notation.play(state, move)
        if not isinstance(move, Move):
            raise MalformedMoveError(f"a move is text or a Move, not {type(move).__name__}")
        for legal in self._legal or ():
            if legal is move:
                return legal, self._notation.engine.make(state, legal)
        return self._notation.play(state, move.uci())

    def move(self, text: Move | str) -> Move:
        """The legal move that a text means."""
        return self._resolve(text)[0]

    def play(self, move: Move | str) -> "Position":
        """The position after a move, given in algebraic notation, in coordinates, or as a Move."""
        played, state = self._resolve(move)
        after = Position.__new__(Position)
        after._rules, after._notation, after._live = self._rules, self._notation, state
        after._facts = after._legal = after._puzzle = None
        after._step = (self._live, played)  # type: ignore[assignment]
        return after

    def san(self, move: Move | str) -> str:
        legal = self._moves()
        return self._notation.san(self._state(), self._resolve(move)[0], legal)

    def why(self, move: Move | str) -> Explanation:
        """Why a move is legal or not. Text that is no move at all raises MalformedMoveError."""
        from chesslogic.explain.why import explain_move

        return explain_move(self._rules._context, self._reading.setup, str(move))

    def fen(self, *, shredder: bool = False) -> str:
        """FEN, with castling rights as X-FEN has them or, if `shredder`, by file."""
        return self._rules._context.writer.fen(self._reading.setup, shredder)

    def outcome(self, *, claim: bool = False) -> Outcome | None:
        """How the game has ended, if it has. With `claim`, draws that a player may claim count.

        A lone position knows of no repetition; `Game.outcome` does.
        """
        return self._outcome(claim, None)

    def _outcome(self, claim: bool, history: "History | None") -> Outcome | None:
        from chesslogic.queries.worlds import EndingWorld

        return self._rules._context.referee.outcome(self._world(history, EndingWorld), claim)

    def _world(
        self, history: "History | None" = None, kind: "type[StateWorld] | None" = None
    ) -> "StateWorld":
        from chesslogic.queries.worlds import StateWorld
        from chesslogic.solver.referee import History

        state = self._state()
        return (kind or StateWorld)(
            self._rules._context, self._notation.engine, state, self._step, history or History()
        )

    def perft(self, depth: int, native: bool | None = None, *, jobs: int = 1) -> int:
        """The number of lines of play `depth` plies long.

        `native=True` insists on the kernel, `False` keeps to plain Python, and the default picks.
        """
        from chesslogic.play.perft import divide

        if type(depth) is not int or not 0 <= depth <= limits.DEPTH:
            raise ChessLogicError(f"a depth is a whole number from 0 to {limits.DEPTH}, not {depth!r}")
        state = self._state()
        return (
            sum(count for _, count in divide(self._notation.engine, state, depth, native, jobs))
            if depth
            else 1
        )

    def ask(self, query: str) -> Any:
        """A query's value; with unknowns, a list of bindings. Squares, pieces and moves come by name."""
        from chesslogic.queries.questions import Question

        return Question(self._rules._context, query).answer(self._world()).value

    def solve(
        self,
        stipulation: str,
        *,
        twin: str = "",
        variations: bool = True,
        set_play: bool = False,
        tries: bool = False,
        native: bool | None = None,
        jobs: int = 1,
        time_limit: float | None = None,
    ) -> "Solution":
        """Solve a problem such as `"#2"` or `"h#3"`, or its twin such as `"move a1 b2"`."""
        from chesslogic.problems.solving import ProblemSolver, Wanted, problem_of

        context, wanted = (
            self._rules._context,
            Wanted(variations, set_play, tries, 1, native, jobs, time_limit),
        )
        return ProblemSolver(context, *problem_of(context, self._reading, stipulation, twin), wanted).run()

    def svg(self, square: str | None = None) -> str:
        """A picture of the position, or of the moves of the piece on `square`."""
        from chesslogic.explain.diagrams import Diagram, moves_diagram
        from chesslogic.render.svg import svg

        context, setup = self._rules._context, self._reading.setup
        if square is None:
            return svg(context.book, Diagram(setup, {}, f"{SIDE_NAMES[setup.turn]} to move"))
        if not self.piece_at(square):
            raise PositionError(f"there is no piece on {square}")
        return svg(context.book, moves_diagram(context, setup, context.book.board.square(square)))

    def _repr_svg_(self) -> str:
        return self.svg()

    def _key(self) -> tuple[Any, ...]:
        setup = self._reading.setup
        return self._rules, self._rules._context.writer.identity(setup), setup.clock, setup.number

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Position) and self._key() == other._key()

    def __hash__(self) -> int:
        setup = self._reading.setup
        return hash((setup.cells, setup.turn, setup.hands, setup.clock))

    def __reduce__(self) -> tuple[Any, ...]:
        if self._step and self._step[1]:  # Keep the move just played, which queries can see.
            before = Position(self._rules, Reading(self._notation.engine.setup(self._step[0]), True, False))
            return Position.play, (before, self._step[1].uci())
        return Position, (self._rules, self._reading, self._puzzle)

    def __repr__(self) -> str:
        return f"<Position {self.fen()}>"

    def __str__(self) -> str:
        from chesslogic.explain.diagrams import Diagram
        from chesslogic.render.text import grid

        return "\n".join(grid(self._rules._context.book, Diagram(self._reading.setup, {})))


def side_named(name: str) -> int:
    if str(name).capitalize() not in SIDE_NAMES:
        raise ChessLogicError(f"a side is 'white' or 'black', not {name!r}")
    return SIDE_NAMES.index(name.capitalize())
