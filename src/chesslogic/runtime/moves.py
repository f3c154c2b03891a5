"""The kernel's moves as users hold them."""

from chesslogic.compiler.game import CompiledGame
from chesslogic.kernel import moves
from chesslogic.model.board import NOWHERE
from chesslogic.model.move import Move
from chesslogic.model.ways import Action
from chesslogic.solver.actions import coordinates

CHOICE_SHIFT = 64
"""A move's number is the kernel's word for it, with its choices above."""
_MOST_KEPT = 200_000


class EngineMove(Move):
    __slots__ = ("action", "captures", "choice", "home", "number", "via", "word")

    def __init__(self, home: "Moves", number: int, via: str = "") -> None:
        game, book, codes = home.game, home.book, home.codes
        code, lands = codes[moves.mover_of(game, number)], codes[moves.lands_of(game, number)]
        origin, target, names = moves.origin_of(game, number), moves.target_of(game, number), book.board.names
        origin = NOWHERE if origin == game.size else origin
        partner = game.ways[moves.way_of(game, number)].partner if number & game.castling_flag else NOWHERE
        self.action = Action(code, origin, target, lands, partner, ())
        """Without its effects."""
        self.home, self.number, self.via = home, number, via
        self.choice, self.word = divmod(number, 1 << CHOICE_SHIFT)
        self.captures = number & game.capture_flag != 0
        super().__init__(
            coordinates(book, self.action) + via,
            book.piece_of(code).name,
            None if origin == NOWHERE else names[origin],
            names[target],
            book.piece_of(lands).name if lands != code else None,
        )


class Moves(dict[int, EngineMove]):
    """One game's moves by their numbers."""

    __slots__ = ("book", "codes", "game")

    def __init__(self, compiled: CompiledGame) -> None:
        self.game, self.book, self.codes = compiled.game, compiled.book, compiled.cast.book_codes

    def __missing__(self, number: int) -> EngineMove:
        if len(self) > _MOST_KEPT:
            self.clear()
        return self.setdefault(number, EngineMove(self, number))
