"""Checking what follows `then`, and the rules of a move's stages."""

from collections.abc import Iterator

from chesslogic.language import contexts, state
from chesslogic.language.builder import Builder, Scope
from chesslogic.language.builtins import OF_REPLIES
from chesslogic.language.contexts import Place
from chesslogic.language.core import ANY, BOOL, KIND, PAIR, PIECE, Node
from chesslogic.language.ops import Op
from chesslogic.language.ruleset import STAGES, EffectRule, StageRule, Variable
from chesslogic.model.errors import suggestion
from chesslogic.model.setup import BUILT_IN_ATTRIBUTES, FIRST_PLANE_SHIFT, PROMOTED_BIT, UNMOVED_BIT
from chesslogic.model.ways import Effect
from chesslogic.syntax import tree

_EFFECTS = {
    "remove": (Effect.REMOVE, (PAIR,)),
    "capture": (Effect.REMOVE, (PAIR,)),
    "mark": (Effect.MARK, (PAIR,)),
    "take": (Effect.TAKE, (KIND,)),
    "cede": (Effect.TAKE, (KIND,)),
    "spend": (Effect.SPEND, (KIND,)),
    "move": (Effect.MOVE, (PAIR, PAIR)),
    "put": (Effect.PUT, (KIND, PAIR)),
    "become": (Effect.PUT, (KIND,)),
    "turn": (Effect.TURN, (PAIR, KIND)),
    "change": (Effect.FLIP, (PAIR,)),
    "give": (Effect.GIVE, (PAIR,)),
    "strip": (Effect.STRIP, (PAIR,)),
    "set": (Effect.SET, (ANY,)),
    "promote": (Effect.PROMOTE, (PAIR,)),
    "play": (Effect.PLAY, (PAIR,)),
    "require": (Effect.REQUIRE, (BOOL,)),
}
_FLAGS = {"unmoved": UNMOVED_BIT, "promoted": PROMOTED_BIT}


def steps_and_effects(
    checker: Builder, loops: tree.Loops, text: tree.ClauseText | tree.StageText, context: Place
) -> tuple[tuple[Node, ...], tuple[EffectRule, ...]]:
    """A rule `after` a move has no steps of its own: each of its effects loops over them."""
    steps, scope = checker.steps(loops, {})
    bound = frozenset(step.value for step in steps if step.op == Op.BIND)
    outer = steps if isinstance(text, tree.ClauseText) and text.mode.startswith("after") else []
    rules = (_effect(checker, effect, scope, outer, context) for effect in text.effects)
    effects = tuple(rule._replace(items=checker.confine(rule.items, context, bound)) for rule in rules)
    return () if outer else tuple(checker.confine(step, context, bound) for step in steps), effects


def _effect(
    checker: Builder, text: tree.EffectText, scope: Scope, outer: list[Node], context: Place
) -> EffectRule:
    verb, span, (effect, kinds) = text.verb, text.span, _EFFECTS[text.verb]
    in_stage, operand = context is contexts.DURING, int(verb == "capture")
    if effect in (Effect.PROMOTE, Effect.PLAY, Effect.REQUIRE) and not in_stage:
        checker.fail(f"'{verb}' belongs in a stage, as in: on rebirth ... then {verb} ...", span)
    if verb == "capture" and context is not contexts.CLAUSE:
        checker.fail("only a piece's clause can capture; elsewhere, write 'remove'", span)
    if effect in (Effect.GIVE, Effect.STRIP):
        operand = _attribute_bit(checker, text)
    if effect is Effect.SET:
        operand, kinds = _variable(checker, text)
    steps, scope = checker.steps(text.loops, scope)
    args = [checker.check(arg, scope) for arg in text.args]
    if verb == "put" and not text.owner:
        kinds = (PIECE, PAIR)
        if args[0].type == KIND:
            args[0] = checker.fail("say whose piece it is: 'put friend' or 'put enemy'", args[0].span)
    role = f"this part of '{verb}'"
    args = [checker.expect(arg, kind, role) for arg, kind in zip(args, kinds, strict=True)]
    if verb == "become":
        mover = Node(Op.VAR, (), PAIR, span, "to")
        effect, args = (Effect.TURN, [mover, *args]) if in_stage else (effect, [*args, mover])
    items = checker.node(Op.LIST, [checker.node(Op.TUPLE, args, ANY, span), *outer, *steps], ANY, span)
    if effect is Effect.PLAY:
        if any(step.op == Op.BIND for step in steps):
            checker.fail("'play' is for one piece, so it takes no 'for'", span)
        items = Node(items.op, items.args, items.type, span, items.value, items.reads | OF_REPLIES)
    hostile = verb == "cede" or (verb == "put" and text.owner == "enemy")
    return EffectRule(effect, hostile, items, operand)


def _attribute_bit(checker: Builder, text: tree.EffectText) -> int:
    name, declared = text.owner or "", checker.ruleset.attributes
    found = checker.find(name, 1, text.span)
    if isinstance(found, tree.StateText) and not found.is_attribute:
        checker.fail(f"'{name}' is on squares, not on pieces; write: set {name}(square) to ...", text.span)
        return 0
    if isinstance(found, tree.StateText):
        attribute = state.attribute(checker, found)
    elif name in _FLAGS:
        return _FLAGS[name]
    elif name in BUILT_IN_ATTRIBUTES and name in declared:
        attribute = declared[name]
    else:
        hint = suggestion(name, [*declared, *_FLAGS]) or f"; declare it with the line: attribute {name}"
        checker.fail(f"there is no attribute '{name}'{hint}", text.span)
        return 0
    if attribute.initial:
        checker.fail(f"'{name}' holds a square, so it is not given or stripped", text.span)
    return 1 << FIRST_PLANE_SHIFT + attribute.plane


def _variable(checker: Builder, text: tree.EffectText) -> tuple[int, tuple[str, ...]]:
    name, variables = text.owner or "", checker.ruleset.variables
    squares = (PAIR,) * (len(text.args) - 1)
    found = checker.find(name, len(squares), text.span)
    if isinstance(found, tree.StateText) and not found.is_attribute:
        index = state.variable(checker, found)
        return index, (*squares, variables[index].type)
    other = checker.find(name, 1 - len(squares), text.span)
    if isinstance(other, tree.StateText) and not other.is_attribute:
        checker.fail(f"write: set {name}{'(square)' * other.arity} to ...", text.span)
    else:
        hint = suggestion(name, [each.name for each in variables])
        advice = f"; declare it, as in: variable {name}{' per square' * len(squares)} = 0"
        checker.fail(f"there is no variable '{name}'{hint or advice}", text.span)
    return 0, (*squares, ANY)


def stage_rule(checker: Builder, text: tree.StageText) -> StageRule:
    guard = checker.guard(text.guard, contexts.DURING, text.span)
    steps, effects = steps_and_effects(checker, text.choice, text, contexts.DURING)
    rule = StageRule(text.stage, text.label, guard, steps, effects, text.span, repeats=text.repeats)
    if rule.plays and rule.stage != STAGES[-1]:
        checker.fail(f"'play' belongs in the stage '{STAGES[-1]}', when the move so far is whole", text.span)
    return rule


def remembering(variables: list[Variable]) -> Iterator[StageRule]:
    """The rules that keep those facts of the last move which other rules read."""
    for index, variable in enumerate(variables):
        if variable.is_of_last_move:
            span, fact = variable.span, variable.name.partition(".")[2]
            item = Node(Op.TUPLE, (Node(Op.VAR, (), variable.type, span, fact),), ANY, span)
            effect = EffectRule(Effect.SET, False, Node(Op.LIST, (item,), ANY, span), index)
            yield StageRule(STAGES[-1], None, Node(Op.CONST, (), BOOL, span, True), (), (effect,), span)
