"""One diagram of a Popeye problem, under the problem's options, as rules, a position and a stipulation."""

from itertools import chain
from typing import NamedTuple

from chesslogic.formats.context import Context, context_of
from chesslogic.formats.fen.piece_lists import setup_of
from chesslogic.formats.popeye import imitators
from chesslogic.formats.popeye.codes import Codes
from chesslogic.formats.popeye.mechanics import with_mechanics
from chesslogic.formats.popeye.options import Numbers, options_of, stipulation_options
from chesslogic.formats.popeye.rules import in_rules_terms, recipe_for
from chesslogic.formats.popeye.twins import TwinDiagram
from chesslogic.formats.popeye.underworld import with_covered
from chesslogic.language.linker import Recipe
from chesslogic.model.board import mask_of
from chesslogic.model.errors import ChessLogicError, PositionError
from chesslogic.model.setup import Setup
from chesslogic.model.source import Span
from chesslogic.solver.effects import replaced
from chesslogic.syntax.popeye import ProblemText
from chesslogic.syntax.problems import Command
from chesslogic.syntax.stipulations import A_TO_B, DIAGRAM, Stipulation, parse_stipulation
from chesslogic.syntax.tree import Word

_DOUBLE_STEPS = {"3": "234", "6": "765"}
"""Older files give en passant by the passed square alone. These are the move's ranks, by that square's."""


class Twin(NamedTuple):
    """A twin, or one half of a duplex."""

    recipe: Recipe
    setup: Setup
    stipulation: Stipulation
    target: Setup | None = None
    """For `a=>b`, the position to be reached."""
    twin: str = ""
    swapped: bool = False
    """Whether the sides have changed roles."""
    span: Span | None = None
    """Where its stipulation is."""
    objection: PositionError | None = None
    """Why its position can't be played from."""
    conditions: str = ""
    """As they were written, where a file or a twin names them."""
    set_marks: int = 0
    """The marks, such as en passant's, that hold if the other side begins."""
    has_rights: bool = False
    """Whether its rights are stated, and not just allowed by convention."""


def parts_of(problem: ProblemText, diagram: TwinDiagram, codes: Codes) -> list[Twin]:
    options = options_of(problem)
    stipulation, span = _stipulation(problem, diagram, options), diagram.stipulation.span
    if (stipulation.goal == A_TO_B) != bool(problem.first_pieces):
        raise PositionError("a=>b needs pieces before the problem's stipulation, and others after it", span)
    boards = [pieces.values() for pieces in (problem.first_pieces, diagram.pieces) if pieces is not None]
    halves = [True] if "HalfDuplex" in options else [False, True] if "Duplex" in options else [False]
    first = 0 if stipulation.goal == A_TO_B and "WhiteToPlay" in options else stipulation.turn
    parts, conditions = [], " ".join(word.text for word in diagram.conditions)
    for swapped in halves:
        turn = first ^ swapped
        defender = turn ^ stipulation.defending_side
        recipe = recipe_for(
            codes,
            chain(*boards, (each.piece for each in problem.covered)),
            diagram.conditions,
            problem.language,
            defender,
        )
        context = context_of(recipe := with_mechanics(recipe, stipulation, problem.options))
        if stipulation.has_target and imitators.list_of(context.ruleset):
            raise PositionError(f"{stipulation} is not supported with an imitator", span)
        setup, *targets = (setup_of(context.reader, map(in_rules_terms, pieces)) for pieces in boards)
        setup = with_covered(context.reader, setup, problem.covered, span if targets else None)
        setup, idle = (_with_past(context, setup._replace(turn=side), problem) for side in (turn, 1 - turn))
        target, marks = next(iter(targets), None), idle.marked
        parts.append(
            Twin(
                recipe,
                setup,
                stipulation,
                target,
                diagram.twin,
                swapped,
                span,
                conditions=conditions,
                set_marks=marks,
            )
        )
    return parts


def _stipulation(problem: ProblemText, diagram: TwinDiagram, options: Numbers) -> Stipulation:
    text, span = diagram.stipulation
    try:
        stipulation = parse_stipulation(text)._replace(options=stipulation_options(options))
    except ChessLogicError as error:
        raise PositionError(f"the stipulation '{text}' is not supported: {error.message}", span) from None
    for option in problem.options:
        if option.name == "WhiteToPlay" and (
            stipulation.series or stipulation.structure or stipulation.goal == DIAGRAM
        ):
            raise PositionError(f"the option WhiteToPlay is not supported with {stipulation}", option.span)
    return stipulation.without_first_ply() if "WhiteToPlay" in options else stipulation


def _with_past(context: Context, setup: Setup, problem: ProblemText) -> Setup:
    for option in problem.options:
        if option.name == "NoCastling":
            squares = (context.ruleset.board.square(word.text) for word in option.words)
            setup = setup._replace(unmoved=setup.unmoved & ~mask_of(squares))
        elif option.name == "EnPassant":
            setup = _after_last_move(context, setup, option, problem)
    return setup


def _last_move(option: Command) -> list[Word]:
    square, span = option.words[0]
    if not option.words[1:] and square[1] in _DOUBLE_STEPS:
        return [Word(square[0] + rank, span) for rank in _DOUBLE_STEPS[square[1]]]
    if not option.words[2:]:
        raise PositionError(
            f"the option {option.name} takes the last move's squares, as in d7d6d5", option.span
        )
    return list(option.words)


def _after_last_move(context: Context, setup: Setup, option: Command, problem: ProblemText) -> Setup:
    """With what the last move left for en passant. In a twin or a duplex, that move may be impossible."""
    path = _last_move(option)
    origin, *passed, arrival = (context.ruleset.board.square(word.text) for word in path)
    if (last := path[-1]).text not in (problem.first_pieces or problem.pieces):
        raise PositionError(f"there is no piece on {last.text} to have just moved", last.span)
    if not setup.belongs(arrival, 1 - setup.turn):
        return setup._replace(marked=0)
    for start, marks in context.reader.marks.left_by(setup, arrival):
        if start == origin:
            return setup._replace(marked=marks)
    if played := _carried_off(context, setup, origin, arrival):
        return setup._replace(marked=played.marked, variables=played.variables)
    if passed[1:]:
        raise PositionError(f"these rules have no move that passes {len(passed)} squares", option.span)
    return setup._replace(marked=mask_of(passed))


def _carried_off(context: Context, setup: Setup, origin: int, arrival: int) -> Setup | None:
    """The result of a move that leaves marks, and whose stages take its piece to where it now stands."""
    ruleset = context.ruleset
    if not ruleset.carries or setup.cells[origin]:
        return None
    before = replaced(ruleset, replaced(ruleset, setup, arrival, 0), origin, setup.piece_on(arrival))
    results = (
        each.after for each in context.referee.plays_from(before._replace(turn=1 - setup.turn), origin)
    )
    return next((after for after in results if after.marked and after.cells == setup.cells), None)
