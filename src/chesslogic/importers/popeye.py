"""One diagram of a Popeye problem, under the problem's options, as rules, a position and a stipulation."""

from typing import NamedTuple

from chesslogic.importers.popeye_rules import in_rules_terms, recipe_for
from chesslogic.importers.popeye_twins import Diagram
from chesslogic.language.linking import Recipe
from chesslogic.model.board import mask_of
from chesslogic.model.errors import ChessLogicError, PositionError
from chesslogic.model.setup import Setup
from chesslogic.model.ways import Effect
from chesslogic.notation.context import Context, context_of
from chesslogic.notation.piecelists import setup_of
from chesslogic.syntax.popeye import Command, ProblemText
from chesslogic.syntax.problems import Stipulation, parse_stipulation

_BARE = (
    *("Duplex", "HalfDuplex", "WhiteToPlay", "SetPlay", "Try", "NoWk", "NoBk", "Intelligent", "Variations"),
    *("MoveNumbers", "NoThreat", "NoShortVariations", "NoBoard", "SuppressGrid", "WriteGrid"),
)
_NUMBERED = ("Beep", "MaxTime", "Defence")
"""These change Popeye's display or its patience, and no solution."""
_FEWEST_SQUARES = {"NoCastling": 1, "EnPassant": 3}


class Part(NamedTuple):
    """A twin, or one half of a duplex."""

    recipe: Recipe
    setup: Setup
    aim: Stipulation


def options_of(problem: ProblemText) -> set[str]:
    """Their names, once it is sure that none asks for what the solver can't do."""
    for name, span, words, _ in problem.options:
        squares = [word for word in words if not word.text.isdigit()]
        if name in _FEWEST_SQUARES:
            if len(squares) < max(len(words), _FEWEST_SQUARES[name]):
                raise PositionError(f"the option {name} takes {_FEWEST_SQUARES[name]} or more squares", span)
        elif name not in _BARE + _NUMBERED:
            raise PositionError(f"the option {name} is not supported", span)
        elif squares or (words and name in _BARE):
            raise PositionError(f"the option {name} is not supported with '{words[-1].text}'", words[-1].span)
    return {option.name for option in problem.options}


def parts_of(problem: ProblemText, diagram: Diagram) -> list[Part]:
    options, aim = options_of(problem), _aim(problem, diagram)
    halves = [True] if "HalfDuplex" in options else [False, True] if "Duplex" in options else [False]
    parts = []
    for swapped in halves:
        recipe = recipe_for(diagram.men.values(), diagram.conditions, problem.language, swapped)
        context = context_of(recipe)
        setup = setup_of(context.reader, map(in_rules_terms, diagram.men.values()))
        turn = (aim.kind == "help" and aim.plies % 2 == 0) ^ swapped
        parts.append(Part(recipe, _with_past(context, setup._replace(turn=int(turn)), problem), aim))
    return parts


def _aim(problem: ProblemText, diagram: Diagram) -> Stipulation:
    text, span = diagram.stipulation
    try:
        aim = parse_stipulation(text)
    except ChessLogicError:
        known = "#n, =n, h#n, h=n, s#n, s=n, ~1 and h~1"
        raise PositionError(f"the stipulation '{text}' is not supported; these are: {known}", span) from None
    for option in problem.options:
        if option.name == "WhiteToPlay":
            if aim.kind != "help" or aim.plies % 2:
                raise PositionError(f"the option {option.name} is not supported with {aim}", option.span)
            return aim._replace(plies=aim.plies - 1)
    return aim


def _with_past(context: Context, setup: Setup, problem: ProblemText) -> Setup:
    for option in problem.options:
        if option.name in _FEWEST_SQUARES:
            squares = [context.book.board.square(word.text) for word in option.words]
            if option.name == "NoCastling":
                setup = setup._replace(unmoved=setup.unmoved & ~mask_of(squares))
            else:
                setup = setup._replace(marked=_marks(context, setup, squares, option, problem))
    return setup


def _marks(context: Context, setup: Setup, path: list[int], option: Command, problem: ProblemText) -> int:
    """What the last move left for en passant. In a twin or a duplex, that move may be impossible."""
    origin, *passed, arrival = path
    if (last := option.words[-1]).text not in problem.men:
        raise PositionError(f"there is no piece on {last.text} to have just moved", last.span)
    if not setup.belongs(arrival, 1 - setup.turn):
        return 0
    for way in context.grounder.marking_arrivals(setup.code_for(arrival, 1 - setup.turn), arrival):
        if way.action.origin == origin:
            return mask_of(change.square for change in way.action.changes if change.effect is Effect.MARK)
    return mask_of(passed)
