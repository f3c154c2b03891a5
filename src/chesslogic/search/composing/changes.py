"""The sound settings that are made by changing a diagram: its twins, and what is left once idle pieces have gone."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache, partial
from itertools import combinations, product
from random import Random

from chesslogic.compiler.piece_set import kinds_from, kinds_in
from chesslogic.formats.fen.reader import Reading
from chesslogic.formats.popeye.position_twins import parts_of_position
from chesslogic.formats.popeye.twins import TURNS
from chesslogic.formats.popeye.writer import listed_piece
from chesslogic.model.board import SIDE_NAMES, mask_of
from chesslogic.model.errors import PositionError
from chesslogic.model.setup import EMPTY, Setup, code_of
from chesslogic.search.composing.composer import Composer
from chesslogic.search.composing.tasks import Setting, Task, batched, parts
from chesslogic.solver.placement import Group
from chesslogic.syntax.problems import SQUARE

Solutions = frozenset[tuple[str, ...]]


def _solutions(composer: Composer, setup: Setup) -> Solutions:
    return frozenset(map(tuple, composer.solution(setup).lines))


def _commoners(composer: Composer, setup: Setup) -> list[int]:
    """The squares of the pieces that are not royal."""
    solver = composer.context.solver
    return [at for at, code in enumerate(setup.cells) if code and not solver.is_royal_piece(setup, at)]


def twin_tasks(composer: Composer, seed: int) -> tuple[list[Task], float]:
    rng, base = Random(seed), composer.request.base
    own = _solutions(composer, base) if composer.is_sound(base) else frozenset()
    groups = [
        (part, change) for group, change in _one_piece(composer) for part in parts(composer, group, rng)
    ]
    changes = list(_other_changes(composer))
    tasks = [Task(partial(_of_groups, own, batch), 1) for batch in batched(composer, groups)]
    tasks += (Task(partial(_of_changes, own, batch), 1) for batch in batched(composer, changes))
    return rng.sample(tasks, len(tasks)), len(tasks)


def _one_piece(composer: Composer) -> Iterator[tuple[Group, str]]:
    """Where each plain piece may be moved to, and where each kind may be added or take another's place."""
    ruleset, base = composer.context.ruleset, composer.request.base
    names, commoners = ruleset.board.names, _commoners(composer, base)
    vacant = [square for square in ruleset.board.cells if not base.piece_on(square)]

    def fit(code: int, squares: Sequence[int]) -> int:
        return mask_of(s for s in squares if base.cells[s] != code) & composer.squares_for(code)

    for square in (at for at, code in enumerate(base.cells) if code and code == base.piece_on(at)):
        code = base.cells[square]
        yield Group(((square, EMPTY),), code, fit(code, vacant)), f"move {names[square]} "
    start = composer.context.reader.start_setup
    kinds = kinds_from(ruleset, kinds_in(ruleset, base) | (kinds_in(ruleset, start) if start else set()))
    for code in (
        code_of(kind, side) for kind, side in product(kinds, (0, 1)) if not ruleset.pieces[kind].royal
    ):
        words = f"add {SIDE_NAMES[code & 1]} {listed_piece(ruleset, code)}"
        yield Group((), code, fit(code, vacant)), words
        yield from ((Group(((s, EMPTY),), code, fit(code, [s])), words) for s in commoners)


def _other_changes(composer: Composer) -> Iterator[str]:
    board, base = composer.context.ruleset.board, composer.request.base
    names, occupied = board.names, [square for square, code in enumerate(base.cells) if code]
    yield from (f"remove {names[square]}" for square in _commoners(composer, base))
    pairs = ((a, b) for a, b in combinations(occupied, 2) if base.piece_on(a) != base.piece_on(b))
    yield from (f"exchange {names[a]} {names[b]}" for a, b in pairs)
    vacant = [square for square in board.cells if not base.piece_on(square)]
    for origin in (square for square in occupied if base.cells[square] != base.piece_on(square)):
        yield from (f"move {names[origin]} {names[target]}" for target in vacant)
    yield from (f"{'rotate' if turn.isdigit() else 'mirror'} {turn}" for turn in TURNS)
    yield from (
        f"shift {names[occupied[0]]} {names[target]}" for target in board.cells if target != occupied[0]
    )


def _of_groups(own: Solutions, groups: Sequence[tuple[Group, str]], composer: Composer) -> Iterator[Setting]:
    names = composer.context.ruleset.board.names
    for group, change in groups:
        for square, setup in composer.sound_settings(group) if group.squares else ():
            if _solutions(composer, setup) != own and composer.is_wanted(setup):
                yield Setting(setup, change + names[square])


def _of_changes(own: Solutions, changes: Sequence[str], composer: Composer) -> Iterator[Setting]:
    context, request = composer.context, composer.request
    for change in changes:
        with suppress(PositionError):  # It doesn't fit the board.
            diagram = Reading(request.base, True, False)
            setup = parts_of_position(context, diagram, str(request.stipulation), [change])[1].setup
            moved = (
                (at, code) for at, code in enumerate(setup.cells) if code and code != request.base.cells[at]
            )
            is_misplaced = any(not composer.squares_for(code) >> at & 1 for at, code in moved)
            if is_misplaced or not composer.is_sound(setup):
                continue
            found, moves_all = _solutions(composer, setup), change.startswith(("rotate", "mirror", "shift"))
            is_new = _shapes(composer, found) != _shapes(composer, own) if moves_all else found != own
            if is_new and composer.is_wanted(setup):
                yield Setting(setup, change)


def _shapes(composer: Composer, solutions: Solutions) -> list[list[list[int]]]:
    """What is left of the moves when the whole board is turned or shifted: how far apart their squares are."""
    board = composer.context.ruleset.board

    def shape(line: tuple[str, ...]) -> list[list[int]]:
        places = [divmod(board.by_name[name], board.files) for name in SQUARE.findall(" ".join(line))]
        return [sorted([abs(a[0] - b[0]), abs(a[1] - b[1])]) for a, b in combinations(places, 2)]

    return sorted(map(shape, solutions))


def trim_tasks(composer: Composer, seed: int) -> tuple[list[Task], float]:
    return [Task(partial(_trimmed, seed), 1)], 1


def _trimmed(seed: int, composer: Composer) -> Iterator[Setting]:
    """The settings from which nothing more can go, a piece or two at a time, that have no new solution."""
    base, names = composer.request.base, composer.context.ruleset.board.names
    own = cache(partial(_solutions, composer, base))  # A cooked sketch may have very many.
    commoners, verdicts = _commoners(composer, base), dict[frozenset[int], bool]()
    Random(seed).shuffle(commoners)

    def without(gone: frozenset[int]) -> Setup:
        return composer.changed([(square, EMPTY) for square in gone])

    def trimmed(gone: frozenset[int]) -> Iterator[Setting]:
        left, is_least = [square for square in commoners if square not in gone], True
        for more in (gone.union(each) for size in (1, 2) for each in combinations(left, size)):
            if more not in verdicts and (is_least or len(more) == len(gone) + 1):
                setup = without(more)
                is_good = composer.is_sound(setup) and (not own() or _solutions(composer, setup) <= own())
                verdicts[more] = is_good and composer.is_wanted(setup)
                yield from trimmed(more) if verdicts[more] else ()
            is_least &= not verdicts.get(more)
        if is_least and gone:
            yield Setting(without(gone), "remove " + " ".join(names[square] for square in sorted(gone)))

    return trimmed(frozenset())
