"""What the words of a draft refer to."""

import re
from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from chesslogic.api.editing.drafts import Draft
from chesslogic.api.editing.outline import begins_clause, begins_statement, outline
from chesslogic.language import vocabulary
from chesslogic.language.linker import Program
from chesslogic.language.names import defines
from chesslogic.model.source import Span
from chesslogic.syntax import tree
from chesslogic.syntax.scanner import COMMENT, Lexeme, scan

_OPENING, _CLOSING = ("(", "[", "{"), (")", "]", "}")


class Target(NamedTuple):
    """Where something is defined."""

    name: Span
    whole: Span
    piece: str | None = None


def target_of(definition: tree.Definition) -> Target:
    piece = definition.name.text if isinstance(definition, tree.PieceText) else None
    return Target(definition.name.span, definition.span, piece)


def refers_to_label(after: tuple[str, ...]) -> bool:
    """Whether quoted text there names a rule: after `without` or `attacks obey`, or in the list of `obeying`."""
    return after[:1] in (("_WITHOUT",), ("_ATTACKS_OBEY",)) or "LSQB" in after


def definition(draft: Draft, offset: int) -> Span | None:
    """Where the word under the cursor is defined."""
    names = References(draft)
    index = names.index_at(offset)
    target = None if index is None else names.target(index)
    return target.name if target else None


class References:
    def __init__(self, draft: Draft) -> None:
        self.draft, self.source = draft, draft.source
        self.lexemes = [lexeme for lexeme in scan(self.source.text) if lexeme.terminal != COMMENT]

    @cached_property
    def program(self) -> Program:
        return self.draft.link_what_works()

    def index_at(self, offset: int) -> int | None:
        """The word or quoted text under the cursor, or else just before it."""
        touching = ((at, each) for at, each in enumerate(self.lexemes) if each.start <= offset <= each.end)
        return max((at for at, each in touching if re.match(r'[\w"]', each.text)), default=None)

    def target(self, index: int) -> Target | None:
        """The definition of a name, the file of a `use`, or the rule with a label."""
        lexeme = self.lexemes[index]
        name, after = lexeme.text, lexeme.after or ()
        if after[:1] == ("_USE",) and "EQUAL" not in after and not vocabulary.binds(lexeme):
            return self._in_use(index)
        if lexeme.terminal == "STRING" and refers_to_label(after):
            return self.labels().get(name.strip('"'))
        if lexeme.terminal != "NAME" or after[-1:] == ("DOT",):
            return None
        if binder := self.locals_at(lexeme.start).get(name):
            place = self.source.span(binder.start, binder.end)
            return Target(place, place._replace(end=(self.source.text + "\n").find("\n", binder.end)))
        known = {len(d.parameters) if isinstance(d, tree.Let) else None: d for d in self.named(name)}
        found = known.get(self._arity(index)) or known.get(None)
        if not (found or name in vocabulary.VALUES or name in vocabulary.FUNCTIONS):
            found = next(iter(known.values()), None)
        return target_of(found) if found else self.unfinished().get(name)

    def named(self, name: str) -> list[tree.Definition]:
        return [each for each in self.definitions if each.name.text == name]

    @cached_property
    def definitions(self) -> list[tree.Definition]:
        """Those that the draft can see."""
        space, file = self.program.names, self.program.tops[-1].source.name
        return [found for key in sorted(space.keys_in(file)) if (found := space.find(key, file))]

    def unfinished(self) -> dict[str, Target]:
        """The draft's definitions that don't parse yet."""
        span = self.source.span
        return {
            each.name: Target(span(each.heading.start, each.heading.end), span(each.start, each.end))
            for each in outline(self.source.text)
            if vocabulary.is_new_name(each.heading.after) and each.name in self.program.lost
        }

    def locals_at(self, offset: int) -> dict[str, Lexeme]:
        """The local names in scope, each where it is introduced. `for` and `where` also bind what precedes them."""
        around = (scope for scope in self._scopes() if scope[0] <= offset <= scope[1])
        found = [(last - first, abs(offset - binder.start), binder) for first, last, binder in around]
        return {binder.text: binder for *_, binder in sorted(found, reverse=True)}

    def _scopes(self) -> Iterator[tuple[int, int, Lexeme]]:
        """Each local name, with the offsets of the brackets, the clause or the statement that it is known in."""
        scopes: list[tuple[int, list[Lexeme]]] = [(0, [])]

        def close(keep: int, end: int) -> Iterator[tuple[int, int, Lexeme]]:
            while len(scopes) > keep:
                start, binders = scopes.pop()
                yield from ((start, end, binder) for binder in binders)

        for lexeme in self.lexemes:
            if begins_statement(lexeme) or begins_clause(lexeme):
                yield from close(0, lexeme.start)
                scopes.append((lexeme.start, []))
            elif lexeme.text in _OPENING:
                scopes.append((lexeme.start, []))
            elif lexeme.text in _CLOSING:
                yield from close(max(1, len(scopes) - 1), lexeme.start)
            elif lexeme.text == "," and (lexeme.after or ())[-1:] == ("argument",):
                yield from close(1, lexeme.start)
                scopes.append((lexeme.start, []))
            elif vocabulary.binds(lexeme):
                # A parameter is known outside the brackets that list it.
                scopes[-2 if vocabulary.is_parameter(lexeme.after) and scopes[1:] else -1][1].append(lexeme)
        yield from close(0, len(self.source.text))

    def _arity(self, index: int) -> int:
        depth, count, looping = 0, 0, False
        for lexeme in self.lexemes[index + 1 :]:
            depth += (lexeme.text in _OPENING) - (lexeme.text in _CLOSING)
            if depth <= 0 or begins_statement(lexeme) or (not count and lexeme.text != "("):
                break
            looping |= depth == 1 and lexeme.terminal == "_FOR"
            count += not count or (depth == 1 and lexeme.text == "," and not looping)
        return count

    def labels(self) -> dict[str, Target]:
        statements = [statement for file in self.program.applied for statement in file.statements]
        clauses = [move for each in statements if isinstance(each, tree.PieceText) for move in each.moves]
        rules = (r for r in (*clauses, *statements) if isinstance(r, tree.GameRule | tree.BorrowingText))
        return {rule.label: Target(rule.span.part(0, 0), rule.span) for rule in rules if rule.label}

    def _in_use(self, index: int) -> Target | None:
        """A file, a piece that is picked from one, or a parameter."""
        lexeme = self.lexemes[index]
        for use, file in self.program.tops[-1].uses:
            if use.target.span.start == lexeme.start:
                about = (s.span for s in file.statements if isinstance(s, tree.Setting) and s.name == "about")
                return Target(file.source.span(0, 0), next(about, file.source.span(0, 0)))
        offered = self.offered_at(lexeme.start, lexeme.terminal == "NAME")
        return next((target_of(each) for each in offered if each.name.text == lexeme.text), None)

    def offered_at(self, offset: int, parameters: bool) -> list[tree.Definition]:
        """In a `use`, the parameters of the file before the cursor, or the pieces of the one after `from`."""
        index = sum(each.start < offset for each in self.lexemes)
        if parameters:
            files = (each for each in reversed(self.lexemes[:index]) if each.terminal in ("WORD", "STRING"))
        else:
            line_end = (self.source.text + "\n").find("\n", offset)
            rest = [each for each in self.lexemes[index:] if each.start < line_end]
            files = (each for before, each in pairwise(rest) if before.text == "from")
        if not (used := next(files, None)):
            return []
        alone = Draft(self.draft.path, self.draft.texts | {self.draft.path: f"use {used.text}"})
        latest_first = reversed(alone.link_what_works().files.values())
        found = [each for file in latest_first for each in file.statements if defines(each)]
        if parameters:
            return [each for each in found if isinstance(each, tree.Let) and each.modifier == "parameter"]
        return [each for each in found if isinstance(each, tree.PieceText)]
