"""Popeye's structured stipulations, as trees of branches that end in goals."""

from collections.abc import Iterator
from typing import NamedTuple

from chesslogic.syntax.parser import Parsed, branches, token, tokens

SERIES, ATTACK, DEFENCE, HELP = "s", "ad", "da", "hh"
NOT, INVERTED, HIDDEN, BOTH, EITHER = "!-/&|"
QUERY = "{}"


class Goal(NamedTuple):
    name: str
    """Its sign, or QUERY."""
    argument: str = ""
    """Its square, or the text of a query."""

    def __str__(self) -> str:
        return f"{{{self.argument}}}" if self.name == QUERY else self.name + self.argument


class Logic(NamedTuple):
    operator: str
    operands: "tuple[Expression, ...]"


class Half(NamedTuple):
    """What stands after one side's letter in a branch."""

    ends: "tuple[Expression, ...]" = ()
    forced: "tuple[Expression, ...]" = ()
    """Ends past which play doesn't go on."""
    constraints: "tuple[Expression, ...]" = ()


class Branch(NamedTuple):
    play: str
    least: int
    most: int
    """Plies, or in a series its moves."""
    first: Half
    second: Half = Half()
    """The attacker's half is the first, even where a defence begins."""
    parries: bool = False
    """Whether the second side moves only when in check."""


Expression = Goal | Logic | Branch


def goal_of(text: str) -> Goal:
    if text[0] == "{":
        return Goal(QUERY, text[1:-1].strip())
    text = text.lower()
    return Goal(text[0], text[1:]) if text[0] in "zk" else Goal(text)


def expression_of(tree: Parsed) -> Expression:
    if tree.data == "goal":
        return goal_of(tokens(tree)[0])
    if tree.data == "logic":
        return Logic(str(tokens(tree)[0]), tuple(map(expression_of, branches(tree))))
    *least, most = map(int, tokens(tree, "PLIES")[0].split(":"))
    play = "".join(each.lower() for each in tokens(tree) if each.type not in ("PLIES", "PARRY"))
    first, second, *_ = [*map(_half, branches(tree)), Half()]
    if play == DEFENCE:
        first, second = second, first
    return Branch(play, min(sum(least), most), most, first, second, bool(token(tree, "PARRY")))


def _half(tree: Parsed) -> Half:
    found: dict[str, list[Expression]] = {"end": [], "forced": [], "constraint": []}
    for fork in branches(tree):
        expression = expression_of(*branches(fork))
        hidden = Logic(HIDDEN, (expression,)) if token(fork, "HIDDEN") else expression
        found["forced" if token(fork, "FORCED") else fork.data].append(hidden)
    return Half(*map(tuple, found.values()))


def opening(expression: Expression) -> Goal | Branch:
    """Its first operand, however deep."""
    return opening(expression.operands[0]) if isinstance(expression, Logic) else expression


def goals_in(expression: Expression) -> Iterator[Goal]:
    if isinstance(expression, Goal):
        yield expression
    else:
        halves = (expression.first, expression.second) if isinstance(expression, Branch) else ()
        inner = [each for half in halves for group in half for each in group]
        for each in expression.operands if isinstance(expression, Logic) else inner:
            yield from goals_in(each)


def aims(expression: Expression, side: int = 0) -> Iterator[tuple[Goal, int]]:
    """The goals that end the play, each with the side that is then to move. `side` is the one that begins."""
    if isinstance(expression, Goal):
        yield expression, side
    elif isinstance(expression, Logic):
        for operand in expression.operands if expression.operator != NOT else ():
            yield from aims(operand, side ^ (expression.operator == INVERTED))
    else:
        for at, half in enumerate((expression.first, expression.second), expression.play != DEFENCE):
            for end in half.ends + half.forced:
                yield from aims(end, side ^ at % 2)


def has_lines(expression: Expression) -> bool:
    """Whether some of the play that is written out is help or series play."""
    if isinstance(expression, Goal):
        return False
    if isinstance(expression, Logic):
        return expression.operator not in (NOT, HIDDEN) and any(map(has_lines, expression.operands))
    ends = (end for half in (expression.first, expression.second) for end in half.ends + half.forced)
    return expression.play in (SERIES, HELP) or expression.parries or any(map(has_lines, ends))
