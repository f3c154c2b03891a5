"""A problem's diagram, and the twins that are made from it."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from chesslogic.model.board import FILE_LETTERS
from chesslogic.model.errors import PositionError
from chesslogic.syntax.popeye import ProblemText
from chesslogic.syntax.popeye_pieces import WIDTH
from chesslogic.syntax.problems import Command, ListedPiece
from chesslogic.syntax.tree import Word

_LAST = WIDTH - 1
TURNS: dict[str, Callable[[int, int], tuple[int, int]]] = {
    "90": lambda x, y: (_LAST - y, x),
    "180": lambda x, y: (_LAST - x, _LAST - y),
    "270": lambda x, y: (y, _LAST - x),
    "a1<-->h1": lambda x, y: (_LAST - x, y),
    "a1<-->a8": lambda x, y: (x, _LAST - y),
    "a1<-->h8": lambda x, y: (_LAST - y, _LAST - x),
    "a8<-->h1": lambda x, y: (y, x),
}


class TwinDiagram(NamedTuple):
    """Still in Popeye's words, since a twin may need other rules."""

    pieces: dict[str, ListedPiece]
    conditions: tuple[Word, ...]
    stipulation: Word
    twin: str = ""
    """The changes that made it, as they were written."""
    marks: tuple[str, ...] = ()
    """Marked squares, which go along when the whole position moves."""
    size: tuple[int, int] = (WIDTH, WIDTH)
    """The board's files and ranks."""


def diagram_of(problem: ProblemText) -> TwinDiagram:
    if problem.error:
        raise problem.error
    if problem.stipulation is None:
        raise PositionError("this problem has no stipulation", problem.span)
    if not problem.pieces and not {"NoWk", "NoBk"} <= {option.name for option in problem.options}:
        raise PositionError("this problem has no pieces", problem.span)
    return TwinDiagram(problem.pieces, tuple(problem.conditions), problem.stipulation)


def twins_of(problem: ProblemText) -> Iterator[TwinDiagram]:
    """All that is to be solved: the diagram, unless it is a zero position, and then each twin."""
    diagram = diagram_of(problem)
    if not problem.zero_position:
        yield diagram
    yield from twinned(diagram, problem.twins)


def twinned(diagram: TwinDiagram, twins: Iterable[list[Command]]) -> Iterator[TwinDiagram]:
    twin = diagram
    for changes in twins:
        if all(change.name != "continued" for change in changes):
            twin = diagram
        for change in changes:
            twin = _changed(twin, change)
        yield twin._replace(twin=" ".join(change.text for change in changes if change.text))


def _changed(diagram: TwinDiagram, change: Command) -> TwinDiagram:
    if change.name == "condition":
        return diagram._replace(conditions=change.words)
    if change.name in ("stipulation", "sstipulation"):
        return diagram._replace(stipulation=change.words[0])
    if change.name in ("rotate", "mirror", "shift"):
        return _moved(diagram, change)
    return diagram._replace(pieces={piece.square: piece for piece in _changed_pieces(diagram.pieces, change)})


def _changed_pieces(pieces: dict[str, ListedPiece], change: Command) -> list[ListedPiece]:
    """Of two pieces on one square, the later stays."""
    name, words = change.name, [word.text for word in change.words]
    for word in change.words[: {"move": 1, "remove": None, "exchange": None}.get(name, 0)]:
        if word.text not in pieces:
            raise PositionError(f"there is no piece on {word.text} to {name}", word.span)
    match name:
        case "move":
            others = [piece for piece in pieces.values() if piece.square not in words]
            return [*others, pieces[words[0]]._replace(square=words[1], span=change.words[1].span)]
        case "remove":
            return [piece for piece in pieces.values() if piece.square not in words]
        case "exchange":
            other = dict(zip(words, reversed(words), strict=True))
            return [piece._replace(square=other.get(square, square)) for square, piece in pieces.items()]
        case "substitute":
            code, span = change.words[1]
            return [
                piece._replace(code=code, span=span, promoted=False) if piece.code == words[0] else piece
                for piece in pieces.values()
            ]
        case "PolishType":
            return [
                piece if _is_neutral(piece) else piece._replace(side=1 - piece.side)
                for piece in pieces.values()
            ]
    return [*pieces.values(), *change.pieces]


def _is_neutral(piece: ListedPiece) -> bool:
    return any(word.text.lower() == "neutral" for word in piece.attributes)


def _pair(square: str) -> tuple[int, int]:
    return FILE_LETTERS.index(square[0]), int(square[1:]) - 1


def _moved(diagram: TwinDiagram, change: Command) -> TwinDiagram:
    """With the whole position turned, reflected or shifted."""
    files, ranks = diagram.size
    if change.name != "shift" and diagram.size != (WIDTH, WIDTH):
        raise PositionError(f"this twin needs a board of {WIDTH} x {WIDTH}", change.span)

    def image(square: str) -> str:
        x, y = _pair(square)
        if change.name == "shift":
            (x0, y0), (x1, y1) = (_pair(word.text) for word in change.words)
            x, y = x + x1 - x0, y + y1 - y0
        else:
            x, y = TURNS[change.words[0].text.lower()](x, y)
        return f"{FILE_LETTERS[x]}{y + 1}" if 0 <= x < files and 0 <= y < ranks else ""

    for square in diagram.pieces:
        if not image(square):
            raise PositionError(f"this takes the piece on {square} off the board", change.span)
    pieces = {image(square): piece._replace(square=image(square)) for square, piece in diagram.pieces.items()}
    return diagram._replace(pieces=pieces, marks=tuple(filter(None, map(image, diagram.marks))))
