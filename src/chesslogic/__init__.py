"""A declarative chess rule engine. The names in `__all__` are the public interface; the rest is private."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from chesslogic.model.errors import (
    AmbiguousMoveError,
    ChessLogicError,
    IllegalMoveError,
    MalformedMoveError,
    MoveError,
    PositionError,
    RuleError,
    TimeLimitError,
)
from chesslogic.model.explanation import Explanation
from chesslogic.model.move import Move, Outcome

if TYPE_CHECKING:
    from chesslogic.api.advice import Advice
    from chesslogic.api.batch import Batch
    from chesslogic.api.endgames import Endgame
    from chesslogic.api.game import Game, Note
    from chesslogic.api.position import Position
    from chesslogic.api.printing import Sheet
    from chesslogic.api.problem import Problem, read_problems
    from chesslogic.api.reading import read_games, read_tags
    from chesslogic.api.rule_set import RuleSet, load, loads

__all__ = [
    "Advice",
    "AmbiguousMoveError",
    "Batch",
    "ChessLogicError",
    "Endgame",
    "Explanation",
    "Game",
    "IllegalMoveError",
    "MalformedMoveError",
    "Move",
    "MoveError",
    "Note",
    "Outcome",
    "Position",
    "PositionError",
    "Problem",
    "RuleError",
    "RuleSet",
    "Sheet",
    "TimeLimitError",
    "load",
    "loads",
    "read_games",
    "read_problems",
    "read_tags",
]

# The `api` modules load on first use, so that pytest's plugin discovery stays quick.
_HOMES = {"Advice": "advice", "Game": "game", "Note": "game", "Position": "position", "Sheet": "printing"}
_HOMES |= {"Batch": "batch", "Endgame": "endgames"}
_HOMES |= {"Problem": "problem", "read_problems": "problem", "read_games": "reading", "read_tags": "reading"}


def __getattr__(name: str) -> Any:
    if name == "pettingzoo":
        return import_module("chesslogic.pettingzoo")
    if name not in __all__:
        raise AttributeError(f"module 'chesslogic' has no attribute {name!r}")
    return getattr(import_module(f"chesslogic.api.{_HOMES.get(name, 'rule_set')}"), name)


def __dir__() -> list[str]:
    return __all__
