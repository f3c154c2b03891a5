"""How far the side effects of whole-game rules can change what masks say about a plain move's legality."""

from collections.abc import Iterable, Iterator, Sequence, Set
from enum import Flag, auto
from typing import NamedTuple

from chesslogic.compiler.analysis.dependence import Facts, is_empty, may_hold, settled
from chesslogic.compiler.piece_set import PieceSet
from chesslogic.language.accesses import is_unchanged, writes_of
from chesslogic.language.analysis import conjuncts_of, is_total
from chesslogic.language.core import BOOL, PIECE, Node, Reads
from chesslogic.language.ops import Op
from chesslogic.language.ruleset import STAGES, CheckedRules, EffectRule, Rule, StageRule
from chesslogic.model.errors import RuleError
from chesslogic.model.setup import CODE_FIELD, FIRST_PLANE_SHIFT, NEUTRAL, ROYAL, UNMOVED_BIT, WALL
from chesslogic.model.ways import Effect
from chesslogic.solver.evaluator import Evaluator

JUDGES = ("check", "legal", "forbid")
_EARLY_FACTS = frozenset(["from", "mover", "capture", "drop", "castling", "passing"])
_OWNERSHIP = 1 << FIRST_PLANE_SHIFT + NEUTRAL | 1 << FIRST_PLANE_SHIFT + ROYAL


class SideEffect(Flag):
    NONE = 0
    MARKS = auto()
    """An attribute changes, which blocks no line and opens none."""
    TURNS = auto()
    """The mover becomes another piece that is not royal, or a wall."""
    FLIPS = auto()
    """The mover changes side."""
    FILLS = auto()
    """Something harmless is put on the square that the mover left."""
    CHECKING = auto()
    """Anything may happen, but only after a move that gives check."""
    ANY = auto()
    DECIDES = auto()
    """A rule may refuse the move, or make several moves of it."""


def is_always_legal(piece_set: PieceSet) -> bool:
    """Whether a move that the stages let through is legal, whatever it does to the board."""
    ruleset = piece_set.ruleset
    has_royals = "royal" in ruleset.attributes or any(piece.royal for piece in piece_set.pieces.values())
    return not (has_royals or any(map(ruleset.rules_of, JUDGES)))


def leaves_pieces_be(rule: EffectRule) -> bool:
    """Whether an effect neither removes, moves, makes nor changes a piece, a rule file's own attributes aside."""
    if rule.effect in (Effect.GIVE, Effect.STRIP):
        return not rule.operand & (UNMOVED_BIT | 1 << FIRST_PLANE_SHIFT + ROYAL)
    return not rule.effect.alters_the_board


def marks_only_the_mover(ruleset: CheckedRules, evaluators: Sequence[Evaluator]) -> bool:
    """Whether no rule gives an attribute to another piece, or takes one away, but in castling."""
    facts: Facts = {"castling": False}
    effects = [effect for clause in ruleset.after for effect in clause.effects]
    effects += (
        e for rule in ruleset.stages if may_hold([rule.condition], evaluators, facts) for e in rule.effects
    )
    marked = (rule.arguments[0].core for rule in effects if rule.effect in (Effect.GIVE, Effect.STRIP))
    return all(square.op == Op.VAR and square.value == "to" for square in marked)


def go_by_own_ways(piece_set: PieceSet) -> bool:
    """Whether no piece appears, and each gets anywhere only by castling or by its own ways, one to a turn."""
    ruleset, pieces = piece_set.ruleset, piece_set.pieces.values()
    if (
        ruleset.drops
        or "neutral" in ruleset.attributes
        or ruleset.rules_of("again")
        or ruleset.moves_enemy_pieces
    ):
        return False
    effects = [rule for stage in ruleset.stages for rule in stage.effects]
    for clause in [*ruleset.after, *(clause for piece in pieces for clause in piece.clauses)]:
        effects += (rule for rule in clause.effects if (clause.mode, rule.effect) != ("castles", Effect.MOVE))
    is_tame = all(leaves_pieces_be(rule) or rule.effect is Effect.REMOVE for rule in effects)
    return is_tame and not any(piece.borrowings for piece in pieces)


def decides(rule: StageRule) -> bool:
    asks = any(effect.effect in (Effect.REQUIRE, Effect.PROMOTE) for effect in rule.effects)
    return asks or bool(rule.choice) or rule.plays or rule.repeats or rule.stage == STAGES[0]


def side_effects_of(evaluator: Evaluator, facts: Facts) -> SideEffect:
    """What may follow a move with these facts."""
    ruleset, found = evaluator.ruleset, SideEffect.NONE
    for clause in ruleset.after:
        for effect in clause.effects if clause.mode == "after move" or facts.get("capture", True) else ():
            found |= _of_effect(effect, evaluator, facts)
    for rule in ruleset.stages:
        if settled(rule.condition, evaluator, facts) is not False:
            own = SideEffect.DECIDES if decides(rule) else SideEffect.NONE
            for effect in rule.effects:
                own |= _of_effect(effect, evaluator, facts)
            needs_check = any(part.core.op == Op.CHECK for part in conjuncts_of(rule.condition))
            found |= SideEffect.CHECKING if own and needs_check and not ruleset.rules_of("check") else own
    changes = found & (SideEffect.TURNS | SideEffect.FLIPS | SideEffect.FILLS | SideEffect.CHECKING)
    return found | SideEffect.ANY if len(changes) > 1 else found


def _of_effect(rule: EffectRule, evaluator: Evaluator, facts: Facts) -> SideEffect:
    if not rule.effect.alters_the_board or is_empty(rule.items, evaluator, facts):
        return SideEffect.NONE
    args = [arg.core for arg in rule.arguments]
    place = args[rule.effect is Effect.PUT]
    square = place.value if place.op == Op.VAR else None
    match rule.effect:
        case Effect.GIVE | Effect.STRIP if not rule.operand & _OWNERSHIP:
            return SideEffect.MARKS
        case Effect.FLIP if square == "to":
            return SideEffect.FLIPS
        case Effect.TURN if square == "to" and _is_harmless(args[1], evaluator, facts):
            return SideEffect.TURNS
        case Effect.PUT if square in ("to", "from") and not rule.hostile:
            if _is_harmless(args[0], evaluator, facts):
                return SideEffect.TURNS if square == "to" else SideEffect.FILLS
    return SideEffect.ANY


def _is_harmless(piece: Node, evaluator: Evaluator, facts: Facts) -> bool:
    """Whether it is sure to be a wall, a hole, or a kind that is not royal."""
    if piece.op == Op.CHOICE:
        test, *arms = piece.args
        holds = settled(test, evaluator, facts)
        possible = arms if holds is None else [arms[not holds]]
        return all(_is_harmless(arm.core, evaluator, facts) for arm in possible)
    if piece.reads or not piece.free <= facts.keys():
        return False
    try:
        value = evaluator.value(piece, **facts)
    except RuleError:
        return False
    if piece.type == PIECE:
        return bool(value & CODE_FIELD == WALL)
    return not evaluator.ruleset.is_royal(2 * value)


class Guard(NamedTuple):
    """The condition under which a rule has a side effect, or bans a move."""

    condition: Node | None
    """None if it always does."""
    written: frozenset[object] | None = None
    """The variables that may have been set by then; None for any."""
    bit: int = 0
    ban: Rule | None = None

    @property
    def early(self) -> Node | None:
        """What it asks that is known before a target is. For a ban, that counts only if it reads the position."""
        part = self.condition and _weakened(self.condition, self.written)
        return None if self.ban and (self.bit or not (part and part.reads)) else part


def guards_of(ruleset: CheckedRules) -> Iterator[Guard]:
    """Those of the rules that may have a side effect, and of the bans that don't tell promotions apart."""
    clauses = [clause for piece in ruleset.pieces.values() for clause in piece.clauses] + ruleset.drops
    written = _variables_set(rule for clause in clauses + ruleset.after for rule in clause.effects)
    for clause in ruleset.after:
        if any(rule.effect.alters_the_board for rule in clause.effects):
            yield Guard(
                Node(Op.VAR, (), BOOL, clause.span, "capture") if clause.mode == "after capture" else None
            )
    for stage in ruleset.stages:
        if decides(stage) or any(rule.effect.alters_the_board for rule in stage.effects):
            yield Guard(stage.condition, frozenset(written), stage.bit)
        written |= _variables_set(stage.effects)
    for ban in ruleset.rules_of("forbid"):
        if "promotion" not in ban.condition.free:
            yield Guard(ban.condition, None, ban.bit, ban)


def _variables_set(effects: Iterable[EffectRule]) -> set[object]:
    return {access.place for rule in effects for access in writes_of(rule) if access.aspect == "variable"}


def is_early(node: Node, written: Set[object] | None, constants: Set[str] = frozenset()) -> bool:
    """Whether its value after a plain move is known before the move's target is."""
    lists_moves = node.reads & Reads.MOVES  # Listing them would ask this guard again.
    is_known = node.free - constants <= _EARLY_FACTS
    return is_known and not lists_moves and is_total(node) and is_unchanged(node, written)


def _weakened(node: Node, written: Set[object] | None) -> Node | None:
    core = node.core
    if core.op == Op.VAR and core.value == "promotion":
        return Node(Op.CONST, (), BOOL, core.span, False)  # Promotions are judged apart.
    if is_early(core, written):
        return core
    if core.op not in (Op.AND, Op.OR) or core.is_deep:
        return None
    parts = [_weakened(arg, written) for arg in core.args]
    known = tuple(part for part in parts if part)
    if not known or (core.op == Op.OR and len(known) < len(parts)):
        return None
    return Node(core.op, known, BOOL, core.span)


def free_choice(piece_set: PieceSet, evaluator: Evaluator) -> StageRule | None:
    """The last rule that decides anything, if each of its choices is sure to be a legal move of its own."""
    ruleset = piece_set.ruleset
    rule = next(filter(decides, reversed(ruleset.stages)), None)
    if rule is None or not rule.choice or rule.repeats or rule.stage == STAGES[0]:
        return None
    if ruleset.obeyed or not is_always_legal(piece_set):
        return None
    (bind, *filters), later = rule.choice, ruleset.stages[ruleset.stages.index(rule) :]
    changes = [each for stage in later for each in stage.effects if each.effect.alters_the_board]
    if not changes:
        return None
    *others, last = changes
    is_one_put = last in rule.effects and last.effect is Effect.PUT and not last.items.args[1:]
    only_clears = all(each.effect is Effect.REMOVE and bind.value not in each.items.free for each in others)
    asks = any(each.effect in (Effect.REQUIRE, Effect.PROMOTE) for each in rule.effects)
    if asks or not (is_one_put and only_clears) or any(step.op == Op.BIND for step in filters):
        return None
    what, where = (arg.core for arg in last.arguments)
    if what.op != Op.CONST or not what.value or where.op != Op.VAR or where.value != bind.value:
        return None
    domain = bind.args[0].core
    tests = (part.core for step in filters for part in conjuncts_of(step))
    is_vacant = any(test.op == Op.EMPTY and test.args[0].core.value == bind.value for test in tests)
    if domain.reads or domain.free or not is_total(domain):
        return rule if domain.op in (Op.REACH, Op.ENEMY_REACH) else None
    squares = [evaluator.view.index[pair] for pair in evaluator.value(domain) if pair in evaluator.view.index]
    return rule if is_vacant and len(set(squares)) == len(squares) else None
