"""The quick part of asking whether a position can have arisen. Nothing is set up unless it looks doubtful."""

from chesslogic.formats.context import Context
from chesslogic.model.board import mask_of
from chesslogic.model.setup import Setup
from chesslogic.search.retro.file_changes import have_strayed


def may_be_judged(context: Context) -> bool:
    """Rules that ask what is in the diagram are for problems, and those that move pieces about take long to undo."""
    ruleset = context.ruleset
    alters = ruleset.stages or ruleset.after or ruleset.borrows or ruleset.attributes or ruleset.drops
    return not (
        alters
        or ruleset.reads_diagram
        or any(map(ruleset.rules_of, ("again", "check", "legal", "also royal")))
    )


def promoting_homes(context: Context, start: Setup) -> dict[int, int]:
    """By the code of each piece that promotes, its squares in the start."""
    codes = (code for code in set(start.cells) if code and context.ruleset.piece_of(code).promotions)
    return {code: _squares(start, code) for code in codes}


def _squares(setup: Setup, code: int) -> int:
    return mask_of(square for square, cell in enumerate(setup.cells) if cell == code)


def illegalities(context: Context, start: Setup, setup: Setup) -> list[str]:
    """Checks that no move can have given, and pieces that are too far from home for the captures that were made."""
    if not may_be_judged(context) or setup.cells == start.cells:
        return []
    solver, files = context.solver, context.ruleset.board.files
    lost = [max(0, len(start.squares_of(side)) - len(setup.squares_of(side))) for side in (0, 1)]
    homes = promoting_homes(context, start).items()
    has_strays = any(have_strayed(_squares(setup, code), own, files, lost[~code & 1]) for code, own in homes)
    checks = sum(
        len(solver.attackers(setup, royal, 1 - setup.turn)) for royal in solver.royals(setup, setup.turn)
    )
    has_odd_checks = checks + bool(checks and setup.marked) > 1
    if not (has_strays or has_odd_checks):
        return []
    from chesslogic.search.retro.reachability import quick_faults

    return quick_faults(context, start, setup, has_strays, has_odd_checks)
