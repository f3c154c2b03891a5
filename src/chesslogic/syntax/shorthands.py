"""The texts of a query's `material` and `pattern`."""

from typing import NamedTuple

from chesslogic.model.errors import RuleError
from chesslogic.model.source import Span
from chesslogic.syntax.parser import attempt, branches, token


class Share(NamedTuple):
    symbol: str
    side: int
    count: int  # type: ignore[assignment]
    or_more: bool


class Placed(NamedTuple):
    symbol: str
    """Empty for an empty square."""
    side: int
    file: str
    rank: int


def parse_material(text: str, span: Span) -> list[Share]:
    """With one group, letter case tells the sides apart."""
    if not (parsed := attempt("shorthands", "material", text.strip())):
        raise RuleError('material is written like "KRB v KR", "KRP* v KRP*" or "K2Nkp"', span)
    groups, shares = branches(parsed), []
    for side, group in enumerate(groups):
        for share in branches(group):
            symbol, more = token(share, "SYMBOL") or "", bool(token(share, "MORE"))
            owner = side if groups[1:] else int(symbol.islower())
            count = int(token(share, "COUNT") or not more)
            shares.append(Share(symbol.strip("()").upper(), owner, count, more))
    return shares


def parse_pattern(text: str, span: Span) -> list[Placed]:
    if not (parsed := attempt("shorthands", "pattern", text.strip(", \t\n"))):
        form = "each word is a piece or a dot, and a square"
        raise RuleError(f'a pattern is written like "Nf6 kg8 .f7": {form}', span)
    parts = []
    for word in branches(parsed):
        symbol, file, rank = (str(token(word, kind) or "") for kind in ("SYMBOL", "FILE", "RANK"))
        parts.append(Placed(symbol.strip("()").upper(), int(symbol.islower()), file, int(rank)))
    return parts
