"""A solution's moves with their fairy effects, in algebraic notation or as problemists write them.

Both write effects as Popeye does: `[+bRa1]` comes, `[-wPd4]` goes, `[wQe5->d1]` is carried off, `=w` or
`[e8=Q]` changes, `[+bRa1->v]` goes under another piece, and `[If6]` is where an imitator has gone.
"""

import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from chesslogic.explain.effects import landed, side_effects
from chesslogic.formats.context import Context
from chesslogic.formats.fen.pieces import NEUTRAL_BIT
from chesslogic.formats.popeye import imitators, underworld
from chesslogic.formats.san.patterns import CastlingNames
from chesslogic.kernel.move_encoding import way_of
from chesslogic.language.ruleset import STAGES, Attribute, Piece
from chesslogic.model.board import NOWHERE, bits, mask_of
from chesslogic.model.setup import (
    BUILT_IN_ATTRIBUTES,
    CODE_FIELD,
    FIRST_PLANE_SHIFT,
    HOLE,
    PROMOTED_BIT,
    WALL,
    Setup,
)
from chesslogic.model.ways import Action, Effect
from chesslogic.runtime.engine import Engine
from chesslogic.runtime.moves import EngineMove
from chesslogic.runtime.states import State
from chesslogic.solver.stages import Played
from chesslogic.syntax.popeye_words import LANGUAGES, keywords

_OBSTACLES = {WALL: "wall ", HOLE: "hole "}
_STOPS_KEPT = 64
_CHOICES = re.compile(r",[^:+#]*")


class Lettering:
    """How pieces are written: by their letters or, given a language, by Popeye's codes in it."""

    def __init__(self, context: Context, language: str | None) -> None:
        self.ruleset, self.language = context.ruleset, language
        self._codes = {row.english: str(getattr(row, language)) for row in keywords("piece") if language}
        self._words = {row.english: str(getattr(row, language)) for row in keywords("attribute") if language}
        # In French, two of the colours have one initial.
        colours = [getattr(row, language or LANGUAGES[0])[0].lower() for row in keywords("colour")[:3]]
        self._colours = colours if len(set(colours)) == len(colours) else ["w", "b", "n"]
        flags = (each for each in self.ruleset.attributes.values() if each.initial is None)
        is_own = self.ruleset.is_users
        self.flags = [f for f in flags if f.code != f.name or f.name in BUILT_IN_ATTRIBUTES or is_own(f.span)]
        """The attributes that problemists have a word for, and a user's own. They are in Popeye's order."""
        order = {row.english: place for place, row in enumerate(keywords("attribute"))}
        self.flags.sort(key=lambda f: 0 if f.name == "royal" else order.get(f.code, len(order)))

    def kind(self, packed: int) -> str:
        piece: Piece = self.ruleset.piece_of(packed & CODE_FIELD)
        code = piece.details.get("code", "").upper() if self.language else ""
        if "/" in code or (code and not self.ruleset.is_users(piece.span)):
            return "/".join(self._codes.get(part, part) for part in code.split("/"))
        return code or self.ruleset.symbols[packed & CODE_FIELD].upper()

    def colour(self, piece: int) -> str:
        return self._colours[2 if piece & NEUTRAL_BIT else piece & 1]

    def has(self, piece: int, flag: Attribute) -> bool:
        return bool(piece >> FIRST_PLANE_SHIFT + flag.plane & 1)

    def board(self, piece: int) -> str:
        """Which of two boards it is on."""
        flag = self.ruleset.second_board
        return "" if flag is None else "AB"[self.has(piece, flag)]

    def marks(self, piece: int) -> str:
        """The initials of its attributes."""
        implied = ("neutral", "royal" if self.ruleset.piece_of(piece & CODE_FIELD).royal else "")
        shown = (f for f in self.flags if f.name not in implied and f != self.ruleset.second_board)
        words = (self._words.get(f.code, f.code) for f in shown if self.has(piece, f))
        return "".join(re.sub("(?<=.)[^A-Z]", "", word).lower() for word in words)

    def mover(self, piece: int) -> str:
        return self.colour(piece) * bool(piece & NEUTRAL_BIT) + self.marks(piece) + self.kind(piece)

    def full(self, piece: int) -> str:
        return _OBSTACLES.get(piece) or self.colour(piece) + self.marks(piece) + self.kind(piece)

    def change(self, old: int, new: int) -> str:
        """Empty if it is none that shows."""
        side = f"={self.colour(new)}" * (self.colour(old) != self.colour(new))
        differs = (self.marks(old), self.kind(old)) != (self.marks(new), self.kind(new))
        return f"={self.mover(new)}" * differs + side


class _Effects(NamedTuple):
    leg: str = ""
    """Where the move went on to."""
    change: str = ""
    """What became of the mover there, promotion aside."""
    others: str = ""
    swaps: bool = False
    imitation: str = ""


class _Leg(NamedTuple):
    piece: int
    """The mover as it sets out."""
    end: int
    captures: bool


class _Stops(NamedTuple):
    arrival: int
    """Where the mover's last leg ends."""
    rest: int
    onward: tuple[_Leg, ...] = ()
    """Where a later rule that repeats takes it from there."""


class MoveWriter:
    """Writes the moves of one rule set: algebraic ones, or long ones with a language's codes."""

    def __init__(self, context: Context, language: str | None = None) -> None:
        self._context, self._letters = context, Lettering(context, language)
        self._names = context.ruleset.board.names
        self._stops = lru_cache(_STOPS_KEPT)(self._find_stops)
        self._puts_pieces = any(rule.effect is Effect.PUT for rule in context.ruleset.effects())
        repeated = (rule for rule in context.ruleset.stages if rule.repeats and rule.stage != STAGES[0])
        self._goes_on = any(each.effect is Effect.MOVE for rule in repeated for each in rule.effects)
        self._underworld = underworld.lists_of(context.ruleset)
        self._imitators = imitators.list_of(context.ruleset)

    def __call__(self, engine: Engine, state: State, move: EngineMove, san: str) -> str:
        action = move.action._replace(target=move.action.path[-1])
        if action.origin == NOWHERE:
            return san
        ruleset = self._context.ruleset
        is_plain = not (ruleset.after or ruleset.stages or way_of(engine.game, move.word))
        changes = {} if is_plain else {each.square: each.piece for each in side_effects(engine, state, move)}
        if not (changes or self._underworld or self._imitators) and self._letters.language is None:
            return san
        after = engine.make(state, move)
        before, result = engine.setup(state), engine.setup(after)
        victims = engine.victims(state, move)
        covers = self._covers(action, before, result, changes, victims) if self._underworld else ""
        imitation = self._imitation(before, result, changes)
        effects = self._effects(action, before, result, changes, victims) if changes else _Effects()
        effects = effects._replace(others=covers + effects.others, imitation=imitation)
        if self._letters.language is None:
            return _spliced(san, effects)
        check = " +" * engine.in_check(after, 1 - before.turn)
        return self._long(action, before, victims, effects, result) + check

    def _long(self, action: Action, before: Setup, victims: int, effects: _Effects, after: Setup) -> str:
        letters, names, packed = self._letters, self._names, before.piece_on(action.origin)
        board = letters.board(after.piece_on(action.target))
        if action.partner != NOWHERE:
            castlings = CastlingNames.of(self._context.ruleset)
            wing = "0-0-0" if action.target % castlings.files < castlings.files // 2 else "0-0"
            if castlings.by_length:
                wing = castlings.name(action).replace("O", "0")
            return f"{wing}{effects.imitation}{board}{effects.change}{effects.others}"
        piece, target = letters.mover(packed), names[action.target]
        if effects.swaps:
            return f"{piece}{names[action.origin]}<->{letters.mover(before.piece_on(action.target))}{target}"
        is_bare = self._context.ruleset.symbols[action.code].upper() == self._context.ruleset.bare
        aside = [names[square] for square in bits(victims) if square != action.target]
        in_passing = bool(aside and before.marked >> action.target & 1 and self._needs_mark(action, before))
        if action.path[1:]:
            way = "".join("-*"[bool(victims)] + names[square] for square in action.path)
        elif aside and not in_passing:
            way = "".join(f"*{square}" for square in aside) + "-*"[victims >> action.target & 1] + target
        else:
            way = "-*"[bool(victims)] + target
        piece = "" if is_bare and piece == letters.kind(packed) else piece
        way += effects.leg + " ep." * in_passing + effects.imitation
        promotion = f"={letters.mover(landed(before, action))}" * (action.lands != action.code)
        return f"{piece}{names[action.origin]}{way}{promotion}{effects.change}{board}{effects.others}"

    def _needs_mark(self, action: Action, before: Setup) -> bool:
        routes = self._context.solver.piece_routes(before._replace(marked=0), action.code, action.origin)
        return all(route.action.target != action.target for route in routes)

    def _effects(
        self, action: Action, before: Setup, after: Setup, changes: dict[int, int], victims: int
    ) -> _Effects:
        """`changes` are the squares that don't hold what a plain move would leave."""
        letters, names = self._letters, self._names
        mover, target = landed(before, action), action.target
        if changes == {action.origin: before.piece_on(target)} and not victims:
            return _Effects(others=self._brackets({target: before.piece_on(target)}, changes), swaps=True)
        stops = _Stops(target, target)
        if self._goes_on or (target in changes and len(changes) > 1 and self._context.ruleset.stages):
            stops = self._stops(before, action.origin, target).get(after.cells, stops)
        arrival, rest, onward = stops
        vacated = victims | 1 << action.origin | (1 << action.partner if action.partner != NOWHERE else 0)
        vacated |= mask_of(leg.end for leg in onward)
        gone = {s: before.piece_on(s) for s in {*changes, rest} - {target} if not vacated >> s & 1}
        come = {s: piece for s, piece in changes.items() if s != rest and (piece, s) != (HOLE, action.origin)}
        final, change, own = after.piece_on(rest), "", ""
        is_royal = self._context.ruleset.is_royal
        exchanged = any((old, come.get(s)) == (final, mover) for s, old in gone.items())
        if exchanged and rest == target and is_royal(mover & CODE_FIELD) and is_royal(final & CODE_FIELD):
            gone[rest], come[rest] = mover, final
        elif not after.cells[rest]:
            own = f"[-{letters.full(mover)}{names[arrival]}]"
        elif onward:
            for leg in onward:
                change += letters.change(mover, leg.piece) + "-*"[leg.captures] + names[leg.end]
                mover = leg.piece
            change += letters.change(mover, final)
        elif rest != arrival:
            own = f"[{letters.full(mover)}{names[arrival]}->{names[rest]}{letters.change(mover, final)}]"
        else:
            change = letters.change(mover, final)
        others = self._brackets(gone, come, [before.piece_on(s) for s in bits(victims) if self._puts_pieces])
        return _Effects(f"-{names[arrival]}" * (arrival != target), change, own + others)

    def _covers(
        self, action: Action, before: Setup, after: Setup, changes: dict[int, int], victims: int
    ) -> str:
        """Where one piece has come to lie on another. It takes what it tells out of `changes`."""
        letters, names, mover, text = self._letters, self._names, landed(before, action), ""
        old, new = (Counter(underworld.buried_in(self._underworld, each)) for each in (before, after))
        for piece, square in new - old:
            there = mover if square == action.target else before.piece_on(square)
            has_left = action.target in changes and square != action.target
            if victims >> square & 1 and before.cells[square] == piece & CODE_FIELD:
                continue  # It lies where it fell.
            if there & CODE_FIELD == piece & CODE_FIELD and (square in changes or not has_left):
                if not has_left:
                    text += f"[+{letters.full(after.piece_on(square))}{names[square]}]"
                    changes.pop(square, None)
            elif has_left and piece & 1 == mover & 1:
                route = f"{names[action.target]}->{names[square]}{letters.change(mover, piece)}"
                text += f"[{letters.full(mover)}{route}->v]"
                changes.pop(action.target, None)
            else:
                text += f"[+{letters.full(piece)}{names[square]}->v]"
        return text

    def _imitation(self, before: Setup, after: Setup, changes: dict[int, int]) -> str:
        """Where the imitators have gone. The square of a new one, which a promotion tells, is taken out of `changes`."""
        old, new = (imitators.squares_in(self._imitators, each) for each in (before, after))
        for square in new[len(old) :]:
            changes.pop(square, None)
        squares = ",".join(self._names[square] for square in new[: len(old)])
        return f"[{imitators.LETTER}{squares}]" * bool(squares)

    def _find_stops(self, before: Setup, origin: int, target: int) -> dict[tuple[int, ...], _Stops]:
        """By the resulting cells. Only the referee knows."""
        referee, solver = self._context.referee, self._context.solver
        squares = solver.evaluators[before.turn].view.index
        return {
            played.after.cells: _stops_of(played, squares[played.facts["arrival"]])
            for route in solver.piece_routes(before, before.code_for(origin, before.turn), origin)
            if route.action.target == target
            for landing in referee.landings(before, route)
            for played in referee.outcomes(before, landing)
            if not played.refusal
        }

    def _brackets(self, gone: dict[int, int], come: dict[int, int], captured: Sequence[int] = ()) -> str:
        letters, names, texts = self._letters, self._names, []
        gone, come = ({s: piece for s, piece in sorted(each.items()) if piece} for each in (gone, come))
        royals = [s for s, old in gone.items() if self._context.ruleset.is_royal(old & CODE_FIELD)]
        if len(royals) == 2 and [come.get(s) for s in royals] == [gone[s] for s in reversed(royals)]:
            royals.sort(key=lambda s: come.pop(s) & 1)
            texts.append(f"[{'<->'.join(letters.mover(gone.pop(s)) + names[s] for s in royals)}]")
        for square, old in gone.items():
            new = come.get(square)
            moved_to = next((s for s in come if come[s] == old and s not in gone), None)
            if new and not _is_another(old, new, captured):
                change = letters.change(old, come.pop(square))
                texts.append(f"[{names[square]}{change}]" * bool(change))
            elif moved_to is not None:
                texts.append(f"[{letters.full(come.pop(moved_to))}{names[square]}->{names[moved_to]}]")
            else:
                texts.append(f"[-{letters.full(old)}{names[square]}]")
        return "".join(texts + [f"[+{letters.full(piece)}{names[s]}]" for s, piece in come.items()])


def _stops_of(played: Played, arrival: int) -> _Stops:
    moments, legs = [each for each in played.trail if each.rule.stage != STAGES[0]], []
    ends = [*(each.played.square for each in moments), played.square][1:]
    for moment, end in zip(moments, ends, strict=True):
        board, start = moment.played.after, moment.played.square
        if end != start:
            if not moment.rule.repeats:
                return _Stops(arrival, played.square)
            legs.append(_Leg(board.piece_on(start), end, bool(board.cells[end])))
    return _Stops(arrival, played.square, tuple(legs))


def _is_another(old: int, new: int, captured: Sequence[int]) -> bool:
    """Whether a piece has taken another's place, where it might also be that one changed."""
    differences = (old ^ new) & CODE_FIELD
    is_victim = any(not (piece ^ new) & ~PROMOTED_BIT for piece in captured)
    return bool({old, new} & set(_OBSTACLES) or (differences >> 1 and (differences & 1 or is_victim)))


def _spliced(san: str, effects: _Effects) -> str:
    """The effects take the place of the suffix that tells a move from its like."""
    written, move = effects.leg + effects.change + effects.others, san.rstrip("+#")
    return (_CHOICES.sub("", move) if written else move) + written + effects.imitation + san[len(move) :]
