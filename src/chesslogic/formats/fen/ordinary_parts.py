"""What the parts of a FEN mean in one compiled game, as the reader and the writer have them, for `ordinary`."""

import re
from collections.abc import Callable
from functools import lru_cache
from typing import Any

from chesslogic.formats.fen import ordinary
from chesslogic.formats.fen.fields import counting_fields
from chesslogic.formats.fen.material import allowance
from chesslogic.formats.fen.operations import variable_texts
from chesslogic.formats.fen.pieces import piece_named, piece_text
from chesslogic.formats.fen.reader import PositionReader
from chesslogic.formats.fen.writer import FenWriter
from chesslogic.language.dialects import Dialect
from chesslogic.model.board import bits
from chesslogic.model.errors import PositionError
from chesslogic.model.setup import (
    CODE_FIELD,
    EMPTY,
    FIRST_KIND,
    FIRST_PLANE_SHIFT,
    HOLE,
    NEUTRAL,
    PROMOTED_BIT,
    UNMOVED_BIT,
    WALL,
    Setup,
    code_of,
)
from chesslogic.model.source import Source
from chesslogic.model.ways import Effect
from chesslogic.runtime.engine import Engine
from chesslogic.syntax.fen import braces_of, parse_rank
from chesslogic.syntax.tree import Word

_CELL = re.compile(r"[A-Za-z0-9()+*^]+~?(\{[\w,]+\})?")
"""No such text can make a line read as anything but a FEN."""
_MOST_KEPT, _NO_LIMIT, _BITS_OF_A_NUMBER = 1 << 14, 1 << 40, 63


class Parts:
    """Pieces are the kernel's. A number for a square has 1 added, so that 0 always means unusual."""

    def __init__(self, reader: PositionReader, writer: FenWriter, engine: Engine) -> None:
        self._reader, self._writer, self._engine, self._ruleset = reader, writer, engine, engine.ruleset
        self._piece_set, self._castling = engine.compiled.piece_set, reader.castling
        self._empty = reader.setup((EMPTY,) * engine.ruleset.board.size, 0)
        functions: list[Callable[..., object]] = [self.piece_named, self.square_named, self.marking_origin]
        functions += [self.piece_text, self.square_text, self.castle_together]
        if engine.ruleset.reads_diagram:
            functions += [self.is_diagram, self.implies_diagram]
        self._functions = {each.__name__: lru_cache(_MOST_KEPT)(each) for each in functions}

    def piece_named(self, text: str) -> int:
        ruleset, word = self._ruleset, Word(text, Source("", text).whole)
        try:
            cell, *others = parse_rank(word) if _CELL.fullmatch(text) else [None]
            if others or not cell or not cell.symbol:
                return 0
            piece, _ = piece_named(ruleset, Word(cell.symbol, word.span), braces_of(word, cell))
        except PositionError:
            return 0
        if piece in (WALL, HOLE):
            return 0 if cell.promoted else piece
        if piece & CODE_FIELD not in self._piece_set.own_codes:
            return 0
        is_promoted = cell.promoted or ruleset.always_promoted >> (piece & CODE_FIELD) & 1
        return self._piece_set.own_piece(piece) | PROMOTED_BIT * bool(is_promoted and ruleset.tracks_promoted)

    def piece_text(self, piece: int, unmoved_on: int | None = None) -> bytes:
        if piece not in (WALL, HOLE):
            code = self._piece_set.ruleset_codes[piece & CODE_FIELD]
            piece = piece & ~(CODE_FIELD | PROMOTED_BIT * (self._ruleset.always_promoted >> code & 1)) | code
            if unmoved_on is not None:
                here, cells = 1 << unmoved_on, self._empty.put(unmoved_on, code).cells
                neutral = here * (piece >> FIRST_PLANE_SHIFT + NEUTRAL & 1)
                piece |= UNMOVED_BIT * bool(self._castling.lone(cells, here, neutral))
        return piece_text(self._ruleset, piece).encode()

    def square_named(self, name: str) -> int:
        return self._ruleset.board.by_name.get(name, -1) + 1

    def square_text(self, square: int) -> bytes:
        return self._ruleset.board.names[square].encode()

    def castle_together(self, code: int, castler: int, partner_code: int, partner: int) -> bool:
        codes = self._piece_set.ruleset_codes
        cells = self._empty.put(castler, codes[code]).put(partner, codes[partner_code]).cells
        return (castler, partner) in self._castling.possible(cells)

    def marking_origin(self, code: int, arrival: int, *marks: int) -> int:
        """A square from which a piece may have come, leaving just these marks."""
        setup = self._empty.put(arrival, self._piece_set.ruleset_codes[code])._replace(turn=1 - (code & 1))
        left = self._reader.marks.left_by(setup, arrival)
        return next((origin + 1 for origin, mask in left if mask == 1 << marks[0] | 1 << marks[1]), 0)

    def _kinds(self, own: int) -> tuple[int, ...]:
        return tuple(self._piece_set.ruleset_kinds[kind] for kind in bits(own))

    def is_diagram(self, kinds: int) -> bool:
        """Whether these are the kinds that the game was compiled for."""
        return self._kinds(kinds) == self._piece_set.diagram

    def implies_diagram(self, kinds: int) -> bool:
        """Whether a FEN with these kinds on its board need not name the diagram."""
        if self._ruleset.has_hands or self._ruleset.variables:  # These may hold other kinds.
            return self.is_diagram(kinds)
        cells = tuple(code_of(kind, 0) for kind in self._kinds(kinds))
        return self._writer.implies_diagram(Setup(cells, diagram=self._piece_set.diagram))

    def fields(self) -> dict[str, Any]:
        """Those of an `ordinary.Fens`, which is of use for as long as this lasts."""
        ruleset, piece_set, board = self._ruleset, self._piece_set, self._ruleset.board
        kinds = piece_set.ruleset_kinds[: piece_set.code_count // 2]
        clauses = [ruleset.pieces[kind].clauses if kind >= FIRST_KIND else [] for kind in kinds]
        allowed = allowance(ruleset, self._reader.start_setup)
        held = [kind for kind in dict.fromkeys(self._writer.hand_order) if kind in piece_set.kinds]
        # In these games, what a piece's text leaves unsaid depends on its square.
        implies = (
            ruleset.unmoved_codes or ruleset.has_gates or any(a.initial for a in ruleset.attributes.values())
        )
        is_plain = not (ruleset.reads_diagram and len(kinds) > _BITS_OF_A_NUMBER)
        is_plain &= not implies and counting_fields(ruleset, self._empty._replace(clock=1)) == (0, 1)
        return {name: id(function) for name, function in self._functions.items()} | {
            "can_read": is_plain and board.ranks > 1,
            "can_write": is_plain and not variable_texts(ruleset, self._empty, self._empty),
            "empty": self._engine.states.unpack(self._engine.states.state(self._empty)),
            "order_length": sum(map(len, board.rows())) + board.ranks,
            "order": [square for row in board.rows() for square in (*row, board.size)],
            "hand_order": [2 * piece_set.own_kinds[kind] + side for side in (0, 1) for kind in held],
            "castles": [any(clause.partner for clause in own) for own in clauses],
            "leaves_marks": [any(clause.has_effect(Effect.MARK) for clause in own) for own in clauses],
            "reads_marks": [bool(self._reader.marks.clauses_on_marks.get(kind)) for kind in kinds],
            "is_written": [bool(v.field or not v.is_tally) for v in ruleset.variables for _ in v.slot_types],
            "may_castle_later": ruleset.may_castle_later and not ruleset.is_terse,
            "rights_by_file": Dialect.SHREDDER in ruleset.dialects,
            "marks_shown": self._marks_shown(),
            "most": [allowed.most.get(code, _NO_LIMIT) for code in piece_set.ruleset_codes],
            "stocks": [piece_set.own_kinds[allowed.stocks.get(kind, 0)] for kind in kinds],
            "least_royals": allowed.least_royals,
            "most_in_all": _NO_LIMIT if allowed.most_in_all is None else allowed.most_in_all,
        }

    def _marks_shown(self) -> int:
        dialects = self._ruleset.dialects
        if Dialect.ALL_MARKS in dialects or Dialect.FAIRY_STOCKFISH not in dialects:
            return ordinary.ALL_MARKS if Dialect.ALL_MARKS in dialects else ordinary.LIVE_MARKS
        has_all_ways = not (self._reader.marks.are_read_elsewhere or self._piece_set.tabled_restraints)
        return ordinary.USABLE_MARKS if has_all_ways else ordinary.UNUSUAL_MARKS
