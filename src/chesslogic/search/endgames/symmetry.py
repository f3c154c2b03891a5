"""Whether a game is the same on a mirrored or turned board, or with the colours reversed.

It takes both symmetric ways and symmetric rules. The ways are compared in their tables, and the rules by their normal forms.
"""

from collections.abc import Callable, Iterator
from functools import cache as once
from functools import partial

from chesslogic.compiler.game import CompiledGame
from chesslogic.model.board import Board, bits, mask_of
from chesslogic.model.setup import Setup, code_of
from chesslogic.search.endgames.normal_forms import Form
from chesslogic.search.endgames.records import SYMMETRIES
from chesslogic.system import cache

_MIRRORED_RANKS, _HALF_TURN, _DIAGONAL = 2, 3, 4


def image(board: Board, symmetry: int, square: int) -> int:
    """A board that is not square has no images that exchange files and ranks; the result is then of no use."""
    file, rank = square % board.files, square // board.files
    file = board.files - 1 - file if symmetry & 1 else file
    rank = board.ranks - 1 - rank if symmetry & 2 else rank
    return file * board.files + rank if symmetry & 4 else rank * board.files + file


def _forms(compiled: CompiledGame, kinds: tuple[int, ...], side: int, symmetry: int) -> list[Form]:
    from chesslogic.search.endgames.rule_forms import RuleReader, forms_of

    # Black sees the board mirrored, and to that side one diagonal is the other.
    if side and symmetry & _DIAGONAL and not compiled.ruleset.board.turned:
        symmetry ^= _HALF_TURN
    reader = RuleReader(compiled.divider.solver.evaluators[side], kinds, symmetry)
    return list(forms_of(reader, compiled.divider, kinds, compiled.piece_set.tabled_restraints))


class Symmetries:
    """`has_symmetric_ways` says whether a symmetry turns the ways of one of the kernel's codes into those of another."""

    def __init__(
        self, compiled: CompiledGame, empty: Setup, has_symmetric_ways: Callable[[int, int, int], int]
    ) -> None:
        self._compiled, self._ruleset, self._board, self._empty = (
            compiled,
            compiled.ruleset,
            compiled.ruleset.board,
            empty,
        )
        self._has_symmetric_ways = has_symmetric_ways
        self._forms = once(partial(_forms, compiled))
        self._found: dict[tuple[int, ...], list[int]] = {}

    def _keeps_the_board(self, symmetry: int) -> bool:
        """With its walls and holes, and the first values of what each square remembers."""
        board, empty = self._board, self._empty
        masks = (board.everywhere, empty.walls, empty.holes)
        is_even = all(
            len(set(empty.variables[each.slots])) == 1 for each in self._ruleset.variables if each.per_square
        )
        return is_even and all(
            mask_of(image(board, symmetry, square) for square in bits(mask)) == mask for mask in masks
        )

    def _codes(self, kinds: tuple[int, ...], side: int) -> Iterator[int]:
        return (self._compiled.piece_set.own_codes[code_of(kind, side)] for kind in kinds)

    def _holds(self, kinds: tuple[int, ...], symmetry: int) -> bool:
        return (
            self._keeps_the_board(symmetry)
            and all(self._forms(kinds, side, 0) == self._forms(kinds, side, symmetry) for side in (0, 1))
            and all(
                self._has_symmetric_ways(code, symmetry, code)
                for side in (0, 1)
                for code in self._codes(kinds, side)
            )
        )

    def of_board(self, kinds: tuple[int, ...]) -> list[int]:
        """The symmetries that hold among these kinds."""
        if kinds not in self._found:
            name = self._compiled.cache_name("symmetries", repr(kinds))
            self._found[kinds] = cache.kept(name, partial(self._group, kinds))
        return self._found[kinds]

    def _group(self, kinds: tuple[int, ...]) -> list[int]:
        """They form a group, so only a few need checking."""
        board, squares = self._board, range(self._board.size)
        possible = range(SYMMETRIES if board.files == board.ranks else _DIAGONAL)
        images = {
            tuple(image(board, each, square) for square in squares): each for each in reversed(possible)
        }
        found = {tuple(squares)}
        for turned in sorted(images, key=images.__getitem__):
            if turned not in found and self._holds(kinds, images[turned]):
                found.add(turned)
                while new := {tuple(a[square] for square in b) for a in found for b in found} - found:
                    found |= new
        return sorted(images[each] for each in found)

    def of_colours(self, kinds: tuple[int, ...]) -> int | None:
        """The symmetry that goes with reversing the colours, if that leaves the game as it is among these kinds."""
        symmetry = _HALF_TURN if self._board.turned else _MIRRORED_RANKS
        is_alike = (
            bool(kinds)
            and not (self._ruleset.variables or self._compiled.game.has_neutrals)
            and self._keeps_the_board(symmetry)
            and self._forms(kinds, 0, 0) == self._forms(kinds, 1, 0)
            and all(self._has_symmetric_ways(code, symmetry, code ^ 1) for code in self._codes(kinds, 0))
        )
        return symmetry if is_alike else None
