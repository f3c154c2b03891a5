"""A move's text to its parts and back, without a board."""

import re
from functools import lru_cache
from typing import NamedTuple

from chesslogic.model.board import FILE_LETTERS, Board
from chesslogic.model.errors import MalformedMoveError
from chesslogic.syntax.foreign_notations import move_refusal
from chesslogic.syntax.parser import attempt, branches, token, tokens
from chesslogic.syntax.symbols import plain_symbol

_PLUS_BEFORE_VIA = re.compile(r"([a-z][0-9]+[a-z][0-9]+)\+([,:].+)")


class MoveText(NamedTuple):
    """What a written move says. Parts that it leaves out are empty."""

    target: str = ""
    piece: str = ""
    file: str = ""
    rank: str = ""
    takes: bool = False
    promotion: str = ""
    castles: str = ""
    """`O-O` or `O-O-O`."""
    drop: bool = False
    via: str = ""
    plus: bool = False
    """Whether a plus sign follows the target: a check, or in coordinates a promotion."""
    promotes: bool = False
    """Whether that sign can only be a promotion."""
    demotes: bool = False
    passes: bool = False
    gate: str = ""
    """The square of the piece, `promotion`, that comes from the hand after castling."""
    stops: tuple[str, ...] = ()
    """The squares that a move of several legs lands on before its target."""

    @property
    def is_coordinates(self) -> bool:
        return bool(self.file and self.rank and not self.piece)

    def __str__(self) -> str:
        if self.passes:
            body = "--"
        elif self.drop:
            body = f"{self.piece}@{self.target}"
        else:
            joint = "x" if self.takes else "-" * bool(self.stops)
            body = self.castles or joint.join([self.piece + self.file + self.rank, *self.stops, self.target])
        return f"{body}{'=' * bool(self.promotion)}{self.promotion}{self.via}{'+' * self.plus}"


@lru_cache(maxsize=16384)
def parse_move(text: str) -> MoveText:
    if text.endswith("+") and text[-2:-1].isdigit():  # Half of a database's distinct moves differ only so.
        return parse_move(text[:-1])._replace(plus=True)
    text = text.strip().replace("\ufe0f", "").replace("\ufe0e", "")
    if promoting := _PLUS_BEFORE_VIA.fullmatch(text):
        return parse_move(promoting[1] + promoting[2])._replace(plus=True)
    if not (parsed := attempt("move", "move", text)):
        cause = move_refusal(text) or "is not a move; write one like e4, Nf3, O-O or g1f3"
        raise MalformedMoveError(f"'{text[:40]}' {cause}")
    form = branches(parsed)[0]
    ends = (part.end_pos for branch in (form, *branches(form)) for part in tokens(branch))
    move = MoveText(via=str(token(parsed, "VIA") or ""), plus="+" in text[max(ends) :])
    if form.data == "passing":
        return move._replace(passes=True)
    if form.data == "castling":
        return move._replace(
            castles="O-O" if sum(map(str.isalnum, tokens(form)[0])) == 2 else "O-O-O",
            promotion=_symbol(token(form, "PIECE") or ""),
            gate=str(token(form, "SQUARE") or ""),
        )
    *lead, target = (part for part in tokens(form) if part.type != "DEMOTES")
    if form.data == "drop":
        return move._replace(drop=True, target=str(target), piece=_symbol(lead[0]) if lead else "")
    said = {part.type: str(part) for part in lead}
    stops = [str(part) for part in lead if part.type == "SQUARE"]
    first = next((part.type for part in lead if part.type != "PIECE"), "")
    origin = stops.pop(0) if first == "SQUARE" else ""
    return move._replace(
        target=str(target),
        piece=_symbol(said.get("PIECE", "")),
        file=said.get("FILE", origin[:1]),
        rank=said.get("RANK", origin[1:]),
        stops=tuple(stops),
        takes="TAKES" in said,
        demotes=token(form, "DEMOTES") is not None,
        promotion="".join(_symbol(tokens(promotion)[0]) for promotion in branches(form)),
    )


class Coordinates(NamedTuple):
    """A move as its two squares are written, whether its ranks count from 0 or from 1."""

    file: str
    rank: int
    to_file: str
    to_rank: int
    marks: str

    @property
    def has_one_case(self) -> bool:
        """`C3e3` is algebraic: a piece's letter and its rank."""
        return self.file.isupper() == self.to_file.isupper()

    @property
    def must_be_iccs(self) -> bool:
        return self.has_one_case and (self.file.isupper() or 0 in (self.rank, self.to_rank))

    def from_one(self) -> str:
        """In our coordinates, if it is ICCS."""
        return f"{self.file}{self.rank + 1}{self.to_file}{self.to_rank + 1}{self.marks}".lower()


@lru_cache(maxsize=16384)
def parse_coordinates(text: str) -> Coordinates | None:
    if not (parsed := attempt("iccs", "move", text.strip())):
        return None
    file, rank, to_file, to_rank, *marks = map(str, tokens(parsed))
    return Coordinates(file, int(rank), to_file, int(to_rank), "".join(marks))


@lru_cache(maxsize=16384)
def parse_usi(text: str, board: Board) -> MoveText | None:
    if not (parsed := attempt("usi", "move", text.strip())):
        return None

    def square(name: str) -> str:
        across, down = (name[:2], name[2:]) if name.startswith("10") else (name[0], name[1:])
        file, row = int(across), int(down) if down.isdigit() else FILE_LETTERS.index(down) + 1
        if file > board.files or row > board.ranks:
            raise MalformedMoveError(f"'{text}' is not a move: {name} is not on the board")
        return board.names[board.size - (row - 1) * board.files - file]

    origin, target = ["", *map(square, tokens(parsed, "SQUARE"))][-2:]
    said = {part.type: str(part) for part in tokens(parsed)}
    return MoveText(
        target,
        said.get("PIECE", ""),
        origin[:1],
        origin[1:],
        takes="TAKES" in said,
        drop="DROP" in said,
        plus="PROMOTES" in said,
        promotes="PROMOTES" in said,
        demotes="DEMOTES" in said,
    )


def _symbol(text: str) -> str:
    return plain_symbol(str(text)).upper()


def split_moves(text: str) -> list[str]:
    """The moves of a line of play, without its move numbers."""
    text = re.sub(r"\s+(?=e\.p\.)", "", text)
    words = (re.sub(r"^\d+\.+", "", word).rstrip(",") for word in text.split())
    return [word for word in words if word.strip(".")]
