"""A game: positions in order, with tags and notes."""

import re
from collections.abc import Iterable, Sequence
from itertools import accumulate, filterfalse, pairwise
from typing import TYPE_CHECKING, Any, Self, TypeVar

from chesslogic.api.native.switch import with_native_methods
from chesslogic.api.position import NULL_MOVE, AnyMove, Arrow, Position
from chesslogic.model.errors import ChessLogicError, MoveError
from chesslogic.model.move import Move, Outcome
from chesslogic.model.tags import DECIDED, folded

if TYPE_CHECKING:
    from chesslogic.api.advice import Advice
    from chesslogic.queries.questions import QueryResult, Question
    from chesslogic.queries.worlds import StateWorld
    from chesslogic.runtime.history import GameHistory, Ply
    from chesslogic.search.alphabeta.driver import Budget
    from chesslogic.syntax.movetext import WrittenLine

G = TypeVar("G", bound="Game")
_TAG_NAME = re.compile(r'[^\s"\[\]]+')


class Note:
    """What is said of a move."""

    def __init__(
        self,
        comments: list[str] | None = None,
        nags: list[int] | None = None,
        variations: "list[Game] | None" = None,
    ) -> None:
        self.comments = [] if comments is None else comments
        self.nags = [] if nags is None else nags
        """Numeric annotation glyphs: 1 is `!`, and 2 is `?`."""
        self.variations = [] if variations is None else variations
        """What might have been played instead: each begins from the position before the move."""

    def copy(self) -> "Note":
        return Note(self.comments[:], self.nags[:], [variation.copy() for variation in self.variations])

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Note) and vars(self) == vars(other)

    def __repr__(self) -> str:
        return f"Note(comments={self.comments!r}, nags={self.nags!r}, variations={self.variations!r})"


@with_native_methods("play", "outcome")
class Game:
    """Unlike a position, a game changes as it is played."""

    __slots__ = (
        "__dict__",
        "__weakref__",
        "_fen_tag",
        "_history",
        "_notes",
        "_plies",
        "_positions",
        "_stated",
        "errors",
        "tags",
    )

    def __init__(self, position: Position, *later: Position, notes: Sequence[Note] = ()) -> None:
        """Each of the `later` positions was reached from the one before."""
        self._positions = [position, *later]
        self._plies: list[Ply] = []
        self._history: GameHistory | None = None
        self.tags: dict[str, str] = {}
        self._notes = list(notes) or None
        """None until some note is wanted."""
        self.errors: list[str] = []
        """Why `read_games` could not read it whole."""
        self._stated: str | None = None
        """The result that was read or given for these moves. It goes when they change."""
        self._fen_tag: str | None = None
        """Of a game that was read, the FEN tag that gave its first position."""

    @property
    def positions(self) -> list[Position]:
        """By ply."""
        return self._positions[:]

    @property
    def notes(self) -> list[Note]:
        """By ply. The first has only the comments that come before any move."""
        self._notes = self._notes or [Note() for _ in self._positions]
        return self._notes

    @notes.setter
    def notes(self, notes: list[Note]) -> None:
        self._notes = notes

    @property
    def position(self) -> Position:
        return self._positions[-1]

    @property
    def moves(self) -> list[Move]:
        return [after.last_move for after in self._positions[1:] if after.last_move]

    def play(self, moves: AnyMove | str) -> Position:
        """Play a move, or a line such as `"1. e4 e5 2. Nf3"`. If one is refused, none is played."""
        positions, count = self._positions, len(self._positions)
        if isinstance(moves, str):
            last = positions[-1]
            positions += [last := last.play(move) for move in last.moves_in(moves)]
        else:
            positions.append(positions[-1].play(moves))
        if self._notes:
            self._notes += [Note() for _ in range(count, len(positions))]
        if self._stated and len(positions) > count:
            self.reopen()
        return positions[-1]

    def copy(self) -> Self:
        """A game that is the same so far, and whose moves, tags and notes change apart from this one's."""
        copied = _made(type(self), self._positions, [note.copy() for note in self._notes or ()])
        vars(copied).update(vars(self))
        copied.tags, copied.errors = dict(self.tags), self.errors[:]
        copied._stated, copied._fen_tag = self._stated, self._fen_tag  # noqa: SLF001 - It is of this class.
        return copied

    __copy__ = copy

    def report(self, _: object, seconds: float) -> None:
        self.position.report(None, seconds)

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
        self._stated = None

    def undo(self) -> Position:
        if len(self._positions) == 1:
            raise MoveError("there is no move to take back")
        self._positions.pop()
        if self._notes:
            self._notes.pop()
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
        return self.position.advice(self.world().ply, budget, native, salt)

    def ask(self, query: str) -> Any:
        """Like `Position.ask`, with the history in view."""
        return self.answer(self.position.rules.question(query)).value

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
        kept = {name: getattr(self, name) for name in ("tags", "_notes", "errors", "_stated", "_fen_tag")}
        return _replayed, (type(self), self._positions[0], moves), (vars(self), kept)

    def __repr__(self) -> str:
        return f"<Game of {len(self._positions) - 1} plies, at {self.position.fen()}>"


def _made(kind: type[G], positions: Iterable[Position], notes: Sequence[Note] = ()) -> G:
    """A subclass's own `__init__` may take other arguments, so it is not called."""
    game = kind.__new__(kind)
    Game.__init__(game, *positions, notes=notes)
    return game


def _replayed(kind: type[G], start: Position, moves: list[str]) -> G:
    return _made(kind, accumulate(moves, Position.play_or_pass, initial=start))
