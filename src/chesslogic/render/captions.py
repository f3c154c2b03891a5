"""The words under a printed problem: its twins and its conditions."""

from chesslogic.formats.context import context_of
from chesslogic.formats.popeye.problems import Twin
from chesslogic.formats.popeye.writer import conditions_in
from chesslogic.language.linker import Recipe
from chesslogic.render.problem_moves import Lettering

_MOST_SQUARES = 4


def conditions_of(recipe: Recipe) -> list[str]:
    """The files of a mix, but for those that only bring pieces, which the diagram shows."""
    found = conditions_in(recipe).items()
    return [words or name[:1].upper() + name[1:].replace("_", " ") for name, words in found]


def twin_caption(diagram: Twin, twin: Twin, language: str | None) -> str:
    """How it differs from the diagram, in the usual signs if a few pieces do, and else as it was written."""
    if (diagram.conditions, diagram.setup.holes) != (twin.conditions, twin.setup.holes):
        return twin.twin
    old, new = (_pieces(each, language) for each in (diagram, twin))
    gone = {square: piece for square, piece in old.items() if new.get(square) != piece}
    come = {square: piece for square, piece in new.items() if old.get(square) != piece}
    if len(gone.keys() | come.keys()) > _MOST_SQUARES or (len(gone) > 1 and gone.keys() == old.keys()):
        return twin.twin
    changes = []
    while gone:
        piece = gone.pop(square := next(iter(gone)))
        target = next((each for each in come if come[each] == piece), None)
        if target in gone and come.get(square) == gone[target]:
            changes.append(f"{piece}{square}↔{gone.pop(target)}{target}")
            del come[square], come[target]
        elif target:
            changes.append(f"{come.pop(target)}{square}→{target}")
        else:
            changes.append(f"{piece}{square}={come.pop(square)}" if square in come else f"−{piece}{square}")
    changes += (f"+{piece}{square}" for square, piece in come.items())
    changes += [str(twin.stipulation)] * (str(twin.stipulation) != str(diagram.stipulation))
    return ", ".join(changes) or twin.twin


def _pieces(twin: Twin, language: str | None) -> dict[str, str]:
    context = context_of(twin.recipe)
    letters, names = Lettering(context, language), context.ruleset.board.names
    return {names[square]: letters.full(piece) for square, piece in twin.setup.pieces().items()}
