"""What the options of a Popeye problem ask for."""

from chesslogic.model.errors import PositionError
from chesslogic.syntax.popeye import ProblemText
from chesslogic.syntax.problems import Command
from chesslogic.syntax.stipulations import Options
from chesslogic.syntax.tree import Word

Numbers = dict[str, tuple[int, ...]]
"""Options by name, each with its numbers."""
RANGE = ("StartMoveNumber", "UpToMoveNumber")
_COUNTS = {
    **dict.fromkeys(("Beep", "Intelligent", "Defence"), (0, 1)),
    **dict.fromkeys(("MaxTime", "MaxSolutions", "Threat", "MaxFlightsquares", *RANGE), (1,)),
    "NonTrivial": (2,),
}
"""How many numbers may follow. Other options have none."""
_ABOVE_ZERO = ("MaxTime", "MaxSolutions")
_WITH_SQUARES = ("NoCastling", "EnPassant", "CastlingMutuallyExclusive")
_ROOK_PAIRS = (("a1", "a8"), ("a1", "h8"), ("h1", "a8"), ("h1", "h8"))
_MOST_DIGITS = 9


def options_of(problem: ProblemText) -> Numbers:
    return {option.name: _numbers(option) for option in problem.options}


def _numbers(option: Command) -> tuple[int, ...]:
    name, span, words, *_ = option
    squares, counts = [word for word in words if not word.text[0].isdigit()], _COUNTS.get(name, (0,))
    if name == "CastlingMutuallyExclusive" and tuple(word.text for word in words) not in _ROOK_PAIRS:
        raise PositionError(
            f"the option {name} takes the squares of two rooks, White's first, as in a1h8", span
        )
    if name in _WITH_SQUARES:
        if len(squares) < max(len(words), 1):
            raise PositionError(f"the option {name} takes squares", span)
        return ()
    if squares or words[counts[-1] :] or (name not in RANGE and any(":" in word.text for word in words)):
        raise PositionError(f"the option {name} is not supported with '{words[-1].text}'", words[-1].span)
    numbers = tuple(_number(word._replace(text=part)) for word in words for part in word.text.split(":"))
    if name in _ABOVE_ZERO and not any(numbers):
        raise PositionError(f"the option {name} takes a number above 0", span)
    if len(words) not in counts:
        raise PositionError(
            f"the option {name} takes {'two numbers' if counts[0] == 2 else 'a number'}", span
        )
    return numbers


def _number(word: Word) -> int:
    if not (word.text.isascii() and word.text.isdigit()) or len(word.text) > _MOST_DIGITS:
        raise PositionError(f"a number of at most {_MOST_DIGITS} digits is expected here", word.span)
    return int(word.text)


def number_of(options: Numbers, name: str) -> int | None:
    return next(iter(options.get(name, ())), None)


def stipulation_options(options: Numbers) -> Options:
    nontrivial = options.get("NonTrivial")
    return Options(
        is_after_key="PostKeyPlay" in options,
        quodlibet="Quodlibet" in options,
        goal_is_end="GoalIsEnd" in options,
        threat=number_of(options, "Threat"),
        flights=number_of(options, "MaxFlightsquares"),
        nontrivial=(nontrivial[0], nontrivial[1]) if nontrivial else None,
    )
