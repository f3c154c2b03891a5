"""Which definition a name means in each file.

A definition fills a *slot*, and the last one to fill a slot stands everywhere. Users' definitions and
those of the first release, which rules/first-release.tsv lists once and for all, share one slot for each
name. Any other shipped definition, and any private one, has a slot that belongs to its file, which only
`redefine` can fill again. So a name can be shipped without regard to the files that already use it.
"""

from collections.abc import Iterator
from copy import copy
from typing import NamedTuple, TypeGuard

from chesslogic.language import library
from chesslogic.language.library import File
from chesslogic.model.errors import RuleError, suggestion
from chesslogic.model.setup import BUILT_IN_ATTRIBUTES
from chesslogic.syntax import tree

Definition = tree.Let | tree.PieceText | tree.CounterText | tree.StateText
Key = tuple[str, int]
"""A name and its number of parameters."""
SHARED = ""


class Slot(NamedTuple):
    owner: str
    """The name of a file, or SHARED."""
    key: Key


Table = dict[Slot, Definition]


class Replacement(NamedTuple):
    """One definition took another's name with no `redefine` to say so."""

    new: Definition
    old: Definition


class _Scope:
    """What one file defines and sees."""

    def __init__(self, is_shipped: bool) -> None:
        self.is_shipped = is_shipped
        self.fills: Table = {}
        self.own: dict[Key, Slot] = {}
        """Its own slots, which hide all others from it."""
        self.shared: set[Key] = set()
        self.owned: dict[Key, Slot] = {}
        """The public slots that belong to it or to the files that it uses."""
        self.kept: Table = {}
        """If it only lends, the definitions that it keeps whatever the game says."""

    def see(self, other: "_Scope") -> None:
        self.shared |= other.shared
        self.owned |= other.owned


class Namespace:
    """Add each file after those that it uses, `lend` those that are no part of the game, and `apply` the rest."""

    def __init__(self) -> None:
        self.errors: list[RuleError] = []
        self.replacements: list[Replacement] = []
        self.standing: Table = {}
        self._scopes: dict[str, _Scope] = {}
        self._applied: set[Slot] = set()
        self._moved: dict[Key, Slot] = {}
        self._parameters: set[Slot] = set()

    def add(self, file: File, implied: list[File]) -> None:
        """`implied` are the files that it sees without a `use`."""
        name, scope = file.source.name, _Scope(file.location.is_shipped)
        for used in [*implied, *(used for _, used in file.uses)]:
            scope.see(self._scopes[used.source.name])
        self._scopes[name] = scope
        first = library.first_release(file.location)
        definitions = [statement for statement in file.statements if defines(statement)]
        for key in sorted((first & scope.owned.keys()) - set(map(key_of, definitions))):
            # It has moved to a file that this one uses, and is shared with those who knew it here.
            self._moved[key] = scope.owned[key]
            scope.fills[Slot(SHARED, key)] = self.standing[scope.owned[key]]
        for definition in definitions:
            if isinstance(definition, tree.Let) and definition.argument_of:
                scope.fills |= dict.fromkeys(self._parameter(definition, file), definition)
            else:
                scope.fills |= dict.fromkeys(self._slots(definition, name, first), definition)
        scope.shared |= {slot.key for slot in scope.fills if slot.owner == SHARED}
        self.standing |= scope.fills

    def _parameter(self, argument: tree.Let, file: File) -> list[Slot]:
        """The slot of the parameter that an argument of `use` names."""
        used = next(used for use, used in file.uses if use.target == argument.argument_of)
        slots = {
            key[0]: slot
            for key, slot in self._scopes[used.source.name].owned.items()
            if slot in self._parameters
        }
        name, span = argument.name
        if name not in slots:
            known = f"; it has {', '.join(slots)}" if slots else ""
            message = f"{used.source.name} has no parameter '{name}'{suggestion(name, slots) or known}"
            self.errors.append(RuleError(message, span))
        return [slots[name]] if name in slots else []

    def _slots(self, definition: Definition, file: str, first: frozenset[Key]) -> list[Slot]:
        scope, key = self._scopes[file], key_of(definition)
        modifier = definition.modifier if isinstance(definition, tree.Let) else None
        seen = Slot(SHARED, key) if key in scope.shared else scope.owned.get(key)
        if modifier == "redefine":
            slot = seen or self._mixed_in(definition, file)
            if slot.owner != SHARED:
                scope.owned[key] = slot
            return [slot, self._moved[key]] if slot.owner == SHARED and key in self._moved else [slot]
        if modifier is None and (key in first or not scope.is_shipped):
            return [Slot(SHARED, key)]
        if (
            seen
            and isinstance(definition, tree.PieceText)
            and isinstance(self.standing[seen], tree.PieceText)
        ):
            return [seen]
        scope.own[key] = Slot(file, key)
        if modifier == "parameter":
            scope.owned[key] = Slot(file, key)
            self._parameters.add(Slot(file, key))
        if modifier is None:
            scope.owned[key] = Slot(file, key)
            if seen and seen.owner == SHARED:
                self.replacements.append(Replacement(definition, self.standing[seen]))
        return [Slot(file, key)]

    def _mixed_in(self, let: Definition, file: str) -> Slot:
        """The slot for a `redefine` of what its file doesn't use: an earlier file of a mix may have it."""
        key = name, arity = key_of(let)
        public = [slot for slot, found in self.standing.items() if not is_private(found)]
        if slots := [slot for slot in public if slot.key == key]:
            return slots[-1]
        if others := [slot.key[1] for slot in public if slot.key[0] == name]:
            hint = f" with {arity} parameter{'s' * (arity != 1)}; the one brought in has {others[-1]}"
        else:
            hint = self.privacy(name) or suggestion(name, self.names_in(file))
        self.errors.append(RuleError(f"there is no '{name}' to redefine{hint}", let.name.span))
        return Slot(SHARED, key)

    def lend(self, files: list[File]) -> None:
        """These files keep each other's definitions, and have the game's only for the rest."""
        kept: Table = {}
        for file in files:
            scope = self._scopes[file.source.name]
            scope.kept = kept
            kept |= scope.fills

    def apply(self, file: File) -> None:
        scope = self._scopes[file.source.name]
        for slot, new in scope.fills.items():
            old = self.standing[slot]
            if isinstance(new, tree.Let) and new.modifier == "redefine":
                for other in self._scopes.values() if slot not in self._applied else ():
                    if slot in other.kept:
                        other.kept[slot] = new
            elif slot in self._applied and tree.Let in (type(new), type(old)):
                self.replacements.append(Replacement(new, old))
            self.standing[slot] = new
            self._applied.add(slot)

    def fills(self, file: File) -> Table:
        return self._scopes[file.source.name].fills

    def pick(self, piece: tree.PieceText, by: File) -> None:
        """Let the name of a piece that is brought in alone mean that piece."""
        scope, key = self._scopes[by.source.name], key_of(piece)
        shared = key in scope.shared or not scope.is_shipped
        self.standing[Slot(SHARED, key) if shared else scope.owned[key]] = piece
        scope.shared |= {key} if shared else set()

    def amend(self, old: tree.PieceText, new: tree.PieceText) -> None:
        for owner in (SHARED, *self._scopes):
            if self.standing.get(slot := Slot(owner, key_of(old))) is old:
                self.standing[slot] = new

    def is_new(self, definition: Definition) -> bool:
        """Whether it was shipped after the first release, under a name that was free where it stands."""
        scope = self._scopes[definition.span.source.name]
        return scope.is_shipped and key_of(definition) in scope.own

    def find(self, key: Key, file: str) -> Definition | None:
        """The definition that a name has in a file. With none, it is a built-in or unknown."""
        scope = self._scopes[file]
        slot, shared = scope.own.get(key), Slot(SHARED, key)
        if slot is None and shared in self.standing:
            # A user's file that knows a name knows it with any number of parameters.
            knows = key in scope.shared or (
                not scope.is_shipped and any(key[0] == n for n, _ in scope.shared)
            )
            slot = shared if knows else None
        slot = slot or scope.owned.get(key)
        return slot and (scope.kept.get(slot) or self.standing[slot])

    def hidden_by(self, let: tree.Let) -> Definition | None:
        """The definition of another file that this one hides from its own, and does not replace."""
        scope, key = self._scopes[let.span.source.name], key_of(let)
        slots = (other.owned.get(key) for other in self._scopes.values() if other is not scope)
        found = (self.standing[slot] for slot in slots if slot)
        return next((other for other in found if other is not let), None)

    def keys_in(self, file: str) -> set[Key]:
        scope = self._scopes[file]
        return {*scope.own, *scope.shared, *scope.owned}

    def names_in(self, file: str) -> list[str]:
        return sorted({name for name, _ in self.keys_in(file)})

    def privacy(self, name: str) -> str:
        """A hint to append to a message, if some file keeps this name to itself."""
        files = (d.span.source.name for d in self.definitions() if d.name.text == name and is_private(d))
        return next((f"; it is private to {file}" for file in files), "")

    def definitions(self) -> Iterator[Definition]:
        """Those that stand, each once."""
        return iter({id(definition): definition for definition in self.standing.values()}.values())

    def for_query(self, name: str, home: str | None, tactics: File, prelude: File) -> "Namespace":
        """A copy with a scope that sees every public name, and the private ones of the file `home`."""
        names, scope = copy(self), _Scope(is_shipped=False)
        names._scopes, names.standing = dict(self._scopes), dict(self.standing)
        if tactics.source.name not in self._scopes:
            names.errors, names.replacements, names._moved = [], [], dict(self._moved)
            names.add(tactics, [prelude])
            names.lend([tactics])
            names.standing |= self.standing
        for other in [names._scopes[tactics.source.name], *self._scopes.values()]:
            scope.see(other)
        if home in self._scopes:
            scope.own = self._scopes[home].own
        names._scopes[name] = scope
        return names


def defines(statement: tree.Statement) -> TypeGuard[Definition]:
    if isinstance(statement, tree.StateText) and statement.is_attribute:
        return statement.name.text not in BUILT_IN_ATTRIBUTES
    return isinstance(statement, Definition) and not (
        isinstance(statement, tree.PieceText) and statement.extends
    )


def key_of(definition: Definition) -> Key:
    if isinstance(definition, tree.StateText):
        return definition.name.text, int(definition.is_attribute)
    return definition.name.text, len(definition.parameters) if isinstance(definition, tree.Let) else 0


def is_private(definition: Definition) -> bool:
    return isinstance(definition, tree.Let) and definition.modifier == "private"
