"""The goals that the rules' language decides: a query, and a win by whichever endings the game has."""

from contextlib import suppress
from functools import lru_cache

from chesslogic.language.analysis import conjuncts_of
from chesslogic.language.builtins import SEQUENCES
from chesslogic.language.core import BOOL, INT, Node, Reads
from chesslogic.language.ops import Op
from chesslogic.language.queries import check_query
from chesslogic.language.ruleset import CheckedRules, Ending
from chesslogic.model.errors import RuleError
from chesslogic.model.source import Source
from chesslogic.queries.written import with_moves_read
from chesslogic.search.verdicts import LOST, UNDECIDED, VERDICTS
from chesslogic.system.stack import deep_stack


@lru_cache(maxsize=4)
@deep_stack()
def goal_query(ruleset: CheckedRules, text: str) -> Node:
    """It is remembered so that twins share one engine."""
    node = with_moves_read(ruleset, check_query(ruleset, Source("goal", text)).as_condition())
    require_no_history(node)
    return node


@deep_stack()
def _endings(ruleset: CheckedRules) -> list[Ending]:
    """Those that a problem minds, in order: no claim, and none that looks back further than the last move.

    A presumed draw holds only where nobody can win any more, which a search needn't be told.
    """
    endings = []
    for ending in ruleset.endings:
        if not (ending.claimed or (ending.presumed and ending.result == "draw")):
            with suppress(RuleError):
                require_no_history(ending.condition)
                endings.append(ending)
    return endings


def _asks(ending: Ending, *ops: str) -> bool:
    """Whether it can hold only if one of these does."""
    return any(part.core.op in ops for part in conjuncts_of(ending.condition))


def may_be_stopped(ruleset: CheckedRules) -> bool:
    """Whether an ending may stop play while there are moves."""
    return any(not _asks(each, Op.MATE, Op.STALEMATE) for each in ruleset.endings if each.stops_play)


def is_won_by_confining(ruleset: CheckedRules) -> bool:
    """Whether a move can win only by leaving the other side with no move."""
    decisive = (each for each in _endings(ruleset) if each.result != "draw")
    return not ruleset.rules_of("again") and all(_asks(each, Op.MATE, Op.STALEMATE) for each in decisive)


def is_won_by_mate(ruleset: CheckedRules) -> bool:
    """Whether every mate wins, and nothing else ends play that could have gone on to one."""
    return not ruleset.rules_of("again") and all(
        _asks(each, Op.MATE) if each.result == "loss" else each.result == "draw" and _asks(each, Op.STALEMATE)
        for each in _endings(ruleset)
    )


def is_lost_when_stuck(ruleset: CheckedRules) -> bool:
    """Whether stalemate loses as mate does, and nothing else ends play."""
    found = {(each.result, each.condition.core.op) for each in _endings(ruleset)}
    return not ruleset.rules_of("again") and found == {("loss", Op.MATE), ("loss", Op.STALEMATE)}


@lru_cache(maxsize=32)
def verdict_query(ruleset: CheckedRules) -> Node | None:
    """How the game stands for the side to move, or None if MATE or STUCK says it all. A mate that no ending names wins."""
    if is_won_by_mate(ruleset) or is_lost_when_stuck(ruleset):
        return None
    endings, span = _endings(ruleset), Source("goal", "#").span(0)
    cases = [(each.condition, VERDICTS[each.result]) for each in endings]
    if not any(each.condition.core.op == Op.MATE for each in endings):
        cases.append((Node(Op.MATE, (), BOOL, span, reads=Reads.MOVES), LOST))
    node = Node(Op.CONST, (), INT, span, UNDECIDED)
    for condition, verdict in reversed(cases):
        node = Node(Op.CHOICE, (condition, Node(Op.CONST, (), INT, span, verdict), node), INT, span)
    return _for_side_to_move(node)


@lru_cache(maxsize=32)
def stalemate_query(ruleset: CheckedRules) -> Node | None:
    """What `=` asks where a file declares a draw by "stalemate" with a condition of its own."""
    for ending in _endings(ruleset):
        is_declared = ending.result == "draw" and not ending.stops_play
        if is_declared and ending.label == "stalemate" and ending.condition.core.op != Op.STALEMATE:
            return _for_side_to_move(ending.condition)
    return None


def _for_side_to_move(node: Node) -> Node:
    """A query is read by White, and an ending by the side to move."""
    kind, span = node.type, node.span
    is_whites = Node(Op.WHITE_TO_MOVE, (), BOOL, span, reads=Reads.BOARD)
    return Node(Op.CHOICE, (is_whites, node, Node(Op.OPPONENT, (node,), kind, span)), kind, span)


def require_no_history(node: Node, is_earlier: bool = False, calls: frozenset[object] = frozenset()) -> None:
    """Refuse a query that the kernel can't answer from a position, the one before it and the move between them."""
    if node.op in (Op.NEXT, Op.TAG, *SEQUENCES):
        raise RuleError(f"'{node.span.text[:60]}' is about a whole game, which a goal can't be", node.span)
    if node.op in (Op.SOLUTIONS, Op.SOUND):
        raise RuleError("a goal can't hold a stipulation; the structured form nests them", node.span)
    is_of_last_move = node.op == Op.ONE_OF and node.value[1]
    asks_the_past = is_of_last_move or node.op in (Op.LAST, Op.LATEST, Op.PLAYED, Op.BEFORE)
    is_history = node.op in (Op.AGO, Op.RETRACTIONS) or (
        node.reads & Reads.HISTORY and not node.args and node.op != Op.LATEST
    )
    if is_history or (asks_the_past and is_earlier):
        cause = "looks back further than the last move, which a goal can't"
        raise RuleError(f"'{node.span.text[:60]}' {cause}", node.span)
    for at, arg in enumerate(node.args):
        is_arg_earlier = node.op == Op.BEFORE or (is_earlier and not (node.op == Op.AFTER and at))
        require_no_history(arg, is_arg_earlier, calls)
    if node.op == Op.CALL and (node.value, is_earlier) not in calls:
        require_no_history(node.value.body, is_earlier, calls | {(node.value, is_earlier)})
