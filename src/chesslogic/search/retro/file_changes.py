"""A test, needing no tables, of whether the pieces that promote are worth accounting for.

It takes them to leave their files only by capturing. Where that is not so, it only leads to a needless closer look.
"""

from chesslogic.kernel.python_subset import Mask, bit, squares


def _nearest(among: Mask, square: int, files: int, may_stray: bool) -> int:
    """Of some squares, the nearest that is no more files away than ranks, or on the same file; -1 if none is."""
    found, least = -1, 0
    for other in squares(among):
        across, along = abs(other % files - square % files), abs(other // files - square // files)
        distance = across * files * files + along
        if (across <= along if may_stray else across == 0) and (found < 0 or distance < least):
            found, least = other, distance
    return found


def have_strayed(pieces: Mask, homes: Mask, files: int, captures: int) -> bool:
    """Whether some pieces of one code seem to be further from their homes' files than so many captures explain."""
    strays, vacant = pieces & ~homes, homes & ~pieces
    for home in squares(vacant):
        own = _nearest(strays, home, files, False)
        if own >= 0:
            strays ^= bit(own)
            vacant ^= bit(home)
    for stray in squares(strays):
        home = _nearest(vacant, stray, files, True)
        if home < 0:
            return True
        vacant ^= bit(home)
        captures -= abs(home % files - stray % files)
    return captures < 0
