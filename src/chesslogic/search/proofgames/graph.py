"""The graph of all the ways that the start's pieces can take, read from a compiled game's tables."""

from collections.abc import Iterator
from functools import reduce
from itertools import combinations
from operator import and_, or_
from typing import NamedTuple

from chesslogic.compiler.game import CompiledGame
from chesslogic.kernel.state import State
from chesslogic.kernel.tables import ONTO_EMPTY, ONTO_ENEMY
from chesslogic.kernel.threats import open_threats
from chesslogic.model.board import bits, mask_of
from chesslogic.search.problems.bounds import BoundFinder
from chesslogic.search.problems.distances import Castling
from chesslogic.search.proofgames.state import (
    CASTLES,
    FALLS,
    FAR,
    MOST_EDGES,
    MOST_PIECES,
    QUIET,
    TAKES,
    Edge,
    Node,
)
from chesslogic.system import cancellation


class _Way(NamedTuple):
    target: int
    clear: int
    victims: int
    """Where it captures; 0 if it doesn't."""


def holds_for(compiled: CompiledGame, finder: BoundFinder, plies: int) -> bool:
    """Whether each turn takes one piece along one of its ways, and at most one enemy off the board, or else castles."""
    game, cells = compiled.game, finder.start.cells
    pieces = len(cells) - cells.count(0)
    if not 0 < pieces <= MOST_PIECES or plies + pieces + len(finder.castlings or ()) >= FAR:
        return False
    if not game.go_by_own_ways or game.passes or game.overlooks or game.continues or finder.castlings is None:
        return False
    return finder.takes_singly() and all(
        cells[c.origin] & 1 == cells[c.partner] & 1 for c in finder.castlings
    )


class Graph:
    """For a game in which the sides make at most so many `moves`. Node 0 and edge 0 stand for none."""

    def __init__(
        self, compiled: CompiledGame, finder: BoundFinder, start: State, target: State, moves: tuple[int, int]
    ) -> None:
        self._compiled, self._game, self.target = compiled, compiled.game, target
        own = compiled.piece_set.own_kinds
        self._promotions = {kind: [own[each] for each in new] for kind, new in finder.promotions.items()}
        self.homes = list(bits(start.sides[0] | start.sides[1]))
        """By piece, where it begins."""
        self.codes = [start.cells[home] for home in self.homes]
        self.losses = [start.sides[side].bit_count() - target.sides[side].bit_count() for side in (0, 1)]
        self.nodes, self.edges = [Node(0, 0, 0, 0, 0, 0)], [Edge(0, 0, 0, 0)]
        self._gone = self._add(Node(0, self._game.size, 0, 0, 0, True))
        self._numbers: dict[tuple[int, int], int] = {}
        self._starts = [self._add(self._node(*each)) for each in zip(self.codes, self.homes, strict=True)]
        self._castlings = [found for each in finder.castlings or () if (found := self._castling(each))]
        frontier = [*self._starts, *self._numbers.values()]
        for made in range(max(moves) + 1):
            first = len(self.nodes)
            for node in (self.nodes[at] for at in frontier):
                cancellation.check()
                self._link(node, made < moves[node.code & 1])
            frontier = list(range(first, len(self.nodes)))

    def _add(self, node: Node) -> int:
        self.nodes.append(node)
        return len(self.nodes) - 1

    def _node(self, code: int, square: int) -> Node:
        game, here = self._game, 1 << square
        self._compiled.fill(code, square)
        table = game.tables[code * game.stride + square]
        are_certain = not (game.attacks_need_trial or game.own_check or game.own_legality)
        checks, is_end = table.takes & table.ends * are_certain, self.target.cells[square] == code
        return Node(code, square, here, checks, here * game.is_royal[code >> 1], is_end)

    def _number(self, code: int, square: int) -> int:
        if (code, square) not in self._numbers:
            self._numbers[code, square] = self._add(self._node(code, square))
        return self._numbers[code, square]

    def _ways(self, code: int, origin: int) -> Iterator[_Way]:
        """Each asks no more than that some squares be clear, so a real move is always one of them."""
        game = self._game
        table = game.tables[code * game.stride + origin]
        yield from (_Way(target, 0, 0) for target in bits(table.quiet))
        yield from (_Way(target, 0, 1 << target) for target in bits(table.takes))
        for ride in (game.rides[at] for at in range(table.first_ride, table.end_ride)):
            for way in (game.ways[at] for at in range(ride.first_way, ride.end_way)):
                yield from [_Way(way.target, way.clear, 0)] * bool(ride.quiet)
                yield from [_Way(way.target, way.clear, 1 << way.target)] * bool(ride.takes)
        for at in range(table.first_special, table.end_special):
            way = game.ways[at]
            if way.removes:
                threats = (
                    (s, t) for s in bits(table.threatens) for t in open_threats(game, code, origin, s, 0)
                )
                victims = mask_of(square for square, threat in threats if threat.way == at)
                yield from [_Way(way.target, way.clear, victims)] * bool(victims)
            elif way.partner == game.size:
                yield from [_Way(way.target, way.clear, 0)] * bool(way.onto & ONTO_EMPTY)
                yield from [_Way(way.target, way.clear, 1 << way.target)] * bool(way.onto & ONTO_ENEMY)

    def _link(self, node: Node, moves: bool) -> None:
        game, code, side = self._game, node.code, node.code & 1
        promoting = game.tables[code * game.stride + node.square].promoting
        node.first_edge = len(self.edges)
        for target, clear, victims in dict.fromkeys(self._ways(code, node.square)) if moves else ():
            if self.losses[1 - side] or not victims:
                kinds = [code >> 1, *self._promotions[code >> 1] * (promoting >> target & 1)]
                self.edges += (
                    Edge(
                        (clear | 1 << target) & ~node.here,
                        victims,
                        self._number(new, target),
                        TAKES if victims else QUIET,
                    )
                    for new in dict.fromkeys(2 * kind + side for kind in kinds)
                    if game.standing[new] >> target & 1
                )
        self.edges += [Edge(0, 0, self._gone, FALLS)] * bool(self.losses[side])
        node.end_edge = len(self.edges)

    def _castling(self, castling: Castling) -> dict[int, int]:
        """For each of its two pieces, a first node whose one edge castles. Nothing if the tables don't have it."""
        game, king, found = self._game, self.homes.index(castling.origin), {}
        table = game.tables[self.codes[king] * game.stride + castling.origin]
        ways = (game.ways[at] for at in range(table.first_special, table.end_special))
        clears = [
            way.clear for way in ways if (way.target, way.partner) == (castling.target, castling.partner)
        ]
        for home, lands, aside in (
            (
                (castling.origin, castling.target, 0),
                (castling.partner, castling.partner_target, 1 << castling.target),
            )
            if clears
            else ()
        ):
            piece = self.homes.index(home)
            node, clear = (
                self._node(self.codes[piece], home),
                reduce(and_, clears) & ~(castling.unmoved | aside),
            )
            node.is_end, node.first_edge, node.end_edge = False, len(self.edges), len(self.edges) + 1
            self.edges.append(Edge(clear, 0, self._number(node.code, lands), CASTLES))
            found[piece] = self._add(node)
        return found

    def beginnings(self) -> Iterator[tuple[list[int], set[int]]]:
        """For each choice of castlings, the pieces' first nodes, and the pieces that castle."""
        for count in range(len(self._castlings) + 1):
            for chosen in combinations(self._castlings, count):
                firsts = reduce(or_, chosen, dict[int, int]())
                if len(firsts) == 2 * count:
                    yield [firsts.get(*each) for each in enumerate(self._starts)], set(firsts)

    def fits(self) -> bool:
        """Whether there is room for the pieces' own graphs in the three cases that settle their ends."""
        counts = [0] * self._game.code_count
        for node in self.nodes:
            counts[node.code] += 1 + node.end_edge - node.first_edge
        every = [sum(counts[side::2]) for side in (0, 1)]
        copied = sum(every[code & 1] if self._promotions[code >> 1] else counts[code] for code in self.codes)
        return sum(counts) + 3 * (copied + len(self.codes)) < MOST_EDGES
