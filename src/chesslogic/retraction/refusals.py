"""The rules that can't be undone completely, as far as their form tells."""

from chesslogic.language.core import INT, Node
from chesslogic.language.ops import Op
from chesslogic.language.ruleset import CheckedRules, EffectRule, StageRule, Variable
from chesslogic.model.errors import RuleError
from chesslogic.model.source import Span
from chesslogic.model.ways import Effect

MOST_FORMS = 150
_UNDONE = frozenset(
    [Effect.REMOVE, Effect.MOVE, Effect.PUT, Effect.MARK, Effect.TAKE, Effect.SPEND, Effect.SET, Effect.TURN]
    + [Effect.FLIP, Effect.GIVE, Effect.STRIP, Effect.PROMOTE, Effect.REQUIRE]
)


class IrreversibleError(RuleError):
    """A rule can't be undone completely."""


def refusal(cause: str, span: Span) -> IrreversibleError:
    return IrreversibleError(f"this can't be undone completely, so no last moves are listed: {cause}", span)


def is_count(variable: Variable) -> bool:
    """Whether it is a tally of too many values to try. Like the clock, it is left out of balance."""
    return variable.is_tally and (variable.is_list or variable.type == INT)


def only_counts(ruleset: CheckedRules, rule: EffectRule) -> bool:
    return rule.effect is Effect.SET and is_count(ruleset.variables[rule.operand])


def added_by(rule: EffectRule) -> EffectRule | None:
    """For `set n to n + x` or `n - x`, a rule that sets `n` to what is added."""
    value = rule.arguments[-1].core
    if rule.effect is not Effect.SET or value.op not in (Op.ADD, Op.SUB) or rule.arguments[1:]:
        return None
    (old, added), (item, *steps) = value.args, rule.items.args
    if (old.core.op, old.core.value) != (Op.VARIABLE, (rule.operand, False)) or old.core.args:
        return None
    if value.op == Op.SUB:
        added = Node(Op.SUB, (Node(Op.CONST, (), INT, value.span, 0), added), INT, value.span)
    item = Node(item.op, (added,), item.type, item.span)
    return rule._replace(items=Node(Op.LIST, (item, *steps), rule.items.type, rule.items.span))


def _is_idle(ruleset: CheckedRules, stage: StageRule) -> bool:
    return not stage.choice and all(only_counts(ruleset, rule) for rule in stage.effects)


def require_undoable(ruleset: CheckedRules) -> None:
    for stage in ruleset.stages:
        if stage.repeats:
            raise refusal("it may have repeated any number of times", stage.span)
        if stage.plays:
            raise refusal("it may have gone on with any move", stage.span)
    forms = 1
    for attribute in ruleset.attributes.values():
        forms *= ruleset.board.size + 1 if attribute.initial else 2
        if forms > MOST_FORMS:
            raise refusal(
                f"a captured piece may have had over {MOST_FORMS} mixes of attributes", attribute.span
            )
    for rule in ruleset.effects():
        if rule.effect not in _UNDONE:
            raise refusal("what it overwrites is not known", rule.items.span)
        if rule.effect is Effect.SET and not only_counts(ruleset, rule):
            variable = ruleset.variables[rule.operand]
            setters = sum(
                each.effect is Effect.SET and each.operand == rule.operand for each in ruleset.effects()
            )
            if variable.is_list or (variable.type == INT and (setters > 1 or not added_by(rule))):
                what = "list" if variable.is_list else "number"
                raise refusal(f"'{variable.name}' may have been any {what} before", rule.items.span)
    harmless: set[Node] = {ending.condition for ending in ruleset.endings}
    harmless |= {node for stage in ruleset.stages if _is_idle(ruleset, stage) for node in stage.nodes()}
    harmless |= {rule.items for rule in ruleset.effects() if only_counts(ruleset, rule)}
    for root in ruleset.expressions() if any(map(is_count, ruleset.variables)) else ():
        for node in root.walk() if root not in harmless else ():
            if node.op == Op.VARIABLE and is_count(variable := ruleset.variables[node.value[0]]):
                raise refusal(f"the move depends on what '{variable.name}' was before", node.span)
