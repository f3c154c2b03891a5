"""The rule files that a problem's goals and options need, besides those of its pieces and conditions."""

from collections.abc import Sequence

from chesslogic.language.library import Location, require_shipped
from chesslogic.language.linker import Recipe
from chesslogic.syntax.problems import Command
from chesslogic.syntax.stipulations import Stipulation

_FILES = {"NullMoves": "mechanics/null_moves"}


def with_mechanics(recipe: Recipe, stipulation: Stipulation, options: Sequence[Command] = ()) -> Recipe:
    names = (*stipulation.mechanics, *(_FILES[option.name] for option in options if option.name in _FILES))
    roots, texts = list(map(require_shipped, names)), recipe.texts
    pairs = (option.words for option in options if option.name == "CastlingMutuallyExclusive")
    if listed := ", ".join(f"[{white.text}, {black.text}]" for white, black in pairs):
        name = f"exclusive castlings {listed}"
        roots.append(Location(name, name))
        texts += ((name, f"use mechanics/exclusive_castlings(pairs = [{listed}])\n"),)
    return recipe._replace(roots=tuple(dict.fromkeys((*recipe.roots, *roots))), texts=texts)
