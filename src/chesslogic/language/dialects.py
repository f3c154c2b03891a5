"""The notations that a rule file may ask to have read, beside the ones that every game has."""

from enum import StrEnum


class Dialect(StrEnum):
    """Each value is the word for it after `notation`."""

    SFEN = "SFEN"
    USI = "USI"
    ICCS = "ICCS"
    COUNTING = "counting"
