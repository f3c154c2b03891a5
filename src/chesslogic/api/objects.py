"""The rule set, the position and the game, which refer to each other.

Imports are late so that a short job pays only for what it uses.
"""

import os
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial, reduce
from itertools import accumulate, filterfalse, pairwise
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any

from chesslogic.explain import checks
from chesslogic.formats.context import Context, context_of
from chesslogic.formats.fen.reader import Reading
from chesslogic.formats.sources import import_warnings, link
from chesslogic.language.library import Location, locate
from chesslogic.language.linker import Program, Recipe
from chesslogic.model import limits
from chesslogic.model.board import SIDE_NAMES
from chesslogic.model.errors import ChessLogicError, MalformedMoveError, MoveError, PositionError, RuleError
from chesslogic.model.explanation import Explanation
from chesslogic.model.move import Move, Outcome
from chesslogic.model.setup import EMPTY, Setup
from chesslogic.model.source import Source, Span
from chesslogic.model.tags import DECIDED, folded, tag_tests
from chesslogic.system.files import read_text, tidy

if TYPE_CHECKING:
    from chesslogic.api.advice import Advice
    from chesslogic.api.solving import Solvable
    from chesslogic.explain.diagrams import Diagram
    from chesslogic.queries.questions import QueryResult, Question
    from chesslogic.queries.worlds import StateWorld
    from chesslogic.runtime.engine import Engine
    from chesslogic.runtime.history import GameHistory, Ply
    from chesslogic.runtime.moves import EngineMove
    from chesslogic.runtime.states import State
    from chesslogic.search.alphabeta.driver import Budget
    from chesslogic.search.alphabeta.opponent import Opponent
    from chesslogic.search.problems.solutions import Solution
    from chesslogic.search.replay.records import Match, Skipped
    from chesslogic.syntax.movetext import WrittenLine

Arrow = Move | str | tuple[str, str]
_SIDES = {name.lower(): side for side, name in enumerate(SIDE_NAMES)}
_MOST_PLIES_KEPT = 2 * limits.EXPANDED_NESTING
"""A position remembers as much of its past as any query can reach with `before`, and at most twice that."""
NULL_MOVE = "--"
_TAG_NAME = re.compile(r'[^\s"\[\]]+')
_BETWEEN_MOVES = re.compile("[,/]")
"""What may join the moves of one turn."""


def load(rules: str | os.PathLike[str] = "chess") -> "RuleSet":
    """Load a shipped rule set by name, a rule file by path, or a mix such as `"atomic+crazyhouse"`.

    `"variants.ini:NAME"` is a section of a file of Fairy-Stockfish's.
    """
    if not isinstance(rules, str | os.PathLike):
        raise RuleError(f"rules are a name or a path, not {type(rules).__name__}")
    named = rules if isinstance(rules, str) else Path(rules)
    roots = locate(named)
    if all(root.is_shipped for root in roots):
        return RuleSet(Recipe(str(named), tuple(roots), ()))
    return _checked(link(named))


def loads(text: str) -> "RuleSet":
    """Load rules from the text of a rule file. A `use "path"` in it starts from the working folder."""
    from hashlib import sha256

    if not isinstance(text, str):
        raise RuleError(f"rules are text, not {type(text).__name__}; `load` reads a file")
    # What is cached for a path is dropped when its text changes, so each text has a path of its own.
    path = os.path.abspath(f"<{sha256(text.encode(errors='replace')).hexdigest()}>")
    return _checked(Program("text", [Location(path, "text")], {path: tidy(text)}))


def _checked(program: Program) -> "RuleSet":
    if program.errors:
        from chesslogic.language import migration

        raise next(migration.errors_in(program), program.errors[0])
    return RuleSet(program.recipe, import_warnings(program.roots))


def source_of(text: str | os.PathLike[str], name: str, limit: int = limits.FILE_BYTES) -> Source:
    """A text under this name, or a file under its own."""
    if isinstance(text, str):
        return Source(name, tidy(text))
    if isinstance(text, os.PathLike):
        return Source(os.fspath(text), read_text(Path(text), PositionError, limit))
    raise PositionError(f"a {name} is text or a path, not {type(text).__name__}")


class RuleSet:
    """The rules of one game. Get one from `load` or `loads`."""

    def __init__(self, recipe: Recipe, doubts: Iterable[tuple[str, Span]] = ()) -> None:
        self.recipe, self._warnings = recipe, list(doubts)
        self.context = context_of(recipe)
        self._identity = (tuple(root.path for root in recipe.roots), recipe.texts)

    @property
    def name(self) -> str:
        return self.recipe.name

    @property
    def pieces(self) -> list[str]:
        """The names of the pieces."""
        return [piece.name for piece in self.context.ruleset.pieces.values()]

    @cached_property
    def start(self) -> "Position":
        return Position(self, self.context.reader.start)

    @cached_property
    def empty(self) -> "Position":
        return self.position_of(self.context.reader.setup((EMPTY,) * self.context.ruleset.board.size, 0))

    def position_of(self, setup: Setup) -> "Position":
        return Position(self, Reading(setup, True, False))

    def position(self, text: str | os.PathLike[str], *, puzzle: bool | None = None) -> "Position":
        """Read a FEN, a grid or `"start"`; give a `Path` to read one from a file.

        For `is_check`, `checks` and `attackers`, a grid in one letter case with exactly one king is
        a puzzle, in which every other piece is the king's enemy. `puzzle` forces either reading.
        """
        return Position(self, self.context.reader.read(source_of(text, "position")), puzzle)

    def warnings(self) -> list[str]:
        """What is doubtful in the files, or in how they combine, each with its place."""
        return [f"{span.place}: {text}" for text, span in [*self._warnings, *self.context.ruleset.clashes]]

    def game(self, position: "Position | str | None" = None) -> "Game":
        """A game with a history, from the start or from a position."""
        return Game(self.start if position is None else self._own(position))

    def under(self, context: Context) -> "RuleSet":
        """The rules that a game's tags have picked."""
        return self if context is self.context else RuleSet(context.ruleset.program.recipe)

    def _own(self, position: "Position | str") -> "Position":
        if isinstance(position, Position) and position.rules != self:
            raise PositionError(f"this position is of {position.rules.name}, not of {self.name}")
        return position if isinstance(position, Position) else self.position(position)

    def valid(self, previous: str, following: str) -> bool:
        """Whether a lone piece of some colour could play one move and then the other."""
        from chesslogic.explain.valid import Succession

        return Succession(self.context, previous, following).solution() is not None

    def why_valid(self, previous: str, following: str) -> Explanation:
        from chesslogic.explain.valid import Succession

        return Succession(self.context, previous, following).explanation()

    def attacking_queens(self, queens: Iterable[Sequence[int]], king: Sequence[int]) -> list[list[int]]:
        """Those of the queens that attack the king. Each is `[row, column]`, from 0."""
        from chesslogic.explain.queens import QueensPuzzle, place_of

        return QueensPuzzle(self.context, [place_of(queen) for queen in queens], place_of(king)).attackers()

    def place(
        self,
        pieces: str,
        query: str,
        *,
        on: "Position | str | None" = None,
        turn: str | None = None,
        time_limit: float | None = None,
    ) -> "Iterator[Position]":
        """Every position, made by adding pieces such as `"8Q"`, that satisfies a query.

        If `time_limit` seconds pass first, the iterator raises TimeLimitError.
        """
        from chesslogic.queries.placement import placements

        base = (self.empty if on is None else self._own(on)).setup
        if turn is not None and side_named(turn) != base.turn:
            base = base._replace(turn=1 - base.turn, marked=0)
        return map(self.position_of, placements(self.context, pieces, query, base, time_limit))

    def search(
        self,
        query: str,
        *files: str | os.PathLike[str] | IO[Any],
        tags: Mapping[str, str] | Iterable[str] | None = None,
        variations: bool = False,
        native: bool | None = None,
        either_colour: bool = False,
        lasting: int = 1,
        every_position: bool = False,
        letters: str | None = None,
        jobs: int = 1,
        on_skip: "Callable[[Skipped], None] | None" = None,
    ) -> "Iterator[Match]":
        """The games whose main line holds a matching position, in file order.

        Each game that can't be read to its end goes to `on_skip`, or else becomes a warning.
        """
        from chesslogic.api.databases import Search
        from chesslogic.search.replay.records import Job

        job = Job(self.recipe, query, tag_tests(tags or ()), either_colour, lasting, every_position, letters)
        job = job._replace(with_text=True, variations=variations, native=native)
        return Search(job, files, jobs).matches(on_skip)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, RuleSet) and self._identity == other._identity

    def __hash__(self) -> int:
        return hash(self._identity)

    def __reduce__(self) -> tuple[Any, ...]:
        return RuleSet, (self.recipe,)

    def __repr__(self) -> str:
        return f"<RuleSet {self.name}>"


class Position:
    """Immutable, hashable and picklable. Get one from `RuleSet.position` or `RuleSet.start`."""

    # A position is its packed state. One that was read keeps the reading too, and is packed only when the
    # kernel is first asked, so that a question for the solver alone compiles nothing.
    __slots__ = ("_as_read", "_engine", "_named", "_numbers", "_ply", "_puzzle", "_rules")

    def __init__(self, rules: RuleSet, reading: Reading, puzzle: bool | None = None) -> None:
        self._rules, self._puzzle = rules, puzzle
        self._as_read: Reading | None = reading
        self._ply: Ply | None = None
        self._engine: Engine
        self._numbers: Sequence[int] = ()
        """The kernel's numbers for the legal moves, once they have been listed, if each number tells its name."""
        self._named: dict[Move, EngineMove] | None = None
        """Otherwise, the moves themselves."""

    @classmethod
    def packed(cls, rules: RuleSet, engine: "Engine", ply: "Ply") -> "Position":
        """One that the kernel has made."""
        made: Position = cls.__new__(cls)
        made._rules, made._engine, made._ply = rules, engine, ply
        made._as_read, made._puzzle, made._named, made._numbers = None, None, None, ()
        return made

    @property
    def context(self) -> Context:
        return self._rules.context

    @property
    def setup(self) -> Setup:
        return self._as_read.setup if self._as_read else self._engine.setup(self.ply.state)

    @property
    def reading(self) -> Reading:
        return self._as_read or Reading(self.setup, True, False)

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
        read = self._as_read
        if read is None or (read.turn_given and not (read.is_grid or self._puzzle)):
            state = (self._ply or self.ply).state
            return self._engine, state, (state[self._engine.turn_at],)
        setup, sides = self.subject()
        engine = self.context.engine(setup)
        return engine, engine.state(setup), sides

    def subject(self) -> checks.Subject:
        return checks.subject_of(self.context.solver, self.reading, self._puzzle)

    @property
    def rules(self) -> RuleSet:
        return self._rules

    @property
    def turn(self) -> str:
        """`"white"` or `"black"`. A position that doesn't say is White's."""
        turn = self._as_read.setup.turn if self._as_read else self.ply.state[self._engine.turn_at]
        return "black" if turn else "white"

    def warnings(self) -> list[str]:
        """What is odd here, such as the side not to move being in check."""
        return checks.warnings_of(self.context.solver, self.reading._replace(turn_given=True))

    def is_valid(self) -> bool:
        """Whether there are no `warnings`. That is no proof that play could reach the position."""
        return not self.warnings()

    def piece_at(self, square: str) -> tuple[str, str] | None:
        """The colour, which may be `"neutral"`, and the name of the piece on a square."""
        ruleset, read = self.context.ruleset, self._as_read
        at = ruleset.board.square(square)
        code = read.setup.cells[at] if read else self._engine.states.cell(self.ply.state, at)
        if "neutral" in ruleset.attributes and self.setup.neutral >> at & 1:
            return "neutral", ruleset.piece_of(code).name
        return (SIDE_NAMES[code & 1].lower(), ruleset.piece_of(code).name) if code else None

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
        moves = self._engine.named(state, numbers, has_namesakes)
        if has_namesakes or self._engine.moves.need_position:
            self._named = {move: move for move in moves}
        else:
            self._numbers = numbers
        return moves  # type: ignore[return-value]

    def _resolve(self, move: Move | str) -> "tuple[EngineMove, State]":
        state, engine = (self._ply or self.ply).state, self._engine
        own: EngineMove = move  # type: ignore[assignment]
        if getattr(move, "home", None) is engine.moves and own.number in self._numbers and not own.via:
            return own, engine.make(state, own)
        if not isinstance(move, Move | str):
            raise MalformedMoveError(f"a move is text or a Move, not {type(move).__name__}")
        if self._named and isinstance(move, Move) and (known := self._named.get(move)):
            return known, engine.make(state, known)
        return self.context.notation(engine).play(state, str(move))

    def move(self, text: Move | str) -> Move:
        """The legal move that a text means."""
        return self._resolve(text)[0]

    def play(self, move: Move | str) -> "Position":
        """The position after a move, given in algebraic notation, in coordinates, or as a Move."""
        return self.followed_by(*self._resolve(move))

    def followed_by(self, played: "EngineMove | None", state: "State") -> "Position":
        ply = self._ply or self.ply
        if ply.index == _MOST_PLIES_KEPT:
            ply = ply.shortened(_MOST_PLIES_KEPT // 2)
        return self.packed(self._rules, self._engine, type(ply)(state, played, ply))

    def play_or_pass(self, word: str) -> "Position":
        """A database may have a null move where the rules have no pass."""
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

    def san(self, move: Move | str) -> str:
        engine, state = self.playable()
        return self.context.notation(engine).san(state, self._resolve(move)[0])

    def why(self, move: Move | str) -> Explanation:
        """Why a move is legal or not. Text that is no move at all raises MalformedMoveError."""
        from chesslogic.explain.why import explain_move

        return explain_move(self.context, self.setup, str(move))

    def fen(self, *, shredder: bool = False) -> str:
        """FEN, with castling rights as X-FEN has them or, if `shredder`, by file."""
        return self.context.writer.fen(self.setup, shredder)

    def outcome(self, *, claim: bool = False) -> Outcome | None:
        """How the game has ended, if it has. With `claim`, draws that a player may claim count.

        A lone position knows of no repetition; `Game.outcome` does.
        """
        return self.context.referee.outcome(self.world(for_endings=True), claim)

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
        return Game(self).best(time_limit=time_limit, depth=depth, nodes=nodes, native=native)

    def opponent(self) -> "Opponent":
        from chesslogic.search.alphabeta.opponent import opponent_for

        first, engine = self.ply.last(limits.LIST_ITEMS)[0], self._engine
        return opponent_for(self.context, engine.compiled.piece_set, engine.setup(first.state))

    def ask(self, query: str) -> Any:
        """A query's value; with unknowns, a list of bindings. Squares, pieces and moves come by name."""
        from chesslogic.queries.questions import Question

        return Question(self.context, query).answer(self.world()).value

    def world(self, for_endings: bool = False) -> "StateWorld":
        from chesslogic.queries.worlds import EndingWorld, StateWorld

        ply = self.ply
        return (EndingWorld if for_endings else StateWorld)(self.context, self._engine, ply)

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
        problem = self.problem(stipulation, [twin] * bool(twin), zero_position=bool(twin))
        (answer,) = problem.answers(
            variations=variations,
            set_play=set_play,
            tries=tries,
            native=native,
            jobs=jobs,
            seconds=time_limit,
        )
        return answer.run()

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

        ends = [self._ends(arrow) for arrow in ([arrows] if isinstance(arrows, str | Move) else arrows)]
        return svg(
            self.context.ruleset, self.diagram(square), flipped=flipped, pointers=[e for e in ends if e]
        )

    def _ends(self, arrow: Arrow) -> tuple[int, int] | None:
        """A drop's arrow begins and ends on one square, and a pass has none."""
        board = self.context.ruleset.board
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


@dataclass
class Note:
    """What is said of a move."""

    comments: list[str] = field(default_factory=list)
    nags: list[int] = field(default_factory=list)
    """Numeric annotation glyphs: 1 is `!`, and 2 is `?`."""
    variations: "list[Game]" = field(default_factory=list)
    """What might have been played instead: each begins from the position before the move."""


class Game:
    """Unlike a position, a game changes as it is played."""

    def __init__(self, position: Position, *later: Position, notes: Sequence[Note] = ()) -> None:
        """Each of the `later` positions was reached from the one before."""
        self._positions = [position, *later]
        self._plies: list[Ply] = []
        self._history: GameHistory | None = None
        self.tags: dict[str, str] = {}
        self.notes = list(notes) or [Note() for _ in self._positions]
        """By ply. The first has only the comments that come before any move."""
        self.errors: list[str] = []
        """Why `read_games` could not read it whole."""
        self._stated = ""
        """The result that was read or given for these moves. It goes when they change."""
        self._fen_tag: str | None = None
        """Of a game that was read, the FEN tag that gave its first position."""

    @property
    def positions(self) -> list[Position]:
        """By ply."""
        return self._positions[:]

    @property
    def position(self) -> Position:
        return self._positions[-1]

    @property
    def moves(self) -> list[Move]:
        return [after.last_move for after in self._positions[1:] if after.last_move]

    def play(self, moves: Move | str) -> Position:
        """Play a move, or a line such as `"1. e4 e5 2. Nf3"`. If one is refused, none is played."""
        line = [self.position]
        for move in self.position.moves_in(moves) if isinstance(moves, str) else [moves]:
            line.append(line[-1].play(move))
        for position in line[1:]:
            self._positions.append(position)
            self.notes.append(Note())
            self.reopen()
        return self.position

    def take_heading(self, tags: dict[str, str], result: str, fen_stands: bool) -> None:
        """Of a game that was read. `fen_stands` says that the tags as they are give its first position."""
        self.tags, self._stated = tags, result
        self._fen_tag = tags.get("FEN", "") if fen_stands else None

    def finish(self, outcome: Outcome) -> None:
        """Record an ending, such as a resignation, with its reason as a comment. It stands until the moves change."""
        self.tags["Result"] = self._stated = outcome.result
        if outcome.reason and outcome.reason not in self.notes[-1].comments:
            self.notes[-1].comments.append(outcome.reason)

    def reopen(self, outcome: Outcome | None = None) -> None:
        """Take back a result that was read or recorded, and the comment that `finish` makes of this `outcome`."""
        if outcome and outcome.reason in self.notes[-1].comments:
            self.notes[-1].comments.remove(outcome.reason)
        if self._stated and "Result" in self.tags:
            self.tags["Result"] = "*"
        self._stated = ""

    def undo(self) -> Position:
        if len(self._positions) == 1:
            raise MoveError("there is no move to take back")
        self._positions.pop()
        self.notes.pop()
        self.reopen()
        del self._plies[len(self._positions) :]
        return self.position

    def world(self, for_endings: bool = False) -> "StateWorld":
        """The game keeps its own line, since a position forgets what lies far behind it."""
        world = self.position.world(for_endings)
        if len(self._positions) == 1:  # Its first position may have a last move of its own.
            return world
        from chesslogic.runtime.history import GameHistory, Ply

        for position in self._positions[len(self._plies) :]:
            past = (position.last_move, self._plies[-1]) if self._plies else ()
            self._plies.append(Ply(position.ply.state, *past))
        world.game_history = self._history = self._history or GameHistory(world.engine)
        world.go_to(self._plies[-1])
        return world

    def repetitions(self) -> int:
        """How often the present position has stood, this time included."""
        return int(self.world().fact("repetitions"))

    def outcome(self, *, claim: bool = False) -> Outcome | None:
        """How the game has ended, if it has. With `claim`, draws that a player may claim count."""
        return self.position.context.referee.outcome(self.world(for_endings=True), claim)

    def best(
        self,
        *,
        time_limit: float | None = None,
        depth: int | None = None,
        nodes: int | None = None,
        native: bool | None = None,
    ) -> "Advice":
        """Like `Position.best`, with the whole history in view."""
        from chesslogic.api.advice import budget_of

        return self.advice(budget_of(time_limit, depth, nodes), native)

    def advice(self, budget: "Budget", native: bool | None, salt: int = 0) -> "Advice":
        """`salt` picks among moves that are equally good."""
        from chesslogic.api.advice import advise

        if not self.position.legal_moves():
            outcome = self.position.outcome()
            raise MoveError(f"the game is over: {outcome}" if outcome else "there is no legal move")
        return advise(self.position.opponent(), self.world().ply, budget, native, salt)

    def ask(self, query: str) -> Any:
        """Like `Position.ask`, with the history in view."""
        from chesslogic.queries.questions import Question

        return self.answer(Question(self.position.context, query)).value

    def answer(self, question: "Question") -> "QueryResult":
        world = self.world()
        if question.reads_tags:
            tags = {name: str(value) for name, value in self.tags.items()}
            world.tags = folded(tags | {"Result": self.result()})
        return question.answer(world)

    def result(self) -> str:
        """As PGN has it: the one that is tagged or was read, or else what the rules say."""
        if (tagged := self.tags.get("Result", "*")) in DECIDED:
            return tagged
        if self._stated:
            return self._stated
        outcome = self.outcome()
        return outcome.result if outcome else "*"

    def pgn(self) -> str:
        """The game with its tags and notes, in a form that `read_games` reads back."""
        from chesslogic.formats.pgn.start_positions import StartPosition
        from chesslogic.formats.pgn.writer import heading
        from chesslogic.syntax.movetext import game_text

        tags, first = {name: str(value) for name, value in self.tags.items()}, self._positions[0]
        for name in filterfalse(_TAG_NAME.fullmatch, tags):
            raise ChessLogicError(f"{name!r} can't be a tag's name, which has no spaces, quotes or brackets")
        start = StartPosition(first.context, first.setup, (), first.context)
        tags = heading(start, tags, self._fen_tag == tags.get("FEN", ""))
        return game_text(tags, self.written(), self.result())

    def movetext(self) -> str:
        """The numbered moves with their notes, as in `1. e4 e5 2. Nf3`."""
        from chesslogic.syntax.movetext import words_of

        return " ".join(words_of(self.written()))

    def written(self, depth: int = 0) -> "WrittenLine":
        from chesslogic.formats.pgn.writer import numbered_move
        from chesslogic.syntax.movetext import DEEPEST_VARIATION, WrittenLine

        if depth > DEEPEST_VARIATION:
            raise ChessLogicError(f"variations are more than {DEEPEST_VARIATION} deep")
        line = WrittenLine(self.notes[0].comments)
        for (before, after), note in zip(pairwise(self._positions), self.notes[1:], strict=True):
            (engine, state), played = before.playable(), after.last_move
            text = before.context.notation(engine).san(state, played) if played else NULL_MOVE
            move = numbered_move(engine, state, text)
            firsts = (variation.positions[0] for variation in note.variations)
            if any(first is not before and first != before for first in firsts):
                raise ChessLogicError(
                    f"a variation of {move.label} {text} must begin from the position before it"
                )
            move.glyphs, move.comments = note.nags, note.comments
            move.variations = [variation.written(depth + 1) for variation in note.variations]
            line.moves.append(move)
        return line

    def svg(self, *, flipped: bool = False, arrows: Iterable[Arrow] | None = None) -> str:
        """A picture of the present position. Unless `arrows` are given, one shows the last move."""
        if arrows is None and self._positions[1:] and self.position.last_move:
            arrows = [self.position.last_move]
        return self.position.svg(flipped=flipped, arrows=arrows or ())

    def _repr_html_(self) -> str:
        from chesslogic.render.html import template

        return template("game.html").render(game=self)

    def __reduce__(self) -> tuple[Any, ...]:
        moves = [str(after.last_move or NULL_MOVE) for after in self._positions[1:]]
        kept = {name: getattr(self, name) for name in ("tags", "notes", "errors", "_stated", "_fen_tag")}
        return _replayed, (self._positions[0], moves), kept

    def __repr__(self) -> str:
        return f"<Game of {len(self._positions) - 1} plies, at {self.position.fen()}>"


def _legal_count(position: Position, moves: list[str]) -> int:
    """How many of the moves can be played."""
    for count, move in enumerate(moves):
        try:
            position = position.play(move)
        except MoveError:
            return count
    return len(moves)


def _replayed(start: Position, moves: list[str]) -> Game:
    return Game(*accumulate(moves, Position.play_or_pass, initial=start))


def side_named(name: str) -> int:
    side = _SIDES.get(str(name).lower())
    if side is None:
        raise ChessLogicError(f"a side is 'white' or 'black', not {name!r}")
    return side
