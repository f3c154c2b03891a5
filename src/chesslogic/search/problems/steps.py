"""A structured stipulation unrolled into steps, each a question about a position that the search can answer."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cache
from typing import NamedTuple

from chesslogic.model.errors import ChessLogicError
from chesslogic.search.problems.lowering import lowered
from chesslogic.search.problems.state import MOST_CONTESTED_PLIES, MOST_PLIES, MOST_STEPS
from chesslogic.syntax import structured
from chesslogic.syntax.stipulations import Stipulation
from chesslogic.syntax.structured import ATTACK, DEFENCE, HELP, SERIES, Branch, Expression, Goal, Half, Logic
from chesslogic.system.stack import deep_stack

FLIGHTS = "flights"
"""The name of a goal that no stipulation has: the side to move has at most so many."""
_FLIGHTS_FROM = 4
"""The fewest plies, counted from a defence, at which flights are limited."""
_LEAVE_NO_MOVE = ("#", "=", "==", "#=")
Aim = tuple[Goal, int] | None
"""A goal with the side that is then to move, or None for an end that is no goal."""


class Kind(Enum):
    FAILED = auto()
    DONE = auto()
    GOAL = auto()
    SOME = auto()
    EVERY = auto()
    """Some move must work, or there are moves and each must: by reaching the goal of `test`, or else by `then`."""
    IF = auto()
    """`then` if `test` holds, and else `otherwise`. The play of `test` is not written out."""
    BOTH = auto()
    EITHER = auto()
    LENGTHS = auto()
    """Likewise, but it is. Of two `LENGTHS`, `test` is the shorter, and both are written out."""


@dataclass(eq=False)
class Step:
    kind: Kind
    side: int = 0
    """The side to move. If it is the other's turn, that side is passed over, which it can't be while in check."""
    test: "Step" = field(init=False)
    then: "Step" = field(init=False)
    otherwise: "Step" = field(init=False)
    goal: Goal | None = None
    number: int = 0
    plies: int = 0
    moves: tuple[int, int] = (0, 0)
    """The most that may follow: in all, and by each side."""
    aims: frozenset[Aim] = frozenset()
    """The ways in which its play may end."""
    is_contested: bool = False
    concedes: bool = False
    """Whether a move works by losing the game."""
    spare: int = 0
    """How many moves may fail, where every move must work."""
    family: Hashable = None
    """Equal for steps from which play differs only by a longer limit."""
    shorter: "Step | None" = None
    """The attack that has a move less."""
    sooner: "Step | None" = None
    """A move that works for this step would end the line, which then doesn't go on to the full length."""

    def __post_init__(self) -> None:
        self.test = self.then = self.otherwise = self

    @property
    def is_move(self) -> bool:
        return self.kind in (Kind.SOME, Kind.EVERY)

    @property
    def resists(self) -> bool:
        return self.kind is Kind.EVERY


FAILED, DONE = Step(Kind.FAILED), Step(Kind.DONE, number=1, aims=frozenset([None]))


class _Battle(NamedTuple):
    """A place in a branch of attack and defence."""

    branch: Branch
    side: int
    left: int
    needed: int
    """The plies that must be played before it may end."""
    budget: int
    """What is left of the option NonTrivial's."""

    def onward(self) -> "_Battle":
        return _Battle(self.branch, 1 - self.side, self.left - 1, max(0, self.needed - 1), self.budget)


class Plan:
    """The `steps` by number, for play that `side` begins at `first`."""

    def __init__(self, stipulation: Stipulation, side: int) -> None:
        self.steps, self._options, play = [FAILED, DONE], stipulation.options, lowered(stipulation)
        ends = set(structured.aims(play, side))
        self._last_aim = next(iter(ends)) if self._options.goal_is_end and len(ends) == 1 else None
        threat, nontrivial = self._options.threat, self._options.nontrivial
        self._limited_from = sorted(
            ([] if threat is None else [2 * threat])
            + ([] if self._options.flights is None else [_FLIGHTS_FROM])
            + ([2 * nontrivial[1] + 2] if nontrivial else [])
        )
        """For each option that narrows the attack, the plies left from which it does."""
        self.is_narrowed = False
        self._step, self._goal = cache(self._new_step), cache(self._new_goal)
        self._attack, self._defence = cache(self._new_attack), cache(self._new_defence)
        self._help, self._series = cache(self._new_help), cache(self._new_series)
        with deep_stack():
            self.first = self._step(play, side)
            self.set_play = self._set_play(play, side) if isinstance(play, Branch) else FAILED
            """What would follow if the other side began."""

    def _new_step(self, play: Expression, side: int) -> Step:
        if isinstance(play, Goal):
            return self._goal(play, side)
        if isinstance(play, Logic):
            return self._logic(play, side)
        if play.most > (most := MOST_PLIES if play.play in (SERIES, HELP) else MOST_CONTESTED_PLIES):
            raise ChessLogicError(f"such a branch has at most {most} plies")
        if play.play == SERIES:
            lengths = range(max(1, play.least), play.most + 1)
            return self._any(Kind.LENGTHS, side, [self._before_series(play, side, each) for each in lengths])
        if play.play == HELP:
            return self._help_lengths(play, side, 0)
        battle = self._battle(play, side)
        if play.play == DEFENCE:
            return self._before_defence(battle)
        return self._guarded(play.second.constraints, side, self._attack(battle))

    def _set_play(self, branch: Branch, side: int) -> Step:
        """In a series, that is the play after it."""
        if branch.play == SERIES or branch.parries:
            return self._either([*branch.first.ends, *branch.first.forced], 1 - side, goals=False)
        if branch.play == HELP:
            return self._help_lengths(branch, 1 - side, 1)
        return self._before_defence(self._battle(branch, side).onward()) if branch.play == ATTACK else FAILED

    def _logic(self, logic: Logic, side: int) -> Step:
        if logic.operator == structured.INVERTED:
            return self._step(logic.operands[0], 1 - side)
        first, *others = (self._step(each, side) for each in logic.operands)
        match logic.operator:
            case structured.NOT:
                return self._if(side, first, FAILED, DONE)
            case structured.HIDDEN:
                return self._if(side, first, DONE)
            case structured.BOTH:
                return self._if(side, first, others[0], kind=Kind.BOTH)
        return self._any(Kind.EITHER, side, [first, *others])

    def _new_goal(self, goal: Goal, side: int) -> Step:
        if goal.name == "#=":
            return self._any(Kind.EITHER, side, [self._goal(Goal(name), side) for name in "#="])
        step = Step(Kind.GOAL, side, goal, aims=frozenset([(goal, side)]))
        return self._added(step, FAILED, FAILED, FAILED)

    def _added(self, step: Step, test: Step, then: Step, otherwise: Step) -> Step:
        step.test, step.then, step.otherwise, step.number = test, then, otherwise, len(self.steps)
        step.plies = max(test.plies, then.plies, otherwise.plies) + step.is_move
        white, black = (
            max(test.moves[side], then.moves[side], otherwise.moves[side])
            + (step.is_move and side == step.side)
            for side in range(2)
        )
        step.moves = (white, black)
        if step.plies > MOST_PLIES:
            raise ChessLogicError(f"a line of play has at most {MOST_PLIES} plies")
        if step.number == MOST_STEPS:
            raise ChessLogicError(f"this stipulation with its options needs over {MOST_STEPS:,} steps")
        self.steps.append(step)
        return step

    def _if(self, side: int, test: Step, then: Step, otherwise: Step = FAILED, kind: Kind = Kind.IF) -> Step:
        if test is FAILED or (then is otherwise):
            return otherwise
        aims = (test.aims if then is DONE else then.aims) | otherwise.aims
        return self._added(Step(kind, side, aims=aims), test, then, otherwise)

    def _any(self, kind: Kind, side: int, steps: list[Step]) -> Step:
        found = FAILED
        for step in reversed(steps):
            found = step if found is FAILED else self._if(side, step, DONE, found, kind)
        return found

    def _either(self, ends: Iterable[Expression], side: int, *more: Step, goals: bool) -> Step:
        """Those of the `ends` that are goals, or those that are play; and then `more`."""
        chosen = [self._step(end, side) for end in ends if _is_goal(end) == goals]
        return self._any(Kind.EITHER, side, [*chosen, *more])

    def _guarded(self, constraints: Iterable[Expression], side: int, step: Step) -> Step:
        for constraint in constraints if step is not FAILED else ():
            step = self._if(side, self._step(constraint, side), step)
        return step

    def _move(self, kind: Kind, side: int, ends: Iterable[Expression], then: Step) -> Step:
        """A move works by reaching one of the goals among `ends`, or else by `then`."""
        goals = [self._step(end, 1 - side) for end in ends if _is_goal(end)]
        if self._last_aim and self._last_aim[1] == side:
            then = self._guarded([Logic(structured.NOT, self._last_aim[:1])], 1 - side, then)
        is_plain = bool(goals) and goals[0].kind is Kind.GOAL and goals[0].side != side
        test, then = (
            goals[0] if is_plain else FAILED,
            self._any(Kind.EITHER, 1 - side, [*goals[is_plain:], then]),
        )
        if test is FAILED and then is FAILED:
            return FAILED
        return self._added(Step(kind, side, aims=test.aims | then.aims), test, then, FAILED)

    def _line_move(self, side: int, half: Half, is_last: bool, then: Step) -> Step:
        """Of help or series play, in which each length is searched apart."""
        step = self._move(Kind.SOME, side, half.ends * is_last, then)
        if step is not FAILED and not is_last:
            step.sooner = self._sooner(side, half)
        return step

    def _sooner(self, side: int, half: Half) -> Step | None:
        """A series may lift a stalemate, as in Popeye."""
        goals = [
            end
            for end in half.ends
            if not any(each.name in _LEAVE_NO_MOVE for each in structured.goals_in(end))
        ]
        ends = Half((*filter(_is_goal, goals), *half.forced))
        return self._step(Branch(SERIES, 1, 1, ends), side) if ends.ends else None

    def _before_series(self, branch: Branch, side: int, left: int) -> Step:
        plays = (each for each in branch.first.constraints if not _is_goal(each))
        return self._guarded(plays, side, self._series(branch, side, left))

    def _new_series(self, branch: Branch, side: int, left: int) -> Step:
        half = branch.first
        if left == 1:
            then = self._either(half.ends + half.forced, 1 - side, goals=False)
        else:
            then = self._before_series(branch, side, left - 1)
        return self._line_move(
            side, half, left == 1, self._guarded(filter(_is_goal, half.constraints), 1 - side, then)
        )

    def _help_lengths(self, branch: Branch, side: int, half: int) -> Step:
        """For play that the first half begins, or the second."""
        most, steps = branch.most - half, []
        forced = [Logic(structured.NOT, (end,)) for end in (branch.second, branch.first)[half].forced]
        for left in range(most % 2, most + 1, 2):
            if left >= branch.least - half:
                steps.append(
                    self._guarded(forced * (left > 1), side, self._before_help(branch, side, half, left))
                )
        return self._any(Kind.LENGTHS, side, steps)

    def _before_help(self, branch: Branch, side: int, half: int, left: int) -> Step:
        other, step = (
            (branch.second, branch.first)[half],
            self._help(branch, side, half, left) if left else FAILED,
        )
        ends = (other.ends + other.forced) * (left <= 1)
        return self._guarded(other.constraints, side, self._either(ends, side, step, goals=False))

    def _new_help(self, branch: Branch, side: int, half: int, left: int) -> Step:
        then = self._before_help(branch, 1 - side, 1 - half, left - 1)
        step = self._line_move(side, (branch.first, branch.second)[half], left <= 2, then)
        return self._if(side, self._goal(Goal("+"), side), step, then) if branch.parries and half else step

    def _battle(self, branch: Branch, side: int) -> _Battle:
        needed = min(branch.least, branch.most - 1)
        return _Battle(branch, side, branch.most, needed, (self._options.nontrivial or (0,))[0])

    def _contested(self, kind: Kind, battle: _Battle, half: Half, then: Step) -> Step:
        may_end = battle.needed <= 1
        step = self._move(kind, battle.side, half.ends * may_end, then)
        if step is not FAILED:
            if step.plies > MOST_CONTESTED_PLIES:
                raise ChessLogicError(f"a line of contested play has at most {MOST_CONTESTED_PLIES} plies")
            limits = sum(battle.left + (kind is Kind.EVERY) > each for each in self._limited_from)
            step.family = (kind, battle.branch, battle.side, battle.budget, limits) if may_end else None
            step.is_contested, step.concedes = True, may_end and then.aims == {(Goal("#"), battle.side)}
        return step

    def _before_attack(self, battle: _Battle) -> Step:
        """What an option rules out at this length may still work at one that is too short for it."""
        half, side, left = battle.branch.second, battle.side, battle.left
        lengths = [each - (left - each) % 2 for each in self._limited_from if battle.needed <= each < left]
        attacks = [self._attack(battle._replace(left=each)) for each in dict.fromkeys([*lengths, left])]
        step = self._guarded(half.constraints, side, self._any(Kind.EITHER, side, attacks))
        return self._either((half.ends + half.forced) * (not battle.needed), side, step, goals=False)

    def _new_attack(self, battle: _Battle) -> Step:
        if battle.left < 1:
            return FAILED
        if battle.needed == 0:
            return self._attack(battle._replace(needed=1))
        step = self._contested(Kind.SOME, battle, battle.branch.first, self._before_defence(battle.onward()))
        if step is not FAILED and battle.left - 2 >= battle.needed:
            shorter = self._attack(battle._replace(left=battle.left - 2))
            step.shorter = None if shorter is FAILED else shorter
        return step

    def _before_defence(self, battle: _Battle) -> Step:
        half, side = battle.branch.first, battle.side
        ends = (half.ends + half.forced) * (not battle.needed)
        defences = [end for end in ends if getattr(structured.opening(end), "play", "") == DEFENCE]
        step = self._limited(battle) if battle.left else FAILED
        step = self._either((end for end in ends if end not in defences), side, step, goals=False)
        return self._either(defences, side, self._guarded(half.constraints, side, step), goals=False)

    def _limited(self, battle: _Battle) -> Step:
        """The defences, if the attack meets what the options ask of it."""
        options, side, left = self._options, battle.side, battle.left
        step = self._defence(battle, 0)
        self.is_narrowed |= any(left >= each for each in self._limited_from)
        if options.nontrivial and left > (short := 2 * options.nontrivial[1] + 1):
            trivial = battle._replace(left=short + (left - 1) % 2, needed=0, budget=0)
            step = self._defence(battle._replace(budget=0), 0)
            for lasting in range(battle.budget, 0, -1):
                spent = self._defence(battle._replace(budget=battle.budget + 1 - lasting), 0)
                step = self._if(side, self._defence(trivial, lasting), spent, step)
            step = self._if(side, self._defence(trivial, battle.budget + 1), step)
        if battle.branch.parries:
            step = self._if(side, self._goal(Goal("+"), side), step, self._before_attack(battle.onward()))
        if options.threat is not None and left >= 2 * options.threat:
            threat = self._attack(battle._replace(side=1 - side, left=2 * options.threat - 1, needed=0))
            step = self._if(side, self._any(Kind.EITHER, side, [self._goal(Goal("+"), side), threat]), step)
        if options.flights is not None and left >= _FLIGHTS_FROM:
            step = self._if(side, self._goal(Goal(FLIGHTS, str(options.flights)), side), step)
        return step

    def _new_defence(self, battle: _Battle, spare: int) -> Step:
        half, then = battle.branch.second, self._before_attack(battle.onward())
        if battle.needed > 1:  # To reach the goal too early is a defence.
            early = (Logic(structured.NOT, (end,)) for end in half.ends if _is_goal(end) and end != Goal("#"))
            then = self._guarded(early, 1 - battle.side, then)
        step = self._contested(Kind.EVERY, battle, half, then)
        if spare and step is not FAILED:
            step.spare, step.family, step.aims = spare, None, DONE.aims
        return step


def _is_goal(expression: Expression) -> bool:
    return isinstance(structured.opening(expression), Goal)
