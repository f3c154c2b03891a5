"""The rules that no table can follow, with the reason."""

from collections.abc import Iterator

from chesslogic.language.analysis import conjuncts_of
from chesslogic.language.core import Node, Reads, nodes_in
from chesslogic.language.ops import Op
from chesslogic.language.ruleset import CheckedRules, Clause, Ending, StageRule
from chesslogic.model.errors import ChessLogicError, RuleError
from chesslogic.model.setup import Setup
from chesslogic.model.ways import Effect
from chesslogic.search.endgames.material import Material

_CLOCKS = (Op.CLOCK, Op.MOVE_NUMBER, Op.PLIES)
_PERPETUAL = (Op.CHECKED_THROUGHOUT, Op.CHECKING_THROUGHOUT, Op.CYCLE)
_REPEATING = (Op.REPETITIONS, *_PERPETUAL)


def _history_read(ending: Ending) -> set[Op]:
    """But for the clocks."""
    parts = (part for part in ending.condition.walk() if part.reads & Reads.HISTORY)
    asking = (
        part.op for part in parts if part.op == Op.AGO or not any(a.reads & Reads.HISTORY for a in part.args)
    )
    return set(asking).difference(_CLOCKS)


def _waits_for_clock(test: Node) -> bool:
    """Whether it is false while the clock stands at 0, as it does in a table."""
    if test.op not in (Op.GE, Op.GT):
        return False
    clock, limit = (arg.core for arg in test.args)
    return clock.op == Op.CLOCK and limit.op == Op.CONST and limit.value > 0


def _needs_the_past(ending: Ending, may_be_perpetual: bool) -> bool:
    """Play without end is a draw in a table, so an ending that only draws by repetition changes nothing."""
    read = _history_read(ending)
    if not read or any(_waits_for_clock(part.core) for part in conjuncts_of(ending.condition)):
        return False
    if not (may_be_perpetual or read.isdisjoint(_PERPETUAL)):
        return False
    return ending.result != "draw" or read.isdisjoint(_REPEATING)


def _reads_tally(ruleset: CheckedRules, node: Node) -> bool:
    return any(part.op == Op.VARIABLE and ruleset.variables[part.value[0]].is_tally for part in node.walk())


def _waits_for_tally(ruleset: CheckedRules, test: Node) -> bool:
    """As `count >= 32` does. `count > 0` is no limit: it asks what has just happened."""
    if test.op not in (Op.GE, Op.GT):
        return False
    count, limit = (arg.core for arg in test.args)
    is_first = limit.op == Op.CONST and limit.value + (test.op == Op.GT) <= 1
    return _reads_tally(ruleset, count) and not is_first


def tallies_are_clocks(ruleset: CheckedRules) -> bool:
    """Whether all they do is draw a game that goes on too long. Tables ignore them if so, and otherwise hold them."""
    return all(
        ending.result == "draw"
        and any(_waits_for_tally(ruleset, part.core) for part in conjuncts_of(ending.condition))
        for ending in ruleset.endings
        if _reads_tally(ruleset, ending.condition)
    )


def _rules_of_moving(ruleset: CheckedRules, ignored: set[int]) -> Iterator[Node]:
    """All but the endings, the counting of the clocks, and the opponent's hints."""
    others = {ending.condition for ending in ruleset.endings}
    others |= {rule.condition for word in ("favour", "reset clock") for rule in ruleset.rules_of(word)}
    others |= {rule.measure for rule in ruleset.rules_of("favour") if rule.measure}
    changing: list[StageRule | Clause] = [*ruleset.stages, *ruleset.after]
    for rule in changing:
        if all(effect.effect is Effect.SET and effect.operand in ignored for effect in rule.effects):
            others.update(rule.nodes())
    return (node for node in ruleset.expressions() if node not in others)


def require_indexable(ruleset: CheckedRules, material: Material) -> None:
    for attribute in ruleset.attributes.values():
        if attribute.initial:
            reason = f"a table can't hold the square that each piece remembers as '{attribute.name}'"
            raise RuleError(reason, attribute.span)
    # A bare king checks and chases nothing, and its opponent need not.
    armed = {code & 1 for code in material.codes if not ruleset.is_royal(code)}
    if endings := [ending for ending in ruleset.endings if _needs_the_past(ending, len(armed) == 2)]:
        labels = ", ".join(dict.fromkeys(f'"{ending.label}"' for ending in endings))
        raise RuleError(
            f'the ending "{endings[0].label}" depends on earlier moves, which a table can\'t hold; '
            f"a file that uses these rules may say `without {labels}`",
            endings[0].span,
        )
    tallies = {at for at, variable in enumerate(ruleset.variables) if variable.is_tally}
    ignored = tallies if tallies_are_clocks(ruleset) else set()
    for node in nodes_in(_rules_of_moving(ruleset, ignored)):
        if node.op in (*_CLOCKS, *_REPEATING):
            raise RuleError(f"the moves depend on `{node.op}`, which a table can't hold", node.span)
        if node.op == Op.VARIABLE and node.value[0] in ignored:
            name = ruleset.variables[node.value[0]].name
            raise RuleError(f"the moves depend on the tally '{name}', which a table can't hold", node.span)


def refusal(ruleset: CheckedRules, material: Material, largest: Material, reason: str) -> ChessLogicError:
    """`largest` is the most that play from the material has been found to lead to."""
    if largest.men.total() > material.men.total():
        reason = f"the material grows, as far as {largest.name(ruleset)} at least, and {reason}"
    return ChessLogicError(f"there can be no table of {material.name(ruleset)}: {reason}")


def beyond_pieces(ruleset: CheckedRules, setup: Setup, empty: Setup) -> str:
    """What a position has that a table's positions lack."""
    for variable in ruleset.variables:
        if setup.variables[variable.slots] != empty.variables[variable.slots]:
            return "the last move" if variable.is_of_last_move else f"the variable '{variable.name}'"
    if (setup.walls, setup.holes) != (empty.walls, empty.holes):
        return "walls or holes that come and go"
    return "marked squares" if setup.marked else "which pieces are unmoved"
