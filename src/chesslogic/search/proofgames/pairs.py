"""Playing two pieces alone on the board, to find what must come before what, and the moves that they waste on each other.

They take no turns. One can't pass through the other, stay in its check, or be captured by it but where they meet.
"""

from chesslogic.kernel.python_subset import bit, inline, rare
from chesslogic.search.proofgames.routes import remove_edge
from chesslogic.search.proofgames.state import (
    FALLS,
    FAR,
    MOST_CELLS,
    MOST_PIECES,
    TAKES_PIECE,
    Case,
    Edge,
    Node,
    Piece,
    ProofGame,
)

_BLOCKED = -1
_TRIMMING = 4
"""To find the edges that a pair uses costs about so many times as much as its table."""


@inline
def cell_of(problem: ProofGame, one: int, other: int, rank: int, other_rank: int) -> int:
    pair = problem.pairs[one * MOST_PIECES + other]
    return pair.first + rank * pair.stride + other_rank * pair.other_stride


@inline
def own_waste(problem: ProofGame, cell: int, one: int, other: int) -> int:
    return problem.own[2 * cell + (one > other)]


@inline
def _set(problem: ProofGame, cell: int, waste: int) -> None:
    problem.joint[cell], problem.own[2 * cell], problem.own[2 * cell + 1] = waste, waste, waste


@inline
def _lower(problem: ProofGame, cell: int, source: int, excess: int, one: int, other: int) -> bool:
    """Whether a cell gains by being one edge of `one`'s away from the `source`."""
    mine, its = 2 * cell + (one > other), 2 * cell + (one < other)
    joint, own = problem.joint[source] + excess, own_waste(problem, source, one, other) + excess
    rest = own_waste(problem, source, other, one)
    if joint >= problem.joint[cell] and own >= problem.own[mine] and rest >= problem.own[its]:
        return False
    problem.joint[cell] = min(problem.joint[cell], joint)
    problem.own[mine], problem.own[its] = min(problem.own[mine], own), min(problem.own[its], rest)
    return True


@inline
def _cell_after(
    problem: ProofGame, case: Case, one: int, other: int, node: Node, there: Node, edge: Edge
) -> int:
    """When `one` takes an edge from its node, with the `other` there."""
    to, rank = problem.nodes[edge.to], there.rank
    are_enemies = case.pieces[one].side != case.pieces[other].side
    if edge.label == FALLS:
        if case.pieces[one].captor == other:
            return _BLOCKED
    elif are_enemies and node.checks & there.exposed:
        return _BLOCKED
    elif edge.label == TAKES_PIECE + other:
        if there.moves_after != 1 or not edge.victims & there.here:
            return _BLOCKED
        rank = 0
    elif edge.clear & there.here or (are_enemies and there.checks & to.exposed):
        return _BLOCKED
    return cell_of(problem, one, other, to.rank, rank)


@inline
def _room(problem: ProofGame, case: Case, piece: Piece) -> int:
    """The most moves that a piece may waste."""
    return case.spare[piece.side] + piece.least - problem.nodes[piece.start].moves_after


@inline
def _joint_room(problem: ProofGame, case: Case, piece: Piece, partner: Piece) -> int:
    shared = case.spare[piece.side] if piece.side == partner.side else 0
    return _room(problem, case, piece) + _room(problem, case, partner) - shared


@inline
def _detour(problem: ProofGame, piece: Piece, node: Node) -> int:
    return node.moves_before + node.moves_after - problem.nodes[piece.start].moves_after


def _look_ahead(problem: ProofGame, case: Case, one: int, other: int, node: Node, there: Node) -> bool:
    cell, is_changed = cell_of(problem, one, other, node.rank, there.rank), False
    for each in range(node.first_edge, node.end_edge):
        if not problem.joint[cell]:
            break
        after = _cell_after(problem, case, one, other, node, there, problem.edges[each])
        if after != _BLOCKED and _lower(problem, cell, after, problem.edges[each].excess, one, other):
            is_changed = True
    return is_changed


@rare
def _fill_table(problem: ProofGame, case: Case, one: int, other: int) -> bool:
    """Whether the two can get in each other's way. Nearer nodes come first, so one sweep finds all that wastes nothing."""
    piece, partner = case.pieces[one], case.pieces[other]
    first, room = cell_of(problem, one, other, 0, 0), _joint_room(problem, case, piece, partner)
    for cell in range(first, first + piece.count * partner.count):
        _set(problem, cell, FAR)
    is_changed, is_hindered = True, False
    while is_changed:
        is_changed, is_hindered = False, False
        for rank in range(piece.count):
            node = problem.nodes[problem.ranked[piece.start + rank]]
            left = room - _detour(problem, piece, node)
            for other_rank in range(partner.count):
                cell = first + rank * partner.count + other_rank
                if problem.joint[cell]:
                    there = problem.nodes[problem.ranked[partner.start + other_rank]]
                    if _detour(problem, partner, there) > left:
                        continue
                    if node.is_end and there.is_end and not node.here & there.here:
                        _set(problem, cell, 0)
                    is_changed = _look_ahead(problem, case, one, other, node, there) or is_changed
                    is_changed = _look_ahead(problem, case, other, one, there, node) or is_changed
                    is_hindered = is_hindered or (problem.joint[cell] != 0 and not node.here & there.here)
    return is_hindered


def _go_on(problem: ProofGame, case: Case, one: int, other: int, node: Node, there: Node) -> bool:
    """Beyond the table lies a second one, of what is wasted on the way to each cell."""
    piece, partner, is_changed = case.pieces[one], case.pieces[other], False
    size = piece.count * partner.count
    cell = cell_of(problem, one, other, node.rank, there.rank) + size
    joint = _joint_room(problem, case, piece, partner) - problem.joint[cell]
    own = _room(problem, case, piece) - own_waste(problem, cell, one, other)
    rest = _room(problem, case, partner) - own_waste(problem, cell, other, one)
    for each in range(node.first_edge, node.end_edge):
        edge = problem.edges[each]
        after = _cell_after(problem, case, one, other, node, there, edge) if edge.excess <= own else _BLOCKED
        if (
            after != _BLOCKED
            and problem.joint[after] + edge.excess <= joint
            and own_waste(problem, after, one, other) + edge.excess <= own
            and own_waste(problem, after, other, one) <= rest
        ):
            edge.is_used = 1
            for fall in range(there.first_edge, there.end_edge if edge.label == TAKES_PIECE + other else 0):
                problem.edges[fall].is_used |= problem.edges[fall].label == FALLS
            if _lower(problem, after + size, cell, edge.excess, one, other):
                problem.waiting[after], is_changed = 1, True
    return is_changed


def _drop_unused(problem: ProofGame, piece: Piece, does_drop: bool) -> None:
    """The marks are cleared in any event."""
    for rank in range(piece.count):
        node = problem.nodes[problem.ranked[piece.start + rank]]
        if does_drop and node.is_end and not node.is_used:
            node.is_end, piece.is_stale = 0, 1
        node.is_used, each = 0, node.first_edge
        while each < node.end_edge:
            if does_drop and not problem.edges[each].is_used:
                remove_edge(problem, piece, node, each)
            else:
                problem.edges[each].is_used = 0
                each += 1


@rare
def _trim(problem: ProofGame, case: Case, one: int, other: int, start: int) -> None:
    """Keep the edges and the ends that the two can use together."""
    piece, partner, first = case.pieces[one], case.pieces[other], cell_of(problem, one, other, 0, 0)
    size, is_changed = piece.count * partner.count, True
    _drop_unused(problem, piece, False)
    _drop_unused(problem, partner, False)
    for cell in range(first, first + size):
        _set(problem, cell + size, 0 if cell == start else FAR)
        problem.waiting[cell] = cell == start
    while is_changed:
        is_changed = False
        for back in range(size):
            at = size - 1 - back
            if problem.waiting[first + at]:
                problem.waiting[first + at] = 0
                node = problem.nodes[problem.ranked[piece.start + at // partner.count]]
                there = problem.nodes[problem.ranked[partner.start + at % partner.count]]
                if node.is_end and there.is_end:
                    node.is_used, there.is_used = 1, 1
                is_changed = _go_on(problem, case, one, other, node, there) or is_changed
                is_changed = _go_on(problem, case, other, one, there, node) or is_changed
    _drop_unused(problem, piece, True)
    _drop_unused(problem, partner, True)


def _require(problem: ProofGame, case: Case, piece: Piece, waste: int) -> None:
    more = problem.nodes[piece.start].moves_after + waste - piece.least
    if more > 0:
        piece.least, piece.is_stale = piece.least + more, 1
        case.spare[piece.side] -= more


@inline
def _hinders(piece: Piece, partner: Piece, number: int) -> bool:
    checks = piece.side != partner.side and piece.checks & partner.exposed != 0
    return checks or piece.stands & partner.needs != 0 or partner.captor == number


def _play_pair(problem: ProofGame, case: Case, one: int, other: int, trims: bool) -> bool:
    """Whether both can get to their ends."""
    piece, partner = case.pieces[one], case.pieces[other]
    pair, reverse = problem.pairs[one * MOST_PIECES + other], problem.pairs[other * MOST_PIECES + one]
    pair.first, pair.stride, pair.other_stride = problem.cell_count, partner.count, 1
    reverse.first, reverse.stride, reverse.other_stride = problem.cell_count, 1, partner.count
    if _fill_table(problem, case, one, other):
        problem.cell_count += piece.count * partner.count
        problem.partners[one] |= bit(other)
        problem.partners[other] |= bit(one)
    start = cell_of(problem, one, other, problem.nodes[piece.start].rank, problem.nodes[partner.start].rank)
    if problem.joint[start] > min(FAR - 1, _joint_room(problem, case, piece, partner)):
        return False
    _require(problem, case, piece, own_waste(problem, start, one, other))
    _require(problem, case, partner, own_waste(problem, start, other, one))
    if case.spare[0] < 0 or case.spare[1] < 0:
        return False
    if trims:
        _trim(problem, case, one, other, start)
    return True


@rare
def play_pairs(problem: ProofGame, case: Case, most_cells: int) -> bool:
    """Whether each pair with no larger a table can get to its ends. The tables hold unless some piece is then stale."""
    problem.cell_count = 0
    for one in range(problem.piece_count):
        problem.partners[one] = 0
    for one in range(problem.piece_count):
        for other in range(one):
            piece, partner = case.pieces[one], case.pieces[other]
            size = piece.count * partner.count
            if (
                min(piece.count, partner.count) > 1
                and size <= min(most_cells, (MOST_CELLS - problem.cell_count) // 2)
                and (_hinders(piece, partner, one) or _hinders(partner, piece, other))
                and not _play_pair(problem, case, one, other, size * _TRIMMING <= most_cells)
            ):
                return False
    return True
