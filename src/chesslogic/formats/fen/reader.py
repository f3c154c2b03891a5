"""Reading a position, in any of the forms that people write one."""

import re
from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from chesslogic.formats.fen.castling import CastlingRights
from chesslogic.formats.fen.en_passant import Marks
from chesslogic.formats.fen.fields import Fields, counters_of, fields_of, hands_of, with_tallies
from chesslogic.formats.fen.operations import with_operations
from chesslogic.formats.fen.pieces import OBSTACLES, Placement, code_named
from chesslogic.model.board import SIDE_NAMES, mask_of
from chesslogic.model.errors import PositionError
from chesslogic.model.setup import UNMOVED_BIT, Setup
from chesslogic.model.source import Source, Span
from chesslogic.runtime.runtime import Runtime
from chesslogic.syntax.attributes import BRACES
from chesslogic.syntax.epd import operations_of
from chesslogic.syntax.fen import FenText, braces_of, parse_fen, parse_rank
from chesslogic.syntax.grid import Grid, lines_of, parse_grid, stated_turn, turn_in_title
from chesslogic.syntax.tree import Word
from chesslogic.system.cache import kept

if TYPE_CHECKING:
    from chesslogic.syntax.problems import ListedPiece

# These two are slow to compile, and are needed only for a text that begins with a side.
_PIECE_LIST = r"(?i)\s*(pieces\s+)?(white|black|neutral):?\s+[\w()]*[a-z]\d+\b(?![^\n]*\n[^\n]*[_/])"
_WITH_ATTRIBUTES = (
    r"(?i)\s*(pieces\s+)?(white|black|neutral):?\s+(?!to\s)([a-z_]+[ \t]+)+[\w()]*[a-z]\d+\b[^/]*\Z"
)
"""A piece list that begins with attributes, or a grid's title."""
_AFTER_THE_TURN = re.compile(r"(?<=[^\s/_.]\s[wbr])\s.*")


class Said(NamedTuple):
    """Which of a position's optional parts its text states."""

    fields: int = 1
    """How many of a FEN's, counting the placement."""
    attributes: tuple[tuple[int, int], ...] = ()
    """Squares, each with the bits of a piece that its braces speak of."""
    opcodes: tuple[str, ...] = ()

    @property
    def has_rights(self) -> bool:
        return self.fields > 2


class Reading(NamedTuple):
    setup: Setup
    turn_given: bool
    is_grid: bool
    warnings: tuple[str, ...] = ()
    start: Setup | None = None
    """The game's start, where the form of the text implies play from there: a FEN's does."""
    said: Said = Said()

    @classmethod
    def of_setup(cls, setup: Setup, start: Setup | None = None) -> "Reading":
        """Of a position that is known in full, as if from a FEN that states its turn and its rights."""
        return cls(setup, True, False, start=start, said=Said(4))


class PositionReader:
    def __init__(self, runtime: Runtime) -> None:
        self.runtime, self.ruleset, self.board = runtime, runtime.ruleset, runtime.ruleset.board
        self.castling = CastlingRights(runtime)
        self.marks = Marks(runtime)
        self._codes = {"": 0}

    def code(self, symbol: str, span: Span | None) -> int:
        if symbol not in self._codes:
            self._codes[symbol] = code_named(self.ruleset, symbol, span)
        return self._codes[symbol]

    def _put(self, placement: Placement, square: int, symbol: Word, braces: Word | None) -> None:
        if braces or symbol.text in OBSTACLES:
            placement.put(square, symbol, braces)
        else:
            placement.cells[square] = self.code(*symbol)

    @cached_property
    def start(self) -> Reading:
        return kept(f"start {self.ruleset.digest} {self.ruleset.name}", self._read_start)

    def _read_start(self) -> Reading:
        word = self.ruleset.start
        if word is None:
            raise PositionError(
                f"{self.ruleset.name} has no start position; give a position, or add a `start` line"
            )
        try:
            reading = self._fen(word.span, is_start=True)
        except PositionError as error:
            message = f"the start position doesn't fit {self.ruleset.name}: {error.message}"
            raise PositionError(message, error.span) from None
        # A game that takes castling away need not restate the start that it inherits.
        return reading if self.ruleset.program.is_own(word.span) else reading._replace(warnings=())

    @cached_property
    def start_setup(self) -> Setup | None:
        try:
            return self.start.setup
        except PositionError:
            return None

    def read(self, given: Source | Span) -> Reading:
        text = given.whole if isinstance(given, Source) else given
        lines = lines_of(text)
        if text.text.lower() in ("start", "startpos"):
            return self.start._replace(said=Said())
        if lines and lines[0].text.lower().startswith("beginproblem"):
            message = "this is Popeye's input; read it with chesslogic.read_problems"
            raise PositionError(message, lines[0])
        has_rows = len(lines) > 1 and self._has_rows(lines)
        forms = [_PIECE_LIST, *[_WITH_ATTRIBUTES] * (not has_rows)]
        is_worded = text.text.lower().startswith(("pieces", "white", "black", "neutral"))
        if is_worded and any(re.match(form, text.written) for form in forms):
            from chesslogic.syntax.problems import parse_piece_list

            return self._problem(parse_piece_list(text))
        if len(lines) == 1:
            from chesslogic.formats.fen.addresses import linked_position

            if linked := linked_position(self.ruleset, lines[0]):
                return self._linked(*linked)
        elif "+---" in text.written:
            from chesslogic.syntax.popeye_diagram import parse_diagram

            if diagram := parse_diagram(lines, self.board):
                return self._problem(*diagram)
        fens = [line for line in lines if self._looks_like_fen(line, alone=len(lines) == 1)]
        if not fens or has_rows:
            return self.from_grid(self.grid(text))
        if len(fens) > 1:
            raise PositionError("this is a second position; give one at a time", fens[1])
        for line in lines[lines.index(fens[0]) + 1 :]:
            if turn_in_title(line) is None and not line.text.startswith("#"):
                raise PositionError("nothing more is expected after the FEN", line)
        return self._fen(fens[0], stated_turn(lines) if lines[1:] else None)

    def _linked(self, fen: Span, warnings: tuple[str, ...]) -> Reading:
        try:
            reading = self._fen(fen)
        except PositionError as error:
            raise PositionError("; ".join([error.message, *warnings]), error.span) from None
        return reading._replace(warnings=warnings + reading.warnings)

    def _problem(self, pieces: "list[ListedPiece]", conditions: Sequence[str] = ()) -> Reading:
        from chesslogic.formats.fen.piece_lists import setup_of

        warnings = tuple(f"'{text}' is not read; conditions go in --rules" for text in conditions)
        return Reading(setup_of(self, pieces), False, False, warnings)

    def _has_rows(self, lines: list[Span]) -> bool:
        return sum(any(mark in line.text for mark in "_.·") for line in lines) * 2 > self.board.ranks

    def _looks_like_fen(self, line: Span, alone: bool) -> bool:
        text = BRACES.sub(lambda braces: braces[0] * ("/" in braces[0]), line.written)
        if "/" in (fields := _AFTER_THE_TURN.sub("", text)):
            text = fields  # An EPD operation may hold anything.
        placement = max(text.split(), key=lambda word: word.count("/"))
        if "." in placement or "__" in placement or "_ " in text or "/_" in placement:
            return False
        if self.board.ranks == 1:
            is_full = len(placement) >= self.board.files and text.split()[1:2] in (["w"], ["b"])
            return alone and (is_full or any(c.isdigit() for c in placement))
        return placement.count("/") >= (1 if alone else min(3, self.board.ranks - 1))

    def grid(self, text: Span) -> Grid:
        return parse_grid(text, self.board, self.ruleset.knows, 2 if self.ruleset.second_board else 1)

    def from_grid(self, grid: Grid) -> Reading:
        """Without its `state:` line a grid says nothing of the past, so it has no castling rights."""
        placement = Placement(self.ruleset)
        for square, cell in enumerate(grid.cells):
            self._put(placement, square, Word(cell.symbol, cell.span), cell.braces)
            placement.promoted |= cell.promoted << square
        placement.put_on_second_board(grid.second)
        if grid.state:
            fen = parse_fen(grid.state)
            # The label has been read as one rank, and stands for them all.
            fen = fen._replace(ranks=fen.ranks * self.board.ranks)
            return self._with_fields(placement, fen, fields_of(self.ruleset, fen), grid.turn, is_start=False)
        setup = self._placed(placement, grid.turn or 0)
        setup = setup._replace(unmoved=placement.flagged(setup.unmoved, UNMOVED_BIT))
        # A neutral piece has no letter case, so a grid with one is no puzzle in one case.
        return Reading(setup, grid.turn is not None, not setup.neutral, said=Said(1, placement.spoken_of()))

    def setup(self, cells: tuple[int, ...], turn: int, is_start: bool = False) -> Setup:
        """A position from its placement alone."""
        ruleset = self.ruleset
        diagram = tuple(sorted({code >> 1 for code in cells if code})) if ruleset.reads_diagram else ()
        unmoved = self._at_home(cells, is_start)
        return self.runtime.solver.completed(Setup(cells, turn, unmoved, diagram=diagram))

    def _placed(self, placement: Placement, turn: int, is_start: bool = False) -> Setup:
        setup = placement.placed(self.setup(tuple(placement.cells), turn, is_start))
        if not self.ruleset.tracks_promoted:
            return setup
        return setup._replace(promoted=placement.promoted | self.faces(setup.cells))

    def _at_home(self, cells: tuple[int, ...], is_start: bool) -> int:
        """Castling aside, a piece counts as unmoved if it stands where it starts the game."""
        if not self.ruleset.unmoved_codes:
            return 0
        homes = cells if is_start or self.start_setup is None else self.start_setup.cells
        asked = self.ruleset.unmoved_codes
        found = mask_of(s for s, code in enumerate(cells) if code and asked >> code & 1 and code == homes[s])
        found &= ~(self.castling.gate_rank(0) | self.castling.gate_rank(1))
        return found & ~mask_of(partner for _, partner in self.castling.possible(cells))

    def _fen(self, line: Span, title_turn: int | None = None, is_start: bool = False) -> Reading:
        fen, board = parse_fen(line), self.board
        fields, placement = fields_of(self.ruleset, fen), Placement(self.ruleset)
        for number, (rank, squares) in enumerate(zip(fields.ranks[::-1], board.rows()[::-1], strict=True), 1):
            row = parse_rank(rank)
            for square, cell in zip(squares, row, strict=False):
                symbol, is_promoted, offset, braces = cell
                if is_promoted:
                    placement.promoted |= 1 << square
                code = self._codes.get(symbol)
                if code is None or braces:
                    word = Word(symbol, rank.span.part(offset, offset + len(symbol)))
                    self._put(placement, square, word, braces_of(rank, cell))
                else:
                    placement.cells[square] = code
            if len(row) != len(squares):
                raise PositionError(
                    f"rank {number} has {len(row)} squares; it needs {len(squares)}", rank.span
                )
        reading = self._with_fields(placement, fen, fields, title_turn, is_start)
        return reading if is_start else reading._replace(start=self.start_setup)

    def _with_fields(
        self, placement: Placement, fen: FenText, fields: Fields, title_turn: int | None, is_start: bool
    ) -> Reading:
        if None not in (fields.turn, title_turn) and fields.turn != title_turn:
            raise PositionError("the FEN and its title disagree on the side to move", fields.ranks[0].span)
        turn = title_turn if fields.turn is None else fields.turn
        warnings: list[str] = []
        setup = self._placed(placement, turn or 0, is_start)._replace(
            hands=hands_of(self.ruleset, fields.hand), clock=fields.clock, number=fields.number
        )
        rights = self._rights(setup, fields.castling, warnings) if fields.castling else 0
        setup = setup._replace(
            unmoved=placement.flagged(setup.unmoved | rights, UNMOVED_BIT),
            marked=self.marks.read(setup, fields.marks, warnings),
            counters=counters_of(self.ruleset, fen),
        )
        if self.ruleset.variables:
            setup = with_tallies(self.ruleset, setup, fields.limit)
        if fen.rest:
            setup = with_operations(self.ruleset, setup, fen.rest, warnings)
        given = sum(field is not None for field in (fen.turn, fen.castling, fen.marks))
        opcodes = tuple(opcode.text for opcode, _ in operations_of(fen.rest)) if fen.rest else ()
        said = Said(1 + given + len(fen.counters) + len(fen.numbers), placement.spoken_of(), opcodes)
        return Reading(setup, turn is not None, False, tuple(warnings), said=said)

    def faces(self, cells: tuple[int, ...]) -> int:
        """The pieces whose letter, such as `+P`, says that they are promoted, where that spares them a `~`."""
        codes = self.ruleset.always_promoted
        return mask_of(square for square, code in enumerate(cells) if codes >> code & 1) if codes else 0

    def _rights(self, setup: Setup, field: Word, warnings: list[str]) -> int:
        unmoved = 0
        for at, letter in enumerate(field.text):
            if letter not in "KQkq" and f"{letter.lower()}1" not in self.board.by_name:
                message = f"'{letter}' is no castling right; write K, Q or the partner's file"
                raise PositionError(message, field.span.part(at, at + 1))
            if right := self.castling.unmoved_by(setup, letter):
                unmoved |= right
            else:
                side = SIDE_NAMES[letter.islower()]
                warnings.append(f"castling right {letter} is dropped: no pieces of {side}'s can castle so")
        return unmoved
