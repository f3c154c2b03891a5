"""A solution's moves with their fairy effects, in algebraic notation or as problemists write them.

Both write effects as Popeye does: `[+bRa1]` comes, `[-wPd4]` goes, `[wQe5->d1]` is carried off, `=w` or
`[e8=Q]` changes, `[+bRa1->v]` goes under another piece, and `[If6]` is where an imitator has gone.
"""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from typing import NamedTuple

from chesslogic.explain.effects import changed_squares, landed
from chesslogic.formats.context import Context
from chesslogic.formats.fen.pieces import NEUTRAL_BIT, field_of
from chesslogic.formats.popeye import imitators, underworld
from chesslogic.formats.san.patterns import CastlingNames
from chesslogic.kernel.move_encoding import way_of
from chesslogic.language.ruleset import Piece
from chesslogic.model.board import NOWHERE, bits, mask_of
from chesslogic.model.setup import (
    BUILT_IN_ATTRIBUTES,
    CODE_FIELD,
    HOLE,
    PROMOTED_BIT,
    WALL,
    Setup,
)
from chesslogic.model.ways import Action, Effect
from chesslogic.render.trails import Trail, revolves, trail_of, trails_of
from chesslogic.runtime.engine import Engine
from chesslogic.runtime.moves import EngineMove
from chesslogic.runtime.states import State
from chesslogic.solver.effects import replaced
from chesslogic.solver.stages import Played
from chesslogic.syntax.popeye_words import LANGUAGES, keywords

_OBSTACLES = {WALL: "wall ", HOLE: "hole "}
_TRAILS_KEPT = 64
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
        self.flags.sort(key=lambda f: -1 if f.name == "royal" else order.get(f.code, len(order)))

    def kind(self, packed: int) -> str:
        piece: Piece = self.ruleset.piece_of(packed & CODE_FIELD)
        code = piece.details.get("code", "").upper() if self.language else ""
        if "/" in code or (code and not self.ruleset.is_users(piece.span)):
            return "/".join(self._codes.get(part, part) for part in code.split("/"))
        return code or self.ruleset.symbols[packed & CODE_FIELD].upper()

    def colour(self, piece: int) -> str:
        return self._colours[2 if piece & NEUTRAL_BIT else piece & 1]

    def board(self, piece: int) -> str:
        """Which of two boards it is on."""
        flag = self.ruleset.second_board
        return "" if flag is None else "AB"[bool(piece & field_of(flag))]

    def marks(self, piece: int) -> str:
        """The initials of its attributes."""
        implied = ("neutral", "royal" if self.ruleset.piece_of(piece & CODE_FIELD).royal else "")
        shown = (f for f in self.flags if f.name not in implied and f != self.ruleset.second_board)
        words = (self._words.get(f.code, f.code) for f in shown if piece & field_of(f))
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
    partner: str = ""
    """The journey of a piece that a royal mover has crossed, as in castling."""


class _Part(NamedTuple):
    """A move, or one of the several that it is made of."""

    action: Action
    before: Setup
    after: Setup
    victims: int
    trail: Callable[[], Trail]
    """Only the referee knows it, which is slow."""


def _part(context: Context, played: Played) -> _Part:
    return _Part(
        played.action,
        played.before,
        played.after,
        mask_of(played.victims),
        partial(trail_of, context, played),
    )


class MoveWriter:
    """Writes the moves of one rule set: algebraic ones, or long ones with a language's codes."""

    def __init__(self, context: Context, language: str | None = None) -> None:
        self._context, self._letters = context, Lettering(context, language)
        self._names = context.ruleset.board.names
        self._trails = lru_cache(_TRAILS_KEPT)(partial(trails_of, context))
        self._puts_pieces = any(rule.effect is Effect.PUT for rule in context.ruleset.effects())
        self._goes_on = any(rule.plays for rule in context.ruleset.stages)
        self._promotes = any(rule.effect is Effect.PROMOTE for rule in context.ruleset.effects())
        self._revolves = any(revolves(rule) for stage in context.ruleset.stages for rule in stage.effects)
        self._underworld = underworld.lists_of(context.ruleset)
        self._imitators = imitators.list_of(context.ruleset)

    def __call__(self, engine: Engine, state: State, move: EngineMove, san: str) -> str:
        action, ruleset = move.action._replace(target=move.action.path[-1]), self._context.ruleset
        is_plain = not (ruleset.after or ruleset.stages or way_of(engine.game, move.word))
        if action.origin == NOWHERE or (is_plain and self._letters.language is None):
            return san
        result = engine.make(state, move)
        before, after = engine.setup(state), engine.setup(result)

        def trail() -> Trail:
            trails = self._trails(before, action.origin, action.target)
            return trails.get((after.cells, after.variables), Trail(action.target, action.target))

        first, onward = _Part(action, before, after, engine.victims(state, move), trail), ""
        if self._goes_on and (sequels := trail().sequels):
            first = first._replace(after=sequels[0].before)
            for part in (_part(self._context, each) for each in sequels):
                text = self._long(part, self._effects(part))
                onward += text.partition(self._names[part.action.origin])[2] or f"-{text}"
        if self._letters.language and self._revolves and (unturned := trail().unturned):
            first = first._replace(after=unturned, trail=lambda: trail()._replace(rest=trail().arrival))
        if self._letters.language is None:
            effects = self._effects(first)
            return _spliced(san, effects._replace(others=effects.others + onward))
        return self._woken(first) + onward + " +" * engine.in_check(result, 1 - before.turn)

    def _woken(self, part: _Part) -> str:
        """The long move. A pawn that was waiting on its last rank promotes first, and that is written first."""
        action, before, after, _, _ = part
        ruleset = self._context.ruleset
        last_rank = ruleset.board.rank_mask((ruleset.board.ranks - 1) * (1 - before.turn))
        for square in (s for s in bits(last_rank & ~(1 << action.target)) if before.belongs(s, before.turn)):
            is_mover, old = square == action.origin, before.cells[square]
            end = action.target if is_mover else square
            new = after.cells[end]
            has_changed = after.belongs(end, before.turn) and new != (action.lands if is_mover else old)
            if has_changed and ruleset.piece_of(old).promotions:
                piece = after.piece_on(end)
                moved = action._replace(code=new, lands=new) if is_mover else action
                woken = part._replace(action=moved, before=replaced(ruleset, before, square, piece))
                return f"[{self._names[square]}={self._letters.mover(piece)}]{self._long(woken, self._effects(woken))}"
        return self._long(part, self._effects(part))

    def _long(self, part: _Part, effects: _Effects) -> str:
        action, before, after, victims, _ = part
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
            ends = sorted((action.origin, action.target), key=lambda s: self._is_royal(before.cells[s]))
            return "<->".join(letters.mover(before.piece_on(s)) + names[s] for s in ends) + effects.others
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
        way += effects.leg + effects.partner + " ep." * in_passing + effects.imitation
        promotion = f"={letters.mover(landed(before, action))}" * (action.lands != action.code)
        return f"{piece}{names[action.origin]}{way}{promotion}{effects.change}{board}{effects.others}"

    def _needs_mark(self, action: Action, before: Setup) -> bool:
        routes = self._context.solver.piece_routes(before._replace(marked=0), action.code, action.origin)
        return all(route.action.target != action.target for route in routes)

    def _is_royal(self, piece: int) -> bool:
        return self._context.ruleset.is_royal(piece & CODE_FIELD)

    def _effects(self, part: _Part) -> _Effects:
        changes = changed_squares(part.action, part.before, part.after, part.victims)
        covers = self._covers(part, changes) if self._underworld else ""
        imitation, imitators_born = self._imitation(part, changes)
        effects = self._changes(part, changes) if changes else _Effects()
        return effects._replace(others=covers + effects.others + imitators_born, imitation=imitation)

    def _changes(self, part: _Part, changes: dict[int, int]) -> _Effects:
        action, before, after, victims, trail = part
        letters, names, is_royal = self._letters, self._names, self._is_royal
        mover, target = landed(before, action), action.target
        other = before.piece_on(target)
        if other and changes.get(action.origin) == other and target not in changes and not victims:
            come = {s: piece for s, piece in changes.items() if s != action.origin}
            others = self._brackets(part, {s: before.piece_on(s) for s in come}, come)
            exchange = (
                "" if letters.language else self._brackets(part, {target: other}, {action.origin: other})
            )
            return _Effects(others=exchange + others, swaps=True)
        arrival = rest = target
        if target in changes and len(changes) > 1 and self._context.ruleset.stages:
            arrival, rest, *_ = trail()
            other = before.piece_on(rest)
            if arrival == target and changes[target] == other and is_royal(mover) and is_royal(other):
                rest = target  # Two kings change places, which is written as one effect.
        vacated = victims | 1 << action.origin | (1 << action.partner if action.partner != NOWHERE else 0)
        gone = {s: before.piece_on(s) for s in {*changes, rest} - {target} if not vacated >> s & 1}
        come = {
            s: piece for s, piece in changes.items() if s != rest and not (piece == HOLE and vacated >> s & 1)
        }
        final, change, own = after.piece_on(rest), "", ""
        exchanged = any((old, come.get(s)) == (final, mover) for s, old in gone.items())
        if exchanged and rest == target and is_royal(mover) and is_royal(final):
            gone[rest], come[rest] = mover, final
        elif not after.cells[rest]:
            own = f"[-{letters.full(mover)}{names[arrival]}]" * (target in changes)
        elif rest != arrival:
            own = f"[{letters.full(mover)}{names[arrival]}->{names[rest]}{letters.change(mover, final)}]"
        elif final & 1 != mover & 1 and final != mover ^ 1 and final in self._captured(part):
            come[rest] = final
        else:
            change = letters.change(mover, final)
        partner = self._crossed(action, gone, come) if letters.language and is_royal(mover) else ""
        leg = f"-{names[arrival]}" * (arrival != target)
        return _Effects(leg, change, own + self._brackets(part, gone, come), partner=partner)

    def _captured(self, part: _Part) -> list[int]:
        """The victims, if they may come back."""
        return [part.before.piece_on(s) for s in bits(part.victims) if self._puts_pieces]

    def _crossed(self, action: Action, gone: dict[int, int], come: dict[int, int]) -> str:
        """A piece that comes from further on to the square that the mover crosses. It is taken out of the rest."""
        board = self._context.ruleset.board
        pairs, index = board.views[0].pairs, board.views[0].index
        (x, y), (to_x, to_y) = pairs[action.origin], pairs[action.target]
        if (to_x - x) % 2 or (to_y - y) % 2 or action.origin == action.target:
            return ""
        steps = (
            (x + n * (to_x - x) // 2, y + n * (to_y - y) // 2)
            for n in range(1, max(board.files, board.ranks))
        )
        crossed, *line = [index[pair] for pair in steps if pair in index]
        for start in line:
            if gone.get(start) and gone[start] == come.get(crossed):
                come.pop(start, None)
                del come[crossed]
                return f"/{self._letters.full(gone.pop(start))}{self._names[start]}-{self._names[crossed]}"
        return ""

    def _arriving(self, part: _Part, piece: int, square: int) -> str:
        """A piece that appears. One that promotes as it does is written as it was, with what it becomes."""
        letters = self._letters
        may_have_promoted = self._promotes and piece not in (*self._captured(part), *_OBSTACLES)
        old = dict(part.trail().unpromoted).get(square, piece) if may_have_promoted else piece
        return (
            f"+{letters.full(old)}{self._names[square]}{letters.change(old, piece) if old != piece else ''}"
        )

    def _covers(self, part: _Part, changes: dict[int, int]) -> str:
        """Where one piece has come to lie on another. It takes what it tells out of `changes`."""
        action, before, after, victims, _ = part
        letters, names, mover, text = self._letters, self._names, landed(before, action), ""
        old, new = (Counter(underworld.buried_in(self._underworld, each)) for each in (before, after))
        for piece, square in new - old:
            there = mover if square == action.target else before.piece_on(square)
            has_left = action.target in changes and square != action.target
            if victims >> square & 1 and before.cells[square] == piece & CODE_FIELD:
                continue  # It lies where it fell.
            if there & CODE_FIELD == piece & CODE_FIELD and (square in changes or not has_left):
                if not has_left:
                    text += f"[{self._arriving(part, after.piece_on(square), square)}]"
                    changes.pop(square, None)
            elif has_left and piece & 1 == mover & 1:
                route = f"{names[action.target]}->{names[square]}{letters.change(mover, piece)}"
                text += f"[{letters.full(mover)}{route}->v]"
                changes.pop(action.target, None)
            else:
                text += f"[{self._arriving(part, piece, square)}->v]"
        return text

    def _imitation(self, part: _Part, changes: dict[int, int]) -> tuple[str, str]:
        """Where the imitators have gone, and the pawns reborn as new ones. Those squares are taken out of `changes`."""
        old, new = (imitators.squares_in(self._imitators, each) for each in (part.before, part.after))
        born = ""
        for square in new[len(old) :]:
            changes.pop(square, None)
            if square != part.action.target and (pawn := dict(part.trail().unpromoted).get(square)):
                born += f"[+{self._letters.full(pawn)}{self._names[square]}={imitators.LETTER}]"
        squares = ",".join(self._names[square] for square in new[: len(old)])
        return f"[{imitators.LETTER}{squares}]" * bool(squares), born

    def _brackets(self, part: _Part, gone: dict[int, int], come: dict[int, int]) -> str:
        letters, names, texts = self._letters, self._names, []
        gone, come = ({s: piece for s, piece in sorted(each.items()) if piece} for each in (gone, come))
        royals = [s for s, old in gone.items() if self._is_royal(old)]
        if len(royals) == 2 and [come.get(s) for s in royals] == [gone[s] for s in reversed(royals)]:
            royals.sort(key=lambda s: come.pop(s) & 1)
            texts.append(f"[{'<->'.join(letters.mover(gone.pop(s)) + names[s] for s in royals)}]")
        for start, end in part.trail().carried if gone and come and self._context.ruleset.carries else ():
            if start in gone and end in come:
                change = letters.change(gone[start], come.pop(end))
                texts.append(f"[{letters.full(gone.pop(start))}{names[start]}->{names[end]}{change}]")
        for square, old in gone.items():
            new = come.get(square)
            moved_to = next((s for s in come if come[s] == old and s not in gone), None)
            if new and not _is_another(old, new, self._captured(part)):
                change = letters.change(old, come.pop(square))
                texts.append(f"[{names[square]}{change}]" * bool(change))
            elif moved_to is not None:
                texts.append(f"[{letters.full(come.pop(moved_to))}{names[square]}->{names[moved_to]}]")
            else:
                texts.append(f"[-{letters.full(old)}{names[square]}]")
        return "".join(texts + [f"[{self._arriving(part, piece, s)}]" for s, piece in come.items()])


def _is_another(old: int, new: int, captured: Sequence[int]) -> bool:
    """Whether a piece has taken another's place, where it might also be that one changed."""
    differences = (old ^ new) & CODE_FIELD
    is_victim = any(not (piece ^ new) & ~PROMOTED_BIT for piece in captured)
    return bool({old, new} & set(_OBSTACLES) or (differences >> 1 and (differences & 1 or is_victim)))


def _spliced(san: str, effects: _Effects) -> str:
    """The effects take the place of the suffix that tells a move from its like."""
    written, move = effects.leg + effects.change + effects.others, san.rstrip("+#")
    return (_CHOICES.sub("", move) if written else move) + written + effects.imitation + san[len(move) :]
