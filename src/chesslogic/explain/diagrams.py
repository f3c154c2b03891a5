"""What a diagram shows: a piece's moves and the squares they depend on, or a position's attacks."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from enum import Enum
from itertools import combinations, islice
from typing import NamedTuple, TypeGuard

from chesslogic.explain.effects import SquareChange, landed, side_effects
from chesslogic.formats.context import Context
from chesslogic.formats.fen.pieces import field_of
from chesslogic.model.board import NOWHERE, SIDE_NAMES, bits, mask_of
from chesslogic.model.errors import RuleError
from chesslogic.model.formula import VACANT, Cells, Formula, all_of, assume, conjuncts, leaves
from chesslogic.model.setup import EMPTY, PROMOTED_BIT, Setup, as_victim, code_of
from chesslogic.model.ways import Onto, Way
from chesslogic.runtime.engine import Engine
from chesslogic.runtime.moves import EngineMove
from chesslogic.runtime.states import State
from chesslogic.solver.clauses import BoardWorld


class Sign(Enum):
    """Each value is the sign as a grid writes it."""

    SUBJECT = "@"
    TARGET = "*"
    HURDLE = "^"
    BLOCKED = "!"
    TAKEN = "%"
    ATTACKED = ":"
    CHANGED = "&"


class Diagram(NamedTuple):
    setup: Setup
    signs: dict[int, Sign]
    caption: str = ""
    arrows: tuple[tuple[int, int], ...] = ()
    """Attacks on pieces, each from its origin."""
    effects: tuple[SquareChange, ...] = ()
    attacked_on: tuple[int, int] = (-1, -1)
    """Where there are two boards, the squares that each one's pieces attack."""


_MOST_EXAMPLES, _MOST_KINDS, _MOST_BOARDS = 4, 3, 10


def moves_diagram(context: Context, setup: Setup, origin: int, caption: str = "") -> Diagram:
    """The legal moves of the piece on `origin`, as if it were its side's turn."""
    code = setup.code_for(origin, setup.turn)
    setup = setup if setup.turn == code & 1 else setup._replace(turn=code & 1, marked=0)
    engine = context.engine(setup)
    state, signs = engine.state(setup), dict[int, Sign]()
    legal = moves_from(engine, state, origin)
    moves = {move.action: move for move in legal}
    ways = [w for w in context.grounder.ways(code, origin, setup.diagram) if w.action.partner == NOWHERE]
    world = context.solver.lifted(setup, origin)
    first_legs = {*moves, *(each._replace(target=path[0], paths=()) for each in moves for path in each.paths)}
    for way in ways:
        if way.action._replace(changes=()) not in first_legs:
            signs |= dict.fromkeys(_blocked(context, world, way), Sign.BLOCKED)
    for way in ways:
        if way.action._replace(changes=()) in first_legs and _holds(context, setup, way):
            read = bits(_squares_read(way))
            hurdles = [s for s in read if setup.cells[s] and not world.satisfies(assume(way.test, s, EMPTY))]
            signs |= dict.fromkeys(hurdles, Sign.HURDLE)
    effects: list[SquareChange] = []
    # A wall that the player places would mark nearly every square, and tells nothing of the piece.
    walled = {move.action for move in legal if move.wall != moves[move.action].wall}
    for move in [*(m for m in legal if m.action not in walled), *(moves[action] for action in walled)]:
        signs |= dict.fromkeys(bits(engine.victims(state, move)), Sign.TAKEN)
        if context.ruleset.stages and move.action not in walled:
            changes = side_effects(engine, state, move)
            effects += (each for each in changes if not crosses(context, setup, move, each))
    signs |= {each.square: Sign.CHANGED for each in effects if signs.get(each.square) is not Sign.TAKEN}
    signs |= {action.path[-1]: Sign.TARGET for action in moves} | {origin: Sign.SUBJECT}
    caption = caption or f"{context.ruleset.piece_of(code).name} on {context.ruleset.board.names[origin]}"
    return Diagram(setup, signs, caption, effects=tuple(effects))


def crosses(context: Context, setup: Setup, move: EngineMove, effect: SquareChange) -> bool:
    """Whether an effect only takes the mover to the other board, which goes without saying."""
    second, added = context.ruleset.second_board, (effect.piece ^ landed(setup, move.action)) & ~PROMOTED_BIT
    return bool(second and effect.square == effect.target and added == field_of(second))


def squares_depended_on(context: Context, setup: Setup, origin: int) -> int:
    """The squares, targets aside, where adding or removing one piece would open or close a way."""
    code, lifted, found = setup.code_for(origin, setup.turn), context.solver.lifted, 0
    obstacles = setup.walls | setup.holes
    for way in context.grounder.ways(code, origin, setup.diagram):
        now = lifted(setup, origin).satisfies(way.test)
        for square in bits(_squares_read(way) & ~found & ~obstacles):
            changed = setup.put(square, EMPTY if setup.cells[square] else as_victim(EMPTY, code & 1))
            found |= (lifted(changed, origin).satisfies(way.test) != now) << square
    return found


def _squares_read(way: Way) -> int:
    return mask_of(s for leaf in leaves(way.test) if isinstance(leaf, Cells) for s in bits(leaf.mask))


def _is_clear_path(part: Formula) -> TypeGuard[Cells]:
    return isinstance(part, Cells) and part.code_set == VACANT and part.low == part.mask.bit_count()


def moves_from(engine: Engine, state: State, origin: int) -> list[EngineMove]:
    return [move for move in engine.unopposed(state) if move.action.origin == origin]


def _holds(context: Context, setup: Setup, way: Way) -> bool:
    world = context.solver.lifted(setup, way.action.origin)
    return world.satisfies(all_of([context.grounder.room(way), way.test]))


def _blocked(context: Context, world: BoardWorld, way: Way) -> list[int]:
    """If only pieces in its path stop a way: the first of them, and the target if that is empty."""
    origin, target, board = way.action.origin, way.action.target, context.ruleset.board
    parts = conjuncts(way.test)
    paths = list(filter(_is_clear_path, parts))
    if not way.onto & Onto.EMPTY or not world.satisfies(all_of(p for p in parts if p not in paths)):
        return []
    there = world.cell(target)
    blockers = [square for path in paths for square in bits(path.mask) if world.cell(square)]
    if blockers:
        return [min(blockers, key=lambda square: board.distance(origin, square))] + [target] * (not there)
    return [target] if there and not world.satisfies(context.grounder.room(way)) else []


def attacks_diagram(context: Context, setup: Setup, by: int) -> Diagram:
    """The squares that one side attacks, with an arrow for every attack on a piece by either side."""
    engine = context.engine(setup)
    state, sides = engine.state(setup), [mask_of(setup.squares_of(side)) for side in (0, 1)]
    # A neutral piece attacks for the enemy of the side that asks.
    safe = sides[by] & ~setup.neutral | setup.walls | setup.holes
    second, attacked = context.ruleset.second_board, [0, 0]
    on_second = setup.attributes[second.plane] if second else 0
    # The enemy imagined on an empty square is on the first board, so the second is asked about with them swapped.
    states = [state, engine.state(_swapped(setup, second.plane))] if second else [state]
    for origin in bits(sides[by]):
        which = on_second >> origin & 1
        attacked[which] |= engine.targets(states[which], origin, 1 - by) & ~safe
    arrows = dict.fromkeys(
        (origin, target)
        for side in (0, 1)
        for origin in bits(sides[side])
        for target in bits(engine.targets(state, origin, 1 - side) & sides[1 - side])
    )
    caption = f"{SIDE_NAMES[setup.turn]} to move"
    signs = dict.fromkeys(bits(attacked[0] | attacked[1]), Sign.ATTACKED)
    return Diagram(setup, signs, caption, tuple(arrows), attacked_on=(attacked[0], attacked[1]))


def _swapped(setup: Setup, plane: int) -> Setup:
    """Each piece with an attribute if it lacked it, and without if it had it."""
    pieces = mask_of(square for square, code in enumerate(setup.cells) if code)
    planes = (mask ^ pieces * (at == plane) for at, mask in enumerate(setup.attributes))
    return setup._replace(attributes=tuple(planes))


def piece_diagrams(
    context: Context, kind: int, side: int = 0, origin: int | None = None
) -> Iterator[Diagram]:
    """A piece with just enough others around it to show what it can do, on as many boards as its clauses need."""
    piece, code = context.ruleset.pieces[kind], code_of(kind, side)
    about = piece.details.get("about")
    title = piece.name + (f": {about}" if about else "")
    wanted = {at for at, clause in enumerate(piece.clauses) if not clause.partner}
    blank, is_first = None, True
    while wanted or blank is None:
        square = _best_square(context, code, wanted) if origin is None else origin
        setup, shown = _Example(context, code, square, wanted).find()
        labels = dict.fromkeys(filter(None, (piece.clauses[at].label for at in sorted(shown))))
        caption = title if is_first else ", ".join([piece.name, *(labels or ["continued"])])
        diagram = moves_diagram(context, setup, square, caption)
        blank = blank or diagram
        if shown:
            is_first = False
            yield diagram
        wanted -= shown or _in_reach(context, code, square, wanted) or wanted
    if is_first:
        yield blank


class _Example:
    """The search for a board on which some of a piece's clauses give it legal moves."""

    def __init__(self, context: Context, code: int, origin: int, clauses: set[int]) -> None:
        self.context, self.origin, board = context, origin, context.ruleset.board
        cells = tuple(code if square == origin else EMPTY for square in range(board.size))
        self.alone = context.reader.setup(cells, code & 1)._replace(unmoved=1 << origin)
        ways = context.grounder.ways(code, origin, self.alone.diagram)
        self.ways = [way for way in ways if way.clause in clauses]
        self.ways.sort(key=lambda way: abs(board.distance(origin, way.action.target) - 9))
        own, clause_ways = context.ruleset.piece_of(code).clauses, context.grounder.clause_ways
        self.unrestrained = [way for at in clauses for way in clause_ways(code, origin, own[at], at)]

    def find(self) -> tuple[Setup, set[int]]:
        """The board, and the clauses that it shows."""
        alone = None
        with suppress(RuleError):  # The rules may speak of other pieces, such as the enemy king.
            alone = self._built_on(self.alone)
        if alone and alone[1]:
            return alone
        accompanied = self._built_on(_with_company(self.context, self.alone))
        if not accompanied[1] and (freed := self._freed((alone or accompanied)[0])):
            return self._built_on(freed)
        return accompanied if accompanied[1] else alone or accompanied

    def _freed(self, setup: Setup) -> Setup | None:
        """Where a rule of the game holds the piece still, the board with one more piece that lets it move most."""
        if self._targets(setup) or not any(_holds(self.context, setup, way) for way in self.ways):
            return None
        own = setup.cells[self.origin]
        for kind in (own >> 1, *_extras(self.context)[:_MOST_KINDS]):
            for code in (code_of(kind, 1 - (own & 1)), code_of(kind, own & 1)):
                boards = (setup.put(square, code) for square in _free_squares(self.context, setup, code))
                best = max(boards, key=lambda each: len(self._targets(each)), default=setup)
                if self._targets(best):
                    return best
        return None

    def _targets(self, setup: Setup) -> set[tuple[int, bool]]:
        """Those of the legal moves, each with whether a piece stands there."""
        engine = self.context.engine(setup)
        targets = (move.action.target for move in moves_from(engine, engine.state(setup), self.origin))
        return {(target, bool(setup.cells[target])) for target in targets}

    def _clauses(self, setup: Setup, ways: list[Way], targets: set[tuple[int, bool]]) -> set[int]:
        """Those that have a way which holds, to one of the targets."""
        squares = {square for square, _ in targets}
        return {w.clause for w in ways if w.action.target in squares and _holds(self.context, setup, w)}

    def _built_on(self, setup: Setup) -> tuple[Setup, set[int]]:
        bare = before = self._targets(setup)
        shown, added = self._clauses(setup, self.ways, bare), Counter[Onto]()
        for way in self.ways:
            target, captures = way.action.target, way.onto is Onto.ENEMY
            is_alike = not captures and (target, False) in bare
            has_enough = added[way.onto] >= (2 if captures else _MOST_EXAMPLES)
            if (way.clause in shown and (is_alike or has_enough)) or _holds(self.context, setup, way):
                continue
            for board in _boards_for(self.context, setup, way):
                after = self._targets(board)
                lost = {each for each in before - after if not board.cells[each[0]]}
                # A new piece may block a path. It must not take a move away by a rule, as a freezer would.
                if (
                    before - bare <= after
                    and any(square == target for square, _ in after - before)
                    and not self._clauses(board, self.unrestrained, lost)
                    and shown <= (now := self._clauses(board, self.ways, after))
                ):
                    setup, before, shown = board, after, now
                    added[way.onto] += 1
                    break
        return setup, shown


def _with_company(context: Context, setup: Setup) -> Setup:
    """A piece for each side, royal if the game has one, as near its own corner as it may stand."""
    ruleset = context.ruleset
    kind = min(ruleset.pieces.values(), key=lambda piece: not piece.royal).kind
    for side, view in enumerate(ruleset.board.views):
        if free := _free_squares(context, setup, code_of(kind, side)):
            setup = setup.put(min(free, key=lambda square: view.pair(square)[::-1]), code_of(kind, side))
    return setup


def _free_squares(context: Context, setup: Setup, code: int) -> list[int]:
    cells = context.ruleset.board.cells
    return [s for s in cells if not (setup.piece_on(s) or context.solver.misplacement(code, s))]


def _in_reach(context: Context, code: int, square: int, clauses: set[int]) -> set[int]:
    """Those of some clauses whose geometry gives a piece a move from a square."""
    own = context.ruleset.piece_of(code).clauses
    return {at for at in clauses if context.solver.reach(own[at], code, square)[0]}


def _can_enter(context: Context, code: int, square: int) -> bool:
    """Whether a piece could step onto a square, as a general can't outside his palace."""
    board = context.ruleset.board
    quiet = [clause for clause in context.ruleset.piece_of(code).clauses if clause.onto & Onto.EMPTY]
    origins = sorted(board.cells, key=lambda origin: board.distance(square, origin))
    reaches = (context.solver.reach(clause, code, origin)[0] for origin in origins for clause in quiet)
    return not quiet or any(targets >> square & 1 for targets in reaches)


def _best_square(context: Context, code: int, clauses: set[int]) -> int:
    """The most central of the squares from which the most clauses apply; if possible, one that it can enter."""
    board = context.ruleset.board
    centre = board.views[code & 1].index[(board.files + 1) // 2, (board.ranks + 1) // 2]
    best, most = centre, (0, False)
    for square in sorted(board.cells, key=lambda square: board.distance(centre, square)):
        if clauses and not context.solver.misplacement(code, square):
            count = len(_in_reach(context, code, square, clauses))
            if count and (count, True) > most and context.grounder.routes(code, square):
                if (merit := (count, _can_enter(context, code, square))) > most:
                    best, most = square, merit
                if merit == (len(clauses), True):
                    break
    return best


def _extras(context: Context) -> list[int]:
    """The kinds to put around a piece, the least valuable first."""
    pieces = list(context.ruleset.pieces.values())
    pieces.sort(key=lambda piece: (piece.royal, not piece.letter, int(piece.details.get("value", 99))))
    return [piece.kind for piece in pieces]


def _boards_for(context: Context, setup: Setup, way: Way) -> Iterator[Setup]:
    """Boards with a few more pieces, on which a way holds."""
    extras = _extras(context)
    for skipped in range(min(_MOST_KINDS, len(extras))):
        wanted = _wanted(context, setup, way, extras[skipped:] + extras[:skipped])
        choices = (added for count in range(1, 6) for added in combinations(wanted.items(), count))
        boards = map(setup.put_all, islice(choices, 300))
        holding = (board for board in boards if _holds(context, board, way))
        if (first := next(holding, None)) is None:
            return
        yield first
        yield from islice(holding, _MOST_BOARDS)


def _wanted(context: Context, setup: Setup, way: Way, kinds: list[int]) -> dict[int, int]:
    """For each free square that a way may need filled, the first piece that would do."""
    side, wanted = way.action.code & 1, dict[int, int]()
    codes = [code_of(kind, owner) for owner in (1 - side, side) for kind in kinds]
    for leaf in leaves(all_of([context.grounder.room(way), way.test])):
        if not isinstance(leaf, Cells) or _is_clear_path(leaf):
            continue
        fitting = [code for code in codes if leaf.code_set >> code & 1 or leaf.code_set == VACANT]
        for square in bits(leaf.mask):
            if not setup.piece_on(square) and not (square == way.action.target and way.onto is Onto.EITHER):
                for code in islice((c for c in fitting if not context.solver.misplacement(c, square)), 1):
                    wanted.setdefault(square, code)
    return wanted
