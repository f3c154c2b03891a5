"""Legal moves by mask tests over ground ways. It knows no piece, and never sees a syntax tree.

Most moves are never played out. One that only carries its piece can expose a royal piece only by
changing a square that some enemy way onto that piece reads. Where the way is a clear path, that
gives pins and evasions exactly; other ways have their squares watched. A move with effects on the
board is always played out, and so is every move under a rule set's own definition of legality.
"""

from collections.abc import Iterable
from functools import partial
from typing import Any

from chesslogic.engine.formulas import Formulas, Test
from chesslogic.engine.memo import Lazy, Memo
from chesslogic.engine.moves import EngineMove, Ruling, ruling
from chesslogic.engine.playing import play_out
from chesslogic.engine.state import CLOCK, MARKED, NUMBER, PROMOTED, TURN, UNMOVED, Layout, State, passed
from chesslogic.engine.tables import Candidate, Squad, Table, squads
from chesslogic.engine.threats import NEVER, Threats
from chesslogic.model.board import NOWHERE, bits, mask_of
from chesslogic.model.formula import Formula
from chesslogic.model.setup import Setup
from chesslogic.model.ways import Effect
from chesslogic.solver.actions import distinguishing
from chesslogic.solver.grounding import Grounder


class Engine:
    def __init__(self, grounder: Grounder, diagram: tuple[int, ...] = ()) -> None:
        book = self.book = grounder.book
        self.grounder, self.diagram = grounder, diagram
        self.layout = Layout(book)
        self.size, self.everywhere, self.cells = book.board.size, book.board.everywhere, self.layout.cells
        self.codes: tuple[list[int], list[int]] = ([], [])
        """By side, the codes met so far. The others cost nothing."""
        self.royal_codes = tuple(tuple(bits(book.royal_code_set & code_set)) for code_set in book.side_codes)
        self.tables: dict[int, Lazy[int, Table]] = {}
        """By code, then by origin."""
        self._squads: tuple[list[tuple[int, Memo[Squad]]], ...] = ([], [])
        self.rulings: dict[int, Ruling] = {}
        self.attachments: dict[str, Any] = {}
        """What later layers build on this engine, kept here so that it lives as long as it does."""
        self.threats = (Threats(self, shallow=False), Threats(self, shallow=True))
        self._exposed: tuple[State | None, int] = (None, -1)
        self.lines = self.threats[0].lines
        self.formulas = Formulas(self)
        self.tracks_promoted = book.tracks_promoted
        self.acts_after_capture = bool(book.after)
        self.acts_after_every_move = bool(book.counters) or any(c.mode == "after move" for c in book.after)
        self.own_legality = bool(book.rules_of("legal"))
        self.has_bans = self.own_legality or bool(book.rules_of("forbid"))
        self.preferences = len(book.rules_of("prefer"))
        self.prefers_captures_only = grounder.prefers_captures_only
        self.has_drops = bool(book.drops)
        alters = any(rule.effect <= Effect.PUT for clause in book.after for rule in clause.effects)
        self.tries_every_move = self.own_legality or bool(book.rules_of("check")) or alters
        self.checks = [self._optional(grounder.check(side)) for side in (0, 1)]
        self.stops = [self._optional(grounder.stop(side) or None) for side in (0, 1)]

    def _optional(self, formula: Formula | None) -> Test | None:
        return None if formula is None else self.formulas.test(formula)

    def admit(self, codes: Iterable[int]) -> None:
        for code in codes:
            if code and code not in self.tables:
                tables = self.tables[code] = Lazy(partial(Table, self, code))
                self.codes[code & 1].append(code)
                self._squads[code & 1].append((code, squads(tables)))
                for threats in self.threats:
                    threats.lines.clear()

    def state(self, setup: Setup) -> State:
        self.admit(sorted({*setup.cells, *setup.hands}))
        return self.layout.state(setup)

    def setup(self, state: State) -> Setup:
        return self.layout.setup(state, self.diagram)

    def make(self, before: State, move: EngineMove) -> State:
        if not move.plan:
            return play_out(self, before, move)[0]
        code, lands, side, origin, target, from_bit, to_bit, both, marks, ticks, ticks_taking = move.plan
        state = before[:]
        if victim := state[target]:
            if self.acts_after_capture or victim & 1 == side:
                return play_out(self, before, move)[0]
            state[victim] ^= to_bit
            state[1 - side] ^= to_bit
            ticks = ticks_taking
        state[code] ^= from_bit
        state[lands] ^= to_bit
        state[side] ^= both
        state[origin] = 0
        state[target] = lands
        state[TURN] = 1 - side
        state[MARKED] = marks
        state[CLOCK] = ticks and state[CLOCK] + 1
        state[NUMBER] += side
        if state[UNMOVED] & both:
            state[UNMOVED] &= ~both
        if self.tracks_promoted:
            promoted = state[PROMOTED]
            state[PROMOTED] = promoted & ~both | (to_bit if lands != code or promoted & from_bit else 0)
        return state

    def royals(self, state: State, side: int) -> int:
        royals = 0
        for code in self.royal_codes[side]:
            royals |= state[code]
        return royals

    def in_check(self, state: State, side: int) -> bool:
        if own_rule := self.checks[side]:
            return own_rule(state)
        royals = self.royals(state, side)
        while royals:
            square = royals.bit_length() - 1
            if self.threats[0].attacked(state, square, 1 - side):
                return True
            royals ^= 1 << square
        return False

    def exposure(self, state: State) -> int:
        """The squares whose change could expose the side to move; all, -1, if it may be in check.

        The last answer is kept, since a replay asks about check and then plays the next move.
        """
        if state is not self._exposed[0]:
            occupied, watched = state[0] | state[1], -self.tries_every_move
            for royal in self.royal_codes[state[TURN]]:
                left = state[royal]
                watched |= left
                while left:
                    square = left.bit_length() - 1
                    left ^= 1 << square
                    for code, origins, paths in self.lines[royal][square]:
                        found = state[code] & origins
                        while found:
                            bit = found & -found
                            found ^= bit
                            path = paths[bit]
                            if type(path) is not int:
                                watched |= -1 if path.holds(state, occupied) else path.reads
                            elif not (blockers := path & occupied) & blockers - 1:
                                watched |= blockers or -1
            self._exposed = (state, watched)
        return self._exposed[1]

    def captures(self, state: State, move: EngineMove) -> bool:
        if move.changes and not move.plan:
            return bool(play_out(self, state, move)[1])
        return bool(state[1 - state[TURN]] & move.to_bit)

    def tried(self, before: State, move: EngineMove, nested: bool = False) -> State | None:
        """The next state, if no rule objects to a move that its way allows."""
        side, victim = before[TURN], before[self.cells + move.action.target]
        if (
            move.plan
            and move.promotion is None
            and not (victim and (self.acts_after_capture or victim & 1 == side))
        ):
            state, captured = self.make(before, move), victim != 0
            harms_royalty = victim in self.royal_codes[1 - side]
        else:
            state, victims = play_out(self, before, move)
            captured = bool(victims)
            harms_royalty = not self.own_legality and (
                any(before[self.cells + square] in self.royal_codes[1 - side] for square in victims)
                or self.royals(state, side).bit_count() < self.royals(before, side).bit_count()
            )
        if not self.own_legality and (harms_royalty or self.in_check(state, side)):
            return None
        if move.bannable:
            banned = (ruling(self, move.action, captured, True) if nested else move.rulings[captured]).banned
            if banned and banned(state):
                return None
        return state

    def is_stopped(self, state: State) -> bool:
        stop = self.stops[state[TURN]]
        return stop is not None and stop(state)

    def legal(self, state: State) -> list[EngineMove]:
        return [] if self.is_stopped(state) else self.unopposed(state)

    def unopposed(self, state: State, nested: bool = False) -> list[EngineMove]:
        """The legal moves, endings aside. This is the hot loop; see the module's note for its idea."""
        side = state[TURN]
        own, enemy = state[side], state[1 - side]
        occupied = own | enemy
        if not self.own_legality:
            for code in self.royal_codes[1 - side]:
                enemy &= ~state[code]
        size = self.size
        free = self.everywhere ^ occupied
        anywhere = open_ = free | enemy << size
        royals = watched = 0
        pins: dict[int, int] = {}
        if not self.tries_every_move:
            lines = self.lines
            for royal in self.royal_codes[side]:
                left = state[royal]
                royals |= left
                while left:
                    square = left.bit_length() - 1
                    left ^= 1 << square
                    for code, origins, paths in lines[royal][square]:
                        found = state[code] & origins
                        while found:
                            bit = found & -found
                            found ^= bit
                            path = paths[bit]
                            if type(path) is not int:
                                watched |= -1 if path.holds(state, occupied) else path.reads
                            elif not (blockers := path & occupied):
                                open_ &= path | (path | bit) << size
                            elif blockers & own == blockers and not blockers & blockers - 1:
                                pins[blockers] = pins.get(blockers, -1) & (path | (path | bit) << size)

        moves: list[EngineMove] = []
        specials: tuple[Candidate, ...] = ()
        marked = state[MARKED] | 1 << size
        easy = ~royals
        for bit, allowed in pins.items():
            if bit & easy:
                easy ^= bit
                square = bit.bit_length() - 1
                table = self.tables[state[self.cells + square]][square]
                specials += table.specials
                for mask, reach, lists in table.units:
                    moves += lists[reach[occupied & mask] & open_ & allowed]
        for code, by_squares in self._squads[side]:
            if squares := state[code] & easy:
                steady, varying, wake, sleeping = by_squares[squares]
                for most, lists in steady:
                    if found := most & open_:
                        moves += lists[found]
                for most, mask, reach, lists in varying:
                    if most & open_:
                        moves += lists[reach[occupied & mask] & open_]
                if wake & marked:
                    specials += sleeping
        if self.has_drops:
            for code in self.codes[side]:
                if state[self.layout.hands + code]:
                    table = self.tables[code][NOWHERE]
                    specials += table.specials
                    for test, mask, lists in table.drops:
                        if open_ & mask and (test is None or test(state)):
                            moves += lists[open_ & mask]
        if self.tries_every_move:
            moves = [move for move in moves if self.tried(state, move, nested)]
        elif watched:
            moves = [move for move in moves if not move.touches & watched or self.tried(state, move, nested)]

        left = royals
        while left:
            square = left.bit_length() - 1
            left ^= 1 << square
            code = state[self.cells + square]
            table = self.tables[code][square]
            specials += table.specials
            alone, lifted = royals == 1 << square, occupied ^ 1 << square
            for mask, reach, lists in table.units:
                for move in lists[reach[occupied & mask] & anywhere]:
                    safe = self._is_safe(state, move, lifted) if alone else None
                    if safe or (safe is None and self.tried(state, move, nested)):
                        moves.append(move)
        if self.has_bans and not self.tries_every_move:
            moves = [move for move in moves if not move.bannable or self.tried(state, move, nested)]

        twins = False
        for empty, needs_marked, unmoved, test, move in specials:
            if empty & occupied or needs_marked & ~marked or unmoved & ~state[UNMOVED]:
                continue
            if not test(state):
                continue
            safe = None
            if move.partner_lands and royals == 1 << move.action.origin and not move.bannable:
                vacated = occupied & ~(royals | 1 << move.action.partner)
                safe = (
                    None
                    if vacated & move.partner_lands
                    else self._is_safe(state, move, vacated | move.partner_lands)
                )
            if safe or (safe is None and self.tried(state, move, nested)):
                moves.append(move)
                twins |= move.has_twin
        if self.preferences:
            moves = self._preferred(state, moves)
        return self._without_twins(state, moves) if twins else moves

    def can_move(self, state: State) -> bool:
        """Whether `unopposed` has any move. A lone royal piece's step usually settles it."""
        royals = self.royals(state, state[TURN])
        if not self.tries_every_move and not self.has_bans and royals.bit_count() == 1:
            occupied, square = state[0] | state[1], royals.bit_length() - 1
            for mask, reach, lists in self.tables[state[self.cells + square]][square].units:
                for move in lists[reach[occupied & mask] & self.everywhere & ~occupied]:
                    if self._is_safe(state, move, occupied ^ royals):
                        return True
        return bool(self.unopposed(state))

    def _is_safe(self, state: State, move: EngineMove, lifted: int) -> bool | None:
        """Whether a lone royal piece may make a plain move; None if occupancy alone can't tell."""
        action = move.action
        for code, origins, paths in self.lines[action.lands][action.target]:
            found = state[code] & origins
            while found:
                bit = found & -found
                found ^= bit
                path = paths[bit]
                if type(path) is int:
                    if not path & lifted:
                        return False
                elif path.by_occupancy is None:
                    return None
                elif path.by_occupancy(lifted):
                    return False
        return True

    def _preferred(self, state: State, moves: list[EngineMove]) -> list[EngineMove]:
        if self.prefers_captures_only:
            enemy = state[1 - state[TURN]]
            return [m for m in moves if (m.to_bit & enemy if m.plan else self.captures(state, m))] or moves
        played = [(move, *play_out(self, state, move)) for move in moves]
        for at in range(self.preferences):
            played = [p for p in played if p[0].rulings[bool(p[2])].preferred[at](p[1])] or played
        return [move for move, _, _ in played]

    def _without_twins(self, state: State, moves: list[EngineMove]) -> list[EngineMove]:
        """Two routes with one result are one move; two results under one name get a suffix each."""
        layout = self.layout
        alike: dict[str, dict[tuple[tuple[int, ...], ...], EngineMove]] = {}
        for move in moves:
            if move.has_twin:
                after = self.setup(self.make(state, move))
                alike.setdefault(move.uci(), {}).setdefault((after.cells, after.hands), move)
        kept = [move for move in moves if not move.has_twin]
        cells = state[layout.cells : layout.hands]
        for group in alike.values():
            results = [
                (
                    mask_of(at for at, code in enumerate(result[0]) if code != cells[at]) & ~move.touches,
                    result,
                )
                for result, move in group.items()
            ]
            for via, move in zip(distinguishing(self.book, results), group.values(), strict=True):
                kept.append(EngineMove(self, move.action, via) if via else move)
        return kept

    def may_check(self, state: State, moves: list[EngineMove]) -> list[EngineMove]:
        """Those moves that might give check, found by the same shortcut as legality."""
        royals = self.royals(state, 1 - state[TURN])
        if self.tries_every_move or royals.bit_count() != 1:
            return moves
        square, watched = royals.bit_length() - 1, self.exposure(passed(state))
        direct = {code: paths for code, _, paths in self.lines[state[self.cells + square]][square]}
        return [m for m in moves if not m.plan or m.touches & watched or direct[m.plan[1]][m.to_bit] != NEVER]

    def perft(self, state: State, depth: int) -> int:
        """The number of leaves. Those of the last ply are counted, not played."""
        if depth <= 1:
            return len(self.legal(state)) if depth else 1
        make, legal = self.make, self.legal if any(self.stops) else self.unopposed
        if depth == 2:
            return sum([len(legal(make(state, move))) for move in legal(state)])
        return sum([self.perft(make(state, move), depth - 1) for move in legal(state)])
