"""A written move, read against a rule set but not yet against a position."""

from collections.abc import Callable, Iterable
from typing import NamedTuple, TypeVar

from chesslogic.language.book import RuleBook
from chesslogic.language.dialects import Dialect
from chesslogic.model.board import FILE_LETTERS, NOWHERE
from chesslogic.model.errors import MalformedMoveError
from chesslogic.model.ways import Action
from chesslogic.syntax.moves import MoveText, parse_from_zero, parse_move, parse_numbered

T = TypeVar("T")


def castling_name(action: Action, files: int) -> str:
    """By the partner's wing. On the king's own file, the higher rank counts as the short side."""
    partner, origin = (divmod(square, files)[::-1] for square in (action.partner, action.origin))
    return "O-O" if partner > origin else "O-O-O"


class MovePattern(NamedTuple):
    text: str
    written: MoveText
    kind: int
    """0 where any piece may be meant."""
    origins: int
    target: int
    promotion: int
    alias_kinds: tuple[int, ...] = ()
    """Pieces that have the letter of `kind` as an alias: meant only if no piece of that kind fits."""
    alias_promotions: tuple[int, ...] = ()
    files: int = 0

    def may_mean(self, kind: int) -> bool:
        return self.kind in (0, kind) or kind in self.alias_kinds

    def fits(self, action: Action) -> bool:
        """Whether the action is the one written, promotion and capture sign aside."""
        written = self.written
        if written.castles:
            return action.partner != NOWHERE and castling_name(action, self.files) == written.castles
        if not self.may_mean(action.code >> 1) or written.drop != (action.origin == NOWHERE):
            return False
        if action.partner != NOWHERE:
            ends = (action.target, action.partner)
            return written.is_coordinates and bool(self.origins >> action.origin & 1) and self.target in ends
        return action.target == self.target and (written.drop or bool(self.origins >> action.origin & 1))

    def fits_promotion(self, action: Action) -> bool:
        kind = action.lands >> 1 if action.lands != action.code else 0
        if self.written.promotes:
            return kind != 0
        return kind == self.promotion or kind in self.alias_promotions


def _written(book: RuleBook, text: str) -> MoveText:
    if Dialect.USI in book.dialects and (written := parse_numbered(text, book.board)):
        return written
    if Dialect.ICCS in book.dialects and (written := parse_from_zero(text)):
        return written
    return parse_move(text)


def _aliased(book: RuleBook, symbol: str) -> tuple[int, ...]:
    return tuple(piece.kind for piece in book.pieces.values() if symbol in piece.aliases) if symbol else ()


def pattern_of(book: RuleBook, text: str) -> MovePattern:
    written, board = _written(book, text), book.board
    if written.castles:
        return MovePattern(text, written, 0, 0, NOWHERE, 0, files=board.files)

    def malformed(cause: str) -> MalformedMoveError:
        return MalformedMoveError(f"'{text}' is not a move: {cause}")

    def kind_of(symbol: str) -> int:
        try:
            return book.find(symbol, MalformedMoveError).kind
        except MalformedMoveError as error:
            raise malformed(error.message) from None

    if written.target not in board.by_name:
        raise malformed(f"{written.target} is not on the board")
    target, origins, kind = board.by_name[written.target], board.everywhere, 0
    if written.file:
        if f"{written.file}1" not in board.by_name:
            hint = "; a piece's letter is a capital" if written.file.upper() in book.letters else ""
            raise malformed(f"there is no file {written.file}{hint}")
        origins &= board.file_mask(FILE_LETTERS.index(written.file))
    if written.rank:
        if int(written.rank) > board.ranks:
            raise malformed(f"there is no rank {written.rank}")
        origins &= board.rank_mask(int(written.rank) - 1)
    if written.piece:
        kind = kind_of(written.piece)
    elif not written.is_coordinates:
        if book.bare not in book.letters:
            raise malformed(f"in {book.name} a move starts with its piece's letter")
        kind = kind_of(book.bare)
    promotion = kind_of(written.promotion) if written.promotion else 0
    aliased = _aliased(book, written.piece), _aliased(book, written.promotion)
    return MovePattern(text, written, kind, origins, target, promotion, *aliased, board.files)


def meant(
    pattern: MovePattern, moves: Iterable[tuple[str, Action, T]], captures: Callable[[T], bool]
) -> list[T]:
    """Those of the moves, each given with its coordinates and its action, that a pattern may mean."""
    written = pattern.written
    fitting = [move for move in moves if pattern.fits(move[1])]
    exact = [move for move in fitting if move[0] == pattern.text.strip()]
    if exact:
        return [exact[0][2]]
    if written.via:
        fitting = [move for move in fitting if move[0].endswith(written.via)]
        whole = [move for move in fitting if not {",", ":"} & set(move[0].removesuffix(written.via))]
        fitting = whole or fitting
    if written.takes:
        fitting = [move for move in fitting if captures(move[2])]
    elif not (written.piece or written.file or written.castles):
        fitting = [move for move in fitting if not captures(move[2])]  # "d5" is never exd5.
    plain = [move for move in fitting if pattern.fits_promotion(move[1])]
    if written.plus and not pattern.promotion and (written.is_coordinates or not plain):
        plain = [move for move in fitting if "+" in move[0]] or plain
    if len(plain) > 1 and pattern.alias_kinds:
        plain = [move for move in plain if move[1].code >> 1 == pattern.kind] or plain
    if len(plain) > 1 and pattern.alias_promotions:
        plain = [move for move in plain if move[1].lands >> 1 == pattern.promotion] or plain
    if len({move[1].origin for move in plain}) > 1 and not written.takes:
        # Where one piece can take en passant and another just move there, the x alone tells them apart.
        plain = [move for move in plain if not captures(move[2])] or plain
    if len(plain) > 1 and not written.via and len({move[0].split(",")[0] for move in plain}) == 1:
        plain = [move for move in plain if "," not in move[0] and ":" not in move[0]] or plain
    return [move[2] for move in plain]
