"""What a diagram shows: a piece's moves and the squares they depend on, or a position's attacks."""

from collections.abc import Iterator
from enum import Enum
from itertools import combinations, islice
from typing import NamedTuple

from chesslogic.engine.engine import Engine
from chesslogic.engine.moves import EngineMove
from chesslogic.engine.playing import play_out
from chesslogic.engine.state import State
from chesslogic.model.board import NOWHERE, SIDE_NAMES, bits
from chesslogic.model.formula import VACANT, Cells, all_of, assume, conjuncts, leaves
from chesslogic.model.setup import EMPTY, Setup, as_victim, code_of
from chesslogic.model.ways import Onto, Way
from chesslogic.notation.context import Context


class Sign(Enum):
    """Each value is the sign as a grid writes it."""

    SUBJECT = "@"
    TARGET = "*"
    HURDLE = "^"
    BLOCKED = "!"
    TAKEN = "%"
    ATTACKED = ":"


class Diagram(NamedTuple):
    setup: Setup
    signs: dict[int, Sign]
    caption: str = ""
    arrows: tuple[tuple[int, int], ...] = ()
    """Attacks on pieces, each from its origin."""


_MOST_EXAMPLES = 4


def moves_diagram(context: Context, setup: Setup, origin: int, caption: str = "") -> Diagram:
    """The legal moves of the piece on `origin`, as if it were its side's turn."""
    code = setup.cells[origin]
    setup = setup if setup.turn == code & 1 else setup._replace(turn=code & 1, marked=0)
    engine = context.engine(setup.diagram)
    state, signs = engine.state(setup), dict[int, Sign]()
    moves = {move.action: move for move in moves_from(engine, state, origin)}
    ways = context.grounder.ways(code, origin, setup.diagram)
    for way in ways:
        if way.action not in moves and way.action.partner == NOWHERE:
            signs |= dict.fromkeys(_blocked(engine, state, way), Sign.BLOCKED)
    for way in ways:
        if way.action in moves and way.action.partner == NOWHERE and _holds(engine, state, way):
            read = (s for leaf in leaves(way.test) if isinstance(leaf, Cells) for s in bits(leaf.mask))
            path = [square for square in read if setup.cells[square] and _matters(engine, state, way, square)]
            signs |= dict.fromkeys(path, Sign.HURDLE)
    for move in moves.values():
        signs |= dict.fromkeys(play_out(engine, state, move)[1], Sign.TAKEN)
    signs |= {action.target: Sign.TARGET for action in moves} | {origin: Sign.SUBJECT}
    return Diagram(
        setup, signs, caption or f"{context.book.piece_of(code).name} on {context.book.board.names[origin]}"
    )


def squares_depended_on(context: Context, setup: Setup, origin: int) -> int:
    """The squares, targets aside, where adding or removing one piece would open or close a way."""
    engine, code = context.engine(setup.diagram), setup.cells[origin]
    state, found = engine.state(setup), 0
    for way in context.grounder.ways(code, origin, setup.diagram):
        now = engine.formulas.test(way.test, shallow=True)(state)
        for square in {
            s for leaf in leaves(way.test) if isinstance(leaf, Cells) for s in bits(leaf.mask & ~found)
        }:
            changed = state[:]
            engine.layout.put(changed, square, EMPTY if setup.cells[square] else as_victim(EMPTY, code & 1))
            found |= (engine.formulas.test(way.test, shallow=True)(changed) != now) << square
    return found


def moves_from(engine: Engine, state: State, origin: int) -> list[EngineMove]:
    return [move for move in engine.unopposed(state) if move.action.origin == origin]


def _holds(engine: Engine, state: State, way: Way) -> bool:
    return engine.formulas.test(all_of([engine.grounder.room(way), way.test]), shallow=True)(state)


def _matters(engine: Engine, state: State, way: Way, square: int) -> bool:
    return not engine.formulas.test(assume(way.test, square, EMPTY), shallow=True)(state)


def _blocked(engine: Engine, state: State, way: Way) -> list[int]:
    """If only pieces in its path stop a way: the first of them, and the target if that is empty."""
    origin, target, board = way.action.origin, way.action.target, engine.book.board
    parts = conjuncts(way.test)
    paths = [
        p for p in parts if isinstance(p, Cells) and p.code_set == VACANT and p.low == p.mask.bit_count()
    ]
    there = state[engine.cells + target]
    if not engine.formulas.test(all_of(p for p in parts if p not in paths), shallow=True)(state):
        return []
    blockers = [square for path in paths for square in bits(path.mask & (state[0] | state[1]))]
    if blockers and way.onto & Onto.EMPTY:
        return [min(blockers, key=lambda square: board.distance(origin, square))] + [target] * (not there)
    return (
        [target]
        if there and not blockers and way.onto & Onto.EMPTY and not _holds(engine, state, way)
        else []
    )


def attacks_diagram(context: Context, setup: Setup, by: int) -> Diagram:
    """The squares that one side attacks, with an arrow for every attack on a piece by either side."""
    engine = context.engine(setup.diagram)
    state, threats = engine.state(setup), engine.threats[0]
    attacked = [s for s in range(engine.size) if not state[by] >> s & 1 and threats.attacked(state, s, by)]
    arrows = tuple(
        (origin, target)
        for side in (0, 1)
        for origin in bits(state[side])
        for target in bits(threats.targets(state, origin, state[1 - side]))
    )
    caption = f"{SIDE_NAMES[setup.turn]} to move"
    return Diagram(setup, dict.fromkeys(attacked, Sign.ATTACKED), caption, arrows)


def piece_diagram(context: Context, kind: int, side: int = 0, origin: int | None = None) -> Diagram:
    """A piece near the centre, with just enough enemies around it to show what it can do."""
    book, code = context.book, code_of(kind, side)
    origin = _showplace(context, code) if origin is None else origin
    cells = tuple(code if square == origin else EMPTY for square in range(book.board.size))
    setup = context.reader.setup(cells, side)._replace(unmoved=1 << origin)
    engine = context.engine(setup.diagram)

    def shown(board: Setup) -> set[tuple[int, bool]]:
        return {
            (m.action.target, bool(board.cells[m.action.target]))
            for m in moves_from(engine, engine.state(board), origin)
        }

    ways = [
        way for way in context.grounder.ways(code, origin, setup.diagram) if way.action.partner == NOWHERE
    ]
    ways.sort(key=lambda way: abs(book.board.distance(origin, way.action.target) - 9))
    bare, added = shown(setup), dict.fromkeys([Onto.EMPTY, Onto.ENEMY, Onto.EITHER, Onto.FRIEND], 0)
    for way in ways:
        target, before = way.action.target, shown(setup)
        alike = way.onto is not Onto.ENEMY and (target, False) in bare
        most = _MOST_EXAMPLES if way.onto is not Onto.ENEMY else 2
        if alike or added[way.onto] >= most or _holds(engine, engine.state(setup), way):
            continue
        for staged in _stagings(context, engine, setup, way):
            after = shown(staged)
            if before - bare <= after and any(square == target for square, _ in after - before):
                setup, added[way.onto] = staged, added[way.onto] + 1
                break
    piece = book.pieces[kind]
    about = piece.details.get("about")
    return moves_diagram(context, setup, origin, piece.name + (f": {about}" if about else ""))


def _showplace(context: Context, code: int) -> int:
    board = context.book.board
    centre = board.views[code & 1].index[(board.files + 1) // 2, (board.ranks + 1) // 2]
    squares = sorted(range(board.size), key=lambda square: board.distance(centre, square))
    fitting = (
        s for s in squares if not context.solver.misplacement(code, s) and context.grounder.routes(code, s)
    )
    return next(fitting, centre)


def _stagings(context: Context, engine: Engine, setup: Setup, way: Way) -> Iterator[Setup]:
    """Boards with a few more pieces, on which a way holds."""
    book, side = context.book, way.action.code & 1
    extras = sorted(
        book.pieces.values(), key=lambda p: (p.royal, not p.letter, int(p.details.get("value", 99)))
    )
    needs = [
        leaf for leaf in leaves(all_of([context.grounder.room(way), way.test])) if isinstance(leaf, Cells)
    ]
    wanted: dict[int, int] = {}
    for leaf in needs:
        for square in bits(leaf.mask) if leaf.code_set != VACANT or leaf.low < leaf.mask.bit_count() else ():
            codes = (code_of(piece.kind, owner) for owner in (1 - side, side) for piece in extras)
            fitting = [
                c
                for c in codes
                if (leaf.code_set >> c & 1 or leaf.code_set == VACANT)
                and not context.solver.misplacement(c, square)
            ]
            if (
                fitting
                and not setup.cells[square]
                and not (square == way.action.target and way.onto is Onto.EITHER)
            ):
                wanted.setdefault(square, fitting[0])
    choices = (squares for count in range(1, 6) for squares in combinations(wanted, count))
    for squares in islice(choices, 300):
        staged = setup
        for square in squares:
            staged = staged.put(square, wanted[square])
        if _holds(engine, engine.state(staged), way):
            yield staged
