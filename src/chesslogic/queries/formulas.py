"""Ground formulas in the cache, as JSON, since grounding a query is most of a short placement."""

import json
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from chesslogic.language.ruleset import CheckedRules
from chesslogic.model.formula import Atom, Cells, Formula, Tally
from chesslogic.system import cache

_WORTH_KEEPING_SECONDS = 0.02
_MOST_PARTS = 200_000


def kept_formula(ruleset: CheckedRules, question: str, ground: Callable[[], Formula]) -> Formula:
    """`question` says all that the formula depends on, but for the rules."""
    name = f"formula {cache.source_digest()} {ruleset.digest} {question}"
    with suppress(RecursionError):
        if data := cache.read(name):
            return _restored(json.loads(data))
    began, formula = time.perf_counter(), ground()
    if time.perf_counter() - began > _WORTH_KEEPING_SECONDS and _is_small(formula):
        with suppress(RecursionError, ValueError):
            cache.write(name, json.dumps(formula, separators=(",", ":")).encode())
    return formula


def _is_small(formula: Formula) -> bool:
    """Parts may be shared, and would each be written out."""
    parts = [formula]
    for part in parts:
        parts += part.parts if isinstance(part, Tally) else ()
        if len(parts) > _MOST_PARTS:
            return False
    return True


def _restored(saved: Any) -> Formula:
    if isinstance(saved, bool):
        return saved
    if isinstance(saved[0], list):
        return Tally(tuple(map(_restored, saved[0])), *saved[1:])
    return Atom(*saved) if isinstance(saved[0], str) else Cells(*saved)
