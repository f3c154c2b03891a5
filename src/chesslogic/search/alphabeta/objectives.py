"""A game's objectives. The endings are asked about altered positions, so it doesn't matter how they are worded."""

from collections.abc import Iterable
from itertools import product

from chesslogic.language.builtins import FUNCTIONS
from chesslogic.language.core import INT, Reads
from chesslogic.language.ops import Op
from chesslogic.language.ruleset import Ending
from chesslogic.model import limits
from chesslogic.model.board import mask_of
from chesslogic.model.errors import RuleError
from chesslogic.model.setup import EMPTY, Setup, code_of
from chesslogic.solver.referee import GameWorld, Referee
from chesslogic.system import cancellation

_RESULTS = {"win": 1, "draw": 0, "loss": -1}
_COMPARISONS = (Op.LT, Op.LE, Op.EQ, Op.NE, Op.GE, Op.GT)
_MOVING, _STALEMATE, _MATE = None, False, True


class _Supposed(GameWorld):
    """A position that is simply said to be mate, stalemate or neither."""

    plight: bool | None

    def stuck(self, in_check: bool, fully: bool = False) -> bool:
        return self.plight is in_check


class Objectives:
    """`base` is a position in which the game goes on. Results are 1 for a win, -1 for a loss, and else 0."""

    def __init__(self, referee: Referee, base: Setup) -> None:
        self.referee, self.ruleset, self.base = referee, referee.ruleset, base
        self.decisive = [ending for ending in self.ruleset.endings if ending.result != "draw"]
        self.by_position = [ending for ending in self.decisive if _is_about_the_board(ending)]
        self.mate = self._result(base._replace(turn=0), 0, _MATE)
        self.stalemate = self._result(base._replace(turn=0), 0, _STALEMATE)
        self.vital = {code for code in {*base.cells} - {EMPTY} if self._if_lost(code) < 0}
        """The codes whose last piece a side loses with."""

    def _result(self, setup: Setup, side: int, plight: bool | None = _MOVING) -> int:
        cancellation.check()
        world = _Supposed(self.referee, setup)
        world.plight = plight
        value = self.referee.solver.evaluators[setup.turn].value
        try:
            ending = next((each for each in self.decisive if value(each.condition, world)), None)
        except RuleError:  # A rule may take for granted what the altered position lacks.
            return 0
        return _RESULTS[ending.result] * (1 if side == setup.turn else -1) if ending else 0

    def _either_turn(self, setup: Setup, side: int, plight: bool | None = _MOVING) -> int:
        return sum(self._result(setup._replace(turn=turn), side, plight) for turn in (0, 1))

    def _without(self, codes: set[int]) -> Setup:
        cells = tuple(EMPTY if code in codes else code for code in self.base.cells)
        return self.base._replace(cells=cells, hands=tuple(c for c in self.base.hands if c not in codes))

    def _if_lost(self, code: int) -> int:
        return self._either_turn(self._without({code}), code & 1) if self.by_position else 0

    def _outnumbered(self, side: int) -> Setup:
        """A side has lost all but its royal pieces. If the enemy has none to show for it, it fills the board."""
        ruleset = self.ruleset
        lost = {code_of(kind, side) for kind, piece in ruleset.pieces.items() if not piece.royal}
        setup = self._without(lost)
        if not any(setup.cells):
            stone = code_of(min(ruleset.pieces), 1 - side)
            return setup._replace(cells=tuple(stone * (name != "") for name in ruleset.board.names))
        return setup

    def material_is_a_burden(self) -> bool:
        """Whether a side wins by being mated, by running out of moves or pieces, or by having fewer at the end."""
        has_royals = any(map(self.ruleset.is_royal, self.base.cells + self.base.hands))
        mates = (each for each in self.decisive if asks_about([each], Op.MATE))
        seeks_mate = self.mate > 0 and all(ending.result == "win" for ending in mates)
        if seeks_mate if has_royals else self.stalemate > 0 and not self.vital:
            return True
        lead = 0
        for side, plight, passes in product((0, 1), (_MOVING, _STALEMATE), (0, 2)):
            setup, variables = self._outnumbered(side), list(self.base.variables)
            for variable in self.ruleset.variables:
                if variable.is_tally and variable.type == INT:
                    variables[variable.slot] = passes
            if any(self.base.cells) or plight is not _MOVING or passes:
                lead += self._either_turn(setup._replace(variables=tuple(variables)), side, plight)
        return lead > 0

    def clock_limit(self) -> int:
        """The least number that an ending compares the clock with; 0 if some ending's is not plain."""
        value, least = self.referee.solver.evaluators[0].value, limits.INTEGER
        for ending in self.ruleset.endings:
            if asks_about([ending], Op.CLOCK):
                tests = (node.args for node in ending.condition.walk() if node.op in _COMPARISONS)
                sides = (a.core for args in tests if any(b.core.op == Op.CLOCK for b in args) for a in args)
                least = min(least, min((value(s) for s in sides if not s.reads and not s.free), default=0))
        return least

    def counter(self, index: int) -> int:
        """The result for a side whose count is full. The index is that of `Setup.counters`."""
        counters = list(self.base.counters)
        counters[index] = self.ruleset.counters[index // 2].limit
        total = self._either_turn(self.base._replace(counters=tuple(counters)), index & 1)
        return (total > 0) - (total < 0)

    def goals(self, code: int, squares: list[int]) -> int:
        """Those of some squares on which a piece wins the game."""
        if not self.by_position:
            return 0
        found = [square for square in squares if self._either_turn(self._with(code, square), code & 1) > 0]
        return mask_of(found) if len(found) < len(squares) else 0

    def _with(self, code: int, square: int) -> Setup:
        """What stood on the square steps aside, so that its loss is not taken for the piece's doing."""
        setup, board = self.base, self.ruleset.board
        if self.ruleset.is_royal(code) or code in self.vital:
            setup = setup.put(setup.cells.index(code), EMPTY) if setup.cells.count(code) == 1 else setup
        if other := setup.cells[square]:
            free = (each for each in board.cells if not setup.piece_on(each))
            setup = setup.put(min(free, key=lambda each: board.distance(each, square), default=square), other)
        return setup.put(square, code)


def asks_about(endings: Iterable[Ending], *facts: str) -> bool:
    return any(node.op in facts for ending in endings for node in ending.condition.walk())


def _is_about_the_board(ending: Ending) -> bool:
    """Whether it asks what stands where, and not only about mate, counters or the history."""
    asks = (node.reads and (node.op == Op.PIECES or node.op in FUNCTIONS) for node in ending.condition.walk())
    return not ending.condition.reads & Reads.HISTORY and any(asks)
