"""Pieces that no play from the start could have left on the board, judged from the rules alone.

Every test errs on the side of silence: it asks only what the rules could possibly do.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from chesslogic.compiler.piece_set import PieceSet, promotable
from chesslogic.language.ruleset import CheckedRules, EffectRule
from chesslogic.model.board import SIDE_NAMES
from chesslogic.model.errors import series
from chesslogic.model.setup import Setup, code_of
from chesslogic.model.ways import Effect

_MAKERS = (Effect.PUT, Effect.TURN, Effect.FLIP)


class Allowance(NamedTuple):
    """Material that keeps to this is possible for certain. Pieces in hand count."""

    most: dict[int, int]
    """By code. One that is not here has no limit."""
    stocks: dict[int, int]
    """By kind, the kind that is promoted to it, and whose own allowance pays for any excess."""
    least_royals: list[int]
    """By side."""
    most_in_all: int | None


def allowance(ruleset: CheckedRules, start: Setup | None) -> Allowance:
    if start is None or _allows_anything(ruleset):
        return Allowance({}, {}, [0, 0], None)
    armies = [_army(start, side) for side in (0, 1)]
    sources, recruits = _sources(ruleset), bool(_takes(ruleset))
    limited = [piece.kind for piece in ruleset.pieces.values() if piece.royal or not recruits]
    royals = [] if _royals_may_fall(ruleset) else [p.kind for p in ruleset.pieces.values() if p.royal]
    firsts = {kind for kind in limited if sources[kind] == {kind} and not recruits}
    return Allowance(
        {code_of(kind, side): army[kind] for kind in limited for side, army in enumerate(armies)},
        {kind: min(stocks) for kind in limited if (stocks := sources[kind] & firsts - {kind})},
        [sum(army[kind] for kind in royals) for army in armies],
        _count(start) if _keeps_total(ruleset) else None,
    )


@lru_cache(maxsize=32)
def _allows_anything(ruleset: CheckedRules) -> bool:
    """Rules that ask what is in the diagram are for problems, and rules that put or change pieces make their own.

    With a supply, a drop may bring in any number of pieces, or another kind than was held.
    """
    makes_pieces = any(rule.effect in _MAKERS for rule in ruleset.effects())
    return bool(ruleset.reads_diagram or ruleset.attributes or makes_pieces or ruleset.supply)


def impossible_material(ruleset: CheckedRules, start: Setup, setup: Setup) -> list[str]:
    if _allows_anything(ruleset):
        return []
    sources = _sources(ruleset)
    first = {code >> 1 for code in (*start.cells, *start.hands) if code}
    native = {kind for kind in ruleset.pieces if sources[kind] & first}
    # A piece that the start lacks is being tried out, on a board that needs nothing else.
    is_trial = any(code and code >> 1 not in native for code in setup.cells)
    warnings: list[str] = []
    for side, name in enumerate(SIDE_NAMES):
        had, has = _army(start, side), _army(setup, side)
        warnings += (f"{name} has {fault}" for fault in _surplus(ruleset, had, has, native))
        if not is_trial:
            warnings += (f"{name} has {fault}" for fault in _lost_royals(ruleset, had, has))
    return warnings + list(_total_surplus(ruleset, start, setup))


def _army(setup: Setup, side: int) -> Counter[int]:
    return Counter([code >> 1 for code in filter(None, (*setup.cells, *setup.hands)) if code & 1 == side])


@lru_cache(maxsize=32)
def _takes(ruleset: CheckedRules) -> list[EffectRule]:
    return [rule for rule in ruleset.effects() if rule.effect is Effect.TAKE]


@lru_cache(maxsize=32)
def _sources(ruleset: CheckedRules) -> dict[int, set[int]]:
    """For each kind, those that may become it by any number of promotions."""
    sources = {kind: {kind} for kind in ruleset.pieces}
    every_kind = PieceSet(ruleset, tuple(ruleset.pieces), ())
    for piece in ruleset.pieces.values():
        for kind in promotable(piece, every_kind):
            sources[kind].add(piece.kind)
    for middle in ruleset.pieces:
        for found in sources.values():
            if middle in found:
                found |= sources[middle]
    return sources


def _surplus(ruleset: CheckedRules, had: Counter[int], has: Counter[int], native: set[int]) -> Iterator[str]:
    """A kind and all that may become it can only grow fewer, unless captured pieces change sides."""
    sources, recruits = _sources(ruleset), bool(_takes(ruleset))
    grown = [kind for kind in sorted(native) if has[kind] > had[kind]]
    if recruits:
        grown = [kind for kind in grown if ruleset.pieces[kind].royal and not _royals_may_fall(ruleset)]
    groups = sorted((sources[kind] for kind in grown), key=len)
    # Kinds that are promoted from one stock may each fit it, and not fit it together.
    groups.append(set().union(*(group for group in groups if len(group) > 1)))
    told: set[int] = set()
    for group in groups:
        count, most = sum(has[kind] for kind in group), sum(had[kind] for kind in group)
        if count > most and not group & told:
            told |= group
            nouns = _plurals(ruleset, (kind for kind in sorted(group) if has[kind]))
            yield f"too many {nouns}: {count}, where {ruleset.name} allows {most or 'none'}"


def _royals_may_fall(ruleset: CheckedRules) -> bool:
    """A `legal` rule replaces the ban on taking a royal piece, and an effect may get round it."""
    removes = any(clause.has_effect(Effect.REMOVE) for clause in ruleset.after)
    return removes or bool(ruleset.rules_of("legal"))


def _lost_royals(ruleset: CheckedRules, had: Counter[int], has: Counter[int]) -> Iterator[str]:
    royals = [piece for piece in ruleset.pieces.values() if piece.royal]
    count, least = (sum(army[piece.kind] for piece in royals) for army in (has, had))
    if count < least and not _royals_may_fall(ruleset):
        first = [piece for piece in royals if had[piece.kind]]
        if count:
            yield f"too few {_plurals(ruleset, (piece.kind for piece in first))}: {count} of {least}"
        else:
            yield "no " + " or ".join(piece.noun for piece in first)


def _keeps_total(ruleset: CheckedRules) -> bool:
    """Where each captured piece gives one for the hand, the two sides share what the start has."""
    takes = _takes(ruleset)
    return len(takes) == 1 and "victim" in takes[0].items.free and takes[0].items.args[1:] == ()


def _count(setup: Setup) -> int:
    return sum(map(bool, setup.cells)) + len(setup.hands)


def _total_surplus(ruleset: CheckedRules, start: Setup, setup: Setup) -> Iterator[str]:
    count, most = _count(setup), _count(start)
    if count > most and _keeps_total(ruleset):
        yield f"there are too many pieces on the board and in hand: {count}, where {ruleset.name} has {most}"


def _plurals(ruleset: CheckedRules, kinds: Iterable[int]) -> str:
    nouns = [ruleset.pieces[kind].noun for kind in kinds]
    plurals = [noun + ("es" if noun.endswith(("s", "x", "z", "ch", "sh")) else "s") for noun in nouns]
    return series(plurals, "and")
