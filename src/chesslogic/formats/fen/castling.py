"""Castling rights, as FEN has them and as the rules do: which pieces are still unmoved."""

from functools import cached_property
from itertools import product

from chesslogic.language.dialects import Dialect
from chesslogic.model.board import FILE_LETTERS, bits, mask_of
from chesslogic.model.setup import Setup, code_of
from chesslogic.runtime.runtime import Runtime
from chesslogic.solver.clauses import DEEPEST
from chesslogic.system import cache


class CastlingRights:
    """A right is a pair of squares, the castler's and the partner's, that some `castles` clause fits."""

    def __init__(self, runtime: Runtime) -> None:
        self.solver, self.ruleset = runtime.solver, runtime.ruleset
        self._clauses = {
            piece.kind: clauses
            for piece in self.ruleset.pieces.values()
            if (clauses := [clause for clause in piece.clauses if clause.partner])
        }

    @cached_property
    def _fits(self) -> dict[tuple[int, int, int, int], bool]:
        """What the solver has said so far. With the cache's, reading the usual rights needs no solver."""
        return cache.load(f"castling {self.ruleset.digest}") or {}

    @cached_property
    def ranks(self) -> list[int]:
        """For each side, the squares of the ranks on which it can castle."""
        board, found = self.ruleset.board, [0, 0]
        for (kind, clauses), side, square in product(self._clauses.items(), (0, 1), board.cells):
            if any(self.solver.reach(clause, code_of(kind, side), square)[0] for clause in clauses):
                found[side] |= board.rank_mask(square // board.files)
        return found

    def possible(self, cells: tuple[int, ...], among: int = -1, neutral: int = 0) -> list[tuple[int, int]]:
        """The rights that these squares' pieces would have if they had never moved, in square order."""
        return [right for right, _ in self._with_sides(cells, among, neutral)]

    def _with_sides(
        self, cells: tuple[int, ...], among: int, neutral: int
    ) -> list[tuple[tuple[int, int], int]]:
        if not self._clauses:
            return []
        board = self.ruleset.board
        return [
            ((castler, partner), side)
            for castler in bits(among & board.everywhere)
            if cells[castler] >> 1 in self._clauses
            for side in ((0, 1) if neutral >> castler & 1 else (cells[castler] & 1,))
            for partner in bits(among & board.rank_mask(castler // board.files))
            if (code := cells[partner] | side & neutral >> partner)
            and code & 1 == side
            and self._fit(cells[castler] | side, castler, code, partner)
        ]

    def lone(self, cells: tuple[int, ...], among: int = -1, neutral: int = 0) -> int:
        """The pieces that could castle later though they have no right now, if they have never moved.

        There are none unless the rules can bring an unmoved piece into play, or lend castling.
        """
        if not self.ruleset.may_castle_later:
            return 0
        occupied = (square for square in bits(among & self.ruleset.board.everywhere) if cells[square])
        if self.ruleset.borrowed_castling:
            return mask_of(occupied)
        codes = ((s, code) for s in occupied for code in {cells[s], cells[s] | neutral >> s & 1})
        return mask_of(square for square, code in codes if self._awaits(code, square))

    def _awaits(self, code: int, square: int) -> bool:
        files = self.ruleset.board.files
        return code >> 1 in self._clauses or any(
            self._fit(code_of(kind, code & 1), castler, code, square)
            for kind in self._clauses
            for castler in bits(self.ruleset.board.rank_mask(square // files) & ~(1 << square))
        )

    def is_plain(self, cells: tuple[int, ...]) -> bool:
        """Whether a letter can mean only one castler."""
        codes = (code_of(kind, side) for kind in self._clauses for side in (0, 1))
        return len(self._clauses) < 2 and all(cells.count(code) < 2 for code in codes)

    def _fit(self, code: int, castler: int, partner_code: int, partner: int) -> bool:
        """Ask the solver, on a board with these two pieces alone, and whatever may come to attack them."""
        key = (code, castler, partner_code, partner)
        if key not in self._fits:
            pair = {partner: partner_code, castler: code}
            alone = tuple(pair.get(square, 0) for square in range(self.ruleset.board.size))
            setup = self.solver.completed(Setup(alone, code & 1, mask_of(pair)))._replace(walls=0, holes=0)
            world = self.solver.lifted(setup, castler, DEEPEST - 1)
            self._fits[key] = any(
                route.action.partner == partner
                for clause in self._clauses[code >> 1]
                if self.solver.reach(clause, code, castler)[0]
                for route in self.solver.routes_in(world, code, castler, clause, None)
            )
            cache.save_later(f"castling {self.ruleset.digest}", self._fits.copy)
        return self._fits[key]

    def read(self, cells: tuple[int, ...], letter: str, neutral: int = 0) -> tuple[int, int] | None:
        """The right that one letter of FEN, X-FEN or Shredder-FEN names, if it can stand."""
        side, files = int(letter.islower()), self.ruleset.board.files
        if side and neutral:
            cells = tuple(code | neutral >> square & 1 for square, code in enumerate(cells))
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
                    other = cells[partner]
                    if other and other & 1 == side and self._fit(code, castler, other, partner):
                        return castler, partner
        return None

    def gate_rank(self, side: int) -> int:
        """The squares where a side's unmoved pieces are listed by file, in a game that has gates."""
        board = self.ruleset.board
        return board.rank_mask(side * (board.ranks - 1)) if self.ruleset.has_gates else 0

    def _open_rank(self, setup: Setup, side: int) -> int:
        """Gates that serve only to bring in a hand that is never refilled close when it is empty."""
        is_spent = self.ruleset.hands_only_shrink and not any(code & 1 == side for code in setup.hands)
        return 0 if is_spent else self.gate_rank(side)

    def gates(self, setup: Setup, side: int) -> int:
        ranked = bits(setup.unmoved & self._open_rank(setup, side))
        return mask_of(square for square in ranked if setup.belongs(square, side))

    def unmoved_by(self, setup: Setup, letter: str) -> int:
        """The pieces that a letter of the castling field says are unmoved; none if it can't stand."""
        side, board = int(letter.islower()), self.ruleset.board
        if letter not in "KQkq" and (rank := self._open_rank(setup, side)):
            gate = rank & board.file_mask(FILE_LETTERS.index(letter.lower()))
            return gate * setup.belongs(gate.bit_length() - 1, side)
        return mask_of(self.read(setup.cells, letter, setup.neutral) or ())

    def written(self, setup: Setup, shredder: bool = False) -> str:
        """X-FEN: K or Q for the outermost partner, else its file. Gates that these don't imply follow."""
        letters, implied, files = [], 0, self.ruleset.board.files
        shredder = shredder or Dialect.SHREDDER in self.ruleset.dialects
        for (castler, partner), side in reversed(self._with_sides(setup.cells, setup.unmoved, setup.neutral)):
            case = str.lower if side else str.upper
            wing = case("k" if partner > castler else "q")
            outermost = not shredder and self.read(setup.cells, wing, setup.neutral) == (castler, partner)
            letters.append(wing if outermost else case(FILE_LETTERS[partner % files]))
            implied |= 1 << partner | outermost << castler
        for side, case in enumerate((str.upper, str.lower)):
            letters += [case(FILE_LETTERS[s % files]) for s in bits(self.gates(setup, side) & ~implied)]
        return "".join(sorted(letters, key=str.islower)) or "-"
