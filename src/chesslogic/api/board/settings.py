"""Making a problem sound by adding pieces, with each setting as a page lists it."""

import time
from collections import Counter
from typing import Any

from chesslogic.api.board.lines import Line, PlayedMove, start_of
from chesslogic.api.position import Position
from chesslogic.api.solving import Answer
from chesslogic.model.errors import TimeLimitError

Json = dict[str, Any]
_MOST_SETTINGS, _MOST_FOR_A_PIECE = 64, 8
_SECONDS_FOR_MORE = 5


def _single_pieces(sketch: Position) -> list[str]:
    """Of the kinds at the start and in the sketch. The commonest come first, since they cost a composer least."""
    royal = {piece.name for piece in sketch.context.ruleset.pieces.values() if piece.royal}
    shown = [*start_of(sketch.rules).position.pieces().values(), *sketch.pieces().values()]
    counts = Counter(name for _, name in shown if name not in royal)
    return [f"({case(name)})" for name, _ in counts.most_common() for case in (str.lower, str.upper)]


def _answer(position: Position, stipulation: str, solutions: int, seconds: float | None = None) -> Answer:
    problem = position.problem(stipulation)
    return problem.solved(intended=solutions, most=solutions + 1, variations=False, seconds=seconds)[0]


def _row(sketch: Position, setting: Position, answer: Answer) -> Json:
    added = [
        {"side": side, "piece": name, "square": square}
        for square, (side, name) in setting.pieces().items()
        if not sketch.piece_at(square)
    ]
    return {"added": added, "line": Line([PlayedMove(setting)]).as_json(), "solutions": answer.lines()[:-1]}


def sound_settings(sketch: Position, stipulation: str, add: str, solutions: int, seconds: float) -> Json:
    """With the pieces to `add`, or else with any one piece. Once there is a setting, the search is kept short."""
    began = time.monotonic()
    if not add and _answer(sketch, stipulation, solutions, seconds).verdict == "sound":
        return {"note": "It is sound as it stands."}
    rows: list[Json] = []
    most, cut_short = _MOST_SETTINGS if add else _MOST_FOR_A_PIECE, False
    try:
        for pieces in [add] if add else _single_pieces(sketch):
            left = (_SECONDS_FOR_MORE if rows else seconds) - (time.monotonic() - began)
            settings = sketch.compose(stipulation, pieces, solutions=solutions, limit=most, time_limit=left)
            for count, setting in enumerate(settings, 1):
                rows.append(_row(sketch, setting, _answer(setting, stipulation, solutions)))
                cut_short |= count == most
                if time.monotonic() - began > _SECONDS_FOR_MORE:
                    return {"rows": rows, "complete": False}
    except TimeLimitError:
        cut_short = True
    return {"rows": rows, "complete": not cut_short}
