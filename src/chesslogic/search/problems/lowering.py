"""Any stipulation in the structured form, which is the only one that the search knows."""

from chesslogic.syntax.stipulations import Stipulation
from chesslogic.syntax.structured import (
    ATTACK,
    BOTH,
    DEFENCE,
    HELP,
    INVERTED,
    NOT,
    SERIES,
    Branch,
    Expression,
    Goal,
    Half,
    Logic,
    aims,
)

_BARE = Half()


def lowered(stipulation: Stipulation) -> Expression:
    """It begins with the stipulation's `first_side` to move."""
    if stipulation.structure:
        play = stipulation.structure.expression
    elif stipulation.series:
        play = _series(stipulation)
    else:
        play = _help(stipulation) if stipulation.is_helped else _battle(stipulation, stipulation.plies)
    if stipulation.introduction:
        play = Branch(SERIES, 0, stipulation.introduction, Half((play,)))
    if isinstance(play, Branch) and play.play == ATTACK:
        if stipulation.options.quodlibet:
            forced = (goal for goal, side in aims(play) if side == 0)
            play = play._replace(first=play.first._replace(ends=(*play.first.ends, *forced)))
        if stipulation.lacks_key:
            play = play._replace(play=DEFENCE, least=max(0, play.least - 1), most=play.most - 1)
    return play


def _branch(stipulation: Stipulation, play: str, length: int, first: Half, second: Half = _BARE) -> Branch:
    return Branch(play, length * stipulation.exact, length, first, second, bool(stipulation.parry))


def _one_ply(play: str, half: Half) -> Branch:
    return Branch(play, 0, 1, Half(), half) if play == DEFENCE else Branch(play, 0, 1, half)


def _endings(stipulation: Stipulation) -> tuple[Half, Half]:
    """In self and reflex play, the attacker's half and the defender's."""
    goal = Half((Goal(stipulation.goal, stipulation.argument),))
    if stipulation.kind.endswith("self"):
        return Half(forced=(_one_ply(DEFENCE, goal),)), Half()
    bans = () if stipulation.kind == "semi-reflex" else (Logic(NOT, (_one_ply(ATTACK, goal),)),)
    return Half(forced=(_one_ply(ATTACK, goal),)), Half(constraints=bans)


def _battle(stipulation: Stipulation, plies: int) -> Branch:
    goal = Half((Goal(stipulation.goal, stipulation.argument),))
    if not stipulation.is_forced:
        return _branch(stipulation, ATTACK, plies, goal)
    if stipulation.kind == "self":
        # In a parry series, the last move of the defender's is no parry.
        attack = Half(_endings(stipulation)[0].forced * stipulation.series)
        return _branch(stipulation, ATTACK, plies - stipulation.series, attack, goal)
    return _branch(stipulation, ATTACK, plies - 1, *_endings(stipulation))


def _help(stipulation: Stipulation) -> Branch:
    plies, halves = stipulation.plies, (Half((Goal(stipulation.goal, stipulation.argument),)), Half())
    if stipulation.reciprocal:
        plies, halves = plies - 2, (Half((_reciprocal(stipulation),)), Half())
    elif stipulation.is_forced:
        plies, halves = plies - 1, _endings(stipulation)
    return _branch(stipulation, HELP, plies, *halves[:: 1 if plies % 2 else -1])


def _reciprocal(stipulation: Stipulation) -> Logic:
    assert stipulation.reciprocal is not None
    helped = Branch(HELP, 2, 2, Half(), Half((Goal(stipulation.goal, stipulation.argument),)))
    return Logic(BOTH, (helped, _one_ply(HELP, Half((stipulation.reciprocal,)))))


def _series(stipulation: Stipulation) -> Expression:
    moves, last = stipulation.moves, Half((Goal(stipulation.goal, stipulation.argument),))
    if stipulation.parry == "p" and not stipulation.is_helped:
        return _battle(stipulation, 2 * moves - 1 + stipulation.is_forced)
    if stipulation.reciprocal:
        if moves == 1:
            return _reciprocal(stipulation)
        return _branch(stipulation, SERIES, moves - 1, Half((Logic(INVERTED, (_reciprocal(stipulation),)),)))
    last, others = _endings(stipulation) if stipulation.is_forced else (last, Half())
    if stipulation.is_helped:
        last = Half((Branch(HELP, 1, 1, last, others),))
    if stipulation.parry:
        return _branch(stipulation, HELP, 2 * moves - 1, last, others)
    return _branch(stipulation, SERIES, moves, last._replace(constraints=others.constraints))
