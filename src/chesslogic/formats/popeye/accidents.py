"""The conditions and mixes in which Popeye's answer is an accident of its code, and ours follows the definitions."""

from functools import cache
from typing import NamedTuple

from chesslogic.language.ruleset import CheckedRules
from chesslogic.system.files import shipped, table_rows


class Accident(NamedTuple):
    """It may happen where one of some shipped files is mixed with one of some others, if any are listed."""

    files: frozenset[str]
    others: frozenset[str]
    popeye: str
    """What Popeye does, to follow the word `it`."""


@cache
def accidents() -> list[Accident]:
    rows = table_rows(shipped("rules") / "conditions" / "accidents.tsv")
    return [Accident(frozenset(a.split()), frozenset(b.split()), popeye) for a, b, popeye in rows]


def accidents_in(ruleset: CheckedRules) -> list[str]:
    used = ruleset.shipped_files
    found = (each for each in accidents() if used & each.files)
    return [each.popeye for each in found if used & each.others or not each.others]
