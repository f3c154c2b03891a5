"""A move's name in coordinates, on which the referee and the engine must agree."""

from collections.abc import Callable, Hashable, Sequence
from typing import NamedTuple

from chesslogic.language.core import PIECE
from chesslogic.language.dialects import Dialect
from chesslogic.language.ops import Op
from chesslogic.language.ruleset import CheckedRules
from chesslogic.model.board import NOWHERE, bits
from chesslogic.model.setup import WALL, Setup
from chesslogic.model.ways import Action, Effect

NULL_MOVE = "0000"
"""A pass with no piece to lend it a square."""
Results = Callable[[int], Setup]
Walls = Callable[[int], int]
"""By a move's index, the position after it, or just its walls."""


class Name(NamedTuple):
    text: str
    via: str = ""
    """What algebraic notation adds to the move for its further parts, and to tell it from its namesakes."""
    wall: int = NOWHERE
    gate: int = NOWHERE
    gated: int = 0
    """The code of the piece that comes from the hand onto `gate`."""


def naming_square(ruleset: CheckedRules, action: Action) -> int:
    """The square that a move's coordinates end with."""
    if action.partner == NOWHERE:
        return action.path[-1]
    # By its target, castling could be mistaken for a step, or for no move at all.
    by_partner = ruleset.castles_onto_partner or ruleset.board.distance(action.origin, action.target) < 4
    return action.partner if by_partner else action.target


def coordinates(ruleset: CheckedRules, action: Action) -> str:
    """As much of a move's name as its action tells."""
    if action.is_pass:
        return NULL_MOVE
    names = ruleset.board.names
    if action.origin == NOWHERE:
        return f"{ruleset.symbols[action.code].upper()}@{names[action.target]}"
    suffix = _promotion(ruleset, action) if action.lands != action.code else ""
    squares = (action.origin, *action.path[:-1], naming_square(ruleset, action))
    return "".join(names[square] for square in squares) + suffix


def identity(ruleset: CheckedRules, action: Action, after: Setup) -> Hashable:
    """Routes with the same ends and the same result are one move."""
    return action.origin, naming_square(ruleset, action), action.lands, after


def with_all_paths(ruleset: CheckedRules, routes: Sequence[tuple[Action, Setup]]) -> list[Action]:
    """Each route's action, given with its result, with the paths of all its move's routes, the shortest first."""
    paths: dict[Hashable, set[tuple[int, ...]]] = {}
    moves = [(action, identity(ruleset, action, after)) for action, after in routes]
    for action, key in moves:
        paths.setdefault(key, set()).add(action.path)
    ranked = {key: tuple(sorted(each, key=lambda path: (len(path), path))) for key, each in paths.items()}
    return [action._replace(paths=ranked[key]) if ranked[key][-1][1:] else action for action, key in moves]


def _promotion(ruleset: CheckedRules, action: Action) -> str:
    old, new = (ruleset.symbols[code].upper().strip("()") for code in (action.code, action.lands))
    if old == f"+{new}" and Dialect.FAIRY_STOCKFISH in ruleset.dialects:
        return "-"
    return "+" if new == f"+{old}" else as_suffix(ruleset, action.lands)


def as_suffix(ruleset: CheckedRules, code: int) -> str:
    symbol = ruleset.symbols[code].lower()
    return symbol if len(symbol) == 1 else f"={ruleset.piece_of(code).name.lower()}"


class Naming:
    """Names all the legal moves of a position together, since each must differ from the rest."""

    def __init__(self, ruleset: CheckedRules) -> None:
        self.ruleset, self._names = ruleset, ruleset.board.names
        self._always_walls = Dialect.WALLS in ruleset.dialects
        self._walls = self._always_walls or any(
            node.op == Op.CONST and node.type == PIECE and node.value == WALL
            for stage in ruleset.stages
            if stage.choice
            for rule in stage.effects
            if rule.effect is Effect.PUT
            for node in rule.arguments[0].walk()
        )
        self._gates = any(rule.effect is Effect.SPEND for stage in ruleset.stages for rule in stage.effects)
        self.has_parts = self._walls or self._gates or ruleset.has_paths
        """Whether a move's name may tell of more than its action, though it has no namesake."""

    def may_have_parts(self, before: Setup) -> bool:
        """Whether a move from this position may have a wall or a gate."""
        return self._walls or (self._gates and bool(before.hands))

    def names(
        self, before: Setup, actions: Sequence[Action], after: Results, walls: Walls | None = None
    ) -> list[Name]:
        """`after` is asked only where that matters. `walls` is a quicker way to that part of its answer."""
        names = [self._alone(before, action, after, at) for at, action in enumerate(actions)]
        for at, action in enumerate(actions) if self._walls else ():
            names[at] = self._with_wall(names[at], before, action, walls(at) if walls else after(at).walls)
        alike: dict[str, list[int]] = {}
        for at, name in enumerate(names):
            alike.setdefault(name.text, []).append(at)
        for namesakes in (each for each in alike.values() if each[1:]):
            results = {at: after(at) for at in namesakes}
            suffixes = _suffixes(self.ruleset, before, {results[at]: actions[at] for at in namesakes})
            for at, result in results.items():
                name, suffix = names[at], suffixes[result]
                names[at] = name._replace(text=name.text + suffix, via=name.via + suffix)
        return names

    def _alone(self, before: Setup, action: Action, after: Results, at: int) -> Name:
        name = Name(self._passing(before) if action.is_pass else coordinates(self.ruleset, action))
        may_gate = self._gates and before.hands and action.origin != NOWHERE and action.lands == action.code
        return self._with_gate(name, before, action, after(at)) if may_gate else name

    def _passing(self, before: Setup) -> str:
        own = before.squares_of(before.turn)
        royals = [square for square in own if self.ruleset.is_royal(before.cells[square])]
        return self._names[(royals or own)[0]] * 2 if own else NULL_MOVE

    def _with_gate(self, name: Name, before: Setup, action: Action, after: Setup) -> Name:
        """A piece has come from the hand if there is one more of its kind, on a square that the move left."""
        named = naming_square(self.ruleset, action)
        for gate, other in ((action.origin, named), (action.partner, action.origin)):
            code = after.cells[gate] if gate not in (NOWHERE, action.path[-1]) else 0
            if code and code in before.hands and after.cells.count(code) > before.cells.count(code):
                text = self._names[gate] + self._names[other] + as_suffix(self.ruleset, code)
                where = "" if action.partner == NOWHERE else self._names[gate]
                return Name(text, f"/{self.ruleset.symbols[code].upper()}{where}", gate=gate, gated=code)
        return name

    def _with_wall(self, name: Name, before: Setup, action: Action, walls_after: int) -> Name:
        walls, names = list(bits(walls_after & ~before.walls)), self._names
        if not action.is_pass:
            text, start = name.text, names[naming_square(self.ruleset, action)]
        elif walls:
            start = names[min(before.squares_of(before.turn) or walls)]
            text = start * 2
        else:
            return name
        if not walls:  # Fairy-Stockfish's text names the first square where a move has no wall.
            return name._replace(text=f"{text},{start}{names[0]}") if self._always_walls else name
        text += "".join(f",{start}{names[wall]}" for wall in walls)
        return Name(
            text, name.via + "".join([f",{names[s]}" for s in walls]), walls[0], name.gate, name.gated
        )


def _suffixes(ruleset: CheckedRules, before: Setup, namesakes: dict[Setup, Action]) -> dict[Setup, str]:
    """What tells apart moves with the same coordinates, by their results."""
    if len(namesakes) == 1:
        return dict.fromkeys(namesakes, "")
    by_changes: dict[tuple[int, ...], list[Setup]] = {}
    for after, action in namesakes.items():
        changed = (square for square, old in enumerate(before.cells) if old != after.cells[square])
        elsewhere = tuple(square for square in changed if square not in (action.origin, action.path[-1]))
        by_changes.setdefault(elsewhere, []).append(after)
    by_text: dict[str, list[Setup]] = {}
    for squares, rivals in by_changes.items():
        # Where a stage lets the player choose a piece, its letter says more than a number would.
        chosen = [s for s in squares if ruleset.stages and len({r.cells[s] >> 1 for r in rivals}) > 1]
        for after in rivals:
            letters = {s: as_suffix(ruleset, after.cells[s]) for s in chosen if after.cells[s]}
            text = "".join(f",{ruleset.board.names[s]}{letters.get(s, '')}" for s in squares)
            by_text.setdefault(text, []).append(after)
    return {
        after: text + f":{number}" * (len(peers) > 1)
        for text, peers in by_text.items()
        for number, after in enumerate(sorted(peers, key=lambda each: (each.cells, each.hands, each)), 1)
    }
