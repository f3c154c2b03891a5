"""Following `use` to all the files of a rule set, and how those files stand to each other."""

from collections.abc import Sequence
from contextlib import suppress

from chesslogic.language import library
from chesslogic.language.library import File, Location
from chesslogic.model import limits
from chesslogic.model.errors import RuleError
from chesslogic.model.source import Source, Span
from chesslogic.syntax import tree
from chesslogic.system.files import is_file


class Loader:
    """Reads each file once. `texts` has, by path, those that are not to be read from disk."""

    def __init__(self, texts: dict[str, str], lenient: bool) -> None:
        self._texts, self._lenient = texts, lenient
        self.files: dict[str, File] = {}
        """By path, each after those that it uses."""
        self.sought: set[str] = set()
        """The path of each file that a `use` has named in quotes, even if it is missing or broken."""
        self.errors: list[RuleError] = []
        self.lost: set[str] = set()
        """Names whose definitions had a syntax error; using one is no further error."""

    def load(self, location: Location, users: Sequence[Location] = ()) -> File:
        if location.path in self.files:
            return self.files[location.path]
        text = self._texts.get(location.path)
        source = library.read(location) if text is None else Source(location.name, text)
        if any(file.source.name == source.name for file in self.files.values()):
            source = Source(location.path, source.text)
        if self._lenient:
            from chesslogic.syntax.rules import parse_rules_leniently

            statements, errors, lost = parse_rules_leniently(source)
            self.errors += errors
            self.lost |= lost
        else:
            statements = library.statements(source)
        users = [*users, location]
        uses = [(use, self._load_used(use, users)) for use in statements if isinstance(use, tree.Use)]
        self.files[location.path] = File(location, source, statements, uses)
        return self.files[location.path]

    def _load_used(self, use: tree.Use, users: list[Location]) -> File:
        text, span = use.target
        if use.quoted:
            location = library.beside(users[-1], text)
            self.sought.add(location.path)
            if not text.endswith(".rules"):
                raise RuleError("a rule file's name ends in .rules; a shipped name takes no quotes", span)
            if location.path not in self._texts and not is_file(location.path):
                raise RuleError(f"there is no rule file {location.name}", span)
        else:
            location = library.require_shipped(text, span)
        paths = [user.path for user in users]
        if location.path in paths:
            names = [user.name for user in users[paths.index(location.path) :]] + [location.name]
            raise RuleError(f"these files use each other in a cycle: {' -> '.join(names)}", span)
        if len(users) > limits.USE_DEPTH:
            raise RuleError(f"this goes past the limit of {limits.USE_DEPTH} levels of `use`", span)
        if len(self.files) > limits.FILES:
            raise RuleError(f"this goes past the limit of {limits.FILES} files in a rule set", span)
        return self.load(location, users)


def paths_behind(roots: Sequence[Location]) -> set[str]:
    """The user's files that decide whether, and how, some rules load."""
    loader = Loader({}, lenient=False)
    for root in roots:
        if not root.section:  # What is imported uses only shipped files.
            with suppress(RuleError):
                loader.load(root)
    return loader.sought | {root.holder.path for root in roots}


def in_play_order(roots: Sequence[File]) -> list[File]:
    """The files that have a say in the game, each after those that it uses. One that only lends pieces has none."""
    found: list[File] = []
    unwanted: list[File] = []

    def visit(file: File) -> None:
        if file not in found and file not in unwanted:
            for used in (used for use, used in file.uses if not use.picks):
                visit(used)
            found.append(file)

    for root in roots:
        visit(root)
    unwanted.extend(_unwanted_games(found, roots))
    found.clear()
    for root in roots:
        visit(root)
    return found


def _unwanted_games(files: list[File], roots: Sequence[File]) -> list[File]:
    """A game that only conditions use is their default, and gives way to any other game in the mix."""
    boards = [file for file in files if file.sets("board")]
    games = [file for file in boards if sum(map(file.builds_on, boards)) == 1]

    def claim(game: File) -> int:
        users = [file for file in files if file is not game and file.builds_on(game)]
        alone = [file for file in users if sum(map(file.builds_on, games)) == 1]
        is_named = game in roots or any(used is game for f in users if f not in alone for _, used in f.uses)
        if is_named or any(file.is_game for file in alone):
            return 2
        return int(not all(file.location.is_shipped for file in alone))

    claims = {game: claim(game) for game in games if games[1:]}
    return [game for game in claims if claims[game] < 2 and game is not max(claims, key=claims.__getitem__)]


class Mix:
    """Two files of a game are *strangers* if neither builds on the other, and no shipped file uses both.

    Each file is given by any place in it.
    """

    def __init__(self, files: list[File]) -> None:
        self.files = files
        self._by_name = {file.source.name: file for file in files}

    def are_strangers(self, a: Span, b: Span) -> bool:
        first, second = self._by_name.get(a.source.name), self._by_name.get(b.source.name)
        if first is None or second is None or first.builds_on(second) or second.builds_on(first):
            return False
        shipped = (file for file in self.files if file.location.is_shipped)
        return not any(file.builds_on(first) and file.builds_on(second) for file in shipped)

    def _is_of_a_game(self, place: Span, apart_from: Span) -> bool:
        """Whether a file is part of a game or of a set of pieces that the other file is no part of."""
        file, other = self._by_name[place.source.name], self._by_name[apart_from.source.name]
        return any(each.is_game and each.builds_on(file) and not each.builds_on(other) for each in self.files)

    def may_replace(self, new: Span, old: Span) -> bool:
        """Whether a rule takes the place of an earlier one with its label. A file with no game amends any game."""
        if not self.are_strangers(new, old):
            return True
        games = {file.source.name for file in self.files if file.sets("board")}
        new_games, old_games = (games & self._by_name[place.source.name].bases for place in (new, old))
        if new_games and old_games and not new_games & old_games:
            return True  # Of two whole games, the later has the last word.
        return not new_games and self._is_of_a_game(old, new)

    def are_conditions(self, a: Span, b: Span) -> bool:
        """Whether two files are strangers, and neither is part of a game. Then neither has the last word."""
        return self.are_strangers(a, b) and not (self._is_of_a_game(a, b) or self._is_of_a_game(b, a))
