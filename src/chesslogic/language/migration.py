"""The forms that earlier releases read differently, and the edits that keep their meaning.

Nothing else knows an old form. Loading refuses a file that has one, and `chesslogic upgrade` makes the edits.
"""

from collections.abc import Iterator
from itertools import combinations, product, starmap
from typing import NamedTuple

from chesslogic.language import library
from chesslogic.language.library import File
from chesslogic.language.linker import Program
from chesslogic.language.names import Key, heading_of, key_of
from chesslogic.model.errors import RuleError
from chesslogic.model.source import Span
from chesslogic.syntax import tree
from chesslogic.syntax.tree import words_of

_FIRST_RELEASE = "first-release.tsv"
_OPTIONS = "options.tsv"
"""By a shipped file and a parameter that it had, the file that does the same, and any that still has the parameter."""


class Edit(NamedTuple):
    span: Span
    """The text to replace. It is empty where text is only added."""
    text: str
    change: str
    """What the edit does, in words."""
    cause: str
    place: Span


def errors_in(program: Program) -> Iterator[RuleError]:
    for edit in edits(program):
        cure = f"`chesslogic upgrade {program.name}` keeps its old meaning"
        yield RuleError(f"{edit.cause}. {cure}", edit.place)


def likely_accidents(program: Program) -> Iterator[tuple[str, Span]]:
    """A file that uses such a name itself may never have meant to replace anything."""
    cure = "if it is a helper of your own, make it `private` instead"
    for file in program.tops[1:]:
        if file in program.applied and not file.location.is_shipped:
            for name, span in (let.name for let, _ in _replacing(program, file) if not _is_unused(let)):
                yield f"`upgrade` would let this replace another file's '{name}'; {cure}", span


def edits(program: Program) -> list[Edit]:
    users = [file for file in program.applied if not file.location.is_shipped and not file.location.section]
    found: list[Edit] = []
    for file in users:
        found += [*starmap(_redefining, _replacing(program, file)), *_options(program, file)]
    return found + list(_rival_lets(program, users))


def edits_of_a_part(file: File) -> list[Edit]:
    """For a file that brings no game. A name of the first release that it never uses was there to replace one."""
    names = {key for name in library.table(_FIRST_RELEASE) for key in _keys(name)}
    lets = (let for let in _plain_lets(file) if key_of(let) in names and _is_unused(let))
    return [_redefining(let, "the game that it is mixed with") for let in lets]


def _keys(name: str) -> frozenset[Key]:
    words = (word.partition("/") for word in library.table(_FIRST_RELEASE).get(name, "").split())
    return frozenset((word, int(arity or 0)) for word, _, arity in words)


def first_names(location: library.Location) -> frozenset[Key]:
    """The names that a shipped file defined in the first release, which any plain `let` used to replace."""
    return _keys(_shipped_name(location))


def _is_unused(let: tree.Let) -> bool:
    return words_of(let.span.source.whole).count(let.name.text) == 1


def _plain_lets(file: File) -> list[tree.Let]:
    return [each for each in file.statements if isinstance(each, tree.Let) and each.modifier is None]


def _replacing(program: Program, file: File) -> Iterator[tuple[tree.Let, str]]:
    """Each plain `let` that used to replace another, and where that one is."""
    earlier = program.applied[: program.applied.index(file)]
    for let in _plain_lets(file):
        key = key_of(let)
        for other in reversed(earlier):
            if other.location.is_shipped:
                was_replaced = key in first_names(other.location)
            else:
                is_known = file.builds_on(other) or _is_unused(let)
                was_replaced = is_known and key in map(key_of, _plain_lets(other))
            if was_replaced:
                old = program.names.find(key, other.source.name)
                if old and words_of(old.span) != words_of(let.span):
                    yield let, old.span.citation
                break


def _redefining(let: tree.Let, other: str) -> Edit:
    keyword, name = "zone" if let.is_zone else "let", let.name.text
    cause = (
        f"a plain `{keyword}` no longer replaces the '{name}' of {other}; "
        f"write `private {keyword}` for a name of your own, or `redefine {keyword}` to replace it"
    )
    change = f"`{keyword} {name}` is now `redefine {keyword} {name}`"
    return Edit(let.span.part(0, 0), "redefine ", change, cause, let.name.span)


def _rival_lets(program: Program, users: list[File]) -> Iterator[Edit]:
    """Of two files that a third uses, the later one's plain `let` used to stand for both."""
    by_key: dict[Key, list[tuple[File, tree.Let]]] = {}
    for file in program.applied[program.applied.index(users[0]) :] if users else ():
        for let in _plain_lets(file):
            if file in users or key_of(let) in first_names(file.location):
                by_key.setdefault(key_of(let), []).append((file, let))
    for (first, old), (second, new) in (pair for lets in by_key.values() for pair in combinations(lets, 2)):
        if first not in users or second.builds_on(first) or words_of(old.span) == words_of(new.span):
            continue
        if second in users and any(let is new for let, _ in _replacing(program, second)):
            continue
        user = next((file for file in users if file.builds_on(first) and file.builds_on(second)), None)
        if user and program.names.find(key := key_of(old), first.source.name) is old:
            text, end = new.span.written, len(user.source.text)
            cause = (
                f"the '{key[0]}' of {new.span.citation} no longer replaces this one; make this `private`, "
                f"or `redefine` both in {user.source.name}"
            )
            change = f"`redefine let {key[0]}` now gives both files the one of {new.span.citation}"
            yield Edit(user.source.span(end, end), f"\nredefine {text}\n", change, cause, old.name.span)


def _options(program: Program, file: File) -> Iterator[Edit]:
    """`use circe(strict = true)` is `use circe, strict_circe`, and so through any file that builds on `circe`."""
    filled = {definition.name for _, definition in program.names.fills(file)}
    text, end, additions = file.source.text, len(file.source.text), list[Edit]()
    for use, used in file.uses:
        given = [s for s in file.statements if isinstance(s, tree.Let) and s.argument_of == use.target]
        bases = [_shipped_name(each.location) for each in program.files.values() if used.builds_on(each)]
        old, target, unfilled = {}, use.target.span.text, [let for let in given if let.name not in filled]
        for let, base in product(unfilled, bases):
            value = let.body.span.written
            option, _, parent = library.table(_OPTIONS).get(f"{base} {let.name.text}", "").partition(" ")
            if option and option == _shipped_name(used.location) and value != "true":
                target = parent or base  # The file is turned off.
                old[let.name] = value, "" if parent else option
            elif option and (option not in bases or value == "true"):
                old[let.name] = value, option
        if not old:
            continue
        first = next(iter(old))
        cause = f"'{first.text}' is no longer a parameter of {use.target.text}"
        if not all(option for _, option in old.values()):
            old = {}  # The new target has all these parameters.
        arguments: dict[str, list[str]] = {}
        files = [option for value, option in old.values() if value == "true"]
        for value, option in (each for each in old.values() if each[0] not in ("true", "false")):
            its_uses = (s.target.text for s in library.shipped_statements(option) if isinstance(s, tree.Use))
            files += (name for name in its_uses if name not in bases or target != use.target.span.text)
            for let in (each for each in library.shipped_statements(option) if isinstance(each, tree.Let)):
                heading, body = heading_of(let), let.body.span.written
                if let.argument_of is None:
                    line = f"\nextend let {heading} = ({body}) if ({value}) else {heading}\n"
                    change = f"`extend let {let.name.text}` does what {option} does, where `{value}` holds"
                    additions.append(Edit(file.source.span(end, end), line, change, cause, first.span))
                elif body == "true":
                    arguments.setdefault(heading, []).append(f"({value})")
        kept = [let.span.written for let in given if let.name not in old]
        kept += [f"{name} = {' or '.join(values)}" for name, values in arguments.items()]
        new = target + f"({', '.join(kept)})" * bool(kept)
        new += "".join(f", {name}" for name in dict.fromkeys(files) if name != target)
        span = file.source.span(use.target.span.start, text.index(")", given[-1].span.end) + 1)
        yield Edit(span, new, f"`use {span.text}` is now `use {new}`", cause, first.span)
    yield from additions


def _shipped_name(location: library.Location) -> str:
    return library.short_name(location.relative) if location.is_shipped else ""
