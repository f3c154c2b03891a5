"""The whole-game rules as sentences, for a reader who doesn't know the language."""

import re
from collections.abc import Iterator
from itertools import takewhile
from typing import Any, NamedTuple

from markupsafe import escape

from chesslogic.authoring.playtest.usage import may_hold
from chesslogic.language.analysis import conjuncts_of
from chesslogic.language.core import Node
from chesslogic.language.ops import Op
from chesslogic.language.ruleset import CheckedRules
from chesslogic.model.source import Span
from chesslogic.render.html import template
from chesslogic.solver.solver import Solver
from chesslogic.syntax.tree import GameRule, PieceText, Setting, words_of

_FACTS = {
    Op.MATE: ("{} is checkmated", "{} is not checkmated"),
    Op.STALEMATE: ("{} has no move, and is not in check", "{} is not stalemated"),
    Op.CHECKED_THROUGHOUT: ("{} has been in check all the while", "{} has not been in check all the while"),
    Op.CHECKING_THROUGHOUT: ("{} has given check all the while", "{} has not given check all the while"),
}
_DEFAULTS = {
    "default_check": "a royal piece of its own is attacked",
    "default_legality": "it leaves no royal piece of its own in check",
}
"""What the `also` and `never` rules build on."""
_COUNTS = {
    Op.CLOCK: "{} plies have passed without progress",
    Op.REPETITIONS: "the position has stood {} times",
    Op.MOVE_NUMBER: "move {} is reached",
}
_RESULTS = {"win": "The side to move wins", "loss": "The side to move loses", "draw": "The game is drawn"}
_RULES = {
    "restrain": "A piece can neither move nor attack in a way for which {}.",
    "overlook": "A moving piece passes another as if it weren't there if {}.",
    "forbid": "A move is illegal if {}.",
    "forbid several": "Where there are several moves for which {}, all are illegal.",
    "prefer": "If there is a move for which {}, such a move must be played.",
    "legal": "A move is legal only if {}.",
    "check": "A side is in check if {}.",
    "again": "A side moves again if {}.",
    "pass": "A side may pass if {}.",
    "pass when stuck": "A side with no other move passes if {}.",
}
_MOVE_FACTS = {
    "capture": "it captures",
    "drop": "it drops a piece",
    "castling": "it castles",
    "promotion": "it promotes",
}
_PARTS: Any = template("parts.html").module


class Item(NamedTuple):
    sentence: str
    label: str | None = None
    aside: str = ""


class _Side(NamedTuple):
    """How a sentence names the side that a rule is read for."""

    subject: str = "it"
    possessive: str = "its"
    owner: str = " of its own"


_SIDE_TO_MOVE = _Side("the side to move", "the side to move's", " of the side to move")


def _filled(wording: str, *parts: object) -> str:
    """Unlike an f-string, this keeps the markup of the parts that have some, and escapes the rest."""
    return escape(wording).format(*parts)


def _code(text: str) -> str:
    return escape(_PARTS.code(text))


def _presence(ruleset: CheckedRules, node: Node, side: _Side) -> str:
    """Words for the likes of `not any(friend(s) and is(s, Pawn) for s in Camp)`; else none."""
    loop = node.args[0].core if node.op == Op.NOT else node
    if loop.op != Op.ANY or loop.args[1].op != Op.BIND:
        return ""
    body, bind, *filters = loop.args
    owner, noun = "", "piece"
    for test in (part.core for each in (body, *filters) for part in conjuncts_of(each)):
        if not test.args or (test.args[0].core.op, test.args[0].core.value) != (Op.VAR, bind.value):
            return ""
        if test.op in (Op.FRIEND, Op.ENEMY) and not owner:
            owner = side.owner if test.op == Op.FRIEND else " of the other side"
        elif test.op == Op.ROYAL and noun == "piece":
            noun = "royal piece"
        elif test.op == Op.IS and test.args[1].core.op == Op.CONST and noun == "piece":
            noun = ruleset.pieces[kind].noun if (kind := test.args[1].core.value) in ruleset.pieces else ""
        else:
            return ""
    region = bind.args[0]
    place = "the board" if region.core.op in (Op.PIECES, Op.SQUARES) else _code(region.span.text)
    return _filled("{} {}{} is on {}", "some" if loop is node else "no", noun, owner, place) if noun else ""


def _condition(solver: Solver, node: Node, side: _Side, is_inner: bool = False) -> str:
    """What has no wording is given by its author's name for it, or else as it is written."""
    core = node.core
    if core.op in _FACTS:
        return _FACTS[core.op][0].format(side.subject)
    if core.op == Op.VAR and core.value in _MOVE_FACTS:
        return _MOVE_FACTS[core.value]
    if node.op == Op.LET and node.value in _DEFAULTS:
        return _DEFAULTS[node.value]
    if core.op in (Op.GE, Op.EQ) and core.args[1].core.op == Op.CONST:
        asked, number = (arg.core for arg in core.args)
        if asked.op in _COUNTS:
            return _COUNTS[asked.op].format(number.value)
        if asked.op == Op.COUNTER:
            whose = "the other side's" if asked.value[1] else side.possessive
            return f"{whose} count of {solver.ruleset.counters[asked.value[0]].name} reaches {number.value}"
    if presence := _presence(solver.ruleset, core, side):
        return presence
    if node.op == Op.LET:
        return escape(_PARTS.name(node.span.text.replace("_", " ")))
    if core.op in (Op.AND, Op.OR):
        parts = [arg for arg in core.args if (arg.reads or arg.free) and may_hold(solver, arg)]
        worded = (_condition(solver, part, side, is_inner or len(parts) > 1) for part in parts)
        words = list(dict.fromkeys(worded))
        joined = escape(f" {core.op} ").join(words)
        if words:
            return _filled("({})", joined) if is_inner and words[1:] else joined
    if core.op == Op.NOT and (fact := core.args[0].core.op) in _FACTS:
        return _FACTS[fact][1].format(side.subject)
    if core.op == Op.NOT and core.args[0].op == Op.LET:
        return _filled("not {}", _condition(solver, core.args[0], side, True))
    if core.op == Op.NOT and words_of(core.span)[:2] == ["never", "check"]:
        return _filled("it is not so that {}", _condition(solver, core.args[0], side, True))
    return _code(node.span.text)


def _comment(span: Span) -> str:
    """The comment lines that stand directly above a statement."""
    above = reversed(span.source.text[: span.start].split("\n")[:-1])
    comments = list(takewhile(lambda line: line.startswith("#"), map(str.strip, above)))
    return " ".join(line.lstrip("# ") for line in reversed(comments))


def _item(label: str | None, span: Span, wording: str, *parts: object) -> Item:
    return Item(_filled(wording, *parts), label, _comment(span))


def _is_always(node: Node) -> bool:
    return not node.reads and not node.free


def foundations(ruleset: CheckedRules) -> Iterator[Item]:
    """What the files that these rules use say of themselves."""
    for file in ruleset.program.files.values():
        has_rules = any(isinstance(each, GameRule | PieceText) for each in file.statements)
        for statement in file.statements if has_rules else ():
            if isinstance(statement, Setting) and statement.name == "about":
                about = statement.value.words[0][1:-1]
                if about != ruleset.about and file is not ruleset.program.tops[0]:
                    yield Item(about)


def rules_of_play(solver: Solver) -> Iterator[Item]:
    ruleset: CheckedRules = solver.ruleset
    royals = [piece.noun for piece in ruleset.pieces.values() if piece.royal]
    if royals and not ruleset.rules_of("legal"):
        yield Item(f"No move may leave one's own {' or '.join(royals)} in check.")
    for drop in ruleset.drops:
        where = "" if all(map(_is_always, drop.steps)) else _code(drop.span.text)
        wording = "A move may put a piece from the hand on an empty square. {}"
        yield _item(drop.label, drop.span, wording, where)
    for keyword, wording in _RULES.items():
        for rule in ruleset.rules_of(keyword):
            if rule.measure:
                best = "Only the moves that do best by this may be played: {}"
                yield _item(rule.label, rule.span, best, _code(rule.span.text))
            elif may_hold(solver, rule.condition):
                always = re.sub(r" if \{\}", "", wording) if _is_always(rule.condition) else wording
                yield _item(rule.label, rule.span, always, _condition(solver, rule.condition, _Side()))
    for clause in ruleset.after:
        when = "each capture" if clause.mode == "after capture" else "each move"
        yield _item(clause.label, clause.span, "With {}: {}", when, _effects(clause.span))
    for stage in ruleset.stages:
        if may_hold(solver, stage.condition):
            choice = ", with a choice for the player" * bool(stage.choice)
            yield _item(stage.label, stage.span, "As a move ends{}: {}", choice, _effects(stage.span))


def _effects(span: Span) -> str:
    return _code(re.sub(r'^(after|on) \w+ ("[^"]*" )?(then )?', "", span.text))


def endings(solver: Solver) -> Iterator[Item]:
    for ending in solver.ruleset.endings:
        if may_hold(solver, ending.condition):
            claim = ", on a player's claim," * ending.claimed
            # A win or a loss has named the side already.
            side = _SIDE_TO_MOVE if ending.result == "draw" else _Side()
            condition = _condition(solver, ending.condition, side)
            yield _item(ending.label, ending.span, "{}{} if {}.", _RESULTS[ending.result], claim, condition)
