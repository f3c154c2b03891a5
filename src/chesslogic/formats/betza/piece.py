"""Betza notation to a piece: Fairy-Stockfish's part of it as that program reads it, and the rest as XBetza."""

import re
from collections.abc import Iterator

from chesslogic.formats.betza.lines import StraightMove, clause_of, passing_capture, victims
from chesslogic.formats.betza.paths import legs_of, winding
from chesslogic.formats.betza.steps import HORIZONTAL, LEAPS, VERTICAL, steps_of
from chesslogic.formats.rule_text import block
from chesslogic.model.board import Pair
from chesslogic.model.errors import RuleError
from chesslogic.model.source import Source
from chesslogic.syntax.betza import Part, parse_betza

_NOT_COVERED = {
    "d": "capturing friendly pieces",
    "k": "restrictions on check",
    "o": "cylindrical moves; write `wraps files` after the board's size instead",
    "t": "bent riders; write a griffon as FyafsF",
    "u": "unloading",
    "x": "relayed moves",
    "O": "castling",
    "U": "the universal leaper",
}


def piece_text(notation: str, name: str, letter: str | None, turned: bool) -> str:
    """A `piece` definition. Left and right are the mover's, so Black's differ unless the view is `turned`."""
    if not re.fullmatch(r"[A-Za-z]\w*", name):
        raise RuleError(f"'{name}' can't name a piece: use letters, digits and _, beginning with a letter")
    if letter is not None and not re.fullmatch(r"\+?[A-Za-z]", letter):
        raise RuleError(f"'{letter}' can't be a piece's letter: use one of A to Z")
    parts = parse_betza(Source("betza", notation).whole)
    for part in parts:
        _vet(part)
    jumps = {jump for part in parts if _leaves_marks(part) for jump in _straight_move(part).offsets(3)}
    clauses = dict.fromkeys(clause for part in parts for clause in _clauses(part, turned, jumps))
    heading = f"piece {name}" + (f' "{letter.upper()}"' if letter else "")
    return block(heading, [f'about "Betza: {"".join(notation.split())}."', *clauses])


def _vet(part: Part) -> None:
    modifiers = part.modifiers
    for letter in modifiers + part.atom:
        if letter not in f"mcepgnijayzq{VERTICAL}{HORIZONTAL}" and letter not in LEAPS:
            known = f" ({_NOT_COVERED[letter]})" if letter in _NOT_COVERED else ""
            raise part.refusal(f"the {'atom' if letter.isupper() else 'modifier'} '{letter}'{known}")
    manners = [letter for letter in "azqpgnj" if letter in modifiers]
    if "a" in modifiers:
        manners = ["a", *(letter for letter in "njei" if letter in modifiers)]
    elif "y" in modifiers:
        raise part.refusal("'y' on a move of one leg; it goes with 'a', as in yafsF")
    elif manners[:1] in (["z"], ["q"]):
        manners += [letter for letter in "ei" if letter in modifiers]
    elif {"p", "g"} & set(manners) and part.reach == 1:
        raise part.refusal("'p' or 'g' on a leaper; they go with a rider, as in pR and gQ")
    elif "n" in manners and part.reach != 1:
        raise part.refusal("'n' on a rider; it goes with a leaper, as in nN")
    elif "j" in manners and part.reach == 1 and LEAPS[part.atom] not in ([(2, 0)], [(2, 2)]):
        raise part.refusal("'j' on a leaper other than D and A")
    if len(manners) > 1:
        raise part.refusal(f"'{manners[0]}' together with '{manners[1]}'")
    if "i" in modifiers and "m" not in modifiers and {"c", "e"} & set(modifiers):
        raise part.refusal("an initial move that captures")


def _straight_move(part: Part) -> StraightMove:
    modifiers = part.modifiers
    modes = set(modifiers) & set("mce") or set("mc")
    initial, manner = "i" in modifiers, "".join(letter for letter in "pgnj" if letter in modifiers)
    steps, moves, captures = steps_of(part, modifiers), "m" in modes, "c" in modes and not initial
    return StraightMove(part.span.text, steps, moves, captures, part.reach, manner, initial)


def _leaves_marks(part: Part) -> bool:
    """An initial move along a line, which can be blocked, can be answered en passant."""
    straight = all(short in (0, long) for long, short in LEAPS[part.atom])
    return "i" in part.modifiers and straight and ("n" in part.modifiers or part.reach != 1)


def _clauses(part: Part, turned: bool, jumps: set[Pair]) -> Iterator[str]:
    if "a" in part.modifiers:
        yield from legs_of(part, turned)
        return
    if {"z", "q"} & set(part.modifiers):
        yield winding(part, turned)
        return
    move = _straight_move(part)
    # Chess's pawn marks only the square that it passes, so a piece that goes straight ahead does too.
    like_a_pawn = all(x == 0 and 0 < y <= 2 for x, y in jumps)
    if move.moves or move.captures:
        also = " and from.rank == 2" * move.initial
        if _leaves_marks(part):
            end = "" if like_a_pawn else " + [to] if len(between(from, to)) > 0"
            also += f"\n  then mark s for s in between(from, to){end}"
        yield clause_of(move, turned, also)
    if "e" in part.modifiers and like_a_pawn:
        also = " and marked(to) and enemy(to - (0, 1))\n  then remove to - (0, 1)"
        yield clause_of(move.en_passant, turned, also)
    elif "e" in part.modifiers:
        yield passing_capture(move, turned, victims(jumps))
