"""The balance of pieces and captures since the start, and what in it can't be so."""

from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

from chesslogic.model.board import SIDE_NAMES
from chesslogic.model.setup import Setup
from chesslogic.search.retro.journeys import CAPTURE, Journeys, Pairing
from chesslogic.search.retro.lanes import lane_kind, lanes_of, may_have_passed
from chesslogic.solver.matching import NEVER


class Balance(NamedTuple):
    """Of one side."""

    pairing: Pairing
    frozen: int
    missing: int
    """How many of its pieces have gone."""


class Balancer:
    def __init__(self, journeys: Journeys) -> None:
        self.journeys, self.ruleset, self.start = journeys, journeys.index.ruleset, journeys.start

    def of_side(self, setup: Setup, side: int, heeds_frozen: bool = True) -> Balance:
        journeys, cells = self.journeys, setup.cells
        frozen = journeys.frozen(cells, setup.unmoved, side) if heeds_frozen else 0
        pieces = tuple([(c, s) for s, c in enumerate(cells) if c and c & 1 == side and not frozen >> s & 1])
        missing = len(journeys.homes[side]) - frozen.bit_count() - len(pieces)
        return Balance(journeys.pairing(pieces, frozen), frozen, missing)

    def fault(self, setup: Setup, balances: Iterable[Balance], is_quick: bool = False) -> str | None:
        """Why the pieces can't stand so, if that can be told."""
        white, black = balances
        for side, (own, other) in enumerate([(white, black), (black, white)]):
            if own.pairing.cost >= NEVER:
                return self._homeless(setup, side, own)
            if (needed := own.pairing.cost // CAPTURE) > other.missing >= 0:
                places = (s for s, home in own.pairing.homes.items() if self._captures(setup, s, home, own))
                return (
                    f"{self._listed(setup, side, places)} must have made {_captures(needed)}, "
                    f"but {SIDE_NAMES[1 - side]} has lost {_pieces(other.missing)}"
                )
        return None if is_quick else self._lane_fault(setup, white, black)

    def _captures(self, setup: Setup, square: int, home: int, balance: Balance) -> int:
        return self.journeys.costs(home, balance.frozen, True)[setup.cells[square], square] // CAPTURE

    def _listed(self, setup: Setup, side: int, squares: Iterable[int]) -> str:
        by_noun: dict[str, list[str]] = {}
        for square in squares:
            by_noun.setdefault(self.ruleset.piece_of(setup.cells[square]).noun, []).append(
                self.ruleset.board.names[square]
            )
        groups = [
            f"{_counted(noun, len(names))} on {joined(sorted(names))}"
            for noun, names in sorted(by_noun.items())
        ]
        return f"{SIDE_NAMES[side]}'s {joined(groups)}"

    def _homeless(self, setup: Setup, side: int, balance: Balance) -> str:
        pieces, names = balance.pairing.homes, self.ruleset.board.names
        listed, homes = self._listed(setup, side, pieces), sorted(names[h] for h in pieces.values() if h >= 0)
        frozen = sorted(names[s] for s in self.journeys.homes[side] if balance.frozen >> s & 1)
        given = (
            f", since the {_counted('piece', len(frozen))} on {joined(frozen)} can't have moved"
            if frozen
            else ""
        )
        if not homes:
            return f"{listed} can't have come from anywhere{given}"
        return f"{listed} are {len(pieces)}, but only the {len(homes)} from {joined(homes)} can have got there{given}"

    @cached_property
    def _lane_kind(self) -> int:
        return lane_kind(self.journeys)

    def _lane_fault(self, setup: Setup, white: Balance, black: Balance) -> str | None:
        if not (kind := self._lane_kind):
            return None
        files = self.ruleset.board.files
        lanes = lanes_of(setup.cells, kind, files)
        promoted = [self._promoted(setup, side, each.frozen) for side, each in enumerate((white, black))]
        losses = [files - sum(lane.counts[side] for lane in lanes) - promoted[side] for side in (0, 1)]
        if may_have_passed(lanes, (black.missing, white.missing), (losses[0], losses[1])):
            return None
        noun, promotions = self.ruleset.pieces[kind].noun, ""
        if any(promoted):
            promotions = f", with at least {promoted[0]} of White's promoting and {promoted[1]} of Black's"
        return (
            f"the {_counted(noun, 2)} can't have got past each other{promotions}: that takes more captures than "
            f"White's {black.missing} and Black's {white.missing}"
        )

    def _promoted(self, setup: Setup, side: int, frozen: int) -> int:
        """How many of a side's pieces can't be ones that began as they are."""
        journeys, cells = self.journeys, setup.cells
        homes = [home for home in journeys.homes[side] if self.start.cells[home] >> 1 != self._lane_kind]
        pieces = [(c, s) for s, c in enumerate(cells) if c and c & 1 == side and c >> 1 != self._lane_kind]
        owners: dict[int, tuple[int, int]] = {}

        def is_housed(piece: tuple[int, int], tried: set[int]) -> bool:
            for home in homes:
                if home not in tried and piece in journeys.costs(home, frozen, False):
                    tried.add(home)
                    if home not in owners or is_housed(owners[home], tried):
                        owners[home] = piece
                        return True
            return False

        return sum(not is_housed(piece, set()) for piece in pieces)


def joined(words: list[str]) -> str:
    return f"{', '.join(words[:-1])} and {words[-1]}" if words[1:] else words[0]


def _counted(noun: str, count: int) -> str:
    return noun if count == 1 else noun + ("es" if noun.endswith(("s", "x", "z", "ch", "sh")) else "s")


def _captures(count: int) -> str:
    return f"at least {count} {_counted('capture', count)}"


def _pieces(count: int) -> str:
    return f"only {count} {_counted('piece', count)}" if count else "no piece"
