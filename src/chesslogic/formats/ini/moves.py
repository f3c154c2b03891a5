"""Each type's ways of moving, with en passant and the moves that an option adds."""

from functools import cached_property

from chesslogic.formats.betza.lines import StraightMove, clause_of, passing_capture, victims
from chesslogic.formats.betza.steps import steps_text, symmetric
from chesslogic.formats.ini.draft import Region, RuleDraft
from chesslogic.formats.ini.options import mobility
from chesslogic.formats.ini.types import Type
from chesslogic.formats.rule_text import both, for_sides, holds, listed, provided
from chesslogic.model.board import Pair

_DIAGONALS = frozenset(symmetric(1, 1))
_FORWARD = frozenset([(-1, 1), (1, 1)])
_ON_THE_LINES: dict[str, StraightMove] = {
    Type.WAZIR: StraightMove("along the lines", _DIAGONALS),
    Type.SOLDIER: StraightMove("along the lines", _FORWARD),
    Type.ROOK: StraightMove("along the lines", _DIAGONALS, reach=0),
    Type.JANGGI_CANNON: StraightMove("along the lines", _DIAGONALS, reach=0, manner="p"),
}


def _and(*tests: str) -> str:
    """More tests, to follow a clause's own."""
    return both("true", *tests).removeprefix("true")


class ClauseWriter:
    def __init__(self, draft: RuleDraft) -> None:
        self.draft, self.pieces, self.variant = draft, draft.pieces, draft.variant
        regions = {2: draft.region("doubleStepRegion"), 3: draft.region("tripleStepRegion")}
        self._long_steps = {length: region for length, region in regions.items() if any(region)}
        self._has_first_leaps = self.variant.flag("cambodianMoves") and self.variant.flag("gating")
        # Where a side's moves leave marks is the other side's region.
        self._marked = draft.region("enPassantRegion")[::-1]
        self._takers = [set(self.variant.types("enPassantTypes", side)) - {Type.PAWN} for side in (0, 1)]
        if any(self._marked) and (any(self._takers) or any(map(self._jumps, self.pieces.types))):
            draft.words.append("all-marks")

    def _jumps(self, piece_type: str) -> set[Pair]:
        """The initial moves that are no ordinary ones."""
        if 2 not in self._long_steps:
            return set()
        return self.pieces.quiet_offsets(piece_type, initial=True) - self.pieces.quiet_offsets(piece_type)

    @cached_property
    def _behind(self) -> set[Pair]:
        """From where a capture en passant lands to its victim."""
        jumps = {jump for each in self.pieces.types for jump in self._jumps(each)}
        jumps |= {(0, length) for length in self._long_steps if Type.PAWN in self.pieces.types}
        lines = {(x, y) for x, y in jumps if 0 in (x, y) or abs(x) == abs(y)}
        # Black's jumps are White's turned, so a mirrored view sees their mirror image.
        if not self.draft.turned:
            lines |= {(-x, y) for x, y in lines}
        return victims(lines) if any(self._marked) else set()

    def passant_squares(self, piece_type: str, side: int) -> set[Pair]:
        """Where a piece of this type might land by a capture en passant."""
        if not self._behind or piece_type not in (Type.PAWN, *self._takers[side]):
            return set()
        way = 1 if side else -1
        starts = ((s, length) for length, region in self._long_steps.items() for s in region[1 - side])
        passed = {(file, rank + way * n) for (file, rank), length in starts for n in range(1, length)}
        return passed & self._marked[1 - side]

    def mobility(self, piece_type: str) -> Region:
        return [self.variant.region(mobility(piece_type, side)) or self.variant.squares for side in (0, 1)]

    def clauses(self, piece_type: str, limit: str) -> list[str]:
        """`limit` is a test of the target that every move must pass."""
        found = self._pawn(limit) if piece_type == Type.PAWN else self._piece(piece_type, limit)
        return [*found, *self._en_passant(piece_type, limit), *self._leaps(piece_type)]

    def _pawn(self, limit: str) -> list[str]:
        found = [f'moves "step" if dx == 0 and dy == 1{_and(limit)}']
        for length, region in self._long_steps.items():
            label = "double" if length == 2 else "triple"
            start = self.draft.inside("from", region, f"{label.title()}StepZone")
            marks = "".join(self._pawn_mark(n, length, region) for n in range(1, length))
            tests = _and(start, "clear(from, to)", limit)
            found.append(f'moves "{label} step" if dx == 0 and dy == {length}{tests}{marks}')
        return [*found, f'captures "capture" if abs(dx) == 1 and dy == 1{_and(limit)}']

    def _pawn_mark(self, back: int, length: int, region: Region) -> str:
        square, tests = f"to - (0, {back})", []
        ahead = (length - back, back - length)
        passed = [{(f, r + ahead[side]) for f, r in region[side]} & self.variant.squares for side in (0, 1)]
        if not any(passed[side] & self._marked[side] for side in (0, 1)):
            return ""
        if not all(passed[side] <= self._marked[side] for side in (0, 1)):
            tests.append(self.draft.inside(f"({square})", self._marked, "EnPassantZone"))
        if "all-marks" in self.draft.words and not all(self._takers):
            pawn = f"enemy(s) and {holds('s', self.pieces.named(Type.PAWN))}"
            near = f"any({pawn} for s in [to + (-1, {1 - back}), to + (1, {1 - back})])"
            sides = [1 - side for side in (0, 1) if self._takers[side]]
            tests.append(f"{for_sides(sides)} or {near}" if sides else near)
        return f"\n  then mark {square}{provided(*tests)}"

    def _piece(self, piece_type: str, limit: str) -> list[str]:
        draft, moves, tests = self.draft, self.pieces.moves_of(piece_type), [limit]
        moves_as = self.variant.word("kingMoves") if piece_type == Type.KING else piece_type
        if piece_type == Type.JANGGI_CANNON:
            cannon = holds("s", self.pieces.named(piece_type))
            tests.append(f"not any({cannon} for s in between(from, to) + [to])")
        found = [self._clause(piece_type, move, tests) for move in moves]
        if piece_type == Type.SOLDIER and (rank := self.variant.number("soldierPromotionRank")) > 1:
            found = [
                f'goes "step" if dx == 0 and dy == 1{_and(limit)}',
                f'goes "sideways step" if abs(dx) == 1 and dy == 0 and from.rank >= {rank}{_and(limit)}',
            ]
        if (lines := self.variant.region("diagonalLines")) and moves_as in _ON_THE_LINES:
            zone = draft.zone("Lines", [lines, lines])
            also = _and(f"from in {zone}", f"to in {zone}", *tests)
            found.append(clause_of(_ON_THE_LINES[moves_as], draft.turned, also, terse=True))
        return [clause for clause in found if clause]

    def _clause(self, piece_type: str, move: StraightMove, tests: list[str]) -> str:
        draft = self.draft
        if not move.initial:
            return clause_of(move, draft.turned, _and(*tests), terse=True)
        offsets = move.offsets(self.variant.longest)
        if not offsets & self._jumps(piece_type):
            return ""
        usual = offsets - self._jumps(piece_type)
        also = _and(
            draft.inside("from", self._long_steps[2], "DoubleStepZone"),
            f"to - from not in {steps_text(usual, draft.turned)}" if usual else "",
            *tests,
        )
        if any(self._marked):
            region = draft.inside("s", self._marked, "EnPassantZone")
            also += f"\n  then mark s for s in between(from, to) + [to]{provided(region)}"
        return clause_of(move, draft.turned, also, terse=True)

    def _en_passant(self, piece_type: str, limit: str) -> list[str]:
        sides = [side for side in (0, 1) if piece_type in (Type.PAWN, *self._takers[side])]
        if not self._behind or not sides or piece_type == Type.KING:
            return []
        quiet, turned = self.pieces.quiet_offsets(piece_type), self.draft.turned
        moves = [move._replace(steps=move.steps - quiet) for move in self.pieces.moves_of(piece_type)]
        straight = {(x, y) for x, y in self._behind if x == 0 and y < 0}
        slanted, tests, found = self._behind - straight, [for_sides(sides), limit], []
        for move in (move for move in moves if move.steps and move.captures):
            if slanted:
                found.append(passing_capture(move, turned, slanted, _and(*tests)))
            if straight:
                taken = f"not any(marked(to + v) and enemy(to + v) for v in {steps_text(slanted, turned)})"
                found.append(self._from_behind(move, straight, [*tests, taken if slanted else ""]))
        return found

    def _from_behind(self, move: StraightMove, behind: set[Pair], tests: list[str]) -> str:
        """The victim is the nearest piece behind the square."""
        victim, unknowns = "to - (0, 1)", ""
        if len(behind) > 1:
            victim, unknowns = "to + v", f"v in {sorted(behind)}"
            tests = [*tests, "clear(to, to + v)"]
        if not any(map(self._jumps, self.pieces.types)):
            tests = [*tests, holds(victim, self.pieces.named(Type.PAWN))]
        also = f"{_and('marked(to)', f'enemy({victim})', *tests)}\n  then remove {victim}"
        return clause_of(move.en_passant, self.draft.turned, also, terse=True, unknowns=unknowns)

    def _leaps(self, piece_type: str) -> list[str]:
        """The king's line of sight, and the first moves of Cambodian chess."""
        variant, found = self.variant, []
        if piece_type == Type.KING and variant.flag("flyingGeneral"):
            king = holds("to", self.pieces.named(Type.KING))
            found.append(f'captures "facing kings" if (dx == 0 or dy == 0) and {king} and clear(from, to)')
        if piece_type == Type.FERS and self._has_first_leaps:
            found.append('moves "first leap" if dx == 0 and dy == 2 and unmoved(from)')
        if piece_type == Type.KING and self._has_first_leaps:
            leap = "abs(dx) == 2 and dy == 1"
            found.append(f'moves "first leap" if {leap} and unmoved(from) and not attacked(from)')
        return found

    def add_rules(self) -> None:
        rooks = self.pieces.named(Type.ROOK)
        if self._has_first_leaps and rooks:
            self.draft.rule(
                f'on finish "a rook in line spoils the king\'s leap" if mover in {listed(rooks)}\n'
                "  then strip unmoved from s for s in (1, ranks)..(files, ranks)\n"
                "    if enemy(s) and royal(s) and (s.file == to.file or s.rank == to.rank)",
            )
