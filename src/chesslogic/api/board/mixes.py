"""The shipped games and conditions that may be taken up, in place of the user's own rules or on top of them."""

from functools import cache
from typing import Any, NamedTuple

from chesslogic.api.rule_set import RuleSet
from chesslogic.authoring import catalogue
from chesslogic.authoring.catalogue import Group
from chesslogic.language import library
from chesslogic.language.linker import Recipe

_ADDITIONS = {Group.OPTION: "Options", Group.FAMILY: "Fairy pieces"}


@cache
def on_offer() -> dict[str, Any]:
    """Games by family, and what can be added to one."""
    rows = catalogue.rule_sets()
    games = [row for row in rows if row["group"] == Group.GAME]
    additions = {title: [row for row in rows if row["group"] == group] for group, title in _ADDITIONS.items()}
    families = {title: part for title, part in catalogue.sections(games).items() if part}
    return {"games": families, "conditions": catalogue.condition_sections(rows) | additions}


class Choice(NamedTuple):
    """Rules that can be held and passed on without loading them, which might take for ever.

    The game and the conditions are shipped names, so that a choice can't have any other file read.
    """

    own: Recipe | None = None
    game: str = ""
    conditions: tuple[str, ...] = ()

    def load(self) -> RuleSet:
        game, own = self.game, self.own
        base = own if own and not game else Recipe(game, (library.require_shipped(game),), ())
        roots = dict.fromkeys([*base.roots, *map(library.require_shipped, self.conditions)])
        return RuleSet(base._replace(name="+".join([base.name, *self.conditions]), roots=tuple(roots)))

    def giving(self, wanted: RuleSet) -> "Choice":
        """The choice that loads some rules: this one with more conditions, or else another game."""
        in_use, roots = self.load().recipe.roots, wanted.recipe.roots
        names = [library.short_name(root.name.removeprefix("rules/")) for root in roots]
        if roots[: len(in_use)] == in_use:
            return self._replace(conditions=(*self.conditions, *names[len(in_use) :]))
        return self._replace(game=names[0], conditions=tuple(names[1:]))
