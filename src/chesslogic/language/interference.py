"""Whether two rules may give another result in the other order. Where it can't tell, they may."""

from collections.abc import Iterator
from itertools import product

from chesslogic.language import accesses
from chesslogic.language.accesses import Access, Facts, reads_of, value_given, writes_of
from chesslogic.language.core import KIND, Node, nodes_in
from chesslogic.language.ops import Op
from chesslogic.language.ruleset import CheckedRules, Clause, Rule, StageRule
from chesslogic.model.ways import Effect

_APART = ("mark", "hand", "turn", "counter", "variable", accesses.MOVER)
_COMMUTING = (Effect.REMOVE, Effect.FLIP, Effect.GIVE, Effect.STRIP, Effect.MARK, Effect.TAKE)
"""Two effects of one of these sorts may apply in either order."""
_FLAGS = ("capture", "promotion", "castling", "drop", "passing")
_SIDES: list[Facts] = [
    {Op.PLAYING_WHITE: white, Op.BLACK_TO_MOVE: white, Op.WHITE_TO_MOVE: not white} for white in (True, False)
]


def effects_interfere(ruleset: CheckedRules, first: StageRule | Clause, second: StageRule | Clause) -> bool:
    """For two rules of one stage, or two that apply `after` a move."""
    if isinstance(first, StageRule) and isinstance(second, StageRule) and first.plays != second.plays:
        return False  # The one that plays comes last.

    def collide(facts: Facts) -> bool:
        pairs = product(set(_accesses(first, facts)), set(_accesses(second, facts)))
        return any(_collide(a, b, ruleset.carries) for a, b in pairs)

    return collide({}) and any(map(collide, _moves(ruleset, [*first.nodes(), *second.nodes()])))


def select_together(first: Rule, second: Rule) -> bool:
    """Whether two rules that select among moves may bind the same side."""
    return any(all(value_given(r.condition, side) is not False for r in (first, second)) for side in _SIDES)


def _moves(ruleset: CheckedRules, roots: list[Node]) -> Iterator[Facts]:
    """Each sort of move that these expressions can tell apart. The kind -1 stands for those that they don't name."""
    named = {n.value for n in nodes_in(roots) if n.op == Op.CONST and n.type == KIND}
    movers = [-1, *named] if any("mover" in root.free for root in roots) else [-1]
    sorts = [["capture"], [], ["capture", "promotion"], ["promotion"], ["castling"]]
    sorts += [["drop"]] * bool(ruleset.drops) + [["passing"]] * ruleset.passes
    for mover, side, sort in product(movers, _SIDES, sorts):
        yield side | {flag: flag in sort for flag in _FLAGS} | {"mover": mover}


def _accesses(rule: StageRule | Clause, facts: Facts) -> Iterator[Access]:
    """A rule `after` a move reads the position before it, so only its effects count."""
    if isinstance(rule, StageRule):
        if value_given(rule.condition, facts) is False:
            return
        yield from reads_of([rule.condition, *rule.choice], facts)
    elif rule.mode == "after capture" and facts.get("capture") is False:
        return
    for effect in rule.effects:
        if all(value_given(step, facts) is not False for step in effect.items.args[1:]):
            yield from writes_of(effect)
            if isinstance(rule, StageRule):
                yield from reads_of([effect.items], facts)
                yield from [Access(accesses.EVERYTHING)] * (effect.effect is Effect.PROMOTE)


def _collide(a: Access, b: Access, wanders: bool) -> bool:
    """`wanders` says that the mover may be moved on, and so back to `from`."""
    if a.effect is b.effect and (a.effect is None or a.effect in _COMMUTING):
        return False
    aspects = {a.aspect, b.aspect}
    is_of_a_piece = accesses.WHOLE_PIECE in aspects and aspects.isdisjoint(_APART)
    if not (a.aspect == b.aspect or accesses.EVERYTHING in aspects or is_of_a_piece):
        return False
    if a.place is None or type(a.place) is not type(b.place):
        return True
    return a.place == b.place or (wanders and isinstance(a.place, str))
