"""The notations that a rule file may ask to have read, beside the ones that every game has."""

from enum import StrEnum


class Dialect(StrEnum):
    """Each value is the word for it after `notation`."""

    SFEN = "SFEN"
    """Positions with the hands as the third field, and `b` for the side in capitals."""
    USI = "USI"
    """Moves whose squares count from the top right, file first."""
    ICCS = "ICCS"
    """Moves in coordinates whose ranks count from 0."""
    COUNTING = "counting"
    """FENs with a count's limit in place of the en passant square."""
