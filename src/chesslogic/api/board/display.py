"""What a board shows of a position, of a selected piece, of a query's answer and of a failed test."""

import re
from typing import Any

from chesslogic.api.authoring import RuleTest
from chesslogic.api.board.setups import flags_on
from chesslogic.api.game import Game
from chesslogic.api.position import Position
from chesslogic.api.reports import ask
from chesslogic.authoring.rule_tests import TestResult
from chesslogic.explain.diagrams import Diagram, Sign, squares_depended_on
from chesslogic.formats.fen.pieces import attribute_texts
from chesslogic.model.board import bits
from chesslogic.render.boards import on_one_board, on_second, shown_on
from chesslogic.render.text import as_test

Json = dict[str, Any]


def pieces_shown(position: Position) -> Json:
    context, setup = position.context, position.setup
    ruleset, names = context.ruleset, context.ruleset.board.names
    initial, flat = context.reader.setup(setup.cells, setup.turn), on_one_board(ruleset, setup)

    def piece(code: int) -> Json:
        return {"piece": ruleset.piece_of(code).name, "side": ("white", "black")[code & 1]}

    def cell(square: int) -> Json:
        texts = attribute_texts(ruleset, flat.piece_on(square), initial.piece_on(square))
        extras = {
            "side": "neutral" * ("neutral" in texts),
            "board": on_second(ruleset, setup) >> square & 1,
            "attributes": [text for text in texts if text != "neutral"],
            "promoted": bool(setup.promoted >> square & 1),
        }
        return piece(setup.cells[square]) | {name: value for name, value in extras.items() if value}

    return {
        "cells": {names[square]: cell(square) for square, code in enumerate(setup.cells) if code},
        "obstacles": {names[s]: "wall" for s in bits(setup.walls)}
        | {names[s]: "hole" for s in bits(setup.holes)},
        "hands": [piece(code) for code in setup.hands],
    }


def royals_in_check(position: Position) -> list[str]:
    """Where check is not a matter of attack, all of the side's royal pieces."""
    context, setup = position.context, position.setup
    royals = [context.ruleset.board.names[s] for s in context.solver.royals(setup, setup.turn)]
    enemy = "white" if setup.turn else "black"
    return [name for name in royals if position.attackers(name, enemy)] or royals


def selection_shown(position: Position, selected: str | None) -> Json:
    context, setup = position.context, position.setup
    names, origin = context.ruleset.board.names, context.ruleset.board.by_name.get(str(selected))
    if origin is None or not setup.cells[origin]:
        return {"test": as_test(context, position.diagram(caption="this position"))}
    diagram = position.diagram(selected)
    return {
        "selected": selected,
        "signs": {names[square]: sign.name.lower() for square, sign in diagram.signs.items()},
        "boards": [[names[square] for square in shown.signs] for shown in shown_on(context.ruleset, diagram)],
        "depends": [names[square] for square in bits(squares_depended_on(context, setup, origin))],
        "flags": flags_on(position, origin),
        "test": as_test(context, diagram),
    }


def answer_shown(game: Game, query: str, most: int) -> Json:
    """The first rows of a query's answer, each with the squares that it names."""
    report, known = ask(game, query), game.position.context.ruleset.board.by_name

    def squares(part: Any) -> list[str]:
        if isinstance(part, dict | list):
            return [s for item in (part.values() if isinstance(part, dict) else part) for s in squares(item)]
        names = re.findall(r"[a-z]\d+", part) if isinstance(part, str) else []
        return [name for name in names if name in known]

    rows = zip(report.lines[:most], report.data.get("bindings", [report.data]), strict=False)
    return {
        "total": len(report.lines),
        "rows": [{"text": text, "squares": squares(row)} for text, row in rows],
    }


def failure_shown(test: RuleTest, result: TestResult) -> Json:
    names, signs = test.context.ruleset.board.names, result.diagrams[0].signs if result.diagrams else {}
    selected = next((names[at] for at, sign in signs.items() if sign is Sign.SUBJECT), None)
    return {
        "line": result.setup and {"fen": test.context.writer.fen(result.setup), "moves": result.moves},
        "selected": selected,
        "expected": [names[at] for at, sign in signs.items() if selected and sign is Sign.TARGET],
        "differing": [names[at] for at in _differing(result.diagrams)],
    }


def _differing(diagrams: tuple[Diagram, ...]) -> list[int]:
    """A lone diagram marks what differs. Of two, one is what was expected and the other what was found."""
    if len(diagrams) != 2:
        return sorted(at for each in diagrams for at, sign in each.signs.items() if sign is not Sign.SUBJECT)
    return [
        square
        for square in range(len(diagrams[0].setup.cells))
        if len({(each.signs.get(square), each.setup.piece_on(square)) for each in diagrams}) > 1
    ]
