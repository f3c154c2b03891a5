"""What a search is asked, and what it finds."""

from collections.abc import Iterable
from typing import NamedTuple

from chesslogic.language.linking import Recipe


class Job(NamedTuple):
    """All that a worker needs, the text of the user's rule files included."""

    recipe: Recipe
    query: str
    tags: tuple[tuple[str, str], ...] = ()
    either_colour: bool = False
    lasting: int = 1
    every_position: bool = False
    letters: str | None = None
    with_text: bool = False
    with_fens: bool = True


def tag_filters(tags: Iterable[tuple[str, str]]) -> tuple[tuple[str, str], ...]:
    return tuple((name.strip().casefold(), text.casefold()) for name, text in tags)


class Hit(NamedTuple):
    ply: int
    move: str
    """Such as `12... Nf6`; empty for the position before any move."""
    fen: str


class Match(NamedTuple):
    """A game whose main line holds a matching position."""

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


class ChunkResult(NamedTuple):
    games: int
    plies: int
    chosen: int
    """How many of the games have the tags that were asked for."""
    unread: int
    """How many of those were skipped before their first move, with nothing found."""
    found: list[Match | Skipped | Notice]
    """Games are numbered from 1 within the chunk."""
