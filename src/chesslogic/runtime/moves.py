"""The kernel's moves as users hold them."""

from collections.abc import Callable
from operator import attrgetter

from chesslogic.compiler.game import CompiledGame
from chesslogic.kernel import move_encoding
from chesslogic.model.board import NOWHERE
from chesslogic.model.move import Move
from chesslogic.model.setup import Setup
from chesslogic.model.ways import Action
from chesslogic.solver.coordinates import Name, Naming, Results, Walls, coordinates

CHOICE_SHIFT = 64
"""A move's number is the kernel's word for it, with its choices above."""
WORD = (1 << CHOICE_SHIFT) - 1
_MOST_KEPT = 200_000


class EngineMove(Move):
    __slots__ = ("action", "captures", "choice", "end", "home", "number", "via", "word")

    def __init__(self, home: "Moves", number: int, action: Action, name: Name) -> None:
        ruleset, names, path = home.ruleset, home.ruleset.board.names, action.path
        self.action = action
        """Without its effects."""
        self.end = path[-1] if action.partner == NOWHERE else NOWHERE
        """The square that algebraic notation writes it with. Castlings and passes have none."""
        self.home, self.number, self.via = home, number, name.via
        self.choice, self.word = divmod(number, 1 << CHOICE_SHIFT)
        self.captures = number & home.game.capture_flag != 0
        super().__init__(
            name.text,
            None if action.is_pass else ruleset.piece_of(action.code).name,
            None if action.origin == NOWHERE else names[action.origin],
            None if action.is_pass else names[path[-1]],
            ruleset.piece_of(action.lands).name if action.lands != action.code else None,
            None if name.wall == NOWHERE else names[name.wall],
            (names[name.gate], ruleset.piece_of(name.gated).name) if name.gated else None,
            tuple([names[square] for square in path[:-1]]) if path[1:] else (),
        )


class LazyMove(EngineMove):
    """A legal move whose name depends on the position. Few are ever asked theirs, so it is found on first use.

    `native.answers` makes these too.
    """

    __slots__ = ("_named", "namer", "state")

    def __init__(self, namer: "Callable[[bytes, int], EngineMove]", state: bytes, number: int) -> None:
        self.namer, self.state = namer, state
        self._named: EngineMove | None = None
        self.choice, self.word = divmod(number, 1 << CHOICE_SHIFT)

    @property
    def named(self) -> EngineMove:
        self._named = self._named or self.namer(self.state, self.word | self.choice << CHOICE_SHIFT)
        return self._named


for _field in {*Move.__slots__, *EngineMove.__slots__} - {"choice", "word"}:
    setattr(LazyMove, _field, property(attrgetter(f"named.{_field}")))


class Moves(dict[int, EngineMove]):
    """One game's moves by their numbers, each named for its action alone."""

    __slots__ = ("codes", "game", "naming", "need_position", "ruleset")

    def __init__(self, compiled: CompiledGame) -> None:
        self.game, self.ruleset = compiled.game, compiled.ruleset
        self.codes, self.naming = compiled.piece_set.ruleset_codes, Naming(self.ruleset)
        self.need_position = self.naming.has_parts or self.ruleset.passes
        """Whether a move with no namesake may still have to be `named`."""

    def __missing__(self, number: int) -> EngineMove:
        if len(self) > _MOST_KEPT:
            self.clear()
        action = self._action(number)
        move = EngineMove(self, number, action, Name(coordinates(self.ruleset, action)))
        return self.setdefault(number, move)

    def end_of(self, number: int) -> int:
        """A move's `end`, which no choice changes."""
        return self[number & WORD].end

    def _action(self, number: int) -> Action:
        game, codes = self.game, self.codes
        code, lands = move_encoding.mover_of(game, number), move_encoding.lands_of(game, number)
        origin, target = move_encoding.origin_of(game, number), move_encoding.target_of(game, number)
        if target == game.size:
            return Action(code, NOWHERE, NOWHERE, code, NOWHERE, ())
        way = move_encoding.way_of(game, number)
        partner = game.ways[way].partner if number & game.castling_flag else NOWHERE
        return Action(
            codes[code], NOWHERE if origin == game.size else origin, target, codes[lands], partner, ()
        )

    def named(
        self,
        plain: list[EngineMove],
        actions: list[Action],
        before: Setup,
        after: Results,
        walls: Walls | None = None,
    ) -> list[EngineMove]:
        """A position's moves with their whole actions and names. With each move, `plain` must have its namesakes."""
        names = self.naming.names(before, actions, after, walls)
        return [
            move
            if name.text == move.uci() and not name.via and action == move.action
            else EngineMove(self, move.number, action, name)
            for move, action, name in zip(plain, actions, names, strict=True)
        ]
