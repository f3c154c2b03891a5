"""Betza notation to rule text, read as Fairy-Stockfish reads it."""

import re
from itertools import product
from math import gcd

from chesslogic.model.board import Pair
from chesslogic.model.errors import RuleError
from chesslogic.syntax.betza import Part, parse_betza

_LEAPS = {
    "W": [(1, 0)], "F": [(1, 1)], "D": [(2, 0)], "N": [(2, 1)], "A": [(2, 2)], "H": [(3, 0)],
    "C": [(3, 1)], "L": [(3, 1)], "Z": [(3, 2)], "J": [(3, 2)], "G": [(3, 3)], "K": [(1, 0), (1, 1)],
}  # fmt: skip
_RIDES = {"R": "W", "B": "F", "Q": "K"}
_VERTICAL, _HORIZONTAL = "fbvh", "rlsh"
_NOT_COVERED = {
    "a": "moves of several legs",
    "d": "capturing friendly pieces",
    "e": "en passant",
    "j": "moves that must jump",
    "k": "restrictions on check",
    "o": "cylindrical moves",
    "q": "circular riders",
    "t": "bent riders",
    "u": "unloading",
    "x": "relayed moves",
    "y": "changes of range",
    "z": "crooked riders",
    "O": "castling",
    "U": "the universal leaper",
}
_LONGEST = "max(files, ranks) - 1"


def piece_text(notation: str, name: str, letter: str | None, turned: bool) -> str:
    """A `piece` definition. Left and right are the mover's, so Black's differ unless the view is `turned`."""
    if not re.fullmatch(r"[A-Za-z]\w*", name):
        raise RuleError(f"'{name}' can't name a piece: use letters, digits and _, beginning with a letter")
    if letter is not None and not re.fullmatch(r"\+?[A-Za-z]", letter):
        raise RuleError(f"'{letter}' can't be a piece's letter: use one of A to Z")
    parts = parse_betza(notation)
    heading = f"piece {name}" + (f' "{letter.upper()}"' if letter else "")
    clauses = dict.fromkeys(_clause(part, turned) for part in parts)
    return "\n".join([f"{heading} {{", f'  about "Betza: {"".join(notation.split())}."', *clauses, "}"])


def _refusal(what: str, part: Part) -> RuleError:
    return RuleError(f"the Betza import does not cover {what}", part.span)


def _clause(part: Part, turned: bool) -> str:
    modifiers, atom = part.modifiers, part.atom
    for letter in modifiers + atom:
        if letter not in f"mcpgni{_VERTICAL}{_HORIZONTAL}" and letter not in _LEAPS | _RIDES:
            known = f" ({_NOT_COVERED[letter]})" if letter in _NOT_COVERED else ""
            raise _refusal(f"the {'atom' if letter.isupper() else 'modifier'} '{letter}'{known}", part)
    rides, hops = atom in _RIDES or part.limit is not None, "p" in modifiers or "g" in modifiers
    if hops and not rides:
        raise _refusal("'p' or 'g' on a leaper; they go with a rider, as in pR and gQ", part)
    if hops and part.limit:
        raise _refusal("a range on a hopper", part)
    if "n" in modifiers and rides:
        raise _refusal("'n' on a rider; it goes with a leaper, as in nN", part)
    leaps = _LEAPS[_RIDES.get(atom, atom)]
    steps = _steps(part, leaps, turned)
    mode = "goes" if ("m" in modifiers) == ("c" in modifiers) else "moves" if "m" in modifiers else "captures"
    first = " and from.rank == 2" * ("i" in modifiers)
    if not rides:
        legs = _legs(*leaps[0]) if "n" in modifiers else ""
        return f'  {mode} "{part.span.text}" if to - from in {steps}{first}{legs}'
    if hops:
        between = "count(occupied(from + k * d) for k in 1..n - 1) == 1"
        if "g" in modifiers:
            between = "occupied(to - d) and all(empty(from + k * d) for k in 1..n - 2)"
        reach = f"2..{_LONGEST}"
    else:
        between = "clear(from, to)" if gcd(*leaps[0]) == 1 else "all(empty(from + k * d) for k in 1..n - 1)"
        reach = f"1..{part.limit or _LONGEST}"
    head = f'  {mode} "{part.span.text}" for d in {steps}, n in {reach}'
    return f"{head}\n    if to == from + n * d{first} and {between}"


def _legs(long: int, short: int) -> str:
    """A lame leaper goes straight first, and then diagonally."""
    if short in (0, long):
        return " and clear(from, to)" * (long > 1)
    back = "to - {}(sign(dx), sign(dy))"
    legs = [f"empty({back.format(f'{n} * ' * (n > 1))})" for n in range(short, 0, -1)]
    return "".join(
        f" and {leg}"
        for leg in [f"clear(from, {back.format(f'{short} * ' * (short > 1))})"] * (long - short > 1) + legs
    )


def _directions(part: Part, straight: bool) -> list[str]:
    """The direction letters in pairs. A lone one counts double; on a straight atom a mixed pair is two."""
    found = re.findall(
        rf"(([{_VERTICAL}{_HORIZONTAL}])\2|[{_VERTICAL}][{_HORIZONTAL}]|[{_HORIZONTAL}][{_VERTICAL}]|[{_VERTICAL}{_HORIZONTAL}])",
        part.modifiers,
    )
    pairs = [(text * 2)[:2] for text, _ in found]
    return (
        [letter * 2 for pair in pairs for letter in pair if pair == "hh" or letter != "h"]
        if straight
        else pairs
    )


def _allows(pair: str, x: int, y: int, upright: bool) -> bool | None:
    """Whether a direction takes in the step that leans (x, y), and is longer up and down if `upright`."""
    leans = {"f": y > 0, "b": y < 0, "r": x > 0, "l": x < 0, "v": True, "s": True}
    first, second = pair[0], pair[1]
    if pair in ("hr", "hl"):
        return ((x * y > 0) == upright) == (pair == "hr")
    if second == "h":
        return leans[first] if first in "fbrl" else None
    if first == "h" or (first in "vs" and first != second):
        return None
    return leans[first] and leans[second] and upright == (second in "fbv")


def _steps(part: Part, leaps: list[Pair], turned: bool) -> str:
    directions = _directions(part, straight=len(leaps) == 1 and leaps[0][1] == 0)
    if not directions:
        return " + ".join(f"symmetric({x}, {y})" for x, y in leaps)
    steps = set()
    for (long, short), pair, x, y, upright in product(leaps, directions, (1, -1), (1, -1), (True, False)):
        allowed = _allows(pair, x, y, upright)
        if allowed is None:
            raise _refusal(f"the direction '{pair[0] if pair == 'hh' else pair}'", part)
        if allowed:
            steps.add((x * short, y * long) if upright else (x * long, y * short))
    mirrored = {(-x, y) for x, y in steps}
    if turned or mirrored == steps:
        return str(sorted(steps))
    return f"({sorted(steps)} if playing_white else {sorted(mirrored)})"
