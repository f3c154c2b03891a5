"""What holds in every case of a proof game that is left to search, in words."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from chesslogic.compiler.piece_set import PieceSet
from chesslogic.model.board import SIDE_NAMES
from chesslogic.search.proofgames.driver import Fact
from chesslogic.search.proofgames.graph import Graph
from chesslogic.search.proofgames.narrowing import CAPTURES_ON, ENDS, FALLS_ON, MOVES_TO, WAITS
from chesslogic.search.proofgames.state import FAR
from chesslogic.search.retro.balance import joined

_MOST_LISTED = 4


@dataclass
class Fate:
    """All that may become of one piece of the start."""

    ends: set[int] = field(default_factory=set)
    falls: set[int] = field(default_factory=set)
    captors: set[int] = field(default_factory=set)
    may_move: bool = False
    moves: int = FAR
    """The fewest."""


class Deductions:
    """For a game in which the sides make so many `moves`. Each of the `cases` has its castling pieces and its facts."""

    def __init__(
        self,
        piece_set: PieceSet,
        graph: Graph,
        moves: tuple[int, int],
        cases: Iterable[tuple[set[int], list[Fact]]],
    ) -> None:
        self._piece_set, self._graph, self._moves = piece_set, graph, moves
        self._names = piece_set.ruleset.board.names
        self._armies = [[at for at, code in enumerate(graph.codes) if code & 1 == side] for side in (0, 1)]
        self.fates, self.needed, self.count = [Fate() for _ in graph.codes], [FAR, FAR], 0
        self.castlers: set[int] = set()
        self.waits: set[tuple[int, int]] = set()
        """A piece, and another that has left its first square before that one makes its last move."""
        for castlers, facts in cases:
            waits = {(fact.piece, fact.a) for fact in facts if fact.kind == WAITS}
            self.waits = self.waits & waits if self.count else waits
            self.castlers = self.castlers & castlers if self.count else castlers
            self._add(castlers, facts)
            self.count += 1

    def _add(self, castlers: set[int], facts: list[Fact]) -> None:
        least, takers, codes = [FAR] * len(self.fates), defaultdict(set), self._graph.codes
        for kind, piece, square, _, _ in facts:
            self.fates[piece].may_move |= kind == MOVES_TO
            if kind == CAPTURES_ON:
                takers[codes[piece] & 1, square].add(piece)
        for kind, piece, square, moves, _ in facts:
            fate, is_gone = self.fates[piece], square == len(self._names)
            if kind == ENDS:
                least[piece] = min(least[piece], moves - is_gone)
                fate.ends |= set() if is_gone else {square}
                fate.moves = min(fate.moves, least[piece])
            elif kind == FALLS_ON:
                fate.falls.add(square)
                fate.captors |= takers[1 - codes[piece] & 1, square]
        for side, army in enumerate(self._armies):
            needed = sum(least[piece] for piece in army) - len(castlers.intersection(army)) // 2
            self.needed[side] = min(self.needed[side], needed)

    def lines(self) -> list[str]:
        if not self.count:
            return [self._shortage() or "The pieces can't all get to their squares in so many moves."]
        left = "1 case is" if self.count == 1 else f"{self.count:,} cases are"
        return [*self._side(0), *self._side(1), f"{left} left to search."]

    def _shortage(self) -> str | None:
        for side, name in enumerate(SIDE_NAMES):
            moves, losses = self._moves[side], self._graph.losses
            if losses[side] < 0:
                return f"{name} has more pieces than it began with."
            if losses[1 - side] > moves:
                return f"{name} can't make {losses[1 - side]} captures in {_counted(moves, 'move')}."
        return None

    def _side(self, side: int) -> Iterator[str]:
        army, homes, lost = self._armies[side], self._graph.homes, self._graph.losses[side]
        needed = f"at least {self.needed[side]}" if self.needed[side] else "none"
        yield (
            f"{SIDE_NAMES[side]} has lost {_counted(lost, 'piece') if lost else 'nothing'}, "
            f"and needs {needed} of its {_counted(self._moves[side], 'move')}:"
        )
        if castlers := sorted(self.castlers.intersection(army)):
            yield f"  {' and '.join(map(self._piece, castlers))} castle"
        at_home = [at for at in army if self.fates[at].ends == {homes[at]} and not self.fates[at].falls]
        for piece in army:
            if piece not in at_home or self.fates[piece].moves:
                yield f"  {self._piece(piece)} {self._fate(piece)}"
        for may_move, what in ((False, "never left"), (True, "left, if at all, only to return")):
            chosen = (
                at for at in at_home if (self.fates[at].may_move, self.fates[at].moves) == (may_move, 0)
            )
            if squares := [self._names[homes[at]] for at in chosen]:
                yield f"  {what}: {', '.join(squares)}"

    def _piece(self, piece: int) -> str:
        return f"the {self._noun(self._graph.codes[piece])} from {self._names[self._graph.homes[piece]]}"

    def _noun(self, code: int) -> str:
        return self._piece_set.ruleset.piece_of(self._piece_set.ruleset_codes[code]).noun

    def _squares(self, squares: set[int]) -> str:
        if len(squares) > _MOST_LISTED:
            return f"one of {len(squares)} squares"
        return " or ".join(sorted(self._names[square] for square in squares))

    def _fate(self, piece: int) -> str:
        fate, choices = self.fates[piece], list[str]()
        if fate.ends:
            codes = {self._graph.target.cells[square] for square in fate.ends}
            promoted = "" if self._graph.codes[piece] in codes else ", promoted"
            choices.append(f"ends on {self._squares(fate.ends)}{promoted}")
        if fate.falls:
            captors = f" by {' or '.join(map(self._piece, sorted(fate.captors)))}" * (len(fate.captors) <= 2)
            choices.append(f"is captured on {self._squares(fate.falls)}{captors}")
        parts = [", or ".join(choices)]
        parts += [f"after at least {_counted(fate.moves, 'move')}"] * bool(fate.moves)
        if earlier := sorted(
            self._names[self._graph.homes[other]] for one, other in self.waits if one == piece
        ):
            parts.append(f"once {joined(earlier)} {'have' if earlier[1:] else 'has'} been left")
        return ", ".join(parts)


def _counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"
