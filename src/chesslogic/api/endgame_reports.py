"""The answers of `endgame`, each as JSON and as text."""

from typing import Any

from chesslogic.api.endgames import Endgame
from chesslogic.api.position import Position
from chesslogic.api.reports import Report, line_data, move_data
from chesslogic.model.board import SIDE_NAMES
from chesslogic.render import endgames as words


def _best_play(table: Endgame, position: Position) -> tuple[list[dict[str, Any]], str]:
    """The clock starts again. The line stops early if a tally, which the table ignores, leaves no legal move."""
    return line_data(position.rules.position_of(position.setup._replace(clock=0)), table.line(position))


def of_table(table: Endgame) -> Report:
    ruleset, counts = table.rules.context.ruleset, [table.counts(side) for side in SIDE_NAMES]
    data: dict[str, Any] = {"rules": table.rules.name, "material": table.material}
    lines = [f"{table.material} in {table.rules.name}", "", *words.shares(counts)]
    for side, own in zip(SIDE_NAMES, counts, strict=True):
        wins = {value.plies or 0: count for value, count in own.items() if value.result == "win"}
        losses = {value.plies: count for value, count in own.items() if value.result == "loss"}
        data[side.lower()] = found = {**words.totals(own), "wins_by_plies": wins, "losses_by_plies": losses}
        found["longest"] = None
        if longest := table.longest_for(side):
            listed, movetext = _best_play(table, longest)
            found["longest"] = {"fen": longest.fen(), "plies": max(wins), "line": listed}
            lines += ["", *words.longest_win(ruleset, side, max(wins), longest.fen(), movetext)]
            lines += ["", *words.distances(ruleset, side, wins)]
        else:
            lines += ["", f"{side} to move never wins."]
    return Report(data, lines)


def of_position(table: Endgame, position: Position) -> Report:
    value, (line, movetext) = table.probe(position), _best_play(table, position)
    moves = [(move_data(position, move), each) for move, each in table.moves(position).items()]
    listed = [move | each._asdict() for move, each in moves]
    data = {"fen": position.fen(), **value._asdict(), "line": line, "moves": listed}
    lines = [f"{position.turn.capitalize()} to move: {value}", *[f"line: {movetext}"] * bool(line)]
    return Report(data, [*lines, *words.move_values([(move["san"], each) for move, each in moves])])


def audited(report: Report, wrong: Position | None) -> Report:
    finding = f"the entry for {wrong.fen()} is wrong" if wrong else "every entry agrees with one ply of play"
    return Report(report.data | {"wrong": wrong and wrong.fen()}, [*report.lines, "", f"audit: {finding}"])
