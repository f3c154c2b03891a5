"""The games that a search found, in each of its output formats."""

import json
from pathlib import Path

from chesslogic.search.replay.records import Match

_WIDTHS = {"file": 18, "game": 6, "ply": 4, "move": 14, "White": 20, "Black": 20, "Result": 7, "Event": 28}


def _row(cells: list[str]) -> str:
    pairs = zip(cells, _WIDTHS.values(), strict=True)
    return "  ".join(cell.ljust(n) if len(cell) <= n else f"{cell[: n - 2]}.." for cell, n in pairs).rstrip()


TABLE_HEADING = _row(list(_WIDTHS))


def match_lines(match: Match, form: str) -> list[str]:
    if form == "pgn":
        return [f"{match.pgn}\n"]
    if form == "fen":
        return [hit.fen for hit in match.hits]
    if form == "jsonl":
        game = {"file": match.file, "game": match.game, "line": match.line}
        return [json.dumps({**game, **hit._asdict(), "tags": match.tags}) for hit in match.hits]
    tags = [match.tags.get(name, "") for name in ("White", "Black", "Result")]
    event = match.tags.get("Event") or match.tags.get("id", "")
    place = [Path(match.file).name, str(match.game)]
    return [_row([*place, str(hit.ply), hit.move, *tags, event]) for hit in match.hits]
