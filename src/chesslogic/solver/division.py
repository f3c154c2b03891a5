"""Dividing a clause between the solver, masks and code, and solving the solver's share for one square."""

from collections.abc import Iterator
from functools import cache, cached_property
from math import prod
from typing import NamedTuple

from chesslogic.language.analysis import is_total
from chesslogic.language.core import BOOL, PAIR, PAIRS, Node, Reads
from chesslogic.language.ops import Op
from chesslogic.language.ruleset import Clause, EffectRule
from chesslogic.model import limits
from chesslogic.model.errors import RuleError
from chesslogic.model.ways import Action, Effect
from chesslogic.solver.branches import Branch, Conjunct
from chesslogic.solver.clauses import ClauseSolver
from chesslogic.solver.constraints import Bindings, defines_target
from chesslogic.solver.evaluator import METER, Env
from chesslogic.solver.occupancy import MOST_ALTERNATIVES, ORIGIN, Needs, NeedsFinder, all_of, width
from chesslogic.system import cancellation
from chesslogic.system.stack import stack_for

PLAIN_MODES = ("moves", "captures", "goes", "drops")


def _has_any(node: Node, *ops: Op) -> bool:
    return any(part.op in ops for part in node.walk())


class Division:
    """One branch of a clause. It is divided by its form alone, so the same way on every square.

    An unknown that ranges over something in the position is *open*, as is any that depends on one. The
    solver has the other unknowns and their geometry, masks have the `tabled` conjuncts, and code has the `rest`.
    """

    def __init__(self, clause: Clause, branch: Branch, has_holes: bool) -> None:
        self.clause = clause
        self.unknowns: list[Node] = []
        self.geometry: list[Conjunct] = []
        self.tabled: list[Node] = []
        self.rest: list[Node] = []
        self.asks_attacks: set[Node] = set()
        """The conjuncts that are skipped where attacks are answered one level deep."""
        waiting = self._divide_unknowns(branch)
        open_ = frozenset(unknown.value for unknown in waiting)
        alternatives = 1
        for conjunct in branch.geometry + branch.positional:
            node = conjunct.node
            if not node.reads and not node.free & open_:
                self.geometry.append(conjunct)
            elif (
                not node.free & open_
                and not (has_holes and _has_any(node, Op.OCCUPIED))  # A hole is neither that nor empty.
                and alternatives * width(node) <= MOST_ALTERNATIVES
                and (not self.rest or is_total(node))  # Else an earlier conjunct may be its guard.
            ):
                self.tabled.append(node)
                alternatives *= width(node)
            else:
                while any(unknown.value in node.free for unknown in waiting):
                    self.rest.append(waiting.pop(0))
                self.rest.append(node)
                if node.reads & Reads.ATTACKS:
                    self.asks_attacks.add(node)
        self.rest += waiting
        self.solved = Branch(self.unknowns, self.geometry)
        nodes = [*self.unknowns, *(conjunct.node for conjunct in self.geometry)]
        self.by_mover = any("mover" in node.free for node in nodes)
        self.by_side = any(_has_any(node, Op.SQUARE, Op.PLAYING_WHITE) for node in nodes)
        """Unless the solver's share reads these, pieces with the same clause share its solutions, as do the sides."""
        self.has_branches = any(rule.items.free & open_ for rule in clause.effects)
        self.fixed = frozenset(["from", "to", "mover", *(unknown.value for unknown in self.unknowns)])
        only_marks = all(rule.effect is Effect.MARK and not rule.items.reads for rule in clause.effects)
        reads_flags = any(_has_any(node, Op.MARKED, Op.UNMOVED) for node in self.tabled)
        self.is_plain = clause.mode in PLAIN_MODES and only_marks and not (self.rest or reads_flags)
        """Whether occupancy decides it, and it changes no square but its own two."""

    def _divide_unknowns(self, branch: Branch) -> list[Node]:
        """Keep the solver's unknowns, and give back the open ones."""
        waiting: list[Node] = []
        for unknown in branch.unknowns:
            name, domain, span = unknown.value, unknown.args[0], unknown.span
            if name == self.clause.partner and unknown.reads:
                # A move is named by its partner, so that is tried on every square.
                anywhere, partner = Node(Op.SQUARES, (), PAIRS, span), Node(Op.VAR, (), PAIR, span, name)
                self.unknowns.append(Node(Op.BIND, (anywhere,), PAIR, span, name))
                self.rest.append(Node(Op.IN, (partner, domain), BOOL, span))
            elif unknown.reads or any(other.value in unknown.free for other in waiting):
                waiting.append(unknown)
            else:
                self.unknowns.append(unknown)
        return waiting

    @cached_property
    def carried(self) -> list[Node]:
        """The squares that its `move` effects pick up whatever the position. No capture happens there."""
        moved = (rule.items for rule in self.clause.effects if rule.effect is Effect.MOVE)
        certain = (items for items in moved if len(items.args) == 1 and not items.reads)
        return [items for items in certain if items.free <= self.fixed and is_total(items)]


class GroundWay(NamedTuple):
    action: Action
    """Without its effects."""
    needs: Needs
    env: Env


class Divider:
    def __init__(self, solver: ClauseSolver) -> None:
        self.solver = solver
        self._divisions: dict[int, list[Division]] = {}
        self._solutions: dict[tuple[object, ...], list[Bindings]] = {}
        self._test = cache(lambda node, side: NeedsFinder(solver.evaluators[side]).compile(node))

    def divisions(self, clause: Clause) -> list[Division]:
        if id(clause) not in self._divisions:
            ruleset = self.solver.ruleset
            with stack_for(any(node.is_deep for node in clause.nodes())):
                branches = self.solver.branches(clause)
                self._divisions[id(clause)] = [Division(clause, each, ruleset.has_holes) for each in branches]
        return self._divisions[id(clause)]

    def solutions(self, division: Division, code: int, origin: int) -> Iterator[GroundWay]:
        """Each solution of the geometry, once for each alternative that the tabled conjuncts leave."""
        solver, clause, side = self.solver, division.clause, code & 1
        start = solver.clause_env(None, clause, code, origin) | {ORIGIN: origin}
        tests = [self._test(node, side) for node in division.tabled]
        cancellation.check()
        key = (division, start["from"], division.by_mover and code >> 1, division.by_side and side)
        if key not in self._solutions:
            evaluator = solver.evaluators[side]
            self._solutions[key] = solver.solve(evaluator, clause, division.solved, division.geometry, start)
        for bindings in self._solutions[key]:
            env = start | bindings
            if action := solver.bare_action(clause, code, origin, env):
                for needs in all_of(test(env) for test in tests):
                    yield GroundWay(action, needs, env)

    def most_ways(self, division: Division) -> int:
        """On one square, judged without solving. A way counts again for each further threat that it makes."""
        board = self.solver.ruleset.board
        is_aimed = defines_target(division.geometry, division.unknowns)
        most = 1 if is_aimed else board.size * (9 if board.is_wrapped else 1)
        for domain in (unknown.args[0] for unknown in division.unknowns):
            self.solver.evaluators[0].compile(domain)
            known = self.solver.evaluators[0].constants.get(domain)
            most *= limits.LIST_ITEMS if known is None else len(known)
        removals = [rule for rule in division.clause.effects if rule.effect is Effect.REMOVE]
        victims = sum(board.size if rule.items.args[1:] else 1 for rule in removals)
        counts = any(_has_any(node, Op.COUNT, Op.OCCUPIED) for node in division.tabled)
        return most * prod(map(width, division.tabled)) * max(1, victims) * (1 + counts)

    def removable(self, rule: EffectRule, side: int, env: Env, fixed: frozenset[str]) -> int:
        """The squares that a `remove` might name, whatever the position; -1 for any."""
        evaluator, (item, *steps) = self.solver.evaluators[side], rule.items.args
        kept = [step for step in steps if step.op == Op.BIND or not step.reads]
        loop = Node(Op.LIST, (item, *kept), rule.items.type, rule.items.span)
        if loop.reads or not loop.free <= fixed:
            return -1
        try:
            square, env = evaluator.compile(item.args[0]), env | {METER: env[METER][:]}
            return evaluator.view.mask(square(env) for _ in evaluator.walk(kept, item)(env))
        except RuleError:
            return -1  # A filter that was left out guards it.
