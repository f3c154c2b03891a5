"""Other languages' piece letters."""

from functools import cache

from chesslogic.model.errors import ChessLogicError
from chesslogic.system.files import shipped, table_rows


@cache
def translation(letters: str) -> dict[int, int]:
    """The table from a language's letters, given by its code or spelt out, to the standard ones."""
    languages = dict(table_rows(shipped("rules") / "letters.tsv"))
    standard, own = next(iter(languages.values())), languages.get(letters.lower(), letters.upper())
    if len(own) not in (len(standard) - 1, len(standard)) or len(set(own)) < len(own) or not own.isalpha():
        codes = ", ".join(languages)
        raise ChessLogicError(f"--letters takes one of {codes}, or your letters for {standard}")
    table = str.maketrans(own, standard[: len(own)])
    # A standard letter that the language lacks must not pass as itself; O is also castling's.
    return {**{ord(letter): ord("?") for letter in standard[:-1]}, **table, ord("O"): ord("O")}
