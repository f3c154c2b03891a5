"""Where the files of a mix, neither of which builds on the other, contradict each other or get in each other's way."""

from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import NamedTuple, TypeVar

from chesslogic.language.interference import effects_interfere, select_together
from chesslogic.language.library import File
from chesslogic.language.linker import OBSTACLES, Program, rule_key
from chesslogic.language.names import modifier_of
from chesslogic.language.ruleset import CheckedRules, Clause, Ending, Rule, StageRule
from chesslogic.model.errors import RuleError
from chesslogic.model.source import Span
from chesslogic.syntax import tree

Warnings = Iterator[tuple[str, Span]]
_DESCRIPTIVE = ("about", "code")
_MATTERS = "so the order of the mix"
_Rule = TypeVar("_Rule", Clause, Ending, Rule, StageRule)


class _Claim(NamedTuple):
    """One file's say on something of which a game has only one."""

    key: object
    what: str
    span: Span
    """Where to warn."""
    text: Span
    is_argument: bool = False
    adds_up: bool = False
    """Whether two conditions' claims both stand."""


def contradictions(program: Program) -> Iterator[RuleError]:
    """Each stands at the later file's line, and cites the earlier one's."""

    def error(what: str, earlier: Span, later: Span) -> RuleError:
        files = f"{earlier.source.name} and {later.source.name}"
        return RuleError(f"{files} can't be mixed: this contradicts {what} of {earlier.citation}", later)

    for loser, winner in _rival_claims(program):
        # Two values for one parameter, or two conditions' words for one thing. Among games, the later has its way.
        if winner.is_argument or program.mix.are_conditions(loser.span, winner.span):
            yield error(loser.what, loser.span, winner.span)
    texts = [each.text for each in program.rules if isinstance(each.text, tree.RuleText)]
    texts = [text for text in texts if not text.keyword.startswith("presume")]  # Such an ending just lapses.
    for first, second in combinations(texts, 2) if len(program.applied) > 2 else ():
        if (key := rule_key(first)) == rule_key(second) and first.span.source != second.span.source:
            if key[0] in ("check", "legal"):
                yield error(f"the `{key[0]} if`", first.span, second.span)
            elif key[0] == "ending":
                own = (each for each in texts if each.span.source == first.span.source)
                if not any(rule_key(each) == key and each.result == second.result for each in own):
                    yield error(f'the {first.result} by "{first.label}"', first.span, second.span)


def mix_warnings(ruleset: CheckedRules) -> list[tuple[str, Span]]:
    """For a rule set with no errors. Each warning stands at the later file's line, and cites the earlier one's."""
    program, files = ruleset.program, [file.source.whole for file in ruleset.program.applied]
    if not any(program.mix.are_strangers(a, b) for a, b in combinations(files, 2)):
        return []
    replaced = (
        (f"this replaces {old.what} of {old.span.citation}, {_MATTERS} decides which one stands", new.span)
        for old, new in _rival_claims(program)
    )
    return list(dict.fromkeys([*replaced, *_lost_extensions(program), *_orders(ruleset)]))


def _differ(program: Program, a: Span, b: Span) -> bool:
    return program.mix.are_strangers(a, b) and not program.say_the_same(a, b)


def _pairs(program: Program, rules: Sequence[_Rule]) -> Iterator[tuple[_Rule, _Rule]]:
    return ((a, b) for a, b in combinations(rules, 2) if _differ(program, a.span, b.span))


def _rival_claims(program: Program) -> Iterator[tuple[_Claim, _Claim]]:
    """Each claim that gives way to a stranger's different one, and that one."""
    live: dict[object, list[_Claim]] = {}
    for file in program.applied[1:]:
        for claim in _claims(program, file):
            others = [old for old in live.get(claim.key, []) if old.span.source.name not in file.bases]
            live[claim.key] = [*others, claim]
    for *losers, winner in live.values():
        for loser in losers:
            both_stand = winner.adds_up and program.mix.are_conditions(loser.span, winner.span)
            if not both_stand and _differ(program, loser.text, winner.text):
                yield loser, winner


def _claims(program: Program, file: File) -> Iterator[_Claim]:
    for slot, definition in program.names.fills(file):
        name, span = definition.name
        if isinstance(definition, tree.Let) and definition.argument_of:
            what = f"the value `{definition.body.span.text}` for the parameter '{name}'"
            yield _Claim(slot, what, span, definition.body.span, is_argument=True)
        elif modifier_of(definition) == "redefine":
            yield _Claim(slot, f"the '{name}'", span, definition.span)
        elif isinstance(definition, tree.PieceText):
            yield _Claim(("piece", name), f"the piece {name}", span, definition.span)
    for statement in file.statements:
        # Linking has its own warning for a second board.
        if isinstance(statement, tree.Setting) and statement.name not in (*_DESCRIPTIVE, "board"):
            name, _, span = statement
            yield _Claim(name, f"the `{name}`", span, span, adds_up=name in OBSTACLES)
        elif isinstance(statement, tree.PieceText) and statement.extends:
            yield from _of_extension(statement)


def _lost_extensions(program: Program) -> Warnings:
    """Defining a piece undoes what earlier files added to it, and `without` takes only what is there."""
    statements = [statement for file in program.applied for statement in file.statements]
    pieces = [each for each in statements if isinstance(each, tree.PieceText)]
    removals = [word for each in statements if isinstance(each, tree.Without) for word in each.names]
    for extension in (piece for piece in pieces if piece.extends):
        name, span = extension.name
        labels = {move.label for move in extension.moves if not isinstance(move, tree.Word)}
        defined = [piece.name for piece in pieces if not piece.extends and piece.name.text == name]
        # Two unrelated definitions have their warning already.
        rivals = [word for word in defined[1:] if not program.mix.are_strangers(defined[0].span, word.span)]
        rivals += [word for word in removals if word.span.text.startswith('"') and word.text in labels]
        for rival in rivals:
            if program.mix.are_strangers(rival.span, span) and name in (*program.in_play, tree.EVERY_PIECE):
                verb = "defines it anew" if rival.text == name else f'takes out "{rival.text}"'
                cause = f"this extends {name} and {rival.span.citation} {verb}"
                yield f"{cause}, {_MATTERS} decides whether the addition stands", span


def _of_extension(extension: tree.PieceText) -> Iterator[_Claim]:
    name = extension.name.text
    for keyword, parts in (("stands", extension.stands), ("promotes", extension.promotions)):
        if parts:
            whole = parts[0].span._replace(end=parts[-1].span.end)
            yield _Claim((name, keyword), f"{name}'s `{keyword}`", parts[0].span, whole, adds_up=True)
    if letter := extension.letter:
        yield _Claim((name, "letter"), f"{name}'s letter", letter.span, letter.span)


def _orders(ruleset: CheckedRules) -> Warnings:
    def warning(first: _Rule, second: _Rule, what: str, how: str) -> tuple[str, Span]:
        cause = f"this and the {what} of {first.span.citation} {how}"
        return f"{cause}, {_MATTERS} may change the result", second.span

    written = {each.text.span for each in ruleset.program.rules}
    for first, second in _pairs(ruleset.program, [rule for rule in ruleset.stages if rule.span in written]):
        if first.stage == second.stage and effects_interfere(ruleset, first, second):
            how = f"both apply on {first.stage}, where one may change what the other uses"
            yield warning(first, second, f'rule "{first.label}"' if first.label else "rule", how)
    for early, late in _pairs(ruleset.program, ruleset.after):
        if effects_interfere(ruleset, early, late):
            yield warning(early, late, f"`{early.mode}`", "may change the same thing")
    for keyword in ("forbid several", "prefer"):
        for one, other in _pairs(ruleset.program, ruleset.rules_of(keyword)):
            if select_together(one, other):
                yield warning(one, other, f"`{keyword}`", "select among moves one after the other")
    # Where both sides race for a goal, the side to move has won only in a position that play can't reach.
    lost = {ending.label for ending in ruleset.endings if ending.result == "loss"}
    endings = [each for each in ruleset.endings if each.result != "win" or each.label not in lost]
    for later, earlier in _pairs(ruleset.program, endings):
        if {later.result, earlier.result} == {"win", "loss"} and later.claimed == earlier.claimed:
            yield warning(earlier, later, f'ending "{earlier.label}"', "name different winners if both hold")
