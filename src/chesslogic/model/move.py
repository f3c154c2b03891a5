"""A move as users hold it, and the result of a game."""

from typing import Any, NamedTuple


class Move:
    """A legal move of some position. Moves with the same coordinates are equal.

    A drop has no `origin`, and a pass no `piece`, `origin` or `target`. `wall` is the square of the wall that a
    move ends with, and `gate` the square and the name of a piece that it brings in from the hand. `stops` are
    the squares that a move of several legs lands on before its `target`.
    """

    # Written out, since importing `dataclasses` would add a tenth to a short script's time.
    # One object serves every position that has the move, so nothing of it may be changed.
    __slots__ = ("_text", "_piece", "_origin", "_target", "_promotion", "_wall", "_gate", "_stops")  # noqa: RUF023

    def __init__(
        self,
        text: str,
        piece: str | None,
        origin: str | None,
        target: str | None,
        promotion: str | None,
        wall: str | None = None,
        gate: tuple[str, str] | None = None,
        stops: tuple[str, ...] = (),
    ) -> None:
        self._text, self._piece, self._origin, self._target = text, piece, origin, target
        self._promotion, self._wall, self._gate, self._stops = promotion, wall, gate, stops

    @property
    def piece(self) -> str | None:
        return self._piece

    @property
    def origin(self) -> str | None:
        return self._origin

    @property
    def target(self) -> str | None:
        return self._target

    @property
    def promotion(self) -> str | None:
        return self._promotion

    @property
    def wall(self) -> str | None:
        return self._wall

    @property
    def gate(self) -> tuple[str, str] | None:
        return self._gate

    @property
    def stops(self) -> tuple[str, ...]:
        return self._stops

    @property
    def path(self) -> tuple[str, ...]:
        """Its squares in order, from the origin to the target."""
        return tuple(filter(None, (self.origin, *self.stops, self.target)))

    @property
    def is_pass(self) -> bool:
        return self.target is None

    def uci(self) -> str:
        """The move in coordinates, such as `e7e8q` or `P@e4`."""
        return self._text

    __str__ = uci

    def __repr__(self) -> str:
        return f"<Move {self._text}>"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Move) and self._text == other._text

    def __hash__(self) -> int:
        return hash(self._text)

    def __reduce__(self) -> tuple[Any, ...]:
        return Move, tuple(getattr(self, name) for name in Move.__slots__)


class Outcome(NamedTuple):
    """How a game ended: the rule's label, and `"white"`, `"black"` or None for a draw."""

    reason: str
    winner: str | None

    @property
    def result(self) -> str:
        return {"white": "1-0", "black": "0-1", None: "1/2-1/2"}[self.winner]

    def __str__(self) -> str:
        return f"{self.result} ({self.reason})"


NO_LEGAL_MOVE = Outcome("no legal move", None)
"""For rules that leave a side stuck, and don't say what follows."""
