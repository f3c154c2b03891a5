"""Running `test` blocks, each step through both the solver and the engine."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, NamedTuple

from chesslogic.authoring.unused import own_test_texts
from chesslogic.explain.diagrams import Diagram, Sign, moves_from
from chesslogic.explain.why import explain_move
from chesslogic.formats.context import Context, context_of
from chesslogic.formats.fen.operations import DIAGRAM, variable_texts
from chesslogic.formats.fen.pieces import piece_text, square_fields
from chesslogic.formats.fen.reader import Said
from chesslogic.formats.san.patterns import meant, pattern_of
from chesslogic.formats.sources import link
from chesslogic.language.queries import check_query
from chesslogic.model.errors import ChessLogicError, IllegalMoveError, RuleError
from chesslogic.model.setup import UNMOVED_BIT, Setup, code_of
from chesslogic.model.source import Span
from chesslogic.model.tags import DECIDED, RESULTS
from chesslogic.queries.questions import Question
from chesslogic.queries.worlds import EndingWorld
from chesslogic.runtime.history import GameHistory, Ply
from chesslogic.runtime.moves import EngineMove
from chesslogic.runtime.perft import divide
from chesslogic.runtime.states import State
from chesslogic.search.problems.worlds import SolvingWorld
from chesslogic.solver.referee import GameWorld
from chesslogic.solver.stages import Played
from chesslogic.syntax import tests, tree
from chesslogic.syntax.fen import print_rank
from chesslogic.syntax.moves import split_moves

SOLVER_PERFT_NODES = 700
"""The solver is slow, so it follows a perft count only as deep as this many leaves."""


class TestResult(NamedTuple):
    title: str
    span: Span
    """The test, or the step that failed."""
    failure: str | None = None
    diagrams: tuple[Diagram, ...] = ()
    setup: Setup | None = None
    """Where the play began that led to the failure."""
    moves: tuple[str, ...] = ()


class _Failure(Exception):
    def __init__(self, text: str, *diagrams: Diagram) -> None:
        self.text, self.diagrams = text, diagrams


def own_tests(rules: str | Path) -> tuple[Context | None, list[tree.TestText]]:
    """A rule set with its tests. A file of shared definitions, with no tests, need not be a whole game."""
    program = link(rules)
    if "board" not in program.settings and not own_test_texts(program):
        return None, []
    return context_of(program.recipe), own_test_texts(program)


def run_test(context: Context, test: tree.TestText) -> TestResult:
    run, span = _Run(context), test.span
    try:
        steps = tests.parse_steps(test.body)
        if all(step.form in ("position", "play") for step in steps):
            raise _Failure("this test asserts nothing")
        for step in steps:
            span = step.span
            run.take(step)
    except _Failure as failure:
        return TestResult(test.title, span, failure.text, failure.diagrams, run.first, tuple(run.played))
    except ChessLogicError as error:
        in_file = error.span is not None and error.span.source.name.strip() == span.source.name
        place = span._replace(start=error.span.start, end=error.span.end) if error.span and in_file else span
        message = error.message if in_file else str(error)
        return TestResult(test.title, place, message, (), run.first, tuple(run.played))
    return TestResult(test.title, test.span)


class _Run:
    """One method for each step of tests.lark."""

    def __init__(self, context: Context) -> None:
        self.context, self.ruleset, self.referee = context, context.ruleset, context.referee
        self.first: Setup | None = None
        self.played: list[str] = []

    def _begin(self, setup: Setup) -> None:
        self.engine = self.context.engine(setup)
        self.setup, self.ply = setup, Ply(self.engine.state(setup))
        self.game_history, self.first, self.played = GameHistory(self.engine), setup, []

    def take(self, step: tests.TestStep) -> None:
        """A test that gives no position of its own is about the start."""
        if self.first is None and step.form not in ("position", "picture"):
            self._begin(self.context.reader.start.setup)
        getattr(self, step.form)(step)

    def _agree(
        self,
        what: str,
        expected: Any,
        solver: Any,
        engine: Any,
        words: Callable[[Any], str] = str,
        signs: dict[int, Sign] | None = None,
    ) -> None:
        for judge, actual in (("solver", solver), ("engine", engine)):
            if actual != expected:
                by = "" if solver == engine else f" from the {judge}, which disagrees with the other"
                text = f"{what}: expected {words(expected)}, got {words(actual)}{by}"
                raise _Failure(text, Diagram(self.setup, signs or {}))

    def _find(self, text: str) -> tuple[list[Played], list[EngineMove]]:
        pattern, legal = pattern_of(self.ruleset, text), self.referee.legal_moves(self.setup)
        named = ((name, each.route.action, each) for name, each in legal.items())
        by_solver = meant(pattern, named, lambda played: bool(played.victims))
        return by_solver, self.context.notation(self.engine).candidates(self.ply.state, pattern)

    def _ends(self, text: str) -> dict[int, Sign]:
        """A written move's target, and its piece if only one fits."""
        setup, pattern = self.setup, pattern_of(self.ruleset, text)
        origins = [played.route.action.origin for played in self._find(text)[0]] or [
            square
            for square in setup.squares_of(setup.turn)
            if pattern.origins >> square & 1 and pattern.may_mean(setup.cells[square] >> 1)
        ]
        signs = {pattern.target: Sign.TARGET} | ({} if origins[1:] else dict.fromkeys(origins, Sign.SUBJECT))
        return {square: sign for square, sign in signs.items() if square in self.ruleset.board.cells}

    def _play(self, text: str) -> tuple[Setup, EngineMove, State]:
        (by_solver, by_engine), setup = self._find(text), self.setup
        if len(by_solver) != 1:
            raise _Failure(str(explain_move(self.context, setup, text)), Diagram(setup, self._ends(text)))
        self._agree(f"moves that {text} may mean", 1, 1, len(by_engine))
        after = self.engine.make(self.ply.state, by_engine[0])
        expected, fen = by_solver[0].after, self.context.writer.fen
        self._agree(f"after {text}", expected, expected, self.engine.setup(after), fen)
        return expected, by_engine[0], after

    def position(self, step: tests.TestStep) -> None:
        self._begin(self.context.reader.read(step.words["TEXT"][0].span).setup)

    def play(self, step: tests.TestStep) -> None:
        for text in split_moves(step.words["TEXT"][0].text):
            self.setup, move, after = self._play(text)
            self.ply = Ply(after, move, self.ply)
            self.played.append(move.uci())

    def picture(self, step: tests.TestStep) -> None:
        grid = self.context.reader.grid(step.words["PICTURE"][0].span)
        subjects = [square for square, cell in enumerate(grid.cells) if cell.sign == Sign.SUBJECT.value]
        if len(subjects) != 1:
            raise RuleError("a picture marks exactly one piece with @", step.span)
        (origin,), name, side = subjects, step.word("NAME"), step.word("SIDE")
        if bool(name) == bool(grid.cells[origin].symbol):
            raise RuleError("name the piece once: either after `picture`, or after the @", step.span)
        is_black = side is not None and side.text == "black"
        if name:
            kind = self.ruleset.find(f"({name.text})", RuleError, name.span).kind
            symbol = self.ruleset.symbols[code_of(kind, is_black)]
            grid.cells[origin] = grid.cells[origin]._replace(symbol=symbol)
        pictured = self.context.reader.from_grid(grid).setup
        if not pictured.cells[origin]:
            raise RuleError("the @ marks a piece, not a wall or a hole", grid.cells[origin].span)
        code = pictured.code_for(origin, is_black if side else pictured.turn)
        self._begin(pictured._replace(turn=code & 1))
        setup, state = self.setup, self.ply.state
        expected = {square for square, cell in enumerate(grid.cells) if cell.sign == Sign.TARGET.value}
        by_solver = [played.route.action for played in self.referee.unopposed(setup).values()]
        by_engine = [move.action for move in moves_from(self.engine, state, origin)]
        for judge, actions in (("solver", by_solver), ("engine", by_engine)):
            actual = {action.path[-1] for action in actions if action.origin == origin} - {origin}
            if actual != expected:
                pictures = (
                    Diagram(setup, dict.fromkeys(targets, Sign.TARGET) | {origin: Sign.SUBJECT}, caption)
                    for caption, targets in (("expected", expected), (f"actual ({judge})", actual))
                )
                raise _Failure(_difference(self._names(expected), self._names(actual)), *pictures)

    def _names(self, squares: Iterable[int]) -> set[str]:
        return {self.ruleset.board.names[square] for square in squares}

    def moves(self, step: tests.TestStep) -> None:
        setup, state, origin = self.setup, self.ply.state, step.word("NAME")
        texts = split_moves(step.words["TEXT"][0].text)
        refused = [text for text in texts if not self._find(text)[0]]
        expected = {self._play(text)[1].uci() for text in texts if text not in refused}
        square = origin and self.ruleset.board.square(origin.text)
        legal = self.referee.legal_moves(setup)
        by_solver = {name for name, played in legal.items() if square in (None, played.route.action.origin)}
        by_engine = {move.uci() for move in self.engine.legal(state) if square in (None, move.action.origin)}
        if refused or by_solver != expected:
            targets = [legal[name].route.action.path[-1] for name in by_solver ^ expected]
            targets += [pattern_of(self.ruleset, text).target for text in refused]
            why = f"; {explain_move(self.context, setup, refused[0])}" if refused else ""
            signs = {at: Sign.TARGET for at in targets if at in self.ruleset.board.cells}
            raise _Failure(_difference({*expected, *refused}, by_solver) + why, Diagram(setup, signs))
        self._agree("moves", expected, by_solver, by_engine, _listed)

    def legal(self, step: tests.TestStep) -> None:
        for text in self._some_moves(step):
            self._play(text)

    def illegal(self, step: tests.TestStep) -> None:
        because = step.word("TEXT", 1)
        for text in self._some_moves(step):
            by_solver, by_engine = ("legal" if found else "illegal" for found in self._find(text))
            signs = self._ends(text) if "legal" in (by_solver, by_engine) else None
            self._agree(text, "illegal", by_solver, by_engine, signs=signs)
            given = str(explain_move(self.context, self.setup, text)) if because else ""
            if because and because.text not in given:
                diagram = Diagram(self.setup, self._ends(text))
                raise _Failure(f'expected the reason "{because.text}", got: {given}', diagram)

    def _some_moves(self, step: tests.TestStep) -> list[str]:
        if moves := split_moves(step.words["TEXT"][0].text):
            return moves
        raise IllegalMoveError("name at least one move", step.span)

    def attackers(self, step: tests.TestStep) -> None:
        setup, state, board = self.setup, self.ply.state, self.ruleset.board
        target, squares = board.square(step.words["NAME"][0].text), board.cells
        expected = self._names(map(board.square, step.words["TEXT"][0].text.split()))
        by_solver = self._names(s for s in squares if self.context.solver.attack(setup, s, target))
        by_engine = self._names(s for s in squares if self.engine.attacks(state, s, target))
        signs = {board.square(name): Sign.ATTACKED for name in expected ^ by_solver} | {target: Sign.TARGET}
        self._agree("attackers", expected, by_solver, by_engine, _listed, signs)

    def check(self, step: tests.TestStep) -> None:
        setup, state = self.setup, self.ply.state
        found = self.context.solver.in_check(setup, setup.turn), self.engine.in_check(state, setup.turn)
        self._agree("check", step.word("NO") is None, *found, lambda check: "check" if check else "no check")

    def after(self, step: tests.TestStep) -> None:
        """Only what the test states is compared: see `_as_stated`."""
        move, word = step.words["TEXT"]
        reading, actual = self.context.reader.read(word.span), self._play(move.text)[0]
        expected = reading.setup
        wanted, found = (_as_stated(self.context, setup, reading.said) for setup in (expected, actual))
        if wanted != found:
            pictures = Diagram(expected, {}, "expected"), Diagram(actual, {}, "actual")
            raise _Failure(f"after {move.text}: expected {wanted}, got {found}", *pictures)

    def outcome(self, step: tests.TestStep) -> None:
        """Draws that may be claimed count."""
        result, reason = step.words["TEXT"][0], step.word("TEXT", 1)
        if result.text not in RESULTS:
            raise RuleError(f"an outcome is {', '.join(DECIDED)}, or * for none", result.span)
        worlds = (
            GameWorld(self.referee, self.setup, self.game_history.whole_history(self.ply)),
            EndingWorld(self.context, self.engine, self.ply, self.game_history),
        )
        found = (self.referee.outcome(world, claim=True) for world in worlds)
        texts = ["*" if each is None else str(each) if reason else each.result for each in found]
        self._agree("outcome", result.text + (f" ({reason.text})" if reason else ""), texts[0], texts[1])

    def perft(self, step: tests.TestStep) -> None:
        depth, expected = (int(word.text) for word in step.words["INT"])
        count = 1
        for plies in range(1, depth + 1):
            count = sum(leaves for _, leaves in divide(self.engine, self.ply.state, plies))
            if count > max(expected, 1) * 100 and plies < depth:
                raise _Failure(f"perft {depth}: expected {expected}, but depth {plies} already has {count}")
            if plies == 1 or (count <= SOLVER_PERFT_NODES and plies <= 6):
                self._agree(f"perft {plies}", count, self._solver_perft(self.setup, plies), count)
            if not count:
                break
        self._agree(f"perft {depth}", expected, count, count)

    def _solver_perft(self, setup: Setup, depth: int) -> int:
        moves = self.referee.legal_moves(setup).values()
        return len(moves) if depth == 1 else sum(self._solver_perft(each.after, depth - 1) for each in moves)

    def expect(self, step: tests.TestStep) -> None:
        text, span = step.words["TEXT"][0]
        question = Question(self.context, check_query(self.ruleset, span.source, (span.start, span.end)))
        world = SolvingWorld(self.context, self.engine, self.ply, self.game_history)
        node = question.query.as_condition()
        by_solver = self.context.solver.evaluators[0].value(node, world)
        self._agree(text, True, by_solver, question.evaluator.value(node, world))


def _as_stated(context: Context, setup: Setup, said: Said) -> str:
    """A FEN with only the fields, variables, unmoved flags and attributes' squares that were said."""
    ruleset, fen = context.ruleset, context.writer.fen(setup)
    optional, spoken_of = UNMOVED_BIT | square_fields(ruleset), dict(said.attributes)

    def text(square: int) -> str:
        piece = setup.piece_on(square) | UNMOVED_BIT * (setup.unmoved >> square & 1)
        return piece_text(ruleset, piece & ~(optional & ~spoken_of.get(square, 0)))

    placement, *rest = fen.split()
    ranks = "/".join(print_rank([text(square) for square in row]) for row in ruleset.board.rows())
    count = 5 + len(ruleset.counters)
    fields, operations = rest[:count], " ".join(rest[count:])
    diagram = operations.partition(";")[0] + ";"
    parts = [ranks + "".join(placement.partition("[")[1:]), *fields[: said.fields - 1]]
    parts += [diagram] * (DIAGRAM in said.opcodes and diagram.startswith(f"{DIAGRAM} "))
    parts += (text for text in variable_texts(ruleset, setup) if text[:-1].split()[0] in said.opcodes)
    return " ".join(parts)


def _listed(names: set[str]) -> str:
    return " ".join(sorted(names)) or "none"


def _difference(expected: set[str], actual: set[str]) -> str:
    parts = {"expected but not possible": expected - actual, "possible but not expected": actual - expected}
    return "; ".join(f"{what}: {_listed(names)}" for what, names in parts.items() if names)
