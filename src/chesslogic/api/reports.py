"""Answers about a position, each as JSON and as text. Imports are late so that a short job pays only for what it uses."""

import json
from collections.abc import Callable, Iterable, Sequence
from itertools import takewhile
from typing import Any, NamedTuple

from chesslogic.api.game import Game
from chesslogic.api.position import Position
from chesslogic.api.rule_set import RuleSet
from chesslogic.explain import checks
from chesslogic.model.board import SIDE_NAMES
from chesslogic.model.explanation import Explanation, Reason
from chesslogic.model.move import Move
from chesslogic.model.source import Source
from chesslogic.syntax.queens import is_queens_puzzle, parse_queens


class Report(NamedTuple):
    data: Any
    lines: Sequence[str]
    notes: Sequence[str] = ()
    """What is worth saying beside the lines."""

    def because(self, reasons: Sequence[Reason]) -> "Report":
        why = [reason.as_json() for reason in reasons]
        return Report(self.data | {"why": why}, [*self.lines, *map(str, reasons)])


def moves(
    game: Game, origin: str | None = None, uci: bool = False, with_data: bool = True, with_notes: bool = True
) -> Report:
    """The legal moves, or those from one square. A bare list is much quicker than its data and its notes."""
    position = game.position
    origin = origin and square_name(position, origin)
    legal = sorted((move for move in position.legal_moves() if not origin or move.origin == origin), key=str)
    outcome = game.outcome(claim=True) if with_data or with_notes else None
    is_claim = bool(outcome and outcome != game.outcome())
    notes = [f"{'a player may claim' if is_claim else 'the game is over'}: {outcome}"] if outcome else []
    if not with_data:
        return Report({}, [move.uci() if uci else position.san(move) for move in legal], notes)
    listed = [move_data(position, move) for move in legal]
    ending = outcome and {"result": outcome.result, "reason": outcome.reason, "claim": is_claim}
    data = {"fen": position.fen(), "moves": listed, "outcome": ending}
    return Report(data, [each["uci" if uci else "san"] for each in listed], notes)


def move_data(position: Position, move: Move) -> dict[str, Any]:
    return {"uci": move.uci(), "san": position.san(move)} | ({"path": move.path} if move.stops else {})


def line_data(position: Position, moves: Iterable[Move]) -> tuple[list[dict[str, Any]], str]:
    """As data and as movetext, for as long as there is a legal move."""
    game, listed = Game(position), []
    for move in takewhile(lambda _: game.position.legal_moves(), moves):
        listed.append(move_data(game.position, move))
        game.play(move)
    return listed, game.movetext()


def square_name(position: Position, square: str) -> str:
    """As the board spells it."""
    board = position.context.ruleset.board
    return board.names[board.square(square)]


def explained(key: str, explanation: Explanation) -> Report:
    """The data has whether it holds under `key`."""
    report = Report({key: explanation.holds, "answer": explanation.summary}, [])
    return report.because(explanation.reasons)._replace(lines=[str(explanation)])


def check(
    position: Position,
    puzzle: bool | None = None,
    why: bool = False,
    with_checkers: bool = True,
    in_a_list: bool = False,
) -> Report:
    """`in_a_list` of positions, a reason is one line, and it pays to compile the kernel to rule out a check."""
    if in_a_list:
        position = Position(position.rules, position.reading, puzzle)
    solver, is_safe = position.context.solver, in_a_list and not position.is_check()
    checks.require_royal(solver, position.reading, puzzle)
    subject, lines = position.subject(), [checks.NO_CHECK] if is_safe else position.checks()
    given = checks.checks_given(solver, subject) if with_checkers and not is_safe else []
    checkers = [_attack(position, subject, *each) for each in given]
    report = Report({"check": lines != [checks.NO_CHECK], "answer": lines, "checkers": checkers}, lines)
    report = report.because(position.why_check().reasons) if why else report
    return report._replace(lines=[" ".join(line.split()) for line in report.lines]) if in_a_list else report


def attackers(
    position: Position, square: str | None = None, puzzle: bool | None = None, why: bool = False
) -> Report:
    """Those of a square, or else of the royal pieces."""
    subject, solver = position.subject(), position.context.solver
    setup = subject.setup
    if square:
        targets = [(solver.ruleset.board.square(square), by) for by in (0, 1)]
    else:
        checks.require_royal(solver, position.reading, puzzle)
        targets = [(royal, 1 - side) for side in subject.sides for royal in solver.royals(setup, side)]
    pairs = [(origin, target, by) for target, by in targets for origin in setup.squares_of(by)]
    found = [
        _attack(position, subject, *pair) for pair in pairs if solver.attack(setup, *pair[:2], by=pair[2])
    ]
    lines = []
    for side in (SIDE_NAMES[by] for by in sorted({by for _, by in targets})):
        own = [f"{each['piece']} {each['square']}" for each in found if each["side"] == side.lower()]
        lines.append(f"{side}: {', '.join(dict.fromkeys(own)) or 'none'}")
    report = Report({"attackers": found}, lines or ["none"])
    return report.because(checks.attack_reasons(solver, setup, pairs)) if why else report


def _attack(position: Position, subject: checks.Subject, origin: int, target: int, by: int) -> dict[str, str]:
    ruleset = position.context.ruleset
    return {
        "side": SIDE_NAMES[by].lower(),
        "piece": ruleset.piece_of(subject.setup.cells[origin]).name,
        "square": ruleset.board.names[origin],
        "target": ruleset.board.names[target],
    }


def queens(rules: RuleSet, source: Source, why: bool = False) -> Report | None:
    """The queens that attack the king; None if the text is no queens puzzle."""
    if not is_queens_puzzle(source.text):
        return None
    from chesslogic.explain.queens import QueensPuzzle

    puzzle = QueensPuzzle(rules.context, *parse_queens(source))
    found = puzzle.attackers()
    report = Report({"attackers": found}, [json.dumps(found, separators=(",", ":"))])
    return report.because(puzzle.reasons()) if why else report


def valid(rules: RuleSet, previous: str, following: str, why: bool = False) -> Report:
    explanation = rules.why_valid(previous, following) if why else None
    holds = rules.valid(previous, following) if explanation is None else explanation.holds
    report = Report({"valid": holds}, [str(holds).lower()])
    return report if explanation is None else report.because(explanation.reasons)


def perft(
    position: Position, depth: int, by_move: bool, on_move: Callable[[int], None], **how: Any
) -> Report:
    """`by_move` adds the count under each move, and `on_move` hears how many are done. `how` is `native` and `jobs`."""
    from chesslogic.runtime.perft import divide

    counts = {}
    for move, count in divide(*position.playable(), depth, **how) if depth else ():
        counts[move.uci()] = count
        on_move(len(counts))
    counts, total = dict(sorted(counts.items())), sum(counts.values()) if depth else 1
    data = {"depth": depth, "nodes": total} | ({"divide": counts} if by_move else {})
    return Report(data, [*(f"{move}: {count}" for move, count in counts.items() if by_move), str(total)])


def best(game: Game, **limits: Any) -> Report:
    """The keywords are those of `Game.best`."""
    advice = game.best(**limits)
    listed, movetext = line_data(game.position, advice.line)
    data = {
        **listed[0],
        "score": None if advice.plies_to_end else advice.score,
        "result": ("win" if advice.score > 0 else "loss") if advice.plies_to_end else None,
        "plies_to_end": advice.plies_to_end,
        "line": listed,
        "depth": advice.depth,
        "nodes": advice.nodes,
    }
    lines = [
        listed[0]["san"],
        f"score: {advice.score_in_words(game.position.turn)}",
        f"line: {movetext}",
        f"depth {advice.depth}, {advice.nodes:,} nodes",
    ]
    return Report(data, lines, [f"the game is over: {outcome}"] if (outcome := game.outcome()) else [])


def ask(game: Game, text: str) -> Report:
    question = game.position.rules.question(text)
    value, lines = game.answer(question)
    notes = [] if lines else ["no binding satisfies the query"]
    return Report({"bindings" if question.query.steps else "value": value}, lines, notes)
