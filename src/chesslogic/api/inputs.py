"""Positions and moves as users give them: as text, in a file, or on standard input."""

import re
import sys
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

from chesslogic.api.game import Game
from chesslogic.api.position import Position
from chesslogic.api.rule_set import RuleSet, source_of
from chesslogic.explain.checks import warnings_of
from chesslogic.formats.fen.material import impossible_material
from chesslogic.model import limits
from chesslogic.model.board import SIDE_NAMES
from chesslogic.model.errors import IllegalMoveError, MoveError, PositionError
from chesslogic.model.source import Source
from chesslogic.syntax.foreign_notations import file_refusal
from chesslogic.syntax.problem_files import holds_problems
from chesslogic.system.files import decode, is_file, read_text

if TYPE_CHECKING:
    from chesslogic.api.solving import Solvable

Warn = Callable[[str], None]
_FILE_NAME = re.compile(r"(\.{0,2}|~)/\w[^\n]*|[^\n]*[^\W_]\.[a-z][a-z0-9]{1,4}")


def source_named(argument: str, limit: int = limits.FILE_BYTES) -> Source:
    """The file of that name if there is one, or else the text itself."""
    if argument != "start" and is_file(argument):
        return Source(argument, read_text(Path(argument), PositionError, limit))
    if _FILE_NAME.fullmatch(argument):
        raise PositionError(f"there is no file {argument}")
    return source_of(argument, "position")


def standard_input(limit: int = limits.FILE_BYTES) -> Source:
    data = sys.stdin.buffer.read(limit + 1)
    if len(data) > limit:
        raise PositionError(f"standard input is larger than the limit of {round(limit / 1e6)} MB")
    return Source("standard input", decode(data))


def input_lines() -> Iterator[str]:
    """Those of standard input, each as soon as it is there."""
    return map(decode, sys.stdin.buffer if sys.stdin else ())


def is_problem_file(source: Source) -> bool:
    return holds_problems(source.text)


def game_in(rules: RuleSet, source: Source, after: str, warn: Warn) -> Game:
    """From a position that is to be played, and so always has a side to move."""
    position = first_position(rules, source, warn)
    position = Position(position.rules, position.reading._replace(turn_given=True), puzzle=False)
    for warning in position.warnings():
        warn(warning)
    return played(position, after)


def position_in(rules: RuleSet, source: Source, after: str, warn: Warn, puzzle: bool | None) -> Position:
    """For a question about attacks. With no moves to play, it needs no side to move."""
    if after:
        return game_in(rules, source, after, warn).position
    position = first_position(rules, source, warn)
    reading, context = position.reading, position.context
    found = [] if reading.is_grid else warnings_of(context.solver, reading)
    if reading.start and not reading.turn_given and not puzzle:  # A FEN cut short is no problem's diagram.
        found += impossible_material(context.ruleset, reading.start, reading.setup)
    for warning in found:
        warn(warning)
    return Position(position.rules, reading, puzzle)


def problem_in(
    rules: RuleSet, source: Source, stipulation: str, twins: Sequence[str], warn: Warn
) -> "Solvable":
    """From a lone position."""
    reading = rules.context.reader.read(source)
    problem = Position(rules, reading).problem(stipulation, twins)
    for warning in warnings_of(rules.context.solver, reading._replace(turn_given=False)):
        warn(warning)
    if reading.turn_given and (turn := problem.diagram().setup.turn) != reading.setup.turn:
        parsed = problem.diagram().stipulation
        side, deed = (1 - turn, "has just moved in") if parsed.retractions else (turn, "begins")
        warn(f"{SIDE_NAMES[side]} {deed} {parsed}, whatever the position says")
    return problem


def first_position(rules: RuleSet, source: Source, warn: Warn) -> Position:
    """A file of problems gives its first diagram, whose rules are its own together with these."""
    if not is_problem_file(source):
        try:
            return Position(rules, rules.context.reader.read(source))
        except PositionError:
            if refusal := file_refusal(source.text):
                raise PositionError(f"{source.name}: {refusal}") from None
            raise
    from chesslogic.api.problem import problems_of

    problems = list(islice(problems_of(source, rules), 2))
    if not problems:
        raise PositionError(f"{source.name} holds no problem")
    if problems[1:]:
        warn(f"{source.name} holds several problems; this is about the first")
    return problems[0].position


def played(position: Position, moves: str, option: str = "--after") -> Game:
    """A move that is refused is an error with its number and the reason."""
    game = Game(position)
    for number, move in enumerate(position.moves_in(moves) if moves else (), 1):
        try:
            game.play(move)
        except MoveError as error:
            cause = game.position.why(move) if isinstance(error, IllegalMoveError) else error
            raise type(error)(f"move {number} of {option}: {cause}") from None
    return game
