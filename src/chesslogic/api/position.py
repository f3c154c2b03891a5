"""A position, and all that can be asked of it. Imports are late so that a short job pays only for what it uses."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import partial, reduce
from typing import TYPE_CHECKING, Any, Protocol

from chesslogic.api.native.switch import report, with_native_methods
from chesslogic.explain import checks
from chesslogic.formats.context import Context
from chesslogic.formats.fen.reader import Reading
from chesslogic.model import limits
from chesslogic.model.board import SIDE_NAMES
from chesslogic.model.errors import (
    ChessLogicError,
    IllegalMoveError,
    MalformedMoveError,
    MoveError,
    PositionError,
)
from chesslogic.model.explanation import Explanation
from chesslogic.model.move import Move, Outcome
from chesslogic.model.setup import Setup

if TYPE_CHECKING:
    from chesslogic.api.advice import Advice
    from chesslogic.api.rule_set import Reachability, Retractions, RuleSet, Settings
    from chesslogic.api.solving import Solvable
    from chesslogic.explain.diagrams import Diagram
    from chesslogic.queries.worlds import StateWorld
    from chesslogic.runtime.engine import Engine
    from chesslogic.runtime.history import Ply
    from chesslogic.runtime.moves import EngineMove
    from chesslogic.runtime.states import State
    from chesslogic.search.alphabeta.driver import Budget
    from chesslogic.search.alphabeta.opponent import Opponent
    from chesslogic.search.problems.solutions import Solution

_COLOURS = tuple(name.lower() for name in SIDE_NAMES)
_SIDES = {name: side for side, name in enumerate(_COLOURS)}
NULL_MOVE = "--"
_BETWEEN_MOVES = re.compile("[,/]")
"""What may join the moves of one turn."""


class AnyMove(Protocol):
    """A Move, or another library's."""

    def uci(self) -> str: ...


Arrow = AnyMove | str | tuple[str, str]


@with_native_methods("is_check", "attackers", "legal_moves", "play", "san", "outcome", "fen", "is_valid")
class Position:
    """Immutable, hashable and picklable. Get one from `RuleSet.position` or `RuleSet.start`."""

    # A position is its packed state. One that Python has read keeps the reading too, and is packed only when the
    # kernel is first asked, so that a question for the solver alone compiles nothing.
    # `native.answers` makes positions too, and must fill every slot.
    __slots__ = (
        "_as_read",
        "_engine",
        "_is_from_fen",
        "_is_ordinary",
        "_listed",
        "_ply",
        "_puzzle",
        "_rules",
    )

    def __init__(self, rules: "RuleSet", reading: Reading, puzzle: bool | None = None) -> None:
        self._rules, self._puzzle, self._is_from_fen = rules, puzzle, reading.start is not None
        self._as_read: Reading | None = reading
        self._is_ordinary = reading.turn_given and not (reading.is_grid or puzzle or reading.warnings)
        """Whether its state alone answers questions about attacks, and its text brought no warning."""
        self._ply: Ply | None = None
        self._engine: Engine
        self._listed: list[int] | None = None
        """The kernel's numbers for the legal moves, once Python has listed them, if each number tells its name."""

    @classmethod
    def packed(cls, rules: "RuleSet", engine: "Engine", ply: "Ply") -> "Position":
        """One that the kernel has made."""
        made: Position = cls.__new__(cls)
        made._rules, made._engine, made._ply = rules, engine, ply
        made._as_read = made._puzzle = made._listed = None
        made._is_from_fen, made._is_ordinary = False, True
        return made

    def report(self, _: object, seconds: float, native: bool | None = None) -> None:
        """Count some work toward machine code. No game is compiled for it that may serve this position alone."""
        from chesslogic.compiler.piece_set import kinds_from

        ruleset = self.context.ruleset
        has_one_game = not ruleset.reads_diagram and len(kinds_from(ruleset, ())) == len(ruleset.pieces)
        if self._ply or native or has_one_game:
            with suppress(ChessLogicError):  # A fault of the rules is for the call that meets it to raise.
                engine = self._engine if self._ply else self.context.engine(self.setup)
                report(self.context, engine, seconds, native)
                self._rules.read_with(engine)

    @property
    def context(self) -> Context:
        return self._rules.context

    @property
    def setup(self) -> Setup:
        return self._as_read.setup if self._as_read else self._engine.setup(self.ply.state)

    @property
    def reading(self) -> Reading:
        start = self.context.reader.start_setup if self._is_from_fen else None
        return self._as_read or Reading.of_setup(self.setup, start)

    @property
    def ply(self) -> "Ply":
        if self._ply is None:
            from chesslogic.runtime.history import Ply

            self._engine = self.context.engine(self.setup)
            self._ply = Ply(self._engine.state(self.setup))
        return self._ply

    @property
    def last_move(self) -> "EngineMove | None":
        return self._ply.move if self._ply else None

    def playable(self) -> "tuple[Engine, State]":
        """The position as the kernel has it."""
        state = self.ply.state
        return self._engine, state

    def _as_asked(self) -> "tuple[Engine, State, Sequence[int]]":
        """The state that questions about attacks are put to, which differs for a puzzle, and their sides."""
        if self._is_ordinary:
            state = (self._ply or self.ply).state
            return self._engine, state, (state[self._engine.turn_at],)
        setup, sides = self.subject()
        engine = self.context.engine(setup)
        return engine, engine.state(setup), sides

    def subject(self) -> checks.Subject:
        return checks.subject_of(self.context.solver, self.reading, self._puzzle)

    @property
    def rules(self) -> "RuleSet":
        return self._rules

    @property
    def turn(self) -> str:
        """`"white"` or `"black"`. A position that doesn't say is White's."""
        turn = self._as_read.setup.turn if self._as_read else self.ply.state[self._engine.turn_at]
        return "black" if turn else "white"

    def warnings(self) -> list[str]:
        """What is odd here, such as the side not to move being in check."""
        from chesslogic.search.retro.legality import illegalities

        reading = self.reading._replace(turn_given=True)
        found = checks.warnings_of(self.context.solver, reading)
        return found or (illegalities(self.context, reading.start, reading.setup) if reading.start else [])

    def is_valid(self) -> bool:
        """Whether there are no `warnings`. That is no proof that play could reach it, as `reachable` gives."""
        return not self.warnings()

    def piece_at(self, square: str) -> tuple[str, str] | None:
        """The colour, which may be `"neutral"`, and the name of the piece on a square."""
        ruleset, read = self.context.ruleset, self._as_read
        at = ruleset.board.square(square)
        code = read.setup.cells[at] if read else self._engine.states.cell(self.ply.state, at)
        return (
            self._piece(code, "neutral" in ruleset.attributes and self.setup.neutral >> at & 1)
            if code
            else None
        )

    def _piece(self, code: int, is_neutral: int) -> tuple[str, str]:
        return "neutral" if is_neutral else _COLOURS[code & 1], self.context.ruleset.piece_of(code).name

    def pieces(self) -> dict[str, tuple[str, str]]:
        """What `piece_at` gives for each square that has a piece, in the order of `RuleSet.squares`."""
        setup, names = self.setup, self.context.ruleset.board.names
        neutral = setup.neutral
        return {
            names[at]: self._piece(code, neutral >> at & 1) for at, code in enumerate(setup.cells) if code
        }

    def hand(self, side: str) -> dict[str, int]:
        """How many pieces of each name a side has in hand."""
        own, hands, piece_of = side_named(side), self.setup.hands, self.context.ruleset.piece_of
        return {piece_of(code).name: hands.count(code) for code in dict.fromkeys(hands) if code & 1 == own}

    @property
    def clock(self) -> int:
        """The plies since the clock was last reset, which in chess is by a capture or a pawn's move."""
        return (
            self._as_read.setup.clock
            if self._as_read
            else self._engine.states.number(self.ply.state, "clock")
        )

    @property
    def move_number(self) -> int:
        return (
            self._as_read.setup.number
            if self._as_read
            else self._engine.states.number(self.ply.state, "number")
        )

    def counters(self, side: str) -> dict[str, int]:
        """A side's value of each `counter` of the rules, such as the checks that it has given."""
        values = self.setup.counters[side_named(side) :: 2]
        return {
            counter.name: value for counter, value in zip(self.context.ruleset.counters, values, strict=True)
        }

    def castling_rights(self, side: str) -> list[tuple[str, str]]:
        """The pairs of a side's unmoved pieces that could castle together, by their squares: `("e1", "h1")`."""
        own, setup, names = side_named(side), self.setup, self.context.ruleset.board.names
        rights = self.context.reader.castling.possible(setup.cells, setup.unmoved, setup.neutral)
        return [(names[a], names[b]) for a, b in rights if setup.belongs(a, own) and setup.belongs(b, own)]

    def en_passant(self) -> list[str]:
        """The squares that the last move has marked, if that makes a difference to what can happen next."""
        return list(self.context.ruleset.board.names_in(self.context.reader.marks.live(self.setup)))

    def is_check(self) -> bool:
        """Whether the side to move is in check; either side, if the position names none."""
        engine, state, sides = self._as_asked()
        return engine.in_check(state, sides[0]) or (len(sides) > 1 and engine.in_check(state, sides[1]))

    def checks(self) -> list[str]:
        """What the `check` command prints: `["R Check"]` or `["No Check"]`."""
        return checks.verdict(self.context.solver, self.subject())

    def why_check(self) -> Explanation:
        return checks.explain_check(self.context.solver, self.subject())

    def attackers(self, square: str, by: str | None = None) -> list[str]:
        """The squares of the pieces that attack a square: of both sides, or of `"white"` or `"black"`."""
        engine, state, _ = self._as_asked()
        board = engine.ruleset.board
        found = engine.attackers(state, board.square(square), None if by is None else side_named(by))
        return list(board.names_in(found)) if found else []

    def why_attacks(self, origin: str, target: str) -> Explanation:
        solver, setup = self.context.solver, self.subject().setup
        pair = solver.ruleset.board.square(origin), solver.ruleset.board.square(target)
        if not setup.cells[pair[0]]:
            raise PositionError(f"there is no piece on {origin}")
        holds = solver.attack(setup, *pair) is not None
        return Explanation(holds, str(holds).lower(), checks.attack_reasons(solver, setup, [pair]))

    def legal_moves(self) -> list[Move]:
        state = (self._ply or self.ply).state
        numbers, has_namesakes = self._engine.legal_numbers(state)
        self._listed = None if has_namesakes or self._engine.moves.naming.has_parts else numbers
        return self._engine.lazily_named(state, numbers, has_namesakes)  # type: ignore[return-value]

    def _resolve(self, move: AnyMove | str) -> "tuple[EngineMove, State]":
        state, engine, listed = (self._ply or self.ply).state, self._engine, self._listed
        own: EngineMove = move  # type: ignore[assignment]
        if engine.is_lazy_in(state, move) or (listed and engine.is_among(listed, move)):
            return own, engine.make(state, own)
        return self.context.notation(engine).play(state, text_of(move))

    def is_legal(self, move: AnyMove | str) -> bool:
        """Text that is no move at all, or that fits several, raises an error."""
        try:
            return bool(self.play(move))
        except IllegalMoveError:
            return False
        except MalformedMoveError:
            from chesslogic.syntax.pgn import NULL_MOVES

            if text_of(move) not in (*NULL_MOVES, "pass"):
                raise
            return False

    def move(self, text: AnyMove | str) -> Move:
        """The legal move that a text means."""
        return self._resolve(text)[0]

    def play(self, move: AnyMove | str) -> "Position":
        """The position after a move, given in algebraic notation, in coordinates, or as a Move."""
        if not isinstance(move, str | Move):
            return self.play(text_of(move))  # Machine code can answer that.
        return self.followed_by(*self._resolve(move))

    def followed_by(self, played: "EngineMove | None", state: "State") -> "Position":
        ply = (self._ply or self.ply).followed_by(state, played)
        return self.packed(self._rules, self._engine, ply)

    def play_or_pass(self, word: str) -> "Position":
        """A database may have a null move where the rules have no pass."""
        try:
            return self.play(word)
        except MoveError:
            from chesslogic.search.replay.matcher import played

            engine, state = self.playable()
            return self.followed_by(*played(engine, self.context.notation(engine).play, state, word))

    def moves_in(self, line: str) -> list[str]:
        """A line's moves one by one. If they can't be played as they stand, the whole line may show its notation."""
        from chesslogic.syntax.moves import split_moves

        ruleset, moves = self.context.ruleset, split_moves(line)
        if ruleset.rules_of("again") and (parted := split_moves(_BETWEEN_MOVES.sub(" ", line))) != moves:
            moves = max(moves, parted, key=lambda each: _legal_count(self, each) / max(1, len(each)))
        if not (ruleset.dialects and moves[1:]):
            return moves
        from chesslogic.formats.san.dialects import standard_moves

        standard = standard_moves(ruleset, moves, {"FEN": self.fen()})
        return moves if standard == moves else max(moves, standard, key=partial(_legal_count, self))

    def san(self, move: AnyMove | str) -> str:
        engine, state = self.playable()
        return self.context.notation(engine).san(state, self._resolve(move)[0])

    def why(self, move: AnyMove | str) -> Explanation:
        """Why a move is legal or not. Text that is no move at all raises MalformedMoveError."""
        from chesslogic.explain.why import explain_move

        return explain_move(self.context, self.setup, text_of(move))

    def fen(self, *, shredder: bool = False) -> str:
        """FEN, with castling rights as X-FEN has them or, if `shredder`, by file."""
        return self.context.writer.fen(self.setup, shredder)

    def outcome(self, *, claim: bool = False) -> Outcome | None:
        """How the game has ended, if it has. With `claim`, draws that a player may claim count.

        A lone position knows of no repetition; `Game.outcome` does.
        """
        return self.context.referee.outcome(self.world(for_endings=True), claim)

    def retractions(self) -> "Retractions":
        """Every move that may have been the last, each with the position before it."""
        return self._rules.retractions_of(self)

    def why_retraction(self, move: AnyMove | str) -> Explanation:
        """Why a move, such as `"Kg6xRh5"`, was not the last, or may have been."""
        from chesslogic.explain.retractions import explain_retraction

        return explain_retraction(self.context, self.setup, move if isinstance(move, str) else move.uci())

    def reachable(self, time_limit: float | None = None) -> "Reachability":
        """Whether a game can have reached it. With no time limit, the search gives up after some seconds."""
        return self._rules.reachability_of(self, time_limit)

    def perft(self, depth: int, native: bool | None = None, *, jobs: int = 1) -> int:
        """The number of lines of play `depth` plies long.

        `native=True` insists on machine code, `False` keeps to plain Python, and the default picks.
        """
        from chesslogic.runtime.perft import count

        if type(depth) is not int or not 0 <= depth <= limits.DEPTH:
            raise ChessLogicError(f"a depth is a whole number from 0 to {limits.DEPTH}, not {depth!r}")
        return count(*self.playable(), depth, native, jobs) if depth else 1

    def best(
        self,
        *,
        time_limit: float | None = None,
        depth: int | None = None,
        nodes: int | None = None,
        native: bool | None = None,
    ) -> "Advice":
        """The best move that a search finds within these limits; with none, in a second."""
        from chesslogic.api.advice import budget_of

        return self.advice(self.ply, budget_of(time_limit, depth, nodes), native)

    def advice(self, ply: "Ply", budget: "Budget", native: bool | None, salt: int = 0) -> "Advice":
        """`ply` is this position with its past. `salt` picks among moves that are equally good."""
        from chesslogic.api.advice import advise

        if not self.legal_moves():
            outcome = self.outcome()
            raise MoveError(f"the game is over: {outcome}" if outcome else "there is no legal move")
        return advise(self.opponent(), ply, budget, native, salt)

    def opponent(self) -> "Opponent":
        from chesslogic.search.alphabeta.opponent import opponent_for

        first, engine = self.ply.last(limits.LIST_ITEMS)[0], self._engine
        return opponent_for(self.context, engine.compiled.piece_set, engine.setup(first.state))

    def ask(self, query: str) -> Any:
        """A query's value; with unknowns, a list of bindings. Squares, pieces and moves come by name."""
        return self._rules.question(query).answer(self.world()).value

    def world(self, for_endings: bool = False) -> "StateWorld":
        from chesslogic.queries.worlds import EndingWorld
        from chesslogic.search.problems.worlds import SolvingWorld

        ply = self.ply
        return (EndingWorld if for_endings else SolvingWorld)(self.context, self._engine, ply)

    def solve(
        self,
        stipulation: str,
        *,
        twin: str = "",
        variations: bool = True,
        set_play: bool = False,
        tries: bool = False,
        why: bool = False,
        themes: bool = False,
        native: bool | None = None,
        jobs: int = 1,
        time_limit: float | None = None,
    ) -> "Solution":
        """Solve a problem such as `"#2"` or `"h#3"`, or its twin such as `"move a1 b2"`."""
        problem = self.problem(stipulation, [twin] * bool(twin), zero_position=bool(twin))
        (answer,) = problem.answers(
            variations=variations,
            set_play=set_play,
            tries=tries,
            why=why,
            themes=themes,
            native=native,
            jobs=jobs,
            seconds=time_limit,
        )
        return answer.run()

    def compose(self, stipulation: str, add: str = "", **wanted: Any) -> "Settings":
        """The settings with pieces such as `"Qn"` added, in which a problem is sound, as they are found.

        The keywords are `solutions`, `query`, `theme`, `twins`, `trim`, `seed`, `limit`, `jobs`, `scheduler`,
        `native` and `time_limit`, after which the iterator raises TimeLimitError.
        """
        return self._rules.settings_of(self, stipulation, add, **wanted)

    def problem(self, stipulation: str, twins: Sequence[str] = (), zero_position: bool = False) -> "Solvable":
        """With `zero_position`, only its twins are solved."""
        from chesslogic.api.solving import Solvable
        from chesslogic.formats.popeye.position_twins import parts_of_position

        parts = parts_of_position(self.context, self.reading, stipulation, twins)
        return Solvable(lambda: parts[0], parts[1:] if zero_position else parts)

    def diagram(self, square: str | None = None, caption: str = "") -> "Diagram":
        """The position under a caption, or the moves of the piece on `square`."""
        from chesslogic.explain.diagrams import Diagram, moves_diagram

        if square is None:
            return Diagram(self.setup, {}, caption or f"{self.turn.capitalize()} to move")
        if not self.piece_at(square):
            raise PositionError(f"there is no piece on {square}")
        return moves_diagram(self.context, self.setup, self.context.ruleset.board.square(square))

    def svg(self, square: str | None = None, *, flipped: bool = False, arrows: Iterable[Arrow] = ()) -> str:
        """A picture of the position, or of the moves of the piece on `square`. If `flipped`, Black is below."""
        from chesslogic.render.svg import svg

        several: Any = [arrows] if isinstance(arrows, str) or hasattr(arrows, "uci") else arrows
        ends = list(map(self._ends, several))
        return svg(
            self.context.ruleset, self.diagram(square), flipped=flipped, pointers=[e for e in ends if e]
        )

    def _ends(self, arrow: Arrow) -> tuple[int, int] | None:
        """A drop's arrow begins and ends on one square, and a pass has none."""
        board = self.context.ruleset.board
        if not isinstance(arrow, Move | Sequence) and hasattr(arrow, "uci"):
            arrow = arrow.uci()
        if isinstance(arrow, str):
            splits = ((arrow[:at], arrow[at:] or arrow) for at in range(2, len(arrow) + 1))
            pairs = (pair for pair in splits if all(name in board.by_name for name in pair))
            arrow = next(pairs, None) or self.move(arrow)
        if isinstance(arrow, Move):
            return self._ends((arrow.origin or arrow.target, arrow.target)) if arrow.target else None
        if not isinstance(arrow, Sequence) or len(arrow) != 2:
            raise ChessLogicError(f"an arrow is a move, a square or a pair of squares, not {arrow!r}")
        return board.square(arrow[0]), board.square(arrow[1])

    def _repr_svg_(self) -> str:
        return self.svg()

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Position) or self._rules != other._rules:
            return False
        if self._ply and other._ply and self._engine is other._engine and self._ply.state == other._ply.state:
            return True
        return self.context.writer.are_same(self.setup, other.setup)

    def __hash__(self) -> int:
        setup = self.setup
        return hash((setup.cells, setup.turn, setup.hands, setup.number))

    def __reduce__(self) -> tuple[Any, ...]:
        if self._ply and self._ply.previous:  # Keep the moves just played, which queries can see.
            first, *later = self._ply.last(limits.NESTING + 1)
            start = self._rules.position_of(self._engine.setup(first.state))
            return reduce, (Position.play_or_pass, [str(ply.move or NULL_MOVE) for ply in later], start)
        return Position, (self._rules, self.reading, self._puzzle)

    def __repr__(self) -> str:
        return f"<Position {self.fen()}>"

    def __str__(self) -> str:
        """A grid. Under a condition it has all that the FEN has, and reads back as the same position."""
        from chesslogic.render.text import position_text

        return position_text(self.context, self.setup)


def _legal_count(position: Position, moves: list[str]) -> int:
    """How many of the moves can be played."""
    for count, move in enumerate(moves):
        try:
            position = position.play(move)
        except MoveError:
            return count
    return len(moves)


def text_of(move: AnyMove | str) -> str:
    text = move.uci() if callable(getattr(move, "uci", None)) and not isinstance(move, str) else move
    if not isinstance(text, str):
        raise MalformedMoveError(
            f"a move is text, or has a method `uci` that gives text, unlike this {type(move).__name__}"
        )
    return text


def side_named(name: str) -> int:
    side = _SIDES.get(str(name).lower())
    if side is None:
        raise ChessLogicError(f"a side is 'white' or 'black', not {name!r}")
    return side
