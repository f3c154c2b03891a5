"""What every kind of diagram says in words: attributes, variables, and the effects of moves."""

from chesslogic.explain.diagrams import Diagram
from chesslogic.language.book import RuleBook
from chesslogic.model.setup import HOLE, PROMOTED_BIT, WALL, Setup
from chesslogic.notation.men import man_text, square_fields
from chesslogic.notation.operations import variable_texts
from chesslogic.solver.solver import Solver

_MOST_LINES = 12
_NO_PIECE = {0: "nothing", WALL: "a wall", HOLE: "a hole"}


def unspoken(book: RuleBook, setup: Setup) -> Setup:
    """The same pieces with the attributes and variables that go without saying."""
    return Solver(book).completed(setup) if book.planes or book.variables else setup


def shown_men(book: RuleBook, setup: Setup) -> list[str]:
    """Each square's text, with no word of its piece's past moves."""
    setup = setup._replace(promoted=0)
    initial = unspoken(book, setup)
    return [man_text(book, setup.man(s), initial.man(s)) for s in range(book.board.size)]


def _leaves(book: RuleBook, man: int) -> str:
    return _NO_PIECE.get(man) or man_text(book, man & ~PROMOTED_BIT & ~square_fields(book))


def notes(book: RuleBook, diagram: Diagram) -> list[str]:
    """A line for the variables, and one for the moves that have each set of effects."""
    by_move: dict[str, list[str]] = {}
    for move, _, square, man in diagram.effects:
        by_move.setdefault(move, []).append(f"{_leaves(book, man)} on {book.board.names[square]}")
    alike: dict[str, list[str]] = {}
    for move, changes in sorted(by_move.items()):
        alike.setdefault(", ".join(changes), []).append(move)
    lines = [f"after {' '.join(moves)}: {changes}" for changes, moves in alike.items()]
    if len(lines) > _MOST_LINES:
        lines[_MOST_LINES - 1 :] = [f"and {len(lines) - _MOST_LINES + 1} more"]
    variables = variable_texts(book, diagram.setup, unspoken(book, diagram.setup))
    return [" ".join(variables)] * bool(variables) + lines
