"""The moves that may have led to a position."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, partial
from itertools import chain, islice
from typing import Any

from chesslogic.api.position import Position
from chesslogic.formats.fen.pieces import piece_text
from chesslogic.formats.san.retractions import retraction_text
from chesslogic.model import limits
from chesslogic.model.board import NOWHERE, bits
from chesslogic.model.errors import ChessLogicError
from chesslogic.model.move import Move
from chesslogic.model.setup import Setup
from chesslogic.model.ways import Action
from chesslogic.retraction import proposals
from chesslogic.retraction.retractor import LastMoves, Retractor, RetroGoal, Unmove, retractor_for

_MOST_EXAMPLES_TRIED = 40
_Maker = Callable[[Setup], Position]


class Retraction:
    """A last move. `move` is legal in `before`, and its text is as retro analysts write it."""

    def __init__(self, last_moves: LastMoves, position_of: _Maker, found: Unmove | int) -> None:
        self._last_moves, self._position_of, self._found = last_moves, position_of, found

    @property
    def _retractor(self) -> Retractor:
        return self._last_moves.retractor

    @cached_property
    def _unmove(self) -> Unmove:
        """The kernel's number is not unpacked until it is asked about."""
        return self._last_moves.unmove(self._found) if isinstance(self._found, int) else self._found

    @cached_property
    def before(self) -> Position:
        """The earlier position, with only the rights that are needed."""
        return self._position_of(self._unmove.before)

    @cached_property
    def move(self) -> Move:
        return self._retractor.move(self._unmove, self.before.playable()[0])

    @property
    def captured(self) -> list[str]:
        """The names of the pieces that it captures."""
        ruleset, cells = self._retractor.ruleset, self._unmove.before.cells
        return [ruleset.piece_of(cells[square]).name for square in bits(self._unmove.victims)]

    def retractions(self) -> "Retractions":
        """The moves before this one. Unlike those of `before`, they may leave rights that were not used."""
        return Retractions(self._retractor, self._unmove.earlier, self._position_of)

    def as_json(self) -> dict[str, Any]:
        told = {"text": str(self), "uci": self.move.uci(), "san": self.before.san(self.move)}
        return told | {"captured": self.captured, "before": self.before.fen()}

    def __str__(self) -> str:
        return self._retractor.text(self._unmove)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Retraction) and (self.before, self.move) == (other.before, other.move)

    def __hash__(self) -> int:
        return hash((self._unmove.action[:5], self.before))

    def __repr__(self) -> str:
        return f"<Retraction {self}>"


class Family:
    """One move with too many earlier positions to list. Iterating verifies them one by one, the emptiest first."""

    def __init__(self, last_moves: LastMoves, family: proposals.Family, position_of: _Maker) -> None:
        self._last_moves, self._family, self._position_of = last_moves, family, position_of

    @property
    def squares(self) -> dict[str, list[str]]:
        """What each square in doubt may have held, as a FEN writes it. An empty square is `-`."""
        ruleset = self._last_moves.ruleset
        return {
            ruleset.board.names[square]: [piece_text(ruleset, piece) or "-" for piece in pieces]
            for square, pieces in self._family.options.items()
        }

    @property
    def size(self) -> int:
        """The most earlier positions that it may have."""
        return self._family.size

    def _verified(self, most: int | None = None) -> Iterator[Retraction]:
        last_moves = self._last_moves
        for member in islice(self._family.members(), most):
            for unmove in last_moves.verified(self._family, member, set()):
                yield Retraction(last_moves, self._position_of, unmove)

    def __iter__(self) -> Iterator[Retraction]:
        return self._verified()

    @cached_property
    def example(self) -> Retraction | None:
        """One of its first few members, if any of those is right."""
        return next(self._verified(_MOST_EXAMPLES_TRIED), None)

    @property
    def move_text(self) -> str:
        """With `?` for a victim that is in doubt."""
        family, last_moves = self._family, self._last_moves
        before, move = last_moves.position(family, next(family.members())), family.move
        victim = last_moves.ruleset.board.views[move.side].index.get(family.trace.facts["victim"], NOWHERE)
        before = before._replace(marked=move.way[1].needs.marked if move.way else 0)
        action = Action(family.code, family.origin, move.target, family.code, move.partner, ())
        victims = 0 if victim == NOWHERE else 1 << victim
        return retraction_text(
            last_moves.ruleset, action, victims, before, last_moves.goal.setup, family.options
        )

    def as_json(self) -> dict[str, Any]:
        example = self.example and self.example.as_json()
        return {"text": self.move_text, "squares": self.squares, "most": self.size, "example": example}

    def __str__(self) -> str:
        squares = "; ".join(f"{square} {' '.join(pieces)}" for square, pieces in self.squares.items())
        doubt = "" if self.example else ", none confirmed"
        return f"{self.move_text} with {squares} (at most {self.size:,}{doubt})"

    def __repr__(self) -> str:
        return f"<Family {self.move_text}>"


class Retractions:
    """Every last move of a position. Iterating gives the `singles`, and then the members of the `families` in turn."""

    def __init__(self, retractor: Retractor, goal: RetroGoal, position_of: _Maker) -> None:
        self._last_moves, self._position_of = retractor.last_moves(goal), position_of
        self._wrapped = partial(Retraction, self._last_moves, position_of)

    def __iter__(self) -> Iterator[Retraction]:
        numbers = self._last_moves.numbers()
        return map(self._wrapped, chain(numbers, self._last_moves.others(numbers)))

    def __bool__(self) -> bool:
        return any(self)

    @property
    def singles(self) -> list[Retraction]:
        """Those that are in no family, in the order of their texts."""
        return sorted(map(self._wrapped, self._last_moves.singles()), key=str)

    @property
    def families(self) -> list[Family]:
        found = [Family(self._last_moves, each, self._position_of) for each in self._last_moves.large]
        return sorted(found, key=lambda family: family.move_text)

    def find(self, before: Position, move: Move | str) -> Retraction | None:
        """The one that takes a move back to this board and these hands, even if it is deep in a family."""
        engine, state = before.playable()
        action = before.context.notation(engine).play(state, str(move))[0].action
        found = self._last_moves.from_position(before.setup, action.origin, action.target)
        return next((self._wrapped(each) for each in found if each.action[:5] == action[:5]), None)

    def lines(self, plies: int, expand: bool = False) -> Iterator[Sequence[Retraction | Family]]:
        """Each way to go so far back, the latest move first. Unless they `expand`, a line may end in a family."""
        if type(plies) is not int or not 1 <= plies <= limits.DEPTH:
            raise ChessLogicError(f"plies are a whole number from 1 to {limits.DEPTH}, not {plies!r}")
        if plies > 1 and not expand:
            self._last_moves.require_few()
        for retraction in self if expand else self.singles:
            earlier = retraction.retractions().lines(plies - 1, expand) if plies > 1 else iter([[]])
            yield from ([retraction, *line] for line in earlier)
        yield from ([family] for family in (() if expand else self.families))


def retractions(position: Position, has_rights: bool = True) -> Retractions:
    """Unless it `has_rights` that are known, it may have had any."""
    retractor = retractor_for(position.context, position.setup)
    return Retractions(retractor, retractor.goal(position.setup, has_rights), position.rules.position_of)
