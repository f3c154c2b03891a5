"""From a Variant tag to rules and back, by the spellings in rules/tags.tsv."""

import re
from collections.abc import Mapping
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

from chesslogic.language import library
from chesslogic.language.library import File, Location
from chesslogic.language.linker import Program, Recipe
from chesslogic.syntax import tree
from chesslogic.system.files import shipped, table_rows

_LONGEST_TAG = 200
_FREE_CASTLING = "shredder"


class TaggedRules(NamedTuple):
    recipe: Recipe
    castlings: tuple[str, ...]
    """The rule files to try adding, in turn, when a FEN has castlers off their homes."""


class _Spelling(NamedTuple):
    """A leading `*` in the tag stands for any other spelling, and in the rules for that one's."""

    tag: str
    rules: list[str]
    castlings: tuple[str, ...]


@cache
def _spellings() -> list[_Spelling]:
    rows = table_rows(shipped("rules") / "tags.tsv")
    return [_Spelling(tag, rules.split("+"), tuple(ways.strip("-").split())) for tag, rules, ways in rows]


def _plain(name: str) -> str:
    return re.sub(r"[\W_]", "", name.casefold())


def _standard() -> Location:
    return library.require_shipped("standard")


def _shipped_roots(tag: str) -> list[Location]:
    """Empty if the tag is unknown."""
    plain = _plain(tag)
    if not plain or len(tag) > _LONGEST_TAG:
        return []
    if "+" in tag.strip("+"):
        parts = [_shipped_roots(part) for part in tag.strip("+").split("+")]
        return [root for part in parts for root in part] if all(parts) else []
    # A spelling in the table goes before a name that only looks like it.
    is_spelt = any(_plain(each.tag) == plain and not each.tag.startswith("*") for each in _spellings())
    names = [tag.strip()] if is_spelt else [re.sub(r"[ -]+", "_", tag.strip()), plain]
    if location := next(filter(None, map(library.find_shipped, names)), None):
        return [location]
    for spelling in _spellings():
        named, ending = [library.require_shipped(n) for n in spelling.rules if n != "*"], _plain(spelling.tag)
        if not spelling.tag.startswith("*"):
            if plain == ending:
                return named
        elif plain.endswith(ending) and (base := _shipped_roots(plain.removesuffix(ending))):
            return base + named
    return []


def _roots_of(tag: str) -> tuple[Location, ...]:
    """Plain play adds nothing to a mix."""
    roots = dict.fromkeys(_shipped_roots(tag) if tag.strip(" ?-") else [_standard()])
    return tuple(root for root in roots if root != _standard()) or tuple(roots)


def variant_tag(tags: Mapping[str, str]) -> str:
    """What a game's tags call its rules. Xiangqi's programs use `Game`, where others put anything at all."""
    game = tags.get("Game", "")
    return tags.get("Variant") or (game if game and _shipped_roots(game) else "")


@lru_cache(maxsize=256)
def variant_of(given: Recipe, tag: str) -> TaggedRules | None:
    """The given rules serve games with no Variant tag, with their own name, or with that of plain play."""
    roots, plain = _roots_of(tag), _plain(tag)
    spelt = (each.castlings for each in _spellings() if _plain(each.tag) == plain)
    castlings = next(spelt, (_FREE_CASTLING,))
    is_named = plain and plain in (_plain(Path(given.name).stem), _plain(_own_name(given)))
    if is_named or (roots and set(roots) <= {_standard(), *given.roots}):
        return TaggedRules(given, castlings)
    if not roots:
        return None
    own = tuple(root for root in given.roots if not root.is_shipped)
    return TaggedRules(Recipe("+".join(map(_name, roots)), roots, given.texts, own), castlings)


def with_castling(recipe: Recipe, name: str = _FREE_CASTLING) -> Recipe:
    return recipe._replace(roots=(*recipe.roots, library.require_shipped(name)))


@lru_cache(maxsize=256)
def tag_for(program: Program, written: str) -> str:
    """The Variant tag that names these rules: the written one, if it does."""
    own = _own_name(program.recipe)
    if any(_changes_the_game(program, file) for file in program.tops):
        return written if _plain(written) == _plain(own) else own
    used = dict.fromkeys(root for file in program.tops[1:] for root in _shipped_behind(file))
    roots = tuple(root for root in used if root != _standard() and _name(root) not in library.QUERY_LIBRARIES)
    if set(roots or [_standard()]) == set(_roots_of(written)):
        return written
    names = [_name(root) for root in roots or [_standard()]]
    for spelling in _spellings():
        if spelling.rules == names:
            return spelling.tag
        if len(names) > 1 and spelling.rules == ["*", *names[1:]]:
            return spelling.tag.replace("*", names[0].capitalize())
    return "+".join(name.capitalize() for name in names)


def _name(root: Location) -> str:
    return library.short_name(root.relative) if root.is_shipped else root.section or Path(root.name).stem


def _own_name(recipe: Recipe) -> str:
    return "+".join(map(_name, recipe.roots))


def _shipped_behind(file: File) -> list[Location]:
    if file.location.is_shipped:
        return [file.location]
    return [root for _, used in file.uses for root in _shipped_behind(used)]


def _changes_the_game(program: Program, file: File) -> bool:
    """A user's file that only adds definitions for queries leaves the game that it uses as it is."""
    if file.location.is_shipped:
        return False
    shipped_files = (each for each in program.files.values() if each.location.is_shipped)
    games = (each for each in shipped_files if _name(each.location) not in library.QUERY_LIBRARIES)
    texts = (each for game in games for each in game.statements)
    taken = {let.name.text for let in texts if isinstance(let, tree.Let) and let.modifier != "private"}

    def changes(statement: tree.Statement) -> bool:
        match statement:
            case tree.Let():
                return statement.name.text in taken and statement.modifier != "private"
            case tree.Use():
                return bool(statement.picks)
            case tree.Setting():
                return statement.name != "about"
        return not isinstance(statement, tree.TestText)

    used = (each for _, each in file.uses)
    return any(map(changes, file.statements)) or any(_changes_the_game(program, each) for each in used)
