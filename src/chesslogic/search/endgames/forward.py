"""An entry from one ply of forward play, for the first pass over a table and for the audit."""

from chesslogic.kernel.attacks import in_check
from chesslogic.kernel.board import code_for, occupancy, piece_at, replace
from chesslogic.kernel.game_data import GameData
from chesslogic.kernel.make import make
from chesslogic.kernel.move_encoding import move_of, mover_of, origin_of, target_of, way_of
from chesslogic.kernel.move_list import choice_at
from chesslogic.kernel.movegen.generator import generate
from chesslogic.kernel.movegen.legal_moves import can_move, select
from chesslogic.kernel.movegen.plain_moves import LISTING
from chesslogic.kernel.piece_reach import reach
from chesslogic.kernel.python_subset import bit, inline, rare, squares
from chesslogic.kernel.scratch import Work
from chesslogic.kernel.state import State
from chesslogic.search.endgames.index import bucket_of, material_key, node_of, settle
from chesslogic.search.endgames.records import (
    DOUBTFUL,
    DRAW,
    ILLEGAL,
    LOSS,
    MISMATCH,
    MOST_MOVES,
    MOST_PLIES,
    MOVE,
    NEW_EXTRA,
    NEW_MATERIAL,
    PENDING,
    PLY,
    TOO_MANY_EDGES,
    TOO_MANY_EXTRAS,
    WIN,
    Extras,
    Graph,
    Tables,
)

SURVEYING, GATHERING, SHARING, LINKING = range(-4, 0)
"""In place of a level, in a first pass. A survey only counts the edges, and gathering only adds the extras that they lead
to. While threads share the pass, a position that has any is deferred."""
_ONLY_QUIET, _ONLY_PLAIN, _ANY = range(3)
SURVEY_SHIFT = 40
"""A survey gives each table its first node by this, so that a node tells its table."""


def is_legal(game: GameData, work: Work, base: Tables, state: State) -> bool:
    return base.allows_exposure != 0 or not in_check(game, work, state, 1 - state.turn)


@rare
def _ending(game: GameData, work: Work, base: Tables, state: State, is_stuck: bool) -> int:
    """Claims count as made. A side that is stuck draws, unless the rules say otherwise."""
    return base.verdicts[game.ending(game, work, state, state, 0, is_stuck, 1, base.history)]


@inline
def schedule(game: GameData, graph: Graph, node: int, entry: int) -> None:
    """Note that a decided entry is to be passed back when its level comes."""
    row = (node - graph.first) // game.size
    graph.words[row] = max(graph.words[row], PENDING - (entry & -PLY))


@inline
def store(game: GameData, base: Tables, graph: Graph, node: int, entry: int) -> None:
    base.values[node] = entry
    if LOSS <= entry < PENDING:
        schedule(game, graph, node, entry)


@inline
def _sort_of_moves(game: GameData, work: Work, state: State) -> int:
    occupied, enemies, found = occupancy(game, state), state.sides[1 - state.turn], _ONLY_QUIET
    for origin in squares(state.sides[state.turn]):
        code = state.cells[origin]
        ways = game.tables[code * game.stride + origin]
        if ways.restless or ways.promoting | ways.marking:
            return _ANY
        if ways.threatens & enemies and reach(game, work, ways, code >> 1, occupied, 0, enemies):
            found = _ONLY_PLAIN
    return found


@inline
def _is_surely_plain(game: GameData, base: Tables, move: int) -> bool:
    code, origin, target = mover_of(game, move), origin_of(game, move), target_of(game, move)
    if move != move_of(game, code, origin, target) or not base.is_plain[code] or origin == game.size:
        return False
    return not (
        game.promotes_or_marks[code >> 1] and game.tables[code * game.stride + origin].promoting & bit(target)
    )


def _was_plain(game: GameData, work: Work, state: State, after: State, move: int) -> bool:
    """Whether a move that has been played did just what the backward pass will undo. No two of a position's do the same."""
    code, origin, target = mover_of(game, move), origin_of(game, move), target_of(game, move)
    if move & game.capture_flag or origin == game.size or code & 1 != state.turn:
        return False
    ways, way, occupied = game.tables[code * game.stride + origin], way_of(game, move), occupancy(game, state)
    if way and (game.borrows or way < ways.end_special):
        return False
    own = code_for(game, state, origin, state.turn)
    ways, vacant = game.tables[own * game.stride + origin], game.standing[code] & ~occupied
    if not reach(game, work, ways, own >> 1, occupied, vacant, 0) & ~ways.promoting & bit(target):
        return False
    expected = state.clone()
    replace(game, work, expected, origin, 0)
    replace(game, work, expected, target, piece_at(game, state, origin))
    expected.turn = 1 - state.turn
    return expected.fingerprint() == after.fingerprint()


def add_extra(game: GameData, graph: Graph, extras: Extras, state: State) -> int:
    if extras.count == extras.capacity:
        return TOO_MANY_EXTRAS
    extra, key = extras.items[extras.count], state.fingerprint()
    bucket = bucket_of(extras, key)
    extra.key, extra.node = key, graph.extras_at + extras.count - graph.first_extra
    extra.material_key = material_key(game, state)
    extra.state.assign(state)
    extras.count += 1
    extras.buckets[bucket] = extras.count
    return extra.node


def _link(graph: Graph, node: int, child: int, keeps_turn: bool) -> int:
    edge, head = graph.edges_end, graph.heads_at + child - graph.first
    if edge + 2 > graph.most_words:
        return TOO_MANY_EDGES
    graph.words[edge], graph.words[edge + 1] = node, graph.words[head] + keeps_turn
    graph.words[head], graph.edges_end = edge - graph.edges_at + 2, edge + 2
    return child


@inline
def _child(
    game: GameData, base: Tables, graph: Graph, extras: Extras, after: State, node: int, turn: int, level: int
) -> int:
    """The node that a move leads to. In a first pass, a move to one that is not solved becomes an edge."""
    child = node_of(game, base, extras, after)
    if level >= 0 or child == NEW_MATERIAL or 0 <= child < graph.first:
        return child
    if level == SURVEYING:
        graph.words[max(child, 0) >> SURVEY_SHIFT] += 1
        return 0
    if level == SHARING:
        return NEW_EXTRA
    if child == NEW_EXTRA:
        child = add_extra(game, graph, extras, after)
    return child if child < 0 or level == GATHERING else _link(graph, node, child, after.turn == turn)


@rare
def _from_moves(
    game: GameData,
    work: Work,
    base: Tables,
    graph: Graph,
    extras: Extras,
    state: State,
    node: int,
    level: int,
    quiet: int,
    only_captures: bool,
) -> int:
    first, shortest, longest = work.listed, PENDING, 0
    plain, unsolved = quiet if only_captures else 0, 0
    skips_plain = level < 0 and node < graph.extras_at
    if only_captures:
        generate(game, work, state, game.everywhere, True, LISTING)
    else:
        select(game, work, state, LISTING)
    if work.listed == first and not plain:
        return _ending(game, work, base, state, True)
    for at in range(first, work.listed):
        move, choice = work.moves[at], choice_at(game, work, at)
        if skips_plain and _is_surely_plain(game, base, move):
            plain += 1
            continue
        after = state.clone()
        make(game, work, state, after, move, choice, 0)
        settle(game, work, base, after)
        if skips_plain and not choice and _was_plain(game, work, state, after, move):
            plain += 1
            continue
        child = _child(game, base, graph, extras, after, node, state.turn, level)
        if level == MOST_PLIES and child >= 0 and base.values[child] == ILLEGAL:
            child = MISMATCH  # The audit has found a legal move to a position that was left out.
        if child < 0:
            work.listed = first
            if not work.fault:
                work.result.assign(after)
            return child
        entry = base.values[child] & ~DOUBTFUL if level >= 0 or child < graph.first else DRAW
        if entry < LOSS or (child >= graph.first and entry >= LOSS + PLY * (level + 1)):
            unsolved += 1
        elif (entry & WIN - LOSS != 0) == (after.turn == state.turn):
            shortest = min(shortest, (entry | WIN - LOSS) + PLY)
        else:
            longest = max(longest, (entry & -PLY) + PLY)
    work.listed, count = first, plain + unsolved
    # A count can't hold the length of a loss that is known already, nor tell which moves a rule has vetoed.
    is_doubtful = (
        level >= 0
        or plain != quiet
        or (shortest == PENDING and count > 0 and (longest > 0 or count > MOST_MOVES))
    )
    if shortest < PENDING:
        return shortest + is_doubtful
    return (PENDING + MOVE * min(count, MOST_MOVES) if count else longest) + is_doubtful


@inline
def evaluate(
    game: GameData,
    work: Work,
    base: Tables,
    graph: Graph,
    extras: Extras,
    state: State,
    node: int,
    level: int,
    quiet: int,
    is_regular: bool,
) -> int:
    """A position's entry, given those that are solved and those that end within `level` plies; or what stops the pass.

    `quiet` is how many moves the backward pass will take back to it. In a regular table, all of those are legal.
    """
    if game.ending(game, work, state, state, 0, 0, 1, base.history):
        return _ending(game, work, base, state, not can_move(game, work, state))
    sort = _sort_of_moves(game, work, state) if is_regular else _ANY
    if sort == _ONLY_QUIET and 0 < quiet <= MOST_MOVES:
        return PENDING + MOVE * quiet
    return _from_moves(game, work, base, graph, extras, state, node, level, quiet, sort != _ANY)


def reckon(
    game: GameData,
    work: Work,
    base: Tables,
    graph: Graph,
    extras: Extras,
    state: State,
    node: int,
    level: int,
) -> int:
    """As `evaluate`, for an extra, or after the first pass."""
    return evaluate(game, work, base, graph, extras, state, node, level, 0, False)


def final_entry(game: GameData, work: Work, base: Tables, graph: Graph, extras: Extras, state: State) -> int:
    entry = reckon(game, work, base, graph, extras, state, 0, MOST_PLIES)
    return entry if entry < 0 else DRAW if entry >= PENDING else entry & ~DOUBTFUL
