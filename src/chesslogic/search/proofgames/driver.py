"""Splitting a proof game into cases, and having the kernel narrow and search each."""

from collections import defaultdict
from collections.abc import Generator, Iterator
from typing import Any, NamedTuple

from chesslogic.model.board import bits
from chesslogic.runtime.moves import CHOICE_SHIFT
from chesslogic.runtime.records import AnyRecord, NativeRecord, PythonRecord
from chesslogic.runtime.searches import KernelSearch
from chesslogic.runtime.sessions import PythonSession, Session
from chesslogic.runtime.states import State
from chesslogic.search.problems.driver import ProofSearch
from chesslogic.search.proofgames.graph import Graph
from chesslogic.search.proofgames.narrowing import FIELD, list_ends, list_routes, narrow
from chesslogic.search.proofgames.search import FOUND, SPENT, find_game
from chesslogic.search.proofgames.state import MOST_EDGES, MOST_PIECES, OPEN, Case, Piece, ProofGame
from chesslogic.solver.assignments import assignments

Game = tuple[int, ...]
"""The numbers of its moves."""
_FEW_CELLS, _MANY_CELLS = 256, 16384
"""The largest tables of pairs that are made at first, and for a case that a short search doesn't settle."""
_SHORT_SEARCH, _ENDLESS = 3000, 1 << 62
_FIRST_SALT, _SALT_STEP = 1 << 50, 1 << 10
"""Salts are hashed as the numbers of nodes are, so they lie above all of those, or the two would cancel."""


class Fact(NamedTuple):
    """What `narrowing` lists."""

    kind: int
    piece: int
    square: int
    a: int
    b: int


class _Case(NamedTuple):
    level: int
    fates: list[int]
    captors: dict[int, int]
    """By victim, the newest last."""


class CaseSearch(KernelSearch):
    """It has the target and the table of positions from the general `search`."""

    def __init__(self, search: ProofSearch, graph: Graph, start: State, target: State) -> None:
        super().__init__(search.engine, search.native, (narrow, list_ends, list_routes, find_game))
        self._search, self._graph, self._start, self._target = search, graph, start, target
        self._problem: AnyRecord | None = None
        self._sides = [code & 1 for code in graph.codes]
        self._gone, self._salt = self.engine.game.size, _FIRST_SALT
        self._plies, self._starts, self._allowance = 0, list[int](), list[int]()

    def games(self, moves: tuple[int, int]) -> Iterator[Game]:
        """Those in which the sides make just so many moves. One may come more than once."""
        for case, _ in self._cases(moves):
            yield from self._games_in(case)

    def facts(self, moves: tuple[int, int]) -> Iterator[tuple[set[int], list[Fact]]]:
        """For each case that is left to search, the pieces that castle and what is known of the routes."""
        for case, castlers in self._cases(moves):
            if self._narrow(case, _MANY_CELLS):
                yield castlers, [*self._facts("list_ends", case), *self._facts("list_routes", case)]

    def _cases(self, moves: tuple[int, int]) -> Iterator[tuple[_Case, set[int]]]:
        """Those in which it is settled who castles, and where each piece ends."""
        self._plies, losses = sum(moves), self._graph.losses
        for starts, castlers in self._graph.beginnings():
            self._starts = starts
            castlings = [sum(self._sides[piece] == side for piece in castlers) // 2 for side in (0, 1)]
            self._allowance = [moves[side] + losses[side] + castlings[side] for side in (0, 1)]
            yield from ((case, castlers) for case in self._settled(_Case(1, [OPEN] * len(self._sides), {})))

    def _settled(self, case: _Case) -> Iterator[_Case]:
        if OPEN not in case.fates:
            yield case
        elif self._narrow(case, _FEW_CELLS):
            for fates in self._fates(case):
                yield from self._settled(_Case(case.level + 1, fates, {}))

    def _fates(self, case: _Case) -> Iterator[list[int]]:
        """Each way to settle those of one more side: the one that has fewer to choose from."""
        costs: list[dict[int, dict[int, tuple[int, int]]]] = [defaultdict(dict), defaultdict(dict)]
        for _, piece, square, moves, captures in self._facts("list_ends", case):
            row = costs[self._sides[piece]][piece]
            least = row.get(square, (moves, captures))
            row[square] = min(moves, least[0]), min(captures, least[1])
        sides = {side for side, fate in zip(self._sides, case.fates, strict=True) if fate == OPEN}
        side = min(sides, key=lambda each: sum(map(len, costs[each].values())))
        losses, wanted = self._graph.losses, self.engine.states.unpack(self._target).sides[side]
        places = [*bits(wanted), *[self._gone] * losses[side]]
        for found in assignments(costs[side], places, (self._allowance[side], losses[1 - side])):
            yield [found.get(*each) for each in enumerate(case.fates)]

    def _games_in(self, case: _Case) -> Iterator[Game]:
        """A case that a short search doesn't settle is split by who takes a victim, or else narrowed further."""
        edges = self._narrow(case, _FEW_CELLS)
        if not edges or (yield from self._searched(case, _SHORT_SEARCH)):
            return
        victims = [at for at, fate in enumerate(case.fates) if fate == self._gone and at not in case.captors]
        if victims and edges < MOST_EDGES // 4:  # The captor's edges are copied three times.
            for captor, side in enumerate(self._sides):
                if side != self._sides[victims[0]]:
                    captors = case.captors | {victims[0]: captor}
                    yield from self._games_in(_Case(case.level + 1, case.fates, captors))
        elif self._narrow(case, _MANY_CELLS):
            yield from self._searched(case, _ENDLESS)

    def _searched(self, case: _Case, budget: int) -> Generator[Game, None, bool]:
        """It returns whether the budget of positions was enough."""
        self._salt += _SALT_STEP
        fields: dict[str, Any] = {"plies": self._plies, "salt": self._salt}
        while True:
            outcome = self._ask("find_game", self._start, case.level, budget, "resumed" in fields, **fields)
            if outcome != FOUND:
                return outcome != SPENT
            game = tuple(self._local.session.listed(self._plies))
            backwards = [divmod(number, 1 << CHOICE_SHIFT) for number in (0, *reversed(game))]
            fields["resumed_choices"], fields["resumed"] = map(list, zip(*backwards, strict=True))
            yield game

    def _narrow(self, case: _Case, most_cells: int) -> int:
        victim, captor = next(reversed(case.captors.items()), (OPEN, OPEN))
        fields = {"fates": case.fates, "starts": self._starts, "allowance": self._allowance}
        return self._ask("narrow", self._target, case.level, victim, captor, most_cells, **fields)

    def _facts(self, entry: str, case: _Case) -> list[Fact]:
        count = self._ask(entry, self._target, case.level)
        return [
            Fact(*(number >> FIELD * at & (1 << FIELD) - 1 for at in range(len(Fact._fields))))
            for number in self._local.session.listed(count)
        ]

    def _ask(self, entry: str, state: State, *numbers: int, **fields: Any) -> int:
        def call(session: Session) -> int:
            problem = self._problem = self._problem or self._new_problem(session)
            problem.fill(**fields)
            records = (problem, *self._search.records(session)) if entry == "find_game" else (problem,)
            found: int = getattr(session, entry)(state, *(each.argument for each in records), *numbers)
            return found

        return self._run(call)

    def _new_problem(self, session: Session) -> AnyRecord:
        graph, kind = self._graph, PythonRecord if isinstance(session, PythonSession) else NativeRecord
        pieces = [Piece(side=side) for side in self._sides]
        pieces += [Piece() for _ in range(MOST_PIECES - len(pieces))]
        first = Case(len(graph.nodes), len(graph.edges), [0, 0], [0, 0], graph.losses, pieces)
        problem = kind(self.engine.compiled.memory, ProofGame)
        problem.fill(piece_count=len(self._sides), nodes=graph.nodes, edges=graph.edges, cases=[first])
        return problem
