"""Who attacks the king, or any square: decided by the solver alone."""

from collections.abc import Sequence
from typing import NamedTuple

from chesslogic.formats.fen.material import impossible_material
from chesslogic.formats.fen.reader import Reading
from chesslogic.model.board import SIDE_NAMES, bits
from chesslogic.model.errors import PositionError
from chesslogic.model.explanation import Explanation, Reason
from chesslogic.model.setup import Setup
from chesslogic.solver.solver import Solver

NO_CHECK = "No Check"


class Subject(NamedTuple):
    """A position, and the sides whose royal pieces are in question."""

    setup: Setup
    sides: tuple[int, ...]


def subject_of(solver: Solver, reading: Reading, puzzle: bool | None = None) -> Subject:
    """In a puzzle, every other piece is the enemy of the one royal piece.

    Unless `puzzle` says, that is the reading of a grid in one letter case with exactly one of them.
    """
    setup = reading.setup
    royals = _all_royals(solver, setup)
    if puzzle is None:
        puzzle = in_one_case(reading) and len(royals) == 1
    if not puzzle:
        return Subject(setup, (setup.turn,) if reading.turn_given else (0, 1))
    if len(royals) != 1:
        raise PositionError(f"a puzzle has exactly one {royal_noun(solver)}, but this has {len(royals)}")
    side = setup.cells[royals[0]] & 1
    cells = tuple(
        code & ~1 | 1 - side if code and at != royals[0] and not setup.neutral >> at & 1 else code
        for at, code in enumerate(setup.cells)
    )
    return Subject(setup._replace(cells=cells, turn=side), (side,))


def _all_royals(solver: Solver, setup: Setup) -> list[int]:
    return list(dict.fromkeys(solver.royals(setup, 0) + solver.royals(setup, 1)))


def in_one_case(reading: Reading) -> bool:
    return reading.is_grid and len({code & 1 for code in reading.setup.cells if code}) == 1


def royal_noun(solver: Solver) -> str:
    nouns = [piece.noun for piece in solver.ruleset.pieces.values() if piece.royal]
    return nouns[0] if len(nouns) == 1 else "royal piece"


def require_royal(solver: Solver, reading: Reading, puzzle: bool | None) -> None:
    """Refuse a question about the king that has no king, or no clear one, to be about."""
    setup, noun = reading.setup, royal_noun(solver)
    royals = _all_royals(solver, setup)
    if not royals and solver.ruleset.royal_code_set:
        letters = " or ".join(solver.ruleset.symbols[code] for code in bits(solver.ruleset.royal_code_set))
        raise PositionError(f"there is no {noun} on the board ({letters})")
    if puzzle is None and len(royals) > 1 and in_one_case(reading):
        places = " and ".join(solver.ruleset.board.names[square] for square in royals)
        raise PositionError(
            f"this grid is in one letter case but has more than one {noun}, on {places}; "
            "write the other side in the other case, or pass --colours if they are all on one side"
        )


def checks_given(solver: Solver, subject: Subject) -> list[tuple[int, int, int]]:
    """Each checking piece's square, its royal target and the side that it acts for, in reading order."""
    setup, found = subject.setup, []
    for side in subject.sides:
        if not solver.ruleset.rules_of("check") or solver.in_check(setup, side):
            for royal in solver.royals(setup, side):
                attacks = solver.attackers(setup, royal, 1 - side)
                found += [(route.action.origin, royal, 1 - side) for route in attacks]
    return sorted(found, key=lambda check: (-(check[0] // solver.ruleset.board.files), check[0]))


def is_check(solver: Solver, subject: Subject) -> bool:
    return any(solver.in_check(subject.setup, side) for side in subject.sides)


def verdict(solver: Solver, subject: Subject) -> list[str]:
    """`R Check` for each checking piece, or `No Check`."""
    ruleset, lines = solver.ruleset, []
    for origin in dict.fromkeys(origin for origin, _, _ in checks_given(solver, subject)):
        code = subject.setup.cells[origin]
        symbol = ruleset.symbols[code].upper()
        lines.append(f"{ruleset.piece_of(code).name if symbol.startswith('(') else symbol} Check")
    return lines or ["Check" if ruleset.rules_of("check") and is_check(solver, subject) else NO_CHECK]


def attack_reasons(solver: Solver, setup: Setup, pairs: Sequence[tuple[int, ...]]) -> list[Reason]:
    """A reason for each (origin, target): the attacks first, and wrong shapes last.

    A third item is the side that a neutral piece acts for.
    """
    from chesslogic.explain.attacks import attack_reason

    found = [attack_reason(solver, setup, *pair) for pair in dict.fromkeys(pairs) if pair[0] != pair[1]]
    return [reason for _, reason in sorted(found, key=lambda each: each[0])]


def explain_check(solver: Solver, subject: Subject) -> Explanation:
    setup, holds = subject.setup, is_check(solver, subject)
    pairs = checks_given(solver, subject) or [
        (origin, royal, 1 - side)
        for side in subject.sides
        for royal in solver.royals(setup, side)
        for origin in setup.squares_of(1 - side)
    ]
    rules = solver.ruleset.rules_of("check")
    own = [Reason("this game has its own definition of check", rule.span) for rule in rules]
    reasons = own + attack_reasons(solver, setup, pairs)
    if not reasons:
        has_royal = any(solver.royals(setup, side) for side in subject.sides)
        lack = "enemy piece" if has_royal else f"{royal_noun(solver)} to attack"
        reasons = [Reason(f"there is no {lack}")]
    return Explanation(holds, "\n".join(verdict(solver, subject)), reasons)


def warnings_of(solver: Solver, reading: Reading) -> list[str]:
    """What is odd about a position, though questions about it can still be answered.

    With no side to move it is a diagram, which a composer may fill as they please.
    """
    setup, ruleset, warnings = reading.setup, solver.ruleset, list(reading.warnings)
    for square, code in enumerate(setup.cells):
        if code and (rule := solver.misplacement(code, square)):
            piece = f"{SIDE_NAMES[code & 1].lower()} {ruleset.piece_of(code).noun}"
            warnings.append(f"a {piece} can't stand on {ruleset.board.names[square]} ({rule.span.citation})")
    if reading.turn_given and reading.start:
        warnings += impossible_material(ruleset, reading.start, setup)
    if reading.turn_given and not ruleset.may_begin_exposed and solver.in_check(setup, 1 - setup.turn):
        warnings.append(f"the side not to move, {SIDE_NAMES[1 - setup.turn]}, is in check")
    return warnings
