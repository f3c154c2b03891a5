"""The built-in names as a whole, and the part that each name plays in a text."""

from chesslogic.language import builtins
from chesslogic.syntax.scanner import Lexeme

FUNCTIONS, VALUES = builtins.CALLED, builtins.NAMES
DEFINERS = ("_LET", "_ZONE", "_PARAMETER", "_PIECE", "_COUNTER", "STATE")
_BINDERS = ("_FOR", "_CHOOSE", "_WITH", "_WHERE")


def is_new_name(after: tuple[str, ...] | None) -> bool:
    """Whether a statement defines the name that follows these symbols."""
    return bool(after and after[-1] in DEFINERS)


def is_parameter(after: tuple[str, ...] | None) -> bool:
    """Whether the name that follows these symbols is an `x` of `let f(x) =`, or of `use file(f(x) = ...)`."""
    if not after or "EQUAL" in after:
        return False
    if after[0] == "_USE":
        return after.count("LPAR") == 2
    return "LPAR" in after and not {"_LET", "_PARAMETER"}.isdisjoint(after)


def is_unknown(after: tuple[str, ...] | None) -> bool:
    """Whether the name that follows these symbols is the `x` of an `x in list` that binds it, or of `where x =`."""
    return bool(after and (after[-1] in _BINDERS or after[-2:] == ("binding", "COMMA")))


def binds(lexeme: Lexeme) -> bool:
    """Whether this is where a name that only its own statement knows is introduced."""
    return lexeme.terminal == "NAME" and (is_parameter(lexeme.after) or is_unknown(lexeme.after))
