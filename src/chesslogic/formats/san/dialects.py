"""What only a whole game can tell of its notation: whether its ranks count from 0, as in ICCS."""

from collections.abc import Mapping

from chesslogic.language.dialects import Dialect
from chesslogic.language.ruleset import CheckedRules
from chesslogic.model.errors import PositionError
from chesslogic.model.source import Source
from chesslogic.syntax.fen import parse_fen, parse_rank
from chesslogic.syntax.moves import Coordinates, parse_coordinates


def standard_moves(ruleset: CheckedRules, moves: list[str], tags: Mapping[str, str]) -> list[str]:
    """A game's moves, each in a form that `pattern_of` reads rightly with no other move in sight."""
    if Dialect.ICCS not in ruleset.dialects:
        return moves
    steps = [parse_coordinates(move) for move in moves]
    if tags.get("Format", "").strip().upper() != Dialect.ICCS and not _from_zero(ruleset, steps, tags):
        return moves
    return [step.from_one() if step else move for move, step in zip(moves, steps, strict=True)]


def _from_zero(ruleset: CheckedRules, found: list[Coordinates | None], tags: Mapping[str, str]) -> bool:
    """Ranks count from 0 if more of the game makes sense that way, or if nothing else can be meant."""
    steps = [step for step in found if step and step.has_one_case]
    if not steps or steps[0] is not found[0]:
        return False
    sides = _sides(ruleset, tags.get("FEN", ""))
    from_zero, from_one = (_followed(dict(sides), steps, first) for first in (0, 1))
    if from_zero != from_one:
        return from_zero > from_one
    return any(step.must_be_iccs for step in steps)


def _sides(ruleset: CheckedRules, fen: str) -> dict[tuple[int, int], bool]:
    """Whether the piece on each file and rank of the first position, counted from 0, is Black's."""
    fen = fen.strip() or (ruleset.start.text if ruleset.start else "")
    try:
        ranks = [parse_rank(rank) for rank in parse_fen(Source("FEN", fen).whole).ranks]
    except PositionError:
        return {}  # Whoever reads the position will say what is wrong with it.
    cells = ((file, rank, cell) for rank, row in enumerate(reversed(ranks)) for file, cell in enumerate(row))
    return {(file, rank): cell.symbol.islower() for file, rank, cell in cells if cell.symbol}


def _followed(sides: dict[tuple[int, int], bool], steps: list[Coordinates], first_rank: int) -> int:
    """For how many moves the sides take turns to move a piece that is there, and not onto their own."""
    last = None
    for done, step in enumerate(steps):
        origin = ord(step.file.lower()) - ord("a"), step.rank - first_rank
        target = ord(step.to_file.lower()) - ord("a"), step.to_rank - first_rank
        mover = sides.pop(origin, None)
        if mover in (None, last, sides.get(target)) or target[1] < 0:
            return done
        sides[target] = last = bool(mover)
    return len(steps)
