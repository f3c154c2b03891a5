"""Generated code for effects, for the rules of a move's stages, and for borrowed moves."""

from collections.abc import Sequence

from chesslogic.compiler.analysis.side_effects import free_choice
from chesslogic.compiler.codegen.expressions import CodeGenerator
from chesslogic.compiler.codegen.program import TOO_LARGE, GeneratedFunction
from chesslogic.compiler.codegen.scopes import TRUE, Scope, Term
from chesslogic.kernel.borrowing import QUIET, TAKING
from chesslogic.kernel.game_data import DEEPEST
from chesslogic.language.analysis import is_total
from chesslogic.language.core import BOOL, INT, PAIR, PAIRS, PIECE, Node, Reads
from chesslogic.language.ops import Op
from chesslogic.language.ruleset import STAGES, Borrowing, EffectRule, Rule, StageRule
from chesslogic.model.limits import TOO_MANY_REPEATS
from chesslogic.model.ways import Effect, Onto
from chesslogic.solver.evaluator import Evaluator
from chesslogic.solver.variables import slot_of

_MODES = {"moves": QUIET, "captures": TAKING, "goes": QUIET | TAKING}
_COMMUTING = (Effect.REMOVE, Effect.FLIP, Effect.GIVE, Effect.STRIP, Effect.MARK)
_IN_A_THREAT = DEEPEST | 1
_SERVING = "serving_goals(game, state, args)"


def in_force(rule: Rule | StageRule | Borrowing) -> str:
    """The opposite of `solver.clauses.is_skipped`."""
    asking = _IN_A_THREAT if rule.reads & Reads.CHECK else DEEPEST if rule.reads & Reads.ATTACKS else 0
    depths = rule.bit | asking
    return f"(not depth & {depths})" if depths else TRUE.text


def write_effect(codegen: CodeGenerator, rule: EffectRule, scope: Scope, out: GeneratedFunction) -> None:
    """Plan an effect's changes. In a clause, the first removal is the `victim`."""
    in_order = rule.effect not in _COMMUTING or scope.arguments is not None
    for inner in codegen.loops.each(rule.items.args[1:], scope, out, in_order):
        is_setting = rule.effect is Effect.SET
        out.add(_setting(codegen, rule, inner, out) if is_setting else _planned(codegen, rule, inner))


def _setting(codegen: CodeGenerator, rule: EffectRule, scope: Scope, out: GeneratedFunction) -> str:
    """The call that plans a SET. A list's items are pushed first."""
    variable, program, span = codegen.ruleset.variables[rule.operand], codegen.program, rule.items.span
    slot, value = slot_of(codegen.ruleset, rule.operand, scope.side), rule.arguments[-1]

    def stored(node: Node, inner: Scope) -> str:
        if node.type == PAIR:
            return f"stored_square(game, {codegen.square(node, inner)})"
        text = codegen.text(node, inner)
        return f"bounded(work, {text}, {program.site(TOO_LARGE, span)})" if node.type == INT else text

    if variable.per_square:
        square = codegen.square(rule.arguments[0], scope)
        return f"plan_on(game, work, {slot}, {square}, {stored(value, scope)})"
    if not variable.is_list:
        return f"plan(game, work, SET, {slot}, {stored(value, scope)})"
    first, item = program.variable(), Node(Op.VAR, (), variable.item_type, span, "#item")
    out.add(f"{first} = work.pending_top")
    for inner in codegen.loops.each([Node(Op.BIND, (value,), item.type, span, item.value)], scope, out):
        out.add(f"push(game, work, {stored(item, inner)})")
    return f"plan_list(game, work, {slot}, {variable.width - 1}, {first}, {program.site(variable.overflow, span)})"


def _planned(codegen: CodeGenerator, rule: EffectRule, scope: Scope) -> str:
    effect, args, side = rule.effect, rule.arguments, scope.side
    match effect:
        case Effect.PUT if args[0].type == PIECE:
            return f"plan_piece(game, work, {codegen.square(args[1], scope)}, {codegen.text(args[0], scope)})"
        case Effect.PUT | Effect.TAKE | Effect.SPEND | Effect.TURN:
            kind, *square = args[::-1] if effect is Effect.TURN else args
            place = codegen.square(square[0], scope) if square else "0"
            return f"plan_kind(game, work, {effect.name}, {place}, {codegen.text(kind, scope)}, {side ^ rule.hostile})"
    value = codegen.square(args[1], scope) if effect is Effect.MOVE else str(rule.operand)
    return f"plan(game, work, {effect.name}, {codegen.square(args[0], scope)}, {value})"


def write_stage_rule(codegen: CodeGenerator, rule: StageRule, scope: Scope, out: GeneratedFunction) -> None:
    """A function that gives the move's new record, or 0 if the rule leaves it no way on."""
    is_leg = rule.stage == STAGES[0] and codegen.ruleset.has_paths
    if not (is_leg or rule.repeats):
        _write_once(codegen, rule, scope, out)
        return
    once, times, seen = codegen.program.function([]), codegen.program.variable(), codegen.program.variable()
    _write_once(codegen, rule, scope, once)
    out.add(f"{times} = 0")
    with out.block(f"while may_repeat(work, {times}, {codegen.program.site(TOO_MANY_REPEATS, rule.span)})"):
        out.add(f"{seen} = state.fingerprint()")
        out.add(f"move = release(work, work.heap_top, {once.call})")
        if is_leg:
            out.add("if args: list_move(game, work, target_of(game, move), 0)")
        out.add(f"if not move or {seen} == state.fingerprint(): break" if rule.repeats else "break")
        out.add(f"{times} += 1")
    out.add("return move")


def _write_once(codegen: CodeGenerator, rule: StageRule, scope: Scope, out: GeneratedFunction) -> None:
    refusal = "return 0" if rule.obeyed else f"return move if depth & {_IN_A_THREAT} else 0"
    first, inner_depth = codegen.program.variable(), codegen.program.variable()
    out.add(f"{inner_depth} = depth if depth else 1")
    out.add(f"depth |= {rule.bit}")
    out.add(f"if not {codegen.text(rule.condition, scope)}: return move")
    out.add(f"{first} = work.pending_top")
    if rule.choice:
        scope = _chosen(codegen, rule, scope, out, first, "return move" if rule.repeats else refusal)
    for effect in rule.effects:
        if effect.effect is Effect.REQUIRE:
            for inner in codegen.loops.each(effect.items.args[1:], scope, out):
                out.add(f"if not {codegen.text(effect.arguments[0], inner)}: {refusal}")
        elif effect.effect is Effect.PLAY:
            for inner in codegen.loops.each(effect.items.args[1:], scope, out):
                square = codegen.square(effect.arguments[0], inner)
                out.add(f"move = play_from(game, work, before, state, move, {square})")
                out.add("if not move: return 0")
        else:
            write_effect(codegen, effect, scope, out)
            with out.block(f"if work.pending_top != {first}"):
                out.add(f"move = perform(game, work, state, {inner_depth}, move, {first})")
    out.add("return move")


def _chosen(
    codegen: CodeGenerator, rule: StageRule, scope: Scope, out: GeneratedFunction, first: str, refusal: str
) -> Scope:
    """Push the values of every solution, and keep those of the one that this playing takes."""
    binds, number = [step for step in rule.choice if step.op == Op.BIND], codegen.ruleset.stages.index(rule)
    is_free = all(rule is free_choice(codegen.piece_set, Evaluator(codegen.ruleset, side)) for side in (0, 1))
    chooser, place = "choose_freely" if is_free else "choose", codegen.program.variable()
    if not binds[1:] and (mask := codegen.loops.exact_mask(rule.choice, scope)):
        offered = codegen.program.variable()
        out.add(f"{offered} = {mask}")
        out.add(f"if not {offered} or work.fault: {refusal}")
        out.add(f"{place} = nth_square({offered}, {chooser}(work, popcount({offered})))")
        return scope.binding(binds[0].value, codegen.at_square(place, scope, place))
    # A list on the heap does not outlast the playing that made it.
    out.keeps_lists = any(bind.type.startswith("[") for bind in binds)
    is_kept = not (is_free or out.keeps_lists or rule.repeats)
    in_threat = f"depth & {_IN_A_THREAT}"
    with out.when(
        f"not pick_again(game, work, {in_threat}, {number}, {len(binds)})" if is_kept else TRUE.text
    ):
        for inner in codegen.loops.each(rule.choice, scope, out, in_order=False):
            for bind in binds:
                out.add(f"push(game, work, {inner.terms[bind.value].text})")
        out.add(f"if work.pending_top == {first} or work.fault: {refusal}")
        free = f"work.pending[{first} + choose_freely(work, work.pending_top - {first})]"
        picking = f"pick(game, work, {in_threat}, {number}, {first}, {len(binds)})"
        out.add(f"work.pending[{first}] = {free}" if is_free else picking)
    for at, bind in enumerate(binds):
        term = codegen.loops.kept(Term(f"work.pending[{first} + {at}]"), out)
        scope = scope.binding(
            bind.value, term._replace(text=f"({term.text} != 0)") if bind.type == BOOL else term
        )
    out.add(f"work.pending_top = {first}")
    return scope


def write_borrowings(
    codegen: CodeGenerator, borrowings: Sequence[Borrowing], scope: Scope, out: GeneratedFunction
) -> None:
    lost = codegen.program.variable()
    clauses = (clause for piece in codegen.piece_set.pieces.values() for clause in piece.clauses)
    takes_by_landing = not any(each.onto != Onto.EMPTY and each.has_effect(Effect.REMOVE) for each in clauses)
    out.add(f"{lost} = 0")
    for borrowing in borrowings:
        with out.when(in_force(borrowing)):
            out.add(f"depth |= {borrowing.bit}")
            with out.block(f"if {codegen.text(borrowing.guard, scope)}"):
                out.add(f"{lost} |= {_MODES[borrowing.mode] * borrowing.instead}")
                _write_sources(codegen, borrowing, takes_by_landing, scope, out)
            out.add(f"depth ^= {borrowing.bit}")
    out.add(f"return {lost}")


def _write_sources(
    codegen: CodeGenerator, borrowing: Borrowing, takes_by_landing: bool, scope: Scope, out: GeneratedFunction
) -> None:
    """A source with a goal is dropped as soon as that is known, if it can't capture the victim asked about."""
    source, *steps = borrowing.items.args
    kind, start, *goal = source.args
    is_aimed = goal and takes_by_landing and is_total(goal[0])
    needed = goal[0].free if is_aimed else ()
    bound = max((at for at, s in enumerate(steps, 1) if s.op == Op.BIND and s.value in needed), default=0)
    if is_aimed and goal[0].core.op == Op.VAR:
        scope = scope._replace(wanted=(goal[0].core.value, _SERVING))
    for aimed in codegen.loops.each(steps[:bound], scope, out):
        test = f"holds(game, {_SERVING}, {codegen.square(goal[0], aimed)})" if is_aimed else TRUE.text
        with out.when(test):
            for inner in codegen.loops.each(steps[bound:], aimed, out):
                code = f"2 * {codegen.text(kind, inner)} + {inner.side}"
                ends = f"{codegen.square(start, inner)}, {codegen.square(goal[0], inner) if goal else -1}"
                out.add(f"borrow(game, work, state, {code}, {ends}, {_MODES[borrowing.mode]})")


def write_overlooked(codegen: CodeGenerator, rules: list[Rule], scope: Scope, out: GeneratedFunction) -> None:
    out.add(f"{(hidden := codegen.program.variable())} = game.everywhere & 0")
    for rule in rules:
        pieces = Node(Op.PIECES, (), PAIRS, rule.span, None, Reads.BOARD)
        steps = [Node(Op.BIND, (pieces,), PAIR, rule.span, "here"), rule.condition]
        if mask := codegen.loops.exact_mask(steps, scope):
            out.add(f"{hidden} |= {mask}")
            continue
        for inner in codegen.loops.each(steps, scope, out):
            out.add(f"{hidden} |= bit({inner.terms['here'].square})")
    out.add(f"work.answer = {hidden}")
    out.add("return True")
