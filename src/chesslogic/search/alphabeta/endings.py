"""The hook `judges`, which only an opponent's game has: the verdict of the endings, and the terms of `favour`."""

from functools import partial

from chesslogic.compiler.codegen.expressions import CodeGenerator
from chesslogic.compiler.codegen.hooks import Hooks
from chesslogic.compiler.codegen.scopes import Scope
from chesslogic.language.ruleset import Rule
from chesslogic.search.alphabeta.evaluation import FAVOUR, VERDICT
from chesslogic.search.verdicts import UNDECIDED, VERDICTS


def write_judging(hooks: Hooks) -> None:
    """Claims count as made: the side that one suits would make it."""
    program, ruleset, codegen = hooks.program, hooks.ruleset, hooks.codegen
    verdict, found = program.function([]), program.variable()
    verdict.add(f"{found} = game.ending(game, work, before, state, depth, move, 1, history)")
    for number, ending in enumerate(ruleset.endings, 1):
        verdict.add(f"if {found} == {number}: return {VERDICTS[ending.result]}")
    verdict.add(f"return {UNDECIDED}")
    cases: dict[int, str] = {}
    for side in (0, 1):
        favour = program.function([])
        terms = [hooks.condition(partial(_worth, codegen, rule), side) for rule in ruleset.rules_of("favour")]
        favour.add(f"return {' + '.join(terms) or 0}")
        cases |= {VERDICT + side: verdict.call, FAVOUR + side: favour.call}
    hooks.dispatch("judges", "args", cases)


def _worth(codegen: CodeGenerator, rule: Rule, scope: Scope) -> str:
    assert rule.measure
    return f"({codegen.text(rule.measure, scope)} if {codegen.text(rule.condition, scope)} else 0)"
