"""The play that a search has found, written out as trees of moves."""

from collections.abc import Iterable, Iterator
from functools import cache, partial
from itertools import islice
from typing import NamedTuple

from chesslogic.formats.san.notation import MoveNotation
from chesslogic.runtime.moves import EngineMove
from chesslogic.runtime.states import State
from chesslogic.search.problems.driver import ProofSearch
from chesslogic.search.problems.records import Records
from chesslogic.search.problems.solutions import Path, Play, Wanted
from chesslogic.search.problems.state import ENDS, FAILS
from chesslogic.search.problems.steps import DONE, FAILED, Kind, Step


class Entry(NamedTuple):
    """A position, and the step that is to be taken from it: moves, BOTH, or an end."""

    state: State
    step: Step
    facts: int = 0
    is_short: bool = False
    """Whether a longer branch might have been taken."""


class Lines(NamedTuple):
    """One solution. It has several lines where the defender has a choice, or two things must be done."""

    paths: list[Path]
    is_short: bool = False
    goal: str = ""
    """The one that is reached already."""


class Turn(NamedTuple):
    """One side's last move of a ply, and where the rules let it move again, the moves before."""

    state: State
    move: EngineMove
    earlier: "Turn | None" = None

    @property
    def uci(self) -> str:
        return f"{self.earlier.uci} {self.move.uci()}" if self.earlier else self.move.uci()


class Variations:
    """Everywhere, `step` is that of the turn in question."""

    def __init__(self, search: ProofSearch, records: Records, notation: MoveNotation, wanted: Wanted) -> None:
        self.search, self.engine, self.notation, self._records = search, search.engine, notation, records
        self.wanted, self.depth = wanted, wanted.depth * wanted.variations
        self._moves_again = bool(self.engine.ruleset.rules_of("again"))

    def _legal(self, state: State, step: Step) -> list[EngineMove]:
        engine, slot = self.engine, self._records.leave_check(step)
        if slot is None:
            return engine.legal(state)
        lenient = engine.states.unpack(state)
        lenient.variables[slot] = 1
        return [
            move
            for move in engine.legal(engine.states.pack(lenient))
            if not engine.in_check(engine.make(state, move), step.side)
            or self.search.outcome(state, move, step).kind == ENDS
        ]

    def moves(self, state: State, step: Step) -> list[EngineMove]:
        return sorted(self._legal(state, step), key=EngineMove.uci)

    def turns(
        self, state: State, step: Step, moves: Iterable[EngineMove] | None = None, tries: bool = False
    ) -> Iterator[Turn]:
        """Those that begin with one of `moves`. Unless `tries` are wanted, one that is sure to fail may be left out."""
        firsts = (Turn(state, move) for move in (self.moves(state, step) if moves is None else moves))
        if not self._moves_again:
            return firsts
        return (turn for first in firsts for turn in self._completed(first, step, tries))

    def _completed(self, turn: Turn, step: Step, tries: bool) -> Iterator[Turn]:
        state, move, _ = turn
        after, turn_at = self.engine.make(state, move), self.engine.turn_at
        moves = self.moves(after, step) if after[turn_at] == state[turn_at] else []
        if not moves or (outcome := self.search.outcome(state, move, step).kind) == ENDS:
            yield turn
        elif outcome != FAILS or tries or step.resists:
            for each in moves:
                yield from self._completed(Turn(after, each, turn), step, tries)

    def passed(self, state: State) -> State | None:
        """The position with the other side to move, unless the side to move is in check."""
        is_checked = self.engine.in_check(state, state[self.engine.turn_at])
        return None if is_checked else self.engine.states.passed(state)

    def entries(self, state: State, step: Step, facts: int = 0, is_short: bool = False) -> Iterator[Entry]:
        """Where a step's choices lead. An end is given only if it is reached; other play may still fail."""
        while step is not FAILED:
            if step is not DONE and state[self.engine.turn_at] != step.side:
                if self.engine.in_check(state, 1 - step.side):
                    return
                state = self.engine.states.skipped(state)
            if step.kind is Kind.LENGTHS:
                yield from self.entries(state, step.test, facts, True)
                step = step.otherwise
            elif step.kind in (Kind.IF, Kind.EITHER):
                chosen = step.then if step.kind is Kind.IF else step.test
                step = chosen if self.search.holds(state, step.test, facts) else step.otherwise
            else:
                if step is DONE or step.is_move or self.search.holds(state, step, facts):
                    yield Entry(state, step, facts, is_short)
                return

    def parts(self, entries: Iterable[Entry]) -> Iterator[Entry]:
        """With both halves in place of each BOTH."""
        for entry in entries:
            if entry.step.kind is not Kind.BOTH:
                yield entry
                continue
            for step in (entry.step.test, entry.step.then):
                yield from self.parts(self.entries(entry.state, step, entry.facts, entry.is_short))

    def _after(self, turn: Turn, step: Step) -> tuple[bool, Iterator[Entry]]:
        """Whether it works, and what follows it."""
        kind, state, facts = self.search.outcome(turn.state, turn.move, step)
        if kind == ENDS:
            return True, iter([Entry(state, step.test if step.test.goal else DONE)])
        return kind != FAILS, self.entries(state, step.then, facts)

    def _play(self, turn: Turn, goal: str = "") -> Play:
        (state, move, earlier), write = turn, self.wanted.write
        san = self.notation.san(state, move)
        text = write(self.engine, state, move, san) if write else san
        if earlier:
            before = self._play(earlier)
            san, text = f"{before.san}/{san}", f"{before.text}/{text}"
        return Play(turn.uci, san, text=text, side=state[self.engine.turn_at], goal=goal)

    def written(self, entry: Entry, line: Iterable[int], goal: str) -> Lines:
        """A line that is known to reach its goal, from the numbers of its moves."""
        state, plays, late = entry.state, list[Play](), self.engine.game.late_flag
        for number in line:
            move = next(each for each in self.engine.legal(state) if each.number | late == number | late)
            plays.append(self._play(Turn(state, move)))
            state = self.engine.make(state, move)
        return Lines([(*plays[:-1], plays[-1]._replace(goal=goal))], entry.is_short)

    def _works(self, turn: Turn, step: Step) -> bool:
        return self.search.outcome(turn.state, turn.move, step).kind != FAILS

    def lines(self, entry: Entry) -> Iterator[Lines]:
        """Every solution, as whole lines."""
        state, step, facts, is_short = entry
        if step.kind is Kind.BOTH:
            found = (self.entries(state, each, facts) for each in (step.test, step.then))
            yield _joined(
                [lines for entries in found for each in entries for lines in self.lines(each)], is_short
            )
        elif not step.is_move:
            yield Lines([()], is_short, _sign(step))
        elif step.resists:
            turns = list(self.turns(state, step)) if self.search.holds(state, step) else []
            answers = (lines for turn in turns for lines in self.lines_from(turn, step, is_short))
            yield from [_joined(list(answers), is_short)] if turns[1:] else answers
        else:
            for quickest in islice(self._solvable(state, step), 1):
                for turn in self.turns(state, quickest):
                    yield from self.lines_from(turn, quickest, is_short)

    def lines_from(self, turn: Turn, step: Step, is_short: bool) -> Iterator[Lines]:
        """A line is over once the goal is reached or forced, so one that plays on from there is no solution."""
        works, entries = self._after(turn, step)
        if works and not (step.sooner and self._works(turn, step.sooner)):
            play = cache(partial(self._play, turn))
            for paths, has_less, goal in self.lines_of(entries):
                yield Lines([(play(goal), *rest) for rest in paths], is_short or has_less)

    def lines_of(self, entries: Iterable[Entry]) -> Iterator[Lines]:
        for entry in entries:
            has_short = False
            for lines in self.lines(entry):
                has_short |= lines.is_short
                yield lines
            if has_short and self.wanted.stops_on_short:
                return

    def needed(self, turn: Turn, step: Step) -> Step | None:
        """The shortest form of a step in which a turn works."""
        if not self._works(turn, step):
            return None
        return next(each for each in lengths(step) if self._works(turn, each))

    def main_line(self, turn: Turn, step: Step) -> list[str]:
        """The moves from a turn that works: the quickest attack against the longest defence."""
        line = turn.uci.split()
        while (entry := next(self._after(turn, step)[1])).step.is_move:
            if entry.step.resists:
                step = entry.step
                turn = max(self.turns(entry.state, step), key=partial(self._length, step=step))
            else:
                step, turn = next(self._quickest(entry.state, entry.step))
            line += turn.uci.split()
        return line

    def _length(self, defence: Turn, step: Step) -> int:
        state, step, *_ = next(self._after(defence, step)[1])
        return next(self._solvable(state, step)).plies if step.is_move else 0

    def attack(self, turn: Turn, step: Step, depth: int) -> Play:
        """A turn with its threats, and the defences that parry them but lose."""
        entries = list(self.parts(self._after(turn, step)[1]))
        play = self._play(turn, _sign(*(entry.step for entry in entries)))
        for entry in entries if depth else ():
            threats = self.threats(entry, depth - 1)
            replies = self.defences(entry, depth, threats)
            play = play._replace(threats=play.threats + threats, replies=play.replies + replies)
        return play

    def attempt(self, turn: Turn, step: Step) -> Play | None:
        """A turn that fails as a try, if few enough replies refute it."""
        entry = next(self._after(turn, step)[1], None)
        if entry is None or not entry.step.is_move:
            return None
        refutations = tuple(islice(self.refutations(entry), self.wanted.refutations + 1))
        if not 0 < len(refutations) <= self.wanted.refutations:
            return None
        play = self.attack(turn, step, self.depth)
        threats = play.threats if self.depth else self.threats(entry, 0)
        return play._replace(replies=(*refutations, *play.replies), threats=threats)

    def refutations(self, entry: Entry) -> Iterator[Play]:
        failing = (turn for turn in self.turns(entry.state, entry.step) if not self._works(turn, entry.step))
        return (self._play(turn)._replace(refutes=True) for turn in failing)

    def threats(self, entry: Entry, depth: int) -> tuple[Play, ...]:
        passed = self.passed(entry.state) if entry.step.resists else None
        return self._continuations(self.entries(passed, entry.step.then), depth) if passed else ()

    def _solvable(self, state: State, step: Step) -> Iterator[Step]:
        return (each for each in lengths(step) if self.search.holds(state, each))

    def _quickest(self, state: State, step: Step) -> Iterator[tuple[Step, Turn]]:
        """The turns that work in the fewest plies, each with the step of that length."""
        for quickest in islice(self._solvable(state, step), 1):
            turns = self.turns(state, quickest, self._legal(state, quickest))
            yield from ((quickest, turn) for turn in turns if self._works(turn, quickest))

    def _continuations(self, entries: Iterable[Entry], depth: int) -> tuple[Play, ...]:
        """Duals are listed, but only the first is followed."""
        attacks = (entry for entry in self.parts(entries) if entry.step.is_move)
        found = (each for entry in attacks for each in self._quickest(entry.state, entry.step))
        return tuple([self.attack(turn, step, depth * (not at)) for at, (step, turn) in enumerate(found)])

    def defences(self, entry: Entry, depth: int, threats: Iterable[Play] = ()) -> tuple[Play, ...]:
        found, threatened = [], {each.uci for each in threats}
        for turn in self.turns(entry.state, entry.step) if entry.step.is_move else ():
            works, following = self._after(turn, entry.step)
            entries = list(self.parts(following)) if works else []
            if works and not any(self._allows(each, threatened) for each in entries):
                play = self._play(turn, _sign(*(each.step for each in entries)))
                found.append(play._replace(replies=self._continuations(entries, depth - 1)))
        return tuple(found)

    def _allows(self, entry: Entry, threats: set[str]) -> bool:
        state, step, firsts = entry.state, entry.step, {threat.partition(" ")[0] for threat in threats}
        if not (threats and step.is_move):
            return False
        turns = self.turns(state, step, [move for move in self._legal(state, step) if move.uci() in firsts])
        return any(self._works(turn, step) for turn in turns if turn.uci in threats)


def lengths(step: Step) -> list[Step]:
    """The forms of an attack, shortest first."""
    found = [step]
    while found[-1].shorter:
        found.append(found[-1].shorter)
    return found[::-1]


def _sign(*steps: Step) -> str:
    """That of the last goal among them."""
    return next((step.goal.name for step in reversed(steps) if step.goal), "")


def _joined(solutions: list[Lines], is_short: bool) -> Lines:
    paths = list(dict.fromkeys(path for each in solutions for path in each.paths))
    return Lines(paths, is_short, next((each.goal for each in reversed(solutions) if each.goal), ""))
