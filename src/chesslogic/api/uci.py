"""The Universal Chess Interface, for any rule set. One thread reads commands while others compile and search."""

import math
import threading
import time
from collections.abc import Callable, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from importlib.metadata import version
from itertools import dropwhile, pairwise, takewhile
from pathlib import Path

from chesslogic.api.rule_set import RuleSet, load
from chesslogic.authoring import catalogue
from chesslogic.formats.context import Context, context_of
from chesslogic.formats.pgn.variants import with_castling
from chesslogic.language import library
from chesslogic.model.board import SIDE_NAMES
from chesslogic.model.errors import ChessLogicError, MoveError
from chesslogic.model.source import Source, printable
from chesslogic.queries.worlds import EndingWorld
from chesslogic.runtime.history import GameHistory, Ply
from chesslogic.runtime.moves import EngineMove
from chesslogic.search.alphabeta.driver import Budget, Searcher, SearchResult
from chesslogic.search.alphabeta.game import named_line
from chesslogic.search.alphabeta.opponent import Opponent, opponent_for
from chesslogic.search.problems.solver import shortest_win
from chesslogic.search.replay.matcher import played
from chesslogic.system import cancellation

_NUMBERS = ("wtime", "btime", "winc", "binc", "byoyomi", "movestogo", "depth", "nodes", "mate", "movetime")
_GO_WORDS = (*_NUMBERS, "searchmoves", "ponder", "infinite")
_SPINS = {"Hash": (16, 1, 4096), "Move Overhead": (20, 0, 5000)}
_MOVES_AHEAD = 30
_POLL_SECONDS = 0.002


def budget_of(given: dict[str, int], turn: int, overhead: int) -> Budget:
    """What `go` asks for. Its times are in milliseconds."""
    depth = given.get("depth", 4 * given["mate"] if "mate" in given else None)
    depth, nodes = (None if each is None else max(1, each) for each in (depth, given.get("nodes")))
    limits = Budget(None, depth, nodes)
    left, extra = given.get("wb"[turn] + "time"), given.get("byoyomi", 0)
    if "movetime" in given:
        asked = given["movetime"] - min(overhead, given["movetime"] // 10)
        on_clock = math.inf if left is None else 0.9 * left + extra - overhead
        return limits._replace(seconds=max(1, min(asked, on_clock)) / 1000)
    if left is None:
        return limits
    usual = left / min(_MOVES_AHEAD, max(1, given.get("movestogo") or _MOVES_AHEAD))
    usual += 0.7 * given.get("wb"[turn] + "inc", 0) + extra
    most = max(1, min(3 * usual, 0.6 * left + extra) - overhead)
    enough = max(1, min(most, 0.6 * usual - overhead))
    return limits._replace(seconds=most / 1000, enough_seconds=enough / 1000)


@dataclass
class _Search:
    """The work of one `go`. It began when the client's clock did."""

    searcher: Searcher
    root: Ply
    budget: Budget
    among: list[EngineMove]
    began: float
    say: Callable[[str], None]
    stopped: threading.Event = field(default_factory=threading.Event)

    def stop(self) -> None:
        self.stopped.set()
        self.searcher.stop()

    def _has_spent(self, share: float) -> bool:
        seconds = self.budget.enough_seconds or self.budget.seconds or math.inf
        return time.perf_counter() - self.began > share * seconds

    def best_line(self, compiling: Future[bool]) -> tuple[list[str], int]:
        """With its score as moves to mate, or 0. Machine code that is not ready in good time is done without."""
        while not (compiling.done() or self._has_spent(0.5) or self.stopped.wait(_POLL_SECONDS)):
            pass
        if compiling.done() and compiling.result():
            self.searcher.go_native()
        budget = self.budget.less(time.perf_counter() - self.began)
        result = self.searcher.choose(self.root, budget, self.among, self._inform)
        return self._line(result), _moves_to_mate(result)

    def mating_line(self, compiling: Future[bool], moves: int, native: bool | None) -> list[str]:
        """The problem solver misses no mate, but the usual search finds most long ones sooner. So they race."""
        with ThreadPoolExecutor(1) as pool:
            solving = pool.submit(self._solve, moves, native)
            try:
                line, mate = self.best_line(compiling)
                if 0 < mate <= moves or not (solution := solving.result()):
                    return line
            finally:
                self.stop()
        milliseconds, mate = int(1000 * (time.perf_counter() - self.began)), (len(solution) + 1) // 2
        self.say(f"info depth {len(solution)} score mate {mate} time {milliseconds} pv {' '.join(solution)}")
        return solution

    def _solve(self, moves: int, native: bool | None) -> list[str] | None:
        context, engine = self.searcher.opponent.context, self.searcher.engine
        keys = {move.uci() for move in self.among or engine.legal(self.root.state)}
        solve = partial(shortest_win, context, engine.setup(self.root.state), moves, native=native)
        with suppress(TimeoutError):
            while line := solve(among=keys, given_up=lambda: self.stopped.is_set() or self._has_spent(1)):
                if self._stands(line):
                    self.stop()
                    return line
                keys.remove(line[0])
        return None

    def _stands(self, line: list[str]) -> bool:
        """A problem has no clock and no past, so the game may end sooner, on the line or by another defence."""
        context, engine, ply = self.searcher.opponent.context, self.searcher.engine, self.root
        history, attacker = GameHistory(engine), ply.state[engine.turn_at]

        def is_escape(ply: Ply) -> bool:
            may_claim = ply.state[engine.turn_at] != attacker
            outcome = context.referee.outcome(EndingWorld(context, engine, ply, history), may_claim)
            return outcome is not None and outcome.winner != SIDE_NAMES[attacker].lower()

        for text in line:
            defences = () if ply.state[engine.turn_at] == attacker else engine.legal(ply.state)
            others = [Ply(engine.make(ply.state, move), move, ply) for move in defences]
            move, state = context.notation(engine).play(ply.state, text)
            ply = Ply(state, move, ply)
            if any(map(is_escape, [ply, *others])):
                return False
        return True

    def _line(self, result: SearchResult) -> list[str]:
        return [move.uci() for move in named_line(self.searcher.engine, self.root.state, result.numbers)]

    def _inform(self, result: SearchResult) -> None:
        mate = _moves_to_mate(result)
        self.say(
            f"info depth {max(1, result.depth)} score {f'mate {mate}' if mate else f'cp {result.score}'} "
            f"nodes {result.nodes} nps {int(result.nodes / max(result.seconds, 1e-6))} "
            f"time {int(1000 * result.seconds)} pv {' '.join(self._line(result))}"
        )


def _moves_to_mate(result: SearchResult) -> int:
    """Negative for the side that loses."""
    moves = ((result.plies_to_end or 0) + 1) // 2
    return moves if result.score > 0 else -moves


class Server:
    """`rules` are the default of the option `UCI_Variant`, which also takes any shipped game."""

    def __init__(self, rules: RuleSet, write: Callable[[str], None], native: bool | None = None) -> None:
        self._default, self._write, self._native = rules, write, native
        name = "+".join(Path(part).name.removesuffix(".rules") for part in rules.name.split("+"))
        self._default_name = "_".join(name.rpartition(":")[2].split())
        self._variant = self._default_name
        self._castles_freely = False
        self._spins = {option: default for option, (default, _, _) in _SPINS.items()}
        self._context: Context | None = None
        self._searcher: Searcher | None = None
        self._ply: Ply | None = None
        self._described: tuple[str, list[str]] | None = ("start", [])
        """The first position and the moves, as last given. None after an error in them."""
        self._compiler = ThreadPoolExecutor(1)
        self._compiling: Future[bool] = Future()
        """Gives whether the searcher's machine code is there."""
        self._last_command = ""
        self._unanswered_seconds = 0.0
        """Spent on commands since the last answer. The next `go` may have been waiting all that time."""
        self._thread: threading.Thread | None = None
        """Only `go` waits for it. What else is ordered meanwhile applies to the next, so `stop` is still read."""
        self._search: _Search | None = None
        self._is_endless = False
        self._released = threading.Event()
        """Set once a search may give its answer."""
        self._pondered: Budget | None = None
        self._alarm: threading.Timer | None = None
        self._writing = threading.Lock()

    def _say(self, line: str) -> None:
        with self._writing:
            self._write(" ".join(printable(line).split()))

    def serve(self, lines: Iterable[str]) -> None:
        commands: dict[str, Callable[[list[str]], None]] = {
            "uci": self._introduce,
            "isready": self._get_ready,
            "setoption": self._set_option,
            "ucinewgame": self._new_game,
            "position": self._position,
            "go": self._go,
            "stop": lambda _: self._finish(stop=True),
            "ponderhit": self._ponder_hit,
            "debug": lambda _: None,
        }
        try:
            for line in lines:
                # The protocol has unknown words passed over.
                words = list(dropwhile(lambda word: word not in (*commands, "quit"), line.split()))
                if words[:1] == ["quit"]:
                    return
                began = time.perf_counter()
                try:
                    if words:
                        commands[words[0]](words[1:])
                    elif line.strip():
                        raise ChessLogicError(f"there is no command '{line.split()[0]}'")
                except ChessLogicError as error:
                    self._complain(error)
                self._last_command = "".join(words[:1])
                if self._last_command in ("uci", "isready", "go", "stop"):
                    self._unanswered_seconds = 0
                else:
                    self._unanswered_seconds += time.perf_counter() - began
            self._finish()
        finally:
            self._finish(stop=True)
            self._searcher = None
            self._compiler.shutdown()

    def _complain(self, error: ChessLogicError) -> None:
        place = f"{error.span.place}: " if error.span else ""
        self._say(f"info string error: {place}{error.message}")

    def _introduce(self, _: list[str]) -> None:
        games = catalogue.names(catalogue.Group.GAME)
        aliases = [alias for alias, name in library.aliases().items() if name in games]
        variants = [*dict.fromkeys([self._default_name, *games, *aliases])]
        self._say(f"id name chesslogic {version('chesslogic')}")
        self._say("id author the chesslogic authors")
        self._say(f"option name UCI_Variant type combo default {' var '.join([variants[0], *variants])}")
        self._say("option name UCI_Chess960 type check default false")
        self._say("option name Ponder type check default false")
        for option, (default, least, most) in _SPINS.items():
            self._say(f"option name {option} type spin default {default} min {least} max {most}")
        self._say("uciok")

    def _get_ready(self, _: list[str]) -> None:
        """Wait for the compiler, unless a game is beginning: some clients have then started the clock already."""
        try:
            if not self._is_searching() and self._described and self._rules().ruleset.start:
                searcher, ply = self._follow(*self._described)
                for move in searcher.engine.legal(ply.state)[:1]:  # Reading a first move loads the parser.
                    self._rules().notation(searcher.engine).play(ply.state, move.uci())
                if self._last_command != "ucinewgame":
                    self._compiling.result()
        except ChessLogicError as error:
            self._complain(error)
        self._say("readyok")

    def _set_option(self, words: list[str]) -> None:
        name, _, value = " ".join(words[1:]).partition(" value ")
        spin = next((option for option in _SPINS if option.lower() == name.lower()), None)
        if name.lower() == "uci_variant":
            self._variant, self._context, self._described = value, None, ("start", [])
            self._rules()
        elif name.lower() == "uci_chess960":
            self._castles_freely, self._context = value.lower() == "true", None
        elif spin:
            _, least, most = _SPINS[spin]
            if not (value.isdecimal() and len(value) < 10 and least <= int(value) <= most):
                raise ChessLogicError(f"{spin} is a whole number from {least} to {most}, not '{value}'")
            self._spins[spin], self._searcher = int(value), None
        elif name.lower() != "ponder":
            raise ChessLogicError(f"there is no option '{name}'")

    def _rules(self) -> Context:
        if self._context is None:
            self._searcher = None
            is_default = self._variant.lower() == self._default_name.lower()
            rules = self._default if is_default else load(self._variant)
            ruleset = rules.context.ruleset
            castles = any(piece.castles for piece in ruleset.pieces.values())
            is_changed = self._castles_freely and castles and not ruleset.castles_onto_partner
            self._context = context_of(with_castling(rules.recipe)) if is_changed else rules.context
        return self._context

    def _new_game(self, _: list[str]) -> None:
        """The table is cleared now, off the clock, unless a search is using it."""
        if self._is_searching():
            self._searcher = None
        elif self._searcher:
            self._searcher.forget()

    def _is_searching(self) -> bool:
        return bool(self._thread and self._thread.is_alive())

    def _position(self, words: list[str]) -> None:
        head = list(takewhile("moves".__ne__, words))
        if head != ["startpos"] and not (head[1:] and head[0] == "fen"):
            self._described = None
            raise ChessLogicError("`position` takes `startpos`, or `fen` and a FEN")
        self._follow(" ".join(head[1:]) or "start", words[len(head) + 1 :])

    def _follow(self, first: str, moves: list[str]) -> tuple[Searcher, Ply]:
        """Only the moves that were not in the last `position` are played."""
        known, self._described, context = self._described, None, self._rules()
        searcher, ply, old = self._searcher, self._ply, known[1] if known else []
        if not (searcher and ply and known == (first, moves[: len(old)])):
            setup = context.reader.read(Source("position", first)).setup
            opponent = opponent_for(context, context.engine(setup).compiled.piece_set, setup)
            if not searcher or searcher.opponent is not opponent:
                searcher = self._searcher = Searcher(opponent, False, self._spins["Hash"])
                self._compiling = self._compiler.submit(self._compile, opponent)
            ply, old = Ply(opponent.engine.state(setup)), []
        for text in moves[len(old) :]:
            move, state = played(searcher.engine, context.notation(searcher.engine).play, ply.state, text)
            if not move and searcher.engine.in_check(ply.state, ply.state[searcher.engine.turn_at]):
                raise MoveError(f"the null move {text} is not legal in check")
            ply = Ply(state, move, ply)
        self._searcher, self._ply, self._described = searcher, ply, (first, moves)
        return searcher, ply

    def _compile(self, opponent: Opponent) -> bool:
        """It gives up once other rules are chosen."""

        def is_unwanted() -> bool:
            searcher = self._searcher
            return searcher is None or searcher.opponent is not opponent

        with suppress(TimeoutError), cancellation.until(is_unwanted):
            return opponent.get_ready(self._native)
        return False

    def _go(self, words: list[str]) -> None:
        self._finish()
        began = time.perf_counter() - self._unanswered_seconds
        self._pondered, self._is_endless = Budget(), False
        self._released.clear()
        search, mate = None, 0
        try:
            given = {word: _number(word, text) for word, text in pairwise([*words, ""]) if word in _NUMBERS}
            search, mate = self._new_search(words, given, began), given.get("mate", 0)
        except ChessLogicError as error:
            self._complain(error)
        if "infinite" in words or "ponder" not in words:
            self._pondered = None
        if "infinite" not in words and "ponder" not in words and not self._is_endless:
            self._released.set()
        self._search = search
        self._thread = threading.Thread(
            target=self._answer, args=(search, self._compiling, mate), daemon=True
        )
        self._thread.start()
        if not search and self._released.is_set():
            self._finish()

    def _new_search(self, words: list[str], given: dict[str, int], began: float) -> _Search:
        if self._described is None:
            raise ChessLogicError("there is no position to search, since the last one was refused")
        searcher, ply = self._follow(*self._described)
        if not (legal := searcher.engine.legal_numbers(ply.state)[0]):
            raise MoveError("there is no legal move")
        listed = words[words.index("searchmoves") + 1 :] if "searchmoves" in words else []
        texts, among = list(takewhile(lambda word: word not in _GO_WORDS, listed)), []
        for text in texts:
            try:
                among.append(self._rules().notation(searcher.engine).play(ply.state, text)[0])
            except MoveError as error:
                self._complain(error)
        if texts and not among:
            raise MoveError("none of the moves to search is legal")
        budget = budget_of(given, ply.state[searcher.engine.turn_at], self._spins["Move Overhead"])
        if len(legal) == 1 and budget.enough_seconds:  # The clock is better kept for a choice.
            budget = budget._replace(depth=2)
        self._pondered, self._is_endless = budget, budget == Budget()
        if "ponder" in words or "infinite" in words:
            budget = budget._replace(seconds=None, enough_seconds=None)
        searcher.resume()
        return _Search(searcher, ply, budget, among, began, self._say)

    def _answer(self, search: _Search | None, compiling: Future[bool], mate: int) -> None:
        line = ["(none)"]
        try:
            if search and mate > 0:
                line = search.mating_line(compiling, mate, self._native)
            elif search:
                line = search.best_line(compiling)[0]
        except ChessLogicError as error:
            self._complain(error)
        finally:
            self._released.wait()
            self._say(f"bestmove {' ponder '.join(line[:2])}")

    def _ponder_hit(self, _: list[str]) -> None:
        budget, self._pondered = self._pondered, None
        if budget:
            self._released.set()
            if budget.seconds and self._search:
                self._alarm = threading.Timer(budget.enough_seconds or budget.seconds, self._search.stop)
                self._alarm.start()

    def _finish(self, stop: bool = False) -> None:
        """Wait for the search. One with no end of its own is stopped in any case."""
        if self._thread:
            if self._search and (stop or self._is_endless or not self._released.is_set()):
                self._search.stop()
            self._released.set()
            self._thread.join()
        if self._alarm:
            self._alarm.cancel()
            self._alarm.join()
        self._thread = self._search = self._pondered = self._alarm = None


def _number(name: str, text: str) -> int:
    with suppress(ValueError):
        return max(-(10**15), min(10**15, int(text)))
    raise ChessLogicError(f"`{name}` takes a whole number")
