"""The reference meaning of attacks and check."""

from collections.abc import Iterator
from functools import cached_property

from chesslogic.language.core import PAIR
from chesslogic.language.ruleset import Rule
from chesslogic.model.board import bits, mask_of
from chesslogic.model.setup import Setup
from chesslogic.model.ways import Action, Onto
from chesslogic.solver.actions import facts_of, victims_of
from chesslogic.solver.clauses import BoardWorld, ClauseSolver, Route, is_skipped
from chesslogic.solver.division import Divider
from chesslogic.solver.stages import Played, StagedMove
from chesslogic.solver.variables import slot_values, stored, with_attribute


class Solver(ClauseSolver):
    """`asker` is the depth of the world that asks, as `BoardWorld` has it."""

    def restraint(self, setup: Setup, action: Action, asker: int = 0, threat: bool = False) -> Rule | None:
        """The `restrain` rule that keeps a piece from this action, if any."""
        evaluator = self.evaluators[action.code & 1]
        for rule in () if action.is_pass else self.ruleset.rules_of("restrain"):
            if not is_skipped(rule.reads, rule.bit, asker + 1):
                facts = facts_of(action, evaluator.view, victims_of(action, action.changes, setup))
                world = self.lifted(setup, action.origin, asker | rule.bit)
                if evaluator.value(rule.condition, world, **facts | {"threat": threat}):
                    return rule
        return None

    def threat_outcomes(
        self, setup: Setup, route: Route, asker: int = 0
    ) -> Iterator[tuple[Played, Rule | None]]:
        """How a capture would end, each time with the ban that attacks obey and that is against it, if any."""
        evaluator, depth = self.evaluators[route.action.code & 1], asker + 1
        obeyed = (rule for rule in self.ruleset.rules_of("forbid") if rule.obeyed)
        bans = [rule for rule in obeyed if not is_skipped(rule.reads, rule.bit, depth)]
        for played in StagedMove(self, setup, route, depth).outcomes():
            worlds = ((rule, BoardWorld(self, played.after, depth | rule.bit, setup)) for rule in bans)
            facts = played.facts | {"threat": True}
            against = (ban for ban, world in worlds if evaluator.value(ban.condition, world, **facts))
            yield played, None if played.refusal else next(against, None)

    def attack(
        self, setup: Setup, origin: int, target: int, asker: int = 0, by: int | None = None
    ) -> Route | None:
        """How the piece on `origin` would capture an enemy on `target`, if it would.

        A neutral piece does so for the side `by`, or for either if that is None.
        """
        if by is None and setup.neutral >> origin & 1:
            return next(filter(None, (self.attack(setup, origin, target, asker, s) for s in (0, 1))), None)
        code, is_obstacle = setup.code_for(origin, by or 0), (setup.walls | setup.holes) >> target & 1
        if code >> 1 not in self.ruleset.pieces or origin == target or is_obstacle:
            return None
        piece, setup = self.ruleset.piece_of(code), setup.with_victim(target, code & 1)
        for route in self.piece_routes(setup, code, origin, asker, target):
            action = route.action
            if target not in victims_of(action, action.changes, setup) or not self.may_end(piece, action):
                continue
            outcomes = self.threat_outcomes(setup, route, asker)
            if not self.restraint(setup, action, asker, threat=True) and (
                not self.ruleset.obeyed or any(not (played.refusal or ban) for played, ban in outcomes)
            ):
                return route
        return None

    def attackers(self, setup: Setup, target: int, by: int) -> list[Route]:
        found = (self.attack(setup, origin, target, by=by) for origin in setup.squares_of(by))
        return [route for route in found if route]

    @cached_property
    def _divider(self) -> Divider:
        return Divider(self)

    def paths(self, setup: Setup, code: int, start: int, target: int) -> list[int]:
        """The squares of each open way by which a piece would land on an enemy, as masks in a fixed order."""
        ends, found = mask_of([start, target]), list[int]()
        if code >> 1 not in self.ruleset.pieces or start == target or (setup.walls | setup.holes) & ends:
            return []
        occupied = mask_of(s for s, cell in enumerate(setup.cells) if cell) | setup.walls | setup.holes
        for clause in self.clauses(code, start):
            for division in (
                self._divider.divisions(clause) if clause.onto & Onto.ENEMY and not clause.is_personal else ()
            ):
                for action, needs, _ in self._divider.solutions(division, code, start):
                    left = needs.given_piece_on(target) if action.target == target else None
                    if left is not None and left.are_met(occupied & ~ends):
                        found.append(left.clear | left.counted | ends)
        return sorted(found, key=lambda path: f"{path:b}"[::-1])

    def royals(self, setup: Setup, side: int) -> list[int]:
        """With those that an `also royal` rule adds."""
        evaluator, world, found = self.evaluators[side], BoardWorld(self, setup), []
        for square in setup.squares_of(side):
            rules, here = self.ruleset.rules_of("also royal"), evaluator.view.pairs[square]
            added = (evaluator.value(rule.condition, world, here=here) for rule in rules)
            if self.is_royal_piece(setup, square) or any(added):
                found.append(square)
        return found

    def in_check(self, setup: Setup, side: int) -> bool:
        world = BoardWorld(self, setup)
        for rule in self.ruleset.rules_of("check"):
            return bool(self.evaluators[side].value(rule.condition, world))
        return any(world.attacked(square, 1 - side) for square in self.royals(setup, side))

    @cached_property
    def _first_values(self) -> tuple[int, ...]:
        """By slot."""
        numbers = []
        for variable in self.ruleset.variables:
            for evaluator in self.evaluators[: 1 + variable.per_side]:
                view, size = evaluator.view, self.ruleset.board.size
                for here in view.pairs[:size] if variable.per_square else [view.nowhere]:
                    is_off_board = variable.per_square and here not in view.index
                    value = 0 if is_off_board else evaluator.value(variable.initial, here=here)
                    numbers += slot_values(variable, value, view, variable.initial.span)
        return tuple(numbers)

    def completed(self, setup: Setup) -> Setup:
        """A placement with the counters, variables, attributes, walls and holes that the rules begin with."""
        ruleset, white = self.ruleset, self.evaluators[0]
        planes, pieces = (0,) * ruleset.planes, mask_of(s for s, code in enumerate(setup.cells) if code)
        for attribute in ruleset.attributes.values():
            if attribute.initial:
                for square in bits(pieces):
                    evaluator, kind = self.evaluators[setup.cells[square] & 1], setup.cells[square] >> 1
                    pair = evaluator.value(attribute.initial, here=evaluator.view.pairs[square], mover=kind)
                    planes = with_attribute(planes, attribute, square, stored(pair, PAIR, evaluator.view))
        obstacles = {name: white.view.mask(white.value(node)) for name, node in ruleset.obstacles.items()}
        walls, holes = (obstacles.get(name, 0) & ~pieces for name in ("walls", "holes"))
        setup = setup._replace(counters=(0, 0) * len(ruleset.counters), variables=self._first_values)
        return setup._replace(attributes=planes, walls=walls & ~holes, holes=holes)
