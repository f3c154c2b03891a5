"""Every move that a game's ways allow in some position, in a fixed order, with room for a player's choices."""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import accumulate, product
from math import inf, prod
from typing import NamedTuple

from chesslogic.compiler.analysis.dependence import settled
from chesslogic.compiler.game import CompiledGame
from chesslogic.compiler.piece_set import kinds_named, promotable
from chesslogic.kernel.tables import WayEntry
from chesslogic.language.core import BOOL, KINDS, PAIRS, Node
from chesslogic.language.ops import Op
from chesslogic.language.ruleset import StageRule
from chesslogic.model.board import NOWHERE, bits
from chesslogic.model.errors import RuleError
from chesslogic.model.limits import ACTIONS
from chesslogic.model.source import Span
from chesslogic.model.ways import Action, Effect
from chesslogic.search.batch.steps import Block, key_of
from chesslogic.solver.coordinates import coordinates

_REFUSAL = "the moves of these rules can't be numbered"


class Numbered(NamedTuple):
    """The fields of a `steps.Numbering`, and the coordinates of each block."""

    names: list[str]
    blocks: list[Block]
    first_block: list[int]
    offsets: list[int]

    @property
    def action_count(self) -> int:
        return self.blocks[-1].first + self.blocks[-1].width


class _Ends(NamedTuple):
    """A move as far as its coordinates tell, in the kernel's numbers."""

    dropped: int
    origin: int
    end: int
    promotion: int


class Numberer:
    """Bounds are made from the rules' forms, so some actions are never legal."""

    def __init__(self, compiled: CompiledGame) -> None:
        self._compiled, self._game, self._piece_set = compiled, compiled.game, compiled.piece_set
        self._ruleset, self._evaluators = compiled.ruleset, compiled.divider.solver.evaluators
        self._cells = self._ruleset.board.cells
        self._promotions = {
            kind: sorted(self._piece_set.own_kinds[each] for each in promotable(piece, self._piece_set))
            for kind, piece in self._piece_set.pieces.items()
        }
        self._options = {rule: self._most_options(rule) for rule in self._ruleset.stages}
        self._choices = cache(self._most_choices)
        self._shapes: dict[_Ends, tuple[int, int]] = {}
        """How many parts each block has, and how many actions in each."""

    def numbered(self) -> Numbered:
        game, codes = self._game, range(2 * self._game.kinds[0], self._game.code_count)
        for code, origin in product(codes, [*self._cells, *[game.size] * game.has_drops]):
            self._compiled.fill(code, origin)
        for code in codes:
            self._add_piece(code)
        for side in (0, 1) if game.passes else ():
            self._add(_Ends(0, game.size, game.size, 0), side, False, 1)

        def key(ends: _Ends) -> tuple[int, int]:
            return key_of(game, *ends[:3]), ends.promotion

        ordered = sorted(self._shapes, key=key)
        firsts = [0, *accumulate(prod(self._shapes[ends]) for ends in ordered)]
        if firsts[-1] > ACTIONS:
            choosing = (rule for rule, options in self._options.items() if prod(options) > 1)
            widest = max(choosing, key=lambda rule: prod(self._options[rule]), default=None)
            cause = f"they would take {firsts[-1]:,} actions, and the limit is {ACTIONS:,}"
            raise RuleError(f"{_REFUSAL}: {cause}", widest.span if widest else None)
        blocks = [
            Block(ends.origin, ends.promotion, first, prod(self._shapes[ends]), self._shapes[ends][0])
            for ends, first in zip(ordered, firsts, strict=False)
        ]
        by_key = Counter(key(ends)[0] for ends in ordered)
        first_block = [0, *accumulate(by_key[at] for at in range(key_of(game, codes[-1], game.size, 0)))]
        return Numbered(list(map(self._name, ordered)), blocks, first_block, self._offsets())

    def _name(self, ends: _Ends) -> str:
        origin, end = (NOWHERE if square == self._game.size else square for square in ends[1:3])
        dropped, promotion = (
            2 * self._piece_set.ruleset_kinds[kind] for kind in (ends.dropped, ends.promotion)
        )
        code = dropped or 2 * self._piece_set.kinds[0]
        text = coordinates(self._ruleset, Action(code, origin, end, code, NOWHERE, ()))
        return f"{text}={self._ruleset.piece_of(promotion).name}" if promotion else text

    def _offsets(self) -> list[int]:
        named = kinds_named(node for rule in self._ruleset.stages for node in rule.choice)
        kinds = [kind for kind in self._piece_set.kinds if kind in named]
        codes = self._piece_set.ruleset_codes
        return [1 + kinds.index(code >> 1) if code >> 1 in kinds else 0 for code in codes]

    def _add_piece(self, code: int) -> None:
        game, kind, side = self._game, code >> 1, code & 1
        lenders = product(game.kinds, self._cells) if game.borrowers[kind] else ()
        lent = [way for other, start in lenders for way in self._coded_ways(2 * other + side, start)]
        lent_ends = Counter(
            way.named for way in lent if way.partner == game.size or self._ruleset.borrowed_castling
        )
        branches = self._most_branches(game.kinds if game.borrowers[kind] else [kind])
        for origin in [*self._cells, *[game.size] * game.has_drops]:
            table, ways = game.tables[code * game.stride + origin], list(self._coded_ways(code, origin))
            rides = [game.rides[at] for at in range(table.first_ride, table.end_ride)]
            borrows = game.borrowers[kind] and origin != game.size
            plain = game.everywhere if borrows else table.quiet | table.takes
            for ride in rides:
                plain |= ride.quiet | ride.takes
            namesakes = Counter(way.named for way in ways if way.namesake or borrows)
            alike = namesakes + lent_ends + Counter(self._cells) if borrows else namesakes
            castlings = {way.named for way in (*ways, *lent * borrows) if way.partner != game.size}
            branching = {way.named for way in (*ways, *lent * borrows) if way.has_branches}
            for end in {*bits(plain), *(way.named for way in ways)}:
                # Where a move goes on, it promotes on a square that its ends don't tell.
                promotes = origin != game.size and (game.continues or table.promoting >> end & 1)
                count = max(1, alike[end]) * (branches if end in branching else 1)
                for promotion in {0, *self._promotions[kind] * promotes} - {kind}:
                    ends = _Ends(kind * (origin == game.size), origin, end, promotion)
                    for castles in {False, end in castlings}:
                        self._add(ends, side, castles, count)

    def _coded_ways(self, code: int, origin: int) -> Iterator[WayEntry]:
        table = self._game.tables[code * self._game.stride + origin]
        return (self._game.ways[at] for at in range(table.first_special, table.end_marking))

    def _add(self, ends: _Ends, side: int, castles: bool, namesakes: int) -> None:
        places, others = self._choices(side, ends.origin, ends.end == self._game.size, castles)
        known = self._shapes.get(ends, (1, 1))
        self._shapes[ends] = max(known[0], places), max(known[1], others * namesakes)

    def _most_choices(self, side: int, origin: int, passes: bool, castles: bool) -> tuple[int, int]:
        """Those of one square, and of all else together."""
        evaluator, is_off_board = self._evaluators[side], origin == self._game.size
        facts = {"drop": is_off_board and not passes, "passing": passes, "castling": castles}
        start = {"from": evaluator.view.pair(NOWHERE if is_off_board else origin)}
        choosing = (rule for rule, options in self._options.items() if prod(options) > 1)
        applying = [
            rule for rule in choosing if settled(rule.condition, evaluator, facts | start) is not False
        ]
        places = max((self._options[rule][0] for rule in applying), default=1)
        others = prod(prod(self._options[rule]) for rule in applying) // places
        return len(self._cells) if self._game.files < places < len(self._cells) else places, others

    def _most_options(self, rule: StageRule) -> tuple[int, int]:
        """Likewise, for one rule."""
        if all(settled(rule.condition, each, {}) is False for each in self._evaluators):
            return 1, 1
        domains = [step.args[0] for step in rule.choice if step.op == Op.BIND]
        places = max((self._most_items(each) for each in domains if each.type == PAIRS), default=1)
        promoted = sum(self._most_items(each.items) for each in rule.effects if each.effect is Effect.PROMOTE)
        count = self._most_solutions(rule.choice) * (1 + max(map(len, self._promotions.values()))) ** promoted
        if rule.plays:
            raise RuleError(f"{_REFUSAL}: this rule goes on with any of a piece's moves", rule.span)
        if rule.repeats and count > 1:
            cause = "this rule repeats, with a choice each time, so a move may go on in any number of ways"
            raise RuleError(f"{_REFUSAL}: {cause}", rule.span)
        return (int(places), _bounded(count, rule.span) // int(places)) if count else (1, 1)

    def _most_branches(self, kinds: Iterable[int]) -> int:
        """How many solutions with different effects the position may give one way of these kinds."""
        clauses = [clause for kind in kinds for clause in self._piece_set.pieces[kind].clauses]
        divisions = (
            each
            for clause in clauses + self._ruleset.drops
            for each in self._compiled.divider.divisions(clause)
        )
        counts = (
            _bounded(self._most_solutions(each.rest), each.clause.span)
            for each in divisions
            if each.has_branches
        )
        return max(counts, default=1)

    def _most_solutions(self, steps: Iterable[Node]) -> float:
        return prod(self._most_items(step.args[0]) for step in steps if step.op == Op.BIND)

    def _most_items(self, items: Node) -> float:
        """How many different ones a list may have."""
        core, most = items.core, inf
        known = [each.known(core) for each in self._evaluators]
        if None not in known:
            return max(len(set(values)) for values in known)
        if core.op == Op.ITEMS:
            most = len(core.args)
        elif core.op == Op.JOIN:
            most = sum(map(self._most_items, core.args))
        elif core.op == Op.LIST:
            most = self._most_solutions(core.args[1:])
        elif core.op == Op.CHOICE:
            tests = {settled(core.args[0], each, {}) for each in self._evaluators}
            arms = (arm for arm, never in zip(core.args[1:], (False, True), strict=True) if tests != {never})
            most = max(map(self._most_items, arms))
        elif core.op in (Op.PIECES, Op.REACH, Op.ENEMY_REACH):
            most = len(self._cells)
        # One more is for `nowhere`, or `nothing`.
        values = {PAIRS: len(self._cells) + 1, KINDS: len(self._ruleset.pieces) + 1, f"[{BOOL}]": 2}
        return min(most, values.get(core.type, inf))


def _bounded(count: float, span: Span) -> int:
    if count > ACTIONS:
        raise RuleError(f"{_REFUSAL}: only the position limits how many choices this gives", span)
    return int(count)
