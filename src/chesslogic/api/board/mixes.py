"""The shipped games and conditions that may be taken up, in place of the user's own rules or on top of them."""

from functools import cache
from typing import Any, NamedTuple

from chesslogic.api.rule_set import RuleSet
from chesslogic.authoring import catalogue
from chesslogic.authoring.catalogue import Group
from chesslogic.formats.pgn.variants import tag_for
from chesslogic.formats.popeye.codes import shipped_codes
from chesslogic.language import library
from chesslogic.language.linker import Recipe

_ADDITIONS = {Group.OPTION: "Options", Group.FAMILY: "Fairy pieces"}


@cache
def on_offer() -> dict[str, Any]:
    """Games by family, conditions as `variants` of chess, what can be added to a game, and each fairy piece's file."""
    rows = catalogue.rule_sets()
    games = [row for row in rows if row["group"] == Group.GAME]
    additions = {title: [row for row in rows if row["group"] == group] for group, title in _ADDITIONS.items()}
    families = {title: part for title, part in catalogue.sections(games).items() if part}
    conditions = catalogue.condition_sections(rows)
    pieces = {name: file for name, file in shipped_codes().piece_names.values() if file}
    return {"games": families, "variants": conditions, "conditions": conditions | additions, "pieces": pieces}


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

    def for_tag(self, tag: str) -> list["Choice"]:
        """The rules to read a game under, the likeliest first. A shipped name in its Variant tag does the rest."""
        chess, own = self._replace(game="chess", conditions=()), self._replace(game="", conditions=())
        if tag_for(self.load().context.ruleset.program, tag) == tag:
            return [self]
        name = tag_for(own.load().context.ruleset.program, "") if self.own else ""
        if name and f"{tag}+".casefold().startswith(f"{name}+".casefold()):
            return [own._replace(conditions=tuple(filter(None, tag[len(name) :].lower().split("+"))))]
        if tag:
            return [chess]
        # No tag means chess, but a designer's own moves are seldom tagged.
        is_own = self == own and self.own and not all(root.is_shipped for root in self.own.roots)
        return [self, chess] if is_own else [chess, self]

    def giving(self, wanted: RuleSet) -> "Choice":
        """The choice that loads some rules: this one with more conditions, or else another game."""
        in_use, roots = self.load().recipe.roots, wanted.recipe.roots
        names = [library.short_name(root.name.removeprefix("rules/")) for root in roots]
        if roots[: len(in_use)] == in_use:
            return self._replace(conditions=(*self.conditions, *names[len(in_use) :]))
        return self._replace(game=names[0], conditions=tuple(names[1:]))
