"""Deciding which pieces, settings and rules stand, once every file of a rule set has had its say.

Files apply once each, a file after those that it uses. `language.names` decides what each name means.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple, TypeVar

from chesslogic.language import library
from chesslogic.language.library import File, Location
from chesslogic.language.loader import Loader, Mix, in_play_order
from chesslogic.language.names import Namespace, defines, key_of
from chesslogic.model import limits
from chesslogic.model.errors import RuleError, suggestion
from chesslogic.model.source import Source, Span
from chesslogic.syntax import tree
from chesslogic.syntax.tree import GameRule, Word

Labelled = GameRule | tree.MoveText
_Moves = tuple[tree.MoveText, ...]
_Part = TypeVar("_Part", bound=tree.RuleText | tree.PromotionText)
PASSES = ("pass", "pass when stuck")
OBSTACLES = ("walls", "holes")
SINGLE_RULES = ("check", "legal", "reset clock")


class Recipe(NamedTuple):
    """All that another process needs to link the same rules, without the user's files."""

    name: str
    roots: tuple[Location, ...]
    texts: tuple[tuple[str, str], ...]
    libraries: tuple[Location, ...] = ()


class StandingRule(NamedTuple):
    text: GameRule
    turn: int
    first: Source
    """The turn and the file of the first rule in its place, if it has replaced one."""


class Program:
    """The declarations that stand. `libraries` lend their definitions to queries, and change nothing in the game."""

    def __init__(
        self,
        name: str,
        roots: Sequence[Location],
        texts: dict[str, str],
        lenient: bool = False,
        libraries: Sequence[Location] = (),
    ) -> None:
        self.name, self.roots, self.libraries = name, tuple(roots), tuple(libraries)
        loader = Loader(texts, lenient)
        implied = [loader.load(library.require_shipped(library.PRELUDE))]
        # Users' files see the tactics without asking. A shipped game doesn't pay to read them.
        if not all(location.is_shipped for location in (*roots, *libraries)):
            implied.append(loader.load(library.require_shipped(library.TACTICS)))
        for location in libraries:
            loader.load(location)
        self.tops = [implied[0], *map(loader.load, roots)]
        self.files, self.errors, self.lost = loader.files, loader.errors, loader.lost
        self.shipped = {file.source.name for file in self.files.values() if file.location.is_shipped}
        self.applied = in_play_order(self.tops)
        """The files of the game, in the order that they have their say."""
        self.mix = Mix(self.applied[1:])
        self.names = Namespace()
        for file in self.files.values():
            self._refuse_repeats(file)
            self.names.add(file, implied[:1] if file.location.is_shipped else implied)
        self.errors += self.names.errors
        self.names.lend([file for file in self.files.values() if file not in self.applied])

        self.in_play: dict[str, int] = {}
        """The pieces of the game, each with the turn of the file that last lettered it."""
        self.taken_out: dict[str, Word] = {}
        """The pieces that a `without` names."""
        self.settings: dict[str, tree.Setting] = {}
        self.rules: list[StandingRule] = []
        self.every_piece: _Moves = ()
        """The moves that `extend every piece` adds."""
        self.states: list[tree.StateText] = []
        self.counters: list[tree.CounterText] = []
        self.obeyed: list[Word] = []
        self.displaced: list[tuple[Labelled, Source]] = []
        """Each rule or clause that was taken out or replaced, and by which file."""
        self.clashes: list[tuple[str, Span]] = []
        self._pieces = {p.name.text: p for file in self.files.values() for p in file.pieces}
        self._yielded: dict[str, str] = {}
        self._removed: list[tuple[str, File, Source | None]] = []
        """A label, the file that took it out, and the first file of the rule that had it."""
        self._turn = 0
        for file in self.applied:
            self._turn += 1
            self._apply(file)

    @property
    def recipe(self) -> Recipe:
        """Shipped files are named rather than copied, since their folder differs between machines."""
        own = [file for file in self.files.values() if not file.location.is_shipped]
        texts = tuple((file.location.path, file.source.text) for file in own)
        return Recipe(self.name, self.roots, texts, self.libraries)

    def _refuse_repeats(self, file: File) -> None:
        """Only a shipped library may give one name to definitions with different parameters."""
        first: dict[str, Span] = {}
        for statement in file.statements:
            if defines(statement):
                what, span = f"'{statement.name.text}'", statement.name.span
                if isinstance(statement, tree.Let) and statement.argument_of:
                    what += f" of {statement.argument_of.text}"
                elif file.location.is_shipped:
                    what += f" of {key_of(statement)[1]}"
            elif isinstance(statement, tree.Setting) and statement.name != "code":
                what, span = f"the setting '{statement.name}'", statement.span
            elif isinstance(statement, tree.RuleText) and statement.keyword in SINGLE_RULES:
                what, span = f"the rule '{statement.keyword}'", statement.span
            else:
                continue
            if first.setdefault(what, span) != span:
                self._fail(f"{what} is defined twice in this file, first on line {first[what].line}", span)

    def _fail(self, message: str, span: Span) -> None:
        self.errors.append(RuleError(message, span))
        if len(self.errors) > limits.ERRORS:
            raise self.errors[0]

    def _apply(self, file: File) -> None:
        for use, used in file.uses:
            for name, letter in use.picks:
                self._pick(name, letter, used, use.target.text)
        for statement in file.statements:
            for word in statement.names if isinstance(statement, tree.Without) else ():
                (self._remove_label if word.span.text.startswith('"') else self._remove_piece)(word, file)
        self.names.apply(file)
        for statement in file.statements:
            match statement:
                case tree.StateText():
                    self.states.append(statement)
                case tree.CounterText():
                    self._count(statement)
                case tree.Obey():
                    self.obeyed += statement.labels
                case tree.PieceText(extends=False):
                    self._enter(statement)
                case tree.Let(name=(piece, _)) if piece in self.in_play:
                    if self.names.find((piece, 0), self.piece(piece).span.source.name) is statement:
                        del self.in_play[piece]
                case tree.Setting():
                    self._set(statement, file)
        self._add_rules([each for each in file.statements if isinstance(each, GameRule)], file)
        for statement in file.statements:
            if isinstance(statement, tree.PieceText) and statement.extends:
                self._extend(statement, file)

    def _add_rules(self, rules: list[GameRule], file: File) -> None:
        """A rule takes the place of one with its key that the file knows of. A stranger's stands beside it."""
        for key in dict.fromkeys(map(rule_key, rules)):
            group = [rule for rule in rules if rule_key(rule) == key]
            # In a mix, one game's `without` holds against another's rewording of that rule.
            if any(
                label == key[1] and not file.builds_on(remover) and first and first.name in file.bases
                for label, remover, first in self._removed
            ):
                continue
            rivals = [each for each in self.rules if rule_key(each.text) == key]
            old = [each for each in rivals if self._gives_way(each.text, group, file)]
            at = self.rules.index(old[0]) if old else len(self.rules)
            _, turn, first = next(iter(old or rivals), StandingRule(group[0], self._turn, file.source))
            self.rules[at:at] = [StandingRule(rule, turn, first) for rule in group]
            self._displace(old, file)

    def _gives_way(self, old: Labelled, new: Iterable[Labelled], file: File) -> bool:
        is_known = self.mix.may_replace(file.source.whole, old.span)
        return is_known or any(self.say_the_same(old.span, each.span) for each in new)

    def _displace(self, old: list[StandingRule], by: File) -> None:
        self.displaced += [(each.text, by.source) for each in old]
        self.rules = [each for each in self.rules if not any(each is gone for gone in old)]

    def say_the_same(self, a: Span, b: Span) -> bool:
        """Whether two texts have the same words, each with the same meaning."""
        words, names, here, there = tree.words_of(a), self.names, a.source.name, b.source.name
        return words == tree.words_of(b) and all(
            names.slot(key, here) == names.slot(key, there)
            for key in names.keys_in(here) | names.keys_in(there)
            if key[0] in words
        )

    def _count(self, counter: tree.CounterText) -> None:
        for at, old in enumerate(self.counters):
            if old.name.text == counter.name.text and self.mix.may_replace(counter.span, old.span):
                self.names.replace(old, counter)
                self.counters[at] = counter
                return
        self.counters.append(counter)

    def _enter(self, piece: tree.PieceText) -> None:
        """A position has one piece for a name, in any case. A shipped one gives way to a user's."""
        name = piece.name.text
        for rival in [self.piece(other) for other in self.in_play if other.upper() == name.upper()]:
            if self.is_users(rival.span) and not self.is_users(piece.span) and not self._is_picked(piece):
                self._yielded[name] = rival.name.text
                return
            if rival.name.text == name:
                self.names.replace(rival, piece)
            elif self.is_users(piece.span) and not self.is_users(rival.span):
                self._yielded[rival.name.text] = name
                del self.in_play[rival.name.text]
        self._pieces[name] = piece
        self.in_play[name] = self._turn

    def _is_picked(self, piece: tree.PieceText) -> bool:
        picks = (name for use, _ in self.applied[self._turn - 1].uses for name, _ in use.picks)
        return any(name.text == piece.name.text for name in picks)

    def _amend(self, piece: tree.PieceText) -> None:
        self.names.replace(self.piece(piece.name.text), piece)
        self._pieces[piece.name.text] = piece

    def _set(self, setting: tree.Setting, file: File) -> None:
        (name, value, span), old = setting, self.settings.get(setting.name)
        if old and name in OBSTACLES and self.mix.are_conditions(old.span, span):
            value = tree.Expr("sum", (old.value, value), ("+",), span)
        if old and name == "board" and old.span.text != span.text and old.span.source.name not in file.bases:
            other = f"{old.span.source.name}, a game that it doesn't build on"
            self.clashes.append((f"this replaces '{old.span.text}' of {other}", span))
        self.settings[name] = tree.Setting(name, value, span)

    def _pick(self, name: Word, letter: Word | None, file: File, origin: str) -> None:
        files = (each for each in self.files.values() if file.builds_on(each))
        offered = {piece.name.text: piece for each in files for piece in each.pieces}
        if piece := offered.get(name.text):
            self.names.replace(piece, picked := piece._replace(letter=letter or piece.letter))
            self._enter(picked)
        else:
            self._fail(f"{origin} has no piece '{name.text}'{suggestion(name.text, offered)}", name.span)
            self.lost.add(name.text)

    def _remove_piece(self, word: Word, file: File) -> None:
        if self.in_play.pop(word.text, None) is not None or word.text in self.taken_out:
            self.taken_out[word.text] = word
        elif not self._lacks_its_game(file):
            hint = suggestion(word.text, self.in_play)
            self._fail(f"no piece '{word.text}' was brought in{hint}", word.span)

    def _remove_label(self, word: Word, file: File) -> None:
        """Take out the rules and clauses with a label: those that the file knows of, or else any."""
        label, moves = word.text, [*self.every_piece, *(m for n in self.in_play for m in self.piece(n).moves)]
        labels = _labels(moves) | {each.text.label for each in self.rules if each.text.label}
        # Several files of a mix may each take out the same thing.
        if label not in {*labels, *(each[0] for each in self._removed)} and not self._lacks_its_game(file):
            self._fail(f"nothing brought in has the label '{label}'{suggestion(label, labels)}", word.span)
        named = [each for each in self.rules if each.text.label == label]
        gone = [each for each in named if {each.first.name, each.text.span.source.name} & file.bases] or named
        self._removed += [(label, file, first) for first in [None, *(each.first for each in gone)]]
        self._displace(gone, file)
        self.obeyed = [each for each in self.obeyed if each.text != label]
        labelled = [move for move in moves if label in _labels([move])]
        # A rewording of a clause that the file knows goes too.
        known = {move.span.source.name for move, _ in self.displaced if label in _labels([move])} & file.bases
        labelled = [move for move in labelled if known or move.span.source.name in file.bases] or labelled
        self.every_piece = self._less(self.every_piece, labelled, file)
        for piece in map(self.piece, self.in_play):
            if any(move in labelled for move in piece.moves):
                self._amend(piece._replace(moves=self._less(piece.moves, labelled, file)))

    def _lacks_its_game(self, file: File) -> bool:
        """Whether it is a condition that was written for one game and is mixed with another."""
        bases = (used for use, used in file.uses if not use.picks)
        return any(base not in self.applied or self._lacks_its_game(base) for base in bases)

    def _less(self, moves: _Moves, gone: list[tree.MoveText], by: File) -> _Moves:
        self.displaced += [(move, by.source) for move in moves if move in gone]
        return tuple(move for move in moves if move not in gone)

    def _joined(self, old: _Moves, new: _Moves, file: File) -> _Moves:
        gone = [move for move in old if _labels([move]) & _labels(new) and self._gives_way(move, new, file)]
        return self._less(old, gone, file) + new

    def _restated(self, old: tuple[_Part, ...], new: tuple[_Part, ...]) -> tuple[_Part, ...]:
        """New lines take the place of the old, but for another condition's."""
        return tuple(each for each in old if not new or self.mix.are_conditions(each.span, new[0].span)) + new

    def _extend(self, extra: tree.PieceText, file: File) -> None:
        name, span = extra.name
        if name == tree.EVERY_PIECE:
            if extra.stands or extra.promotions or extra.details:
                self._fail("'extend every piece' adds ways of moving, and nothing else", span)
            self.every_piece = self._joined(self.every_piece, extra.moves, file)
            return
        if name not in self.in_play:
            if name not in self.lost and not self._lacks_its_game(file):
                self._fail(f"there is no piece '{name}' to extend{suggestion(name, self.in_play)}", span)
            return
        base = self.piece(name)
        amended = base._replace(
            letter=extra.letter or base.letter,
            moves=self._joined(base.moves, extra.moves, file),
            stands=self._restated(base.stands, extra.stands),
            promotions=self._restated(base.promotions, extra.promotions),
            details=base.details + extra.details,
        )
        self._amend(amended)
        if extra.letter:
            self.in_play[name] = self._turn

    def is_own(self, span: Span) -> bool:
        """Whether a place is in a file that was asked for, rather than in one that those use."""
        return any(file.source.name == span.source.name for file in self.tops[1:])

    def is_users(self, span: Span) -> bool:
        return span.source.name not in self.shipped

    def piece(self, name: str) -> tree.PieceText:
        return self._pieces[name]

    def name_in_play(self, piece: tree.PieceText) -> str:
        """Its own name, unless it gave way to a piece whose name differs only in case."""
        return self._yielded.get(piece.name.text, piece.name.text)


def relink(recipe: Recipe) -> Program:
    texts = dict(recipe.texts)
    roots, libraries = (
        [place if place.path in texts else library.require_shipped(place.relative) for place in places]
        for places in (recipe.roots, recipe.libraries)
    )
    return Program(recipe.name, roots, texts, libraries=libraries)


def rule_key(rule: GameRule) -> tuple[str, object]:
    """A rule can replace only one with the same key."""
    if isinstance(rule, tree.StageText):
        return "on", rule.label or rule.span
    keyword = rule.mode if isinstance(rule, tree.ClauseText) else rule.keyword
    if keyword in SINGLE_RULES:
        return keyword, None
    if keyword.endswith(("win", "loss", "draw")):
        keyword = "ending"
    return keyword, rule.label or (None if keyword in ("drops", *PASSES) else rule.span)


def _labels(moves: Iterable[Labelled]) -> set[str]:
    return {move.label for move in moves if not isinstance(move, Word) and move.label}
