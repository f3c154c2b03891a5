"""A written move, read against a rule set but not yet against a position."""

import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import lru_cache
from typing import Any, NamedTuple, TypeVar

from chesslogic.language.dialects import Dialect
from chesslogic.language.ruleset import CheckedRules
from chesslogic.model.board import NOWHERE, Board
from chesslogic.model.errors import MalformedMoveError
from chesslogic.model.ways import Action
from chesslogic.solver.coordinates import as_suffix
from chesslogic.syntax.moves import MoveText, parse_coordinates, parse_move, parse_usi

T = TypeVar("T")
_COORDINATES = re.compile(r"([a-z][0-9]+)([a-z][0-9]+)+([^,:]*)")
_LETTERS = re.compile(r"\+?[A-Z][A-Za-z]+")
_WALL_START = re.compile(r",[a-z][0-9]+(?=[a-z][0-9])")


class CastlingNames(NamedTuple):
    """Which castlings a game writes `O-O`, and which `O-O-O`."""

    files: int = 0
    by_length: bool = False

    @classmethod
    def of(cls, ruleset: CheckedRules) -> "CastlingNames":
        return cls(ruleset.board.files, Dialect.SHORT_LONG in ruleset.dialects)

    def name(self, action: Action) -> str:
        """By the partner's wing. On the king's own file, the higher rank counts as the short side."""
        partner, origin = (divmod(square, self.files)[::-1] for square in (action.partner, action.origin))
        is_mirrored = self.by_length and origin[0] < self.files // 2
        return "O-O" if (partner > origin) != is_mirrored else "O-O-O"


@lru_cache(maxsize=64)
def _lines(board: Board) -> dict[str, int]:
    """The squares of each file by its letter, and of each rank by its number. On a hexagon they are not its axes."""
    lines: dict[str, int] = {}
    for name, square in board.by_name.items():
        for part in (name[0], name[1:]):
            lines[part] = lines.get(part, 0) | 1 << square
    return lines


class _Candidate(NamedTuple):
    name: str
    action: Action
    captures: bool
    move: Any


class MovePattern(NamedTuple):
    text: str
    written: MoveText
    kind: int
    """0 where any piece may be meant."""
    origins: int
    target: int
    promotion: int
    alias_kinds: tuple[int, ...] = ()
    """Pieces that have the letter of `kind` as an alias: meant only if no piece that owns it fits."""
    alias_promotions: tuple[int, ...] = ()
    castlings: CastlingNames = CastlingNames()
    suffix: str = ""
    """How coordinates write the piece `promotion`."""
    may_pass: bool = False
    """Whether it may be a pass that is written as a piece staying on its square."""
    stops: tuple[int, ...] = ()
    may_omit_promotion: bool = False
    """Where moves have paths, their squares are enough if nothing else can be meant."""
    otherwise: "MovePattern | None" = None
    """Its reading with a symbol of several letters in front, which is meant if this one fits no move."""

    @property
    def first_leg(self) -> "MovePattern":
        return self._replace(target=self.stops[0], stops=()) if self.stops else self

    def may_mean(self, kind: int) -> bool:
        return self.kind in (0, kind) or kind in self.alias_kinds

    def fits(self, action: Action) -> bool:
        """Whether the action is the one written, promotion and capture sign aside."""
        written = self.written
        if written.passes or action.is_pass:
            return action.is_pass and (written.passes or self.may_pass)
        if written.castles:
            return action.partner != NOWHERE and self.castlings.name(action) == written.castles
        if not self.may_mean(action.code >> 1) or written.drop != (action.origin == NOWHERE):
            return False
        if action.partner != NOWHERE:
            ends = [(action.origin, action.target), (action.origin, action.partner)]
            ends += [(action.partner, action.origin)] * bool(self.promotion)
            has_ends = any(self.origins >> a & 1 and self.target == b for a, b in ends)
            return written.is_coordinates and not self.stops and has_ends
        follows = (*self.stops, self.target) in action.paths if self.stops else action.path[-1] == self.target
        return follows and (written.drop or bool(self.origins >> action.origin & 1))

    def fits_promotion(self, action: Action) -> bool:
        kind = action.lands >> 1 if action.lands != action.code else 0
        if self.written.promotes or self.written.demotes:
            return kind != 0
        return kind == self.promotion or kind in self.alias_promotions

    def fits_ending(self, name: str, action: Action) -> bool:
        """Whether the move with this name promotes, or brings in a piece, as written."""
        written, parts = self.written, _COORDINATES.match(name)
        if action.is_pass:
            return written.passes or (parts is not None and parts[1] == written.target)
        if parts and parts[3] and action.lands == action.code:
            gate = written.file + written.rank if written.is_coordinates else written.gate
            return parts[3] == self.suffix and gate in ("", parts[1])
        return self.fits_promotion(action) and not (written.demotes and not (parts and parts[3] == "-"))


def _written(ruleset: CheckedRules, text: str) -> MoveText:
    if Dialect.USI in ruleset.dialects and (written := parse_usi(text, ruleset.board)):
        return written
    if Dialect.ICCS in ruleset.dialects and (step := parse_coordinates(text)) and step.must_be_iccs:
        return parse_move(step._replace(marks="").from_one())
    return parse_move(text)


def _aliased(ruleset: CheckedRules, symbol: str) -> tuple[int, ...]:
    return tuple(piece.kind for piece in ruleset.pieces.values() if symbol in piece.aliases) if symbol else ()


def pattern_of(ruleset: CheckedRules, text: str) -> MovePattern:
    otherwise = _with_long_symbol(ruleset, text.strip())
    try:
        return _pattern(ruleset, text, _written(ruleset, text))._replace(otherwise=otherwise)
    except MalformedMoveError:
        if otherwise is None:
            raise
        return otherwise


def _with_long_symbol(ruleset: CheckedRules, text: str) -> MovePattern | None:
    """`Phe4` read as `(PH)e4`, by the longest symbol that leaves a move."""
    letters = _LETTERS.match(text)
    for end in range(letters.end() if letters else 0, 1 + text.startswith("+"), -1):
        if text[:end].upper() in ruleset.letters:
            with suppress(MalformedMoveError):
                return _pattern(ruleset, text, parse_move(f"({text[:end]}){text[end:]}"))
    return None


def _pattern(ruleset: CheckedRules, text: str, written: MoveText) -> MovePattern:
    board = ruleset.board

    def malformed(cause: str) -> MalformedMoveError:
        return MalformedMoveError(f"'{text}' is not a move: {cause}")

    def kind_of(symbol: str) -> int:
        if symbol not in ruleset.letters and (aliased := _aliased(ruleset, symbol)):
            return aliased[0]
        try:
            return ruleset.find(symbol, MalformedMoveError).kind
        except MalformedMoveError as error:
            raise malformed(error.message) from None

    if written.passes and not ruleset.passes:
        raise malformed(f"{ruleset.name} has no passes")
    if written.stops and not ruleset.has_paths:
        advice = "write one like e4, Nf3 or g1f3"
        raise malformed(f"in {ruleset.name} a move is not written with a path; {advice}")
    for name in filter(None, [*written.stops, written.target, written.gate]):
        if name not in board.by_name:
            raise malformed(f"{name} is not on the board")
    target, origins, kind = board.by_name.get(written.target, NOWHERE), board.everywhere, 0
    for noun, line in (("file", written.file), ("rank", written.rank)):
        if line and line not in _lines(board):
            hint = "; a piece's letter is a capital" * (line.upper() in ruleset.letters)
            raise malformed(f"there is no {noun} {line}{hint}")
        origins &= _lines(board).get(line, origins)
    if not origins:
        raise malformed(f"{written.file}{written.rank} is not on the board")
    if written.piece:
        kind = kind_of(written.piece)
    elif written.target and not written.is_coordinates:
        if ruleset.bare not in ruleset.letters:
            raise malformed(f"in {ruleset.name} a move starts with its piece's letter")
        kind = kind_of(ruleset.bare)
    promotion = kind_of(written.promotion) if written.promotion else 0
    aliased = _aliased(ruleset, written.piece), _aliased(ruleset, written.promotion)
    suffix = as_suffix(ruleset, 2 * promotion) if promotion else ""
    is_quiet = not (written.takes or written.drop or written.stops or promotion)
    stays = ruleset.passes and is_quiet and target != NOWHERE and origins >> target & 1
    may_pass = stays and (written.is_coordinates or written.via or ruleset.is_royal(2 * kind))
    may_omit = ruleset.has_paths and not (promotion or written.demotes or written.promotes)
    stops = tuple(board.by_name[name] for name in written.stops)
    castlings = CastlingNames.of(ruleset)
    parts = kind, origins, target, promotion, *aliased, castlings, suffix, bool(may_pass), stops, may_omit
    return MovePattern(text, written, *parts)


def meant(
    pattern: MovePattern, moves: Iterable[tuple[str, Action, T]], captures: Callable[[T], bool]
) -> list[T]:
    """Those of the moves, each given with its coordinates and its action, that a pattern may mean."""
    moves = list(moves)
    fitting = [each for each in moves if pattern.fits(each[1])]
    if exact := [move for name, _, move in fitting if name == pattern.text.strip()]:
        return exact[:1]
    candidates = [_Candidate(name, action, captures(move), move) for name, action, move in fitting]
    found = _as_written(pattern, candidates)
    if not found and pattern.otherwise:
        return meant(pattern.otherwise, moves, captures)
    return [each.move for each in (_likeliest(pattern, found) if found[1:] else found)]


def _as_written(pattern: MovePattern, moves: list[_Candidate]) -> list[_Candidate]:
    """Those with the further part, the capture and the promotion that are written."""
    written = pattern.written
    if via := written.via:
        start = "," if not _WALL_START.search(via) else r"\g<0>"  # A wall may be written by its square alone.
        named = ((_WALL_START.sub(start, move.name), move) for move in moves)
        rests = [(name.removesuffix(via), move) for name, move in named if name.endswith(via)]
        moves = [move for rest, move in rests if not {",", ":"} & set(rest)] or [move for _, move in rests]
    if written.takes or not (written.piece or written.file or written.castles):  # "d5" is never exd5.
        moves = [move for move in moves if move.captures == written.takes]
    found = [move for move in moves if pattern.fits_ending(move.name, move.action)]
    if written.plus and not (pattern.promotion or written.demotes) and (written.is_coordinates or not found):
        found = [move for move in moves if "+" in move.name] or found
    return found or moves * pattern.may_omit_promotion


def _likeliest(pattern: MovePattern, found: list[_Candidate]) -> list[_Candidate]:
    """Of several moves that fit, those that have no other way of being written."""

    def rather(test: Callable[[_Candidate], object]) -> list[_Candidate]:
        return list(filter(test, found)) or found

    if pattern.may_pass:
        found = rather(lambda move: not move.action.is_pass)
    if pattern.alias_kinds and pattern.kind not in pattern.alias_kinds:
        found = rather(lambda move: move.action.code >> 1 == pattern.kind)
    if pattern.alias_promotions and pattern.promotion not in pattern.alias_promotions:
        found = rather(lambda move: move.action.lands >> 1 == pattern.promotion)
    if len({move.action.origin for move in found}) > 1:
        # Where one piece can take en passant and another just move there, the x alone tells them apart.
        found = rather(lambda move: not move.captures)
    if len({move.action.origin for move in found}) == 1:
        path = (*pattern.stops, pattern.target)
        found = rather(lambda move: not move.action.paths or move.action.path == path)
    if not pattern.written.via and len({move.name.split(",")[0] for move in found}) == 1:
        found = rather(lambda move: not {",", ":"} & set(move.name))
    return found
