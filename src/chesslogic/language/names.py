"""Which definition a name means in each file.

Each definition opens a *slot* that belongs to its file. A file sees its own slots and the public ones of the files
that it builds on, and the nearest hides the others. Only `redefine`, `extend let` and an argument of `use` change
what stands in another file's slot, so a plain `let` never changes what another file means.
"""

from typing import NamedTuple, TypeGuard

from chesslogic.language.library import File
from chesslogic.model.errors import RuleError, suggestion
from chesslogic.model.setup import BUILT_IN_ATTRIBUTES
from chesslogic.model.source import Span
from chesslogic.syntax import tree
from chesslogic.syntax.tree import Definition

Key = tuple[str, int]
"""A name and its number of parameters."""
AMENDING = ("redefine", "extend")


class Slot(NamedTuple):
    owner: str
    """The name of a file."""
    key: Key


class _Scope(NamedTuple):
    sees: frozenset[str]
    """The names of the files whose public slots it sees."""
    is_shipped: bool
    own: dict[Key, Slot]
    fills: list[tuple[Slot, Definition]]


class Namespace:
    """`add` each file after those that it uses, `lend` those that are no part of the game, and `apply` the rest."""

    def __init__(self) -> None:
        self.errors: list[RuleError] = []
        self.standing: dict[Slot, Definition] = {}
        self._extensions: dict[Slot, list[tree.Let]] = {}
        self._scopes: dict[str, _Scope] = {}
        self._public: dict[Key, tuple[Slot, ...]] = {}
        self._parameters: list[Slot] = []
        self._lenders: set[str] = set()
        self._kept: dict[Slot, Definition] = {}
        """What the files that only lend have redefined of the game's, for themselves alone."""

    def add(self, file: File, implied: list[File]) -> None:
        """`implied` are the files that it sees without a `use`."""
        name, sees = file.source.name, file.bases.union(*(each.bases for each in implied))
        scope = self._scopes[name] = _Scope(sees, file.location.is_shipped, {}, [])
        for definition in filter(defines, file.statements):
            key, modifier = key_of(definition), modifier_of(definition)
            if isinstance(definition, tree.Let) and definition.argument_of:
                scope.fills.extend(self._argument(definition, file))
            elif modifier in AMENDING:
                slots = self.visible(key, name) or self._mixed_in(definition)
                scope.own[key] = slots[-1]
                scope.fills.extend((slot, definition) for slot in slots[-(modifier == "extend") :])
            else:
                slot = scope.own[key] = Slot(name, key)
                self.standing[slot] = definition
                scope.fills.append((slot, definition))
                self._parameters += [slot] * (modifier == "parameter")
                if modifier != "private":
                    self._public[key] = (*self._public.get(key, ()), slot)

    def _argument(self, argument: tree.Let, file: File) -> list[tuple[Slot, Definition]]:
        """The parameter that an argument of `use` names, and its value."""
        used = next(used for use, used in file.uses if use.target == argument.argument_of)
        slots = {slot.key[0]: slot for slot in self._parameters if slot.owner in used.bases}
        name, span = argument.name
        if name not in slots:
            known = f"; it has {', '.join(slots)}" if slots else ""
            message = f"{used.source.name} has no parameter '{name}'{suggestion(name, slots) or known}"
            self.errors.append(RuleError(message, span))
            return []
        parameter = self.standing[slots[name]]
        assert isinstance(parameter, tree.Let)
        if parameter.parameters and not argument.parameters and argument.body.form == "name":
            argument = _as_call(argument, parameter.parameters)
        if len(argument.parameters) != len(parameter.parameters):
            self.errors.append(RuleError(f"this parameter is written {heading_of(parameter)}", span))
            return []
        return [(slots[name], argument)]

    def _mixed_in(self, let: Definition) -> list[Slot]:
        """The slot for a `redefine` of what its file doesn't use: an earlier file of a mix may have it."""
        key = name, arity = key_of(let)
        if key in self._public:
            return [self._public[key][-1]]
        if others := [other[1] for other in self._public if other[0] == name]:
            hint = f" with {arity} parameter{'s' * (arity != 1)}; the one brought in has {others[-1]}"
        else:
            hint = self.privacy(name) or suggestion(name, self.names_in(let.span.source.name))
        self.errors.append(RuleError(f"there is no '{name}' to {modifier_of(let)}{hint}", let.name.span))
        self.standing[slot := Slot(let.span.source.name, key)] = let
        return [slot]

    def lend(self, files: list[File]) -> None:
        """These files keep what they redefine to themselves."""
        self._lenders |= {file.source.name for file in files}
        for slot, definition in (each for file in files for each in self.fills(file)):
            if modifier_of(definition) != "extend":
                (self.standing if slot.owner in self._lenders else self._kept)[slot] = definition

    def apply(self, file: File) -> None:
        for slot, new in self.fills(file):
            extensions = self._extensions.get(slot, [])
            if isinstance(new, tree.Let) and new.modifier == "extend":
                self._extensions[slot] = [*extensions, new]
            else:
                self.standing[slot] = new
                self._extensions[slot] = [let for let in extensions if let.span.source.name not in file.bases]

    def fills(self, file: File) -> list[tuple[Slot, Definition]]:
        return self._scopes[file.source.name].fills

    def replace(self, old: Definition, new: Definition) -> None:
        """Let every name for a piece or a counter mean the one that takes its place in the game."""
        for slot in self._public.get(key_of(old), ()):
            if self.standing[slot] is old:
                self.standing[slot] = new

    def visible(self, key: Key, file: str) -> list[Slot]:
        """The public slots that nothing hides from a file. A user's definition hides any shipped one."""
        scopes = self._scopes
        seen = [slot for slot in self._public.get(key, ()) if slot.owner in scopes[file].sees]
        seen = [slot for slot in seen if not scopes[slot.owner].is_shipped] or seen
        return [a for a in seen if not any(a != b and a.owner in scopes[b.owner].sees for b in seen)]

    def slot(self, key: Key, file: str) -> Slot | None:
        return self._scopes[file].own.get(key) or next(reversed(self.visible(key, file)), None)

    def find(self, key: Key, file: str, at: Span | None = None) -> Definition | None:
        """The definition that a name has in a file. With none, it is a built-in or unknown.

        At a place inside an `extend let`, its own name means the definition that it extends.
        """
        slot = self.slot(key, file)
        if slot is None:
            return None
        if file in self._lenders and slot in self._kept:
            return self._kept[slot]
        found = self.standing[slot]
        for extension in self._extensions.get(slot, ()):
            if at and tree.encloses(extension.span, at):
                break
            found = extension
        return found

    def hidden_by(self, let: tree.Let) -> Definition | None:
        """The definition of another file that this one hides from its own, and does not replace."""
        slots = (slot for slot in self._public.get(key_of(let), ()) if slot.owner != let.span.source.name)
        return next((self.standing[slot] for slot in slots), None)

    def keys_in(self, file: str) -> set[Key]:
        scope = self._scopes[file]
        return {*scope.own, *(s.key for each in self._public.values() for s in each if s.owner in scope.sees)}

    def names_in(self, file: str) -> list[str]:
        return sorted({name for name, _ in self.keys_in(file)})

    def privacy(self, name: str) -> str:
        """A hint to append to a message, if some file keeps this name to itself."""
        private = (each for each in self.definitions() if modifier_of(each) == "private")
        return next((f"; it is private to {d.span.source.name}" for d in private if d.name.text == name), "")

    def definitions(self) -> list[Definition]:
        """Those that stand, each once."""
        found = [*self.standing.values(), *(let for each in self._extensions.values() for let in each)]
        return list({id(definition): definition for definition in found}.values())

    def add_query(self, name: str, home: str | None, libraries: list[File], prelude: File) -> None:
        """Add a scope that sees every public name, and the private ones of the file `home`.

        It is for a shallow copy, and changes no container that the original shares.
        """
        public = self._public
        self._scopes, self.standing, self._public = dict(self._scopes), dict(self.standing), {}
        for file in libraries:
            if file.source.name not in self._scopes:
                self.add(file, [prelude])
        for key, slots in public.items():  # The game's names come later, and so hide the libraries'.
            self._public[key] = self._public.get(key, ()) + slots
        own = self._scopes[home].own if home in self._scopes else {}
        self._scopes[name] = _Scope(frozenset(self._scopes), False, own, [])


def _as_call(argument: tree.Let, parameters: tuple[tree.Word, ...]) -> tree.Let:
    """`f = g`, for a parameter `f(a, b)`, is short for `f(a, b) = g(a, b)`."""
    body, names = argument.body, [f"@{word.text}" for word in parameters]
    items = tree.Expr("items", tuple(body._replace(words=(name,)) for name in names), (), body.span)
    words = tuple(tree.Word(name, body.span) for name in names)
    return argument._replace(parameters=words, body=body._replace(form="call", args=(items,)))


def heading_of(let: tree.Let) -> str:
    return let.name.text + (f"({', '.join(word.text for word in let.parameters)})" if let.parameters else "")


def defines(statement: tree.Statement) -> TypeGuard[Definition]:
    if isinstance(statement, tree.StateText) and statement.is_attribute:
        return statement.name.text not in BUILT_IN_ATTRIBUTES
    is_extension = isinstance(statement, tree.PieceText) and statement.extends
    return isinstance(statement, Definition) and not is_extension


def key_of(definition: Definition) -> Key:
    if isinstance(definition, tree.StateText):
        return definition.name.text, definition.arity
    return definition.name.text, len(definition.parameters) if isinstance(definition, tree.Let) else 0


def modifier_of(definition: Definition) -> str | None:
    return definition.modifier if isinstance(definition, tree.Let) else None
