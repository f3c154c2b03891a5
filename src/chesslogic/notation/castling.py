"""Castling rights, as FEN has them and as the rules do: which pieces are still unmoved."""

from chesslogic.model.board import FILE_LETTERS, bits
from chesslogic.model.setup import Setup
from chesslogic.runtime.runtime import Runtime


class CastlingRights:
    """A right is a pair of squares, the castler's and the partner's, that some `castles` clause fits."""

    def __init__(self, runtime: Runtime) -> None:
        self.solver, self.book = runtime.solver, runtime.book
        self._clauses = {
            piece.kind: clauses
            for piece in self.book.pieces.values()
            if (clauses := [clause for clause in piece.clauses if clause.partner])
        }
        self._fits: dict[tuple[int, int, int, int], bool] = {}

    def possible(self, cells: tuple[int, ...], among: int = -1) -> list[tuple[int, int]]:
        """The rights that these squares' pieces would have if they had never moved, in square order."""
        if not self._clauses:
            return []
        board = self.book.board
        return [
            (castler, partner)
            for castler in bits(among & board.everywhere)
            if cells[castler] >> 1 in self._clauses
            for partner in bits(among & board.rank_mask(castler // board.files))
            if cells[partner]
            and cells[partner] & 1 == cells[castler] & 1
            and self._fit(cells, castler, partner)
        ]

    def _fit(self, cells: tuple[int, ...], castler: int, partner: int) -> bool:
        """Ask the solver, on a board with these two pieces alone."""
        key = (cells[castler], castler, cells[partner], partner)
        if key not in self._fits:
            code = cells[castler]
            alone = tuple(cell if square in (castler, partner) else 0 for square, cell in enumerate(cells))
            setup = self.solver.completed(Setup(alone, code & 1, 1 << castler | 1 << partner))._replace(
                walls=0, holes=0
            )
            routes = (
                r for c in self._clauses[code >> 1] for r in self.solver.routes(setup, code, castler, c)
            )
            self._fits[key] = any(route.action.partner == partner for route in routes)
        return self._fits[key]

    def read(self, cells: tuple[int, ...], letter: str) -> tuple[int, int] | None:
        """The right that one letter of FEN, X-FEN or Shredder-FEN names, if it can stand."""
        side, files = int(letter.islower()), self.book.board.files
        for castler, code in enumerate(cells):
            if code >> 1 in self._clauses and code & 1 == side:
                rank = range(castler - castler % files, castler - castler % files + files)
                if letter in "Kk":
                    partners = [square for square in reversed(rank) if square > castler]
                elif letter in "Qq":
                    partners = [square for square in rank if square < castler]
                else:
                    partners = [s for s in rank if FILE_LETTERS[s % files] == letter.lower() and s != castler]
                for partner in partners:
                    if cells[partner] and cells[partner] & 1 == side and self._fit(cells, castler, partner):
                        return castler, partner
        return None

    def written(self, setup: Setup, shredder: bool = False) -> str:
        """X-FEN: K or Q for the outermost partner, else its file."""
        letters = []
        for castler, partner in reversed(self.possible(setup.cells, setup.unmoved)):
            case = str.lower if setup.cells[castler] & 1 else str.upper
            wing = case("k" if partner > castler else "q")
            outermost = not shredder and self.read(setup.cells, wing) == (castler, partner)
            letters.append(wing if outermost else case(FILE_LETTERS[partner % self.book.board.files]))
        return "".join(sorted(letters, key=str.islower)) or "-"
