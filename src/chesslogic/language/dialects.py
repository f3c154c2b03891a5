"""The notations that a rule file may ask for, beside the ones that every game has."""

from enum import StrEnum


class Dialect(StrEnum):
    """Each value is the word for it after `notation`."""

    SFEN = "SFEN"
    """Positions with the hands as the third field, and `b` for the side in capitals."""
    USI = "USI"
    """Moves whose squares count from the top right, file first."""
    ICCS = "ICCS"
    """Moves in coordinates whose ranks count from 0, and FENs with `r` for Red, who moves first."""
    COUNTING = "counting"
    """FENs with a count's limit in place of the en passant square."""
    FAIRY_STOCKFISH = "Fairy-Stockfish"
    """That program's habits: en passant squares that a pinned piece could use, `-` for turning a piece back,
    and FENs that say no more of unmoved pieces than their castling field does."""
    WALLS = "walls"
    """Every move ends with the wall that it leaves."""
    GATES = "gates"
    """The castling field lists the files of the unmoved pieces on each side's first rank."""
    SHREDDER = "Shredder"
    """Castling rights are written by file."""
    SHORT_LONG = "short-long"
    """`O-O` is castling with the nearer rook, whichever wing that is on."""
    ALL_MARKS = "all-marks"
    """The en passant field has every mark, of use or not."""
    PROMOTED = "promoted"
    """Promoted pieces keep their `~`, though no rule asks."""
