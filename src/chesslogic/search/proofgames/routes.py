"""Narrowing each piece's routes to those that the moves, the captures and the pieces that never move allow."""

from chesslogic.kernel.history import mixed
from chesslogic.kernel.python_subset import Mask, inline, popcount, rare
from chesslogic.kernel.state import State
from chesslogic.search.proofgames.state import (
    FALLS,
    FAR,
    MOST_CELLS,
    OPEN,
    TAKES,
    TAKES_PIECE,
    Case,
    Edge,
    Node,
    Piece,
    ProofGame,
)


def _copy_of(problem: ProofGame, case: Case, source: int) -> int:
    if not problem.copies[source]:
        node = problem.nodes[case.node_count]
        old = problem.nodes[source >> 1]
        node.code, node.square, node.is_end, node.source = old.code, old.square, old.is_end, source
        node.here, node.checks, node.exposed = old.here, old.checks, old.exposed
        problem.copies[source] = case.node_count
        case.node_count += 1
    return problem.copies[source]


@inline
def _set_edge(edge: Edge, like: Edge, to: int, label: int) -> None:
    edge.clear, edge.victims, edge.excess, edge.to, edge.label = (
        like.clear,
        like.victims,
        like.excess,
        to,
        label,
    )


@inline
def remove_edge(problem: ProofGame, piece: Piece, node: Node, at: int) -> None:
    """The node's last edge takes its place."""
    node.end_edge -= 1
    last = problem.edges[node.end_edge]
    _set_edge(problem.edges[at], last, last.to, last.label)
    problem.edges[at].is_used = last.is_used
    piece.is_stale = 1


@rare
def copy_routes(problem: ProofGame, case: Case, piece: Piece, start: int, fate: int, victim: int) -> None:
    """Those from the node `start` that end by this fate. With a `victim`, each node comes before and after its capture."""
    piece.start = _copy_of(problem, case, 2 * start)
    at = piece.start
    while at < case.node_count:
        node = problem.nodes[at]
        old, has_taken = problem.nodes[node.source >> 1], node.source & 1
        if (fate != OPEN and node.square != fate) or (victim != OPEN and not has_taken):
            node.is_end = 0
        node.first_edge, node.key = case.edge_count, mixed(piece.start * MOST_CELLS + node.square)
        for each in range(old.first_edge, old.end_edge):
            edge = problem.edges[each]
            to = _copy_of(problem, case, 2 * edge.to + has_taken)
            _set_edge(problem.edges[case.edge_count], edge, to, edge.label)
            case.edge_count += 1
            if victim != OPEN and edge.label == TAKES and not has_taken:
                to = _copy_of(problem, case, 2 * edge.to + 1)
                _set_edge(problem.edges[case.edge_count], edge, to, TAKES_PIECE + victim)
                case.edge_count += 1
        node.end_edge = case.edge_count
        at += 1
    piece.end_node, piece.is_stale = at, 1
    for each in range(piece.start, at):
        problem.copies[problem.nodes[each].source] = 0


@rare
def _measure(problem: ProofGame, piece: Piece) -> None:
    """Nodes lie in the order in which they were reached, so few sweeps are needed."""
    for at in range(piece.start, piece.end_node):
        node = problem.nodes[at]
        node.moves_before = 0 if at == piece.start else FAR
        node.moves_after = 0 if node.is_end else FAR
        node.captures_before, node.captures_after = node.moves_before, node.moves_after
    is_changed = True
    while is_changed:
        is_changed = False
        for at in range(piece.start, piece.end_node):
            node = problem.nodes[at]
            for each in range(node.first_edge, node.end_edge):
                to = problem.nodes[problem.edges[each].to]
                captures = node.captures_before + (problem.edges[each].label == TAKES)
                if node.moves_before + 1 < to.moves_before or captures < to.captures_before:
                    to.moves_before = min(to.moves_before, node.moves_before + 1)
                    to.captures_before = min(to.captures_before, captures)
                    is_changed = is_changed or problem.edges[each].to < at
    is_changed = True
    while is_changed:
        is_changed = False
        for at in range(piece.start, piece.end_node):
            node = problem.nodes[piece.start + piece.end_node - 1 - at]
            for each in range(node.first_edge, node.end_edge):
                to = problem.nodes[problem.edges[each].to]
                captures = to.captures_after + (problem.edges[each].label == TAKES)
                if to.moves_after + 1 < node.moves_after or captures < node.captures_after:
                    node.moves_after = min(node.moves_after, to.moves_after + 1)
                    node.captures_after = min(node.captures_after, captures)
                    is_changed = True
    piece.least, piece.is_stale = max(piece.least, problem.nodes[piece.start].moves_after), 0


@rare
def _survey(problem: ProofGame, piece: Piece) -> None:
    piece.stands, piece.needs, piece.checks, piece.exposed, piece.ends, piece.falls = 0, 0, 0, 0, 0, 0
    piece.count = 0
    for at in range(piece.start, piece.end_node):
        node = problem.nodes[at]
        if node.moves_before + node.moves_after < FAR:
            piece.count += 1
            piece.stands |= node.here
            piece.checks |= node.checks
            piece.exposed |= node.exposed
            piece.ends |= node.here if node.is_end else 0
            node.direct = 0
            for each in range(node.first_edge, node.end_edge):
                edge = problem.edges[each]
                to = problem.nodes[edge.to]
                if to.moves_after < FAR:
                    edge.excess = 1 + to.moves_after - node.moves_after
                    node.direct |= 0 if edge.excess else to.here
                    piece.needs |= edge.clear
                    piece.falls |= node.here if edge.label == FALLS else 0
                    problem.takes[2 * edge.label + piece.side] |= edge.victims


@rare
def _prune(
    problem: ProofGame, case: Case, number: int, captures: int, fixed: Mask, guarded: Mask, prey: Mask
) -> None:
    """It has so many `captures` to spare, of enemies that may fall on `prey`. Enemies that never move guard squares."""
    piece = case.pieces[number]
    most, captures = (
        piece.least + case.spare[piece.side],
        captures + problem.nodes[piece.start].captures_after,
    )
    taken = problem.takes[2 * (TAKES if piece.captor == OPEN else TAKES_PIECE + number) + 1 - piece.side]
    for at in range(piece.start, piece.end_node):
        node = problem.nodes[at]
        each = node.first_edge
        while each < node.end_edge:
            edge = problem.edges[each]
            to = problem.nodes[edge.to]
            if edge.label >= TAKES:
                meets = edge.victims & (
                    prey if edge.label == TAKES else case.pieces[edge.label - TAKES_PIECE].falls
                )
            else:
                meets = node.here & taken if edge.label == FALLS else node.here
            if (
                meets
                and node.moves_before + 1 + to.moves_after <= most
                and node.captures_before + (edge.label == TAKES) + to.captures_after <= captures
                and not (edge.clear & fixed or to.exposed & guarded)
            ):
                each += 1
            else:
                remove_edge(problem, piece, node, each)


def _keep_ends(problem: ProofGame, piece: Piece, squares: Mask) -> None:
    for at in range(piece.start, piece.end_node):
        node = problem.nodes[at]
        if node.is_end and not node.here & squares:
            node.is_end, piece.is_stale = 0, 1


@rare
def _narrow_side(problem: ProofGame, case: Case, side: int, wanted: Mask) -> bool:
    """Whether the side can still stand on the `wanted` squares. One that only one piece can reach is that piece's."""
    fixed: Mask = 0
    guarded: Mask = 0
    prey: Mask = 0
    claimed: Mask = 0
    disputed: Mask = 0
    captures = case.open_victims[1 - side]
    for number in range(problem.piece_count):
        piece = case.pieces[number]
        fixed |= piece.stands if piece.count == 1 else 0
        if piece.side == side:
            captures -= problem.nodes[piece.start].captures_after
            disputed |= claimed & piece.ends
            claimed |= piece.ends
        else:
            guarded |= piece.checks if piece.count == 1 else 0
            prey |= piece.falls if piece.captor == OPEN and case.open_victims[1 - side] else 0
    if captures < 0 or wanted & ~claimed:
        return False
    for number in range(problem.piece_count):
        piece = case.pieces[number]
        if piece.side == side:
            if popcount(piece.ends & ~disputed) > 1:
                return False
            if piece.ends & ~disputed:
                _keep_ends(problem, piece, piece.ends & ~disputed)
            _prune(problem, case, number, captures, fixed, guarded, prey)
    return True


def is_stale(problem: ProofGame, case: Case) -> bool:
    for number in range(problem.piece_count):
        if case.pieces[number].is_stale:
            return True
    return False


@rare
def narrow_routes(problem: ProofGame, case: Case, target: State) -> bool:
    """Whether every piece still has a route, once nothing more follows. Its nodes are then ranked."""
    is_changed = True
    while is_changed:
        case.spare[0], case.spare[1] = case.allowance[0], case.allowance[1]
        for number in range(problem.piece_count):
            piece = case.pieces[number]
            if piece.is_stale:
                _measure(problem, piece)
            case.spare[piece.side] -= piece.least
            if case.spare[piece.side] < 0:
                return False
        for label in range(2 * (TAKES_PIECE + problem.piece_count)):
            problem.takes[label] = 0
        for number in range(problem.piece_count):
            _survey(problem, case.pieces[number])
        for side in range(2):
            if not _narrow_side(problem, case, side, target.sides[side]):
                return False
        is_changed = is_stale(problem, case)
    for number in range(problem.piece_count):
        _rank(problem, case.pieces[number])
    return True


def _rank(problem: ProofGame, piece: Piece) -> None:
    rank, moves = 0, 0
    while rank < piece.count:
        for at in range(piece.start, piece.end_node):
            node = problem.nodes[at]
            if node.moves_after == moves and node.moves_before + moves < FAR:
                node.rank, problem.ranked[piece.start + rank] = rank, at
                rank += 1
        moves += 1
