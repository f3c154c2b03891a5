"""Finding the errors in a rule file, and what is probably not meant."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from chesslogic.authoring import pitfalls, unused
from chesslogic.authoring.dead_clauses import dead_clauses, dead_promotions, is_solvable
from chesslogic.authoring.dead_rules import dead_rules
from chesslogic.formats.context import Context
from chesslogic.formats.sources import import_warnings, link
from chesslogic.language import library, migration
from chesslogic.language.checker import check_all
from chesslogic.language.linker import Program
from chesslogic.language.mixes import mix_warnings
from chesslogic.model.errors import ChessLogicError, PositionError, RuleError
from chesslogic.model.source import Span, printable
from chesslogic.solver.referee import GameWorld
from chesslogic.syntax import tree
from chesslogic.syntax.tests import parse_steps
from chesslogic.system.stack import deep_stack


class Finding(NamedTuple):
    severity: str
    """`error` or `warning`."""
    message: str
    span: Span | None

    def __str__(self) -> str:
        return printable(f"{self.span.place + ': ' if self.span else ''}{self.severity}: {self.message}")

    def as_json(self) -> dict[str, object]:
        span = self.span
        file, line, column = (span.source.name, span.line, span.column) if span else (None, None, None)
        place = {"file": file, "line": line, "column": column}
        return {"severity": self.severity, "message": self.message, **place}


@deep_stack()
def lint(rules: str | Path) -> list[Finding]:
    """Findings in file order. Warnings are for the named files, not for those that they use."""
    library.locate(rules)
    try:
        program = link(rules, lenient=True)
        findings = [Finding("warning", text, span) for text, span in import_warnings(program.roots)]
        findings += dict.fromkeys(findings_in(program))
    except RuleError as error:
        findings = [_error(error)]
    return sorted(findings, key=lambda f: (f.span.source.name, f.span.start) if f.span else ("", 0))


def _error(error: ChessLogicError) -> Finding:
    return Finding("error", error.message, error.span)


def _findings(program: Program, found: Iterable[tuple[str, Span] | ChessLogicError]) -> Iterator[Finding]:
    """Every error, and the warnings that are for the named files."""
    for each in found:
        if isinstance(each, ChessLogicError):
            yield _error(each)
        elif program.is_own(each[1]):
            yield Finding("warning", *each)


def findings_in(program: Program) -> Iterator[Finding]:
    """The findings in a leniently linked program, the cheap ones first. A limit raises a RuleError."""
    ruleset, errors = check_all(program)
    is_part = unused.only_defines(program) or all(root.is_shipped for root in program.roots)
    if is_part and "board" not in program.settings:
        # A part gets its board from the file that uses it. The lack of one is the only error with no text to blame.
        errors = [error for error in errors if error.span != program.tops[-1].source.span(0)]
    yield from map(_error, errors)
    for test in unused.own_test_texts(program):
        try:
            parse_steps(test.body)
        except RuleError as error:
            yield _error(error)
    yield from _findings(program, [*ruleset.clashes, *migration.likely_accidents(program)])
    if errors:
        return
    # These stand in the files that are mixed, though it is the mix that is at fault.
    yield from (Finding("warning", text, span) for text, span in mix_warnings(ruleset))
    yield from _findings(program, [*unused.unused_names(ruleset), *unused.misspelt_labels(ruleset)])
    try:
        context = Context(ruleset)
        if ruleset.start and program.is_own(ruleset.start.span):
            yield from _findings(program, [(w, ruleset.start.span) for w in context.reader.start.warnings])
    except ChessLogicError as error:
        yield _error(error)
        context = Context(ruleset, eager=False)
    yield from _early_ending(context)
    yield from _findings(program, [*pitfalls.idle_parts(ruleset), *pitfalls.boundless_clauses(ruleset)])
    yield from _findings(program, dead_promotions(grounder := context.grounder))
    solved = list(_findings(program, dead_clauses(grounder)))
    try:
        solved += _findings(program, dead_rules(grounder))
        solvable = (piece for piece in ruleset.pieces.values() if is_solvable(ruleset, piece))
        solved += _findings(program, pitfalls.askew_pieces(grounder, solvable))
    except RuleError as error:
        solved.append(_error(error))
    yield from solved
    # A rule that can never hold has its warning already.
    for text, span in (*pitfalls.early_questions(ruleset), *pitfalls.late_questions(ruleset)):
        if program.is_own(span) and not any(each.span and tree.encloses(each.span, span) for each in solved):
            yield Finding("warning", text, span)


def _early_ending(context: Context) -> Iterator[Finding]:
    referee, ruleset = context.referee, context.ruleset
    # A condition for problems may well leave no move in the start that it inherits.
    inherits_start = ruleset.start and not ruleset.program.is_own(ruleset.start.span)
    may_be_stuck = inherits_start and len(ruleset.program.roots) == 1
    try:
        start = context.reader.start.setup
        ending = referee.ending(GameWorld(referee, start))
        if ending and may_be_stuck and not referee.can_move(start):
            ending = referee.stopped_by(start)
        # An ending is read by the side to move, so the other side is asked too.
        ending = ending or referee.stopped_by(start._replace(turn=1 - start.turn))
    except PositionError:
        return  # There is no start that fits; playing says so.
    except RuleError as error:
        yield _error(error)
        return
    if ending:
        label = f' by "{ending.label}"' * bool(ending.label)
        yield Finding("warning", f"the game is over at its start{label}", ending.span)
