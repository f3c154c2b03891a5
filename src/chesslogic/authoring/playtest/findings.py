"""What a playtest has found, gathered a game at a time."""

from collections import Counter
from functools import cached_property
from operator import sub
from statistics import fmean
from typing import Any, NamedTuple

from chesslogic.authoring.playtest.estimates import Estimate, Score, score, share
from chesslogic.authoring.playtest.mating import Mating
from chesslogic.authoring.playtest.self_play import Finished, Schedule
from chesslogic.authoring.playtest.usage import Unused, Usage
from chesslogic.language.ruleset import Piece
from chesslogic.model.setup import Setup
from chesslogic.search.alphabeta.opponent import Opponent
from chesslogic.search.alphabeta.weights import piece_worths

RESULTS = ("white", "draws", "black")
_FEWEST_GAMES = 10
"""A piece gets no estimate unless one side led in it in this many games."""
_CALM_PLIES = 2
"""Material is counted only where nothing is captured for this many plies, before or after."""


class PieceFindings(NamedTuple):
    piece: Piece
    moves: int
    captures: int
    assumed: float | None
    """The value that the opponent gave it; None for a royal piece."""
    value: Estimate | None
    uneven_games: int


class Findings:
    def __init__(self, opponent: Opponent, first: Setup, plan: Schedule) -> None:
        self.opponent, self.first, self.plan, self.engine = opponent, first, plan, opponent.engine
        self.context, self.ruleset = opponent.context, opponent.context.ruleset
        self.results = Counter[str]()
        self.endings: dict[str, Counter[str]] = {}
        self.lengths: list[int] = []
        self.choices: list[Counter[int]] = []
        """By ply, how many games had each number of legal moves."""
        self.usage = Usage(self.context, self.engine, plan.games)
        self.matings: dict[int, Mating] = {}
        """By kind, where that has been worked out."""
        self._pieces = self.engine.compiled.piece_set.pieces
        self._kinds = [kind for kind, piece in self._pieces.items() if not piece.royal]
        self._records: list[Score] = []
        self._lines: set[int] = set()

    @property
    def games(self) -> int:
        return len(self.lengths)

    @property
    def distinct_games(self) -> int:
        return len(self._lines)

    def add(self, game: Finished) -> None:
        result = (game.outcome and game.outcome.winner) or "draws"
        reason = game.outcome.reason if game.outcome else "unfinished"
        self.results[result] += 1
        self.endings.setdefault(reason, Counter())[result] += 1
        self.lengths.append(len(game.choices))
        self.choices += [Counter() for _ in game.choices[len(self.choices) :]]
        for counts, count in zip(self.choices, game.choices, strict=False):
            counts[count] += 1
        self._lines.add(hash(tuple(ply.move and ply.move.number for ply in game.plies)))
        self._records.append(Score(1 - RESULTS.index(result) / 2, self._leads(game)))
        self.usage.add(game)

    def _counts(self, state: bytes, side: int) -> list[int]:
        read = self.engine.states.unpack(state)
        codes = [2 * kind + side for kind in self._kinds]
        return [read.pieces[code].bit_count() + (read.hands[code] if read.hands else 0) for code in codes]

    def _leads(self, game: Finished) -> Counter[tuple[int, ...]]:
        captures = [bool(ply.move and ply.move.captures) for ply in game.plies]
        places = range(_CALM_PLIES, len(game.plies) - _CALM_PLIES, 3)
        calm = (game.plies[at].state for at in places if not any(captures[at : at + _CALM_PLIES + 1]))
        return Counter(tuple(map(sub, self._counts(state, 0), self._counts(state, 1))) for state in calm)

    def share(self, result: str) -> Estimate:
        return share(self.results[result], self.games)

    def white_score(self) -> Estimate:
        return score(self.results["white"], self.results["draws"], self.games)

    def length(self) -> dict[str, float]:
        return _spread(Counter(self.lengths))

    def branching(self) -> dict[str, float]:
        return _spread(sum(self.choices, Counter()))

    @cached_property
    def pieces(self) -> list[PieceFindings]:
        """Ask after the last game. The estimates are scaled so that a side's pieces total what the opponent took them to."""
        worths, unit = piece_worths(self.opponent.mobility)
        assumed = {kind: worths[kind] / unit for kind in self._kinds}
        first = self.engine.state(self.first)
        white, black = self._counts(first, 0), self._counts(first, 1)
        uneven = [
            sum(any(leads[at] != white[at] - black[at] for leads in record.leads) for record in self._records)
            for at in range(len(self._kinds))
        ]
        material = [max(1, white[at], black[at]) * (n >= _FEWEST_GAMES) for at, n in enumerate(uneven)]
        total = sum(count * worth for count, worth in zip(material, assumed.values(), strict=True))
        values = None
        if sum(map(bool, material)) > 1:
            from chesslogic.authoring.playtest.regression import piece_values  # SciPy is slow to import.

            values = piece_values(self._records, material, total)
        found, sign = [], -1 if self.opponent.weights.is_burden else 1
        for kind, piece in self._pieces.items():
            played = self.usage.moves[piece.kind], self.usage.captures[piece.kind]
            if piece.royal:
                found.append(PieceFindings(piece, *played, None, None, 0))
                continue
            at = self._kinds.index(kind)
            guess = assumed[kind] if sign > 0 else self.opponent.weights.roles[2 * kind].worth / unit
            value = values[at] if values and material[at] else None
            found.append(PieceFindings(piece, *played, guess, value, uneven[at]))
        return found

    def unused(self) -> list[Unused]:
        return list(self.usage.unused())

    def by_frequency(self) -> list[tuple[str, Counter[str]]]:
        return sorted(self.endings.items(), key=lambda item: (-item[1].total(), item[0]))

    def as_json(self) -> dict[str, Any]:
        def rounded(estimate: Estimate | None) -> dict[str, float] | None:
            return {key: round(n, 3) for key, n in estimate._asdict().items()} if estimate else None

        pieces = [
            {
                "name": each.piece.name,
                "moves": each.moves,
                "captures": each.captures,
                "assumed": each.assumed and round(each.assumed, 2),
                "estimate": rounded(each.value),
                "uneven_games": each.uneven_games,
                "against_a_lone_king": (mating := self.matings.get(each.piece.kind)) and mating._asdict(),
            }
            for each in self.pieces
        ]
        return {
            "rules": self.ruleset.name,
            "games": self.games,
            "seed": self.plan.seed,
            **{result: self.results[result] for result in RESULTS},
            "distinct_games": self.distinct_games,
            "shares": {result: rounded(self.share(result)) for result in RESULTS},
            "white_score": rounded(self.white_score()),
            "plies": self.length(),
            "choices": self.branching(),
            "endings": [{"reason": why, **{r: n[r] for r in RESULTS}} for why, n in self.by_frequency()],
            "pieces": pieces,
            "unused": [{"what": each.what, "where": each.span.citation} for each in self.unused()],
        }


def _spread(counts: Counter[int]) -> dict[str, float]:
    numbers = sorted(counts.elements()) or [0]
    places = {"least": 0, "lower_quartile": 0.25, "median": 0.5, "upper_quartile": 0.75, "most": 1}
    found: dict[str, float] = {name: numbers[round(at * (len(numbers) - 1))] for name, at in places.items()}
    return found | {"mean": round(fmean(numbers), 1)}
