"""What a search is asked, and what it finds."""

from dataclasses import dataclass, field
from typing import NamedTuple

from chesslogic.language.linker import Recipe
from chesslogic.model.tags import TagTest


class Job(NamedTuple):
    """All that a worker needs, the text of the user's rule files included."""

    recipe: Recipe
    query: str
    tags: tuple[TagTest, ...] = ()
    either_colour: bool = False
    lasting: int = 1
    every_position: bool = False
    letters: str | None = None
    with_text: bool = False
    with_fens: bool = True
    variations: bool = False
    native: bool | None = None
    only_counts: bool = False
    """Whether a match may be counted and not described."""
    size: int = 0
    """The bytes that are known to be there to search."""


class Hit(NamedTuple):
    ply: int
    move: str
    """Such as `12... Nf6`; in brackets in a variation; empty for the position before any move."""
    fen: str


class Match(NamedTuple):
    """A game that holds a matching position."""

    file: str
    game: int
    line: int
    tags: dict[str, str]
    hits: list[Hit]
    pgn: str | None


class Skipped(NamedTuple):
    """A game that could not be read to its end. Its positions up to there were searched."""

    file: str
    game: int
    line: int
    reason: str

    def __str__(self) -> str:
        return f"{self.file}:{self.line}: game {self.game}: {self.reason}"


class Notice(NamedTuple):
    """Something odd that the search read past."""

    file: str
    line: int
    text: str

    def __str__(self) -> str:
        return f"{self.file}:{self.line}: {self.text}"


@dataclass
class ChunkResult:
    begins_file: bool
    bytes_read: int
    games: int = 0
    plies: int = 0
    read: int = 0
    """How many of the games have the tags that were asked for, and could be read at least in part."""
    found: list[Match | Skipped | Notice] = field(default_factory=list)
    """Games are numbered from 1 within the chunk."""
    counted: int = 0
    """How many more match than `found` has."""
