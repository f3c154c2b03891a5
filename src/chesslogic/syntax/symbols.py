"""How a piece is written: a letter, a name in brackets, or a figurine."""

WALL_SIGN, HOLE_SIGN = "*", "^"
_FIGURINES = str.maketrans("♔♕♖♗♘♙♚♛♜♝♞♟", "KQRBNPkqrbnp")


def plain_symbol(symbol: str) -> str:
    """A figurine's letter in the standard notation; any other symbol as it is."""
    return symbol.translate(_FIGURINES)
