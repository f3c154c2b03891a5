"""The mix of rule files that a Popeye problem's pieces and conditions call for."""

from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path

from chesslogic.formats.popeye.codes import FAIRY, ORTHODOX, Codes, after_use
from chesslogic.formats.popeye.conditions import Use, bound, uses_for
from chesslogic.formats.popeye.hunters import hunter_text, is_hunter
from chesslogic.language.library import CONDITIONS, Location, require_shipped
from chesslogic.language.linker import Recipe
from chesslogic.model.errors import PositionError
from chesslogic.syntax.problems import ListedPiece
from chesslogic.syntax.tree import Word
from chesslogic.system.files import shipped, table_rows


def recipe_for(
    codes: Codes, pieces: Iterable[ListedPiece], conditions: Sequence[Word], language: str, defender: int
) -> Recipe:
    """The user's files come last, so that they have the last word."""
    pieces = list(pieces)
    mix = _in_order(_of_pieces(codes, pieces) | uses_for(codes, conditions, language, defender))
    own = {file: mix.pop(file, Use()) for file in codes.given if file in mix or file in codes.standing}
    roots: dict[Location, str] = {}
    texts = list(codes.texts if own or any(use.needs for use in mix.values()) else ())
    for file, use in (mix | own or {ORTHODOX: Use()}).items():
        root = codes.given.get(file) or require_shipped(file)
        name = Path(root.path).stem if root.is_shipped else root.name
        if use.words:
            arguments = ", ".join(f"{parameter} = {value}" for parameter, value in use.arguments.items())
            used = [*dict.fromkeys(use.needs), after_use(root) + f"({arguments})" * bool(arguments)]
            text = "".join(f"use {each}\n" for each in used)
            text += "".join(hunter_text(codes, code) for code in dict.fromkeys(use.hunters))
            name = f"{name}({' '.join(dict.fromkeys(use.words))})"
            root = Location(name, name)
            texts.append((name, text))
        roots[root] = name
    for code in sorted({piece.code for piece in pieces if is_hunter(codes, piece.code)}):
        name = f"hunter({code.replace('/', ' ')})"
        roots[Location(name, name)] = name
        texts.append((name, hunter_text(codes, code)))
    return Recipe("+".join(roots.values()), tuple(roots), tuple(texts))


def in_rules_terms(piece: ListedPiece) -> ListedPiece:
    """Without the words that only say that it lacks an attribute."""
    denials = bound("attribute")
    return piece._replace(attributes=tuple(word for word in piece.attributes if word.text not in denials))


@cache
def _order() -> list[str]:
    return [f"{CONDITIONS}/{name}" for (name,) in table_rows(shipped("rules") / CONDITIONS / "order.tsv")]


def _in_order(mix: dict[str, Use]) -> dict[str, Use]:
    """Popeye applies the effects of conditions in one order, however a problem lists them."""
    ranked = (file for file in _order() if file in mix)
    files = (next(ranked) if file in _order() else file for file in mix)
    return {file: mix[file] for file in files}


def _of_pieces(codes: Codes, placed: Iterable[ListedPiece]) -> dict[str, Use]:
    pieces, attributes, denied = set(), set(), bound("attribute")
    files = {word.lower(): file for word, file in codes.attributes.items()}
    for piece in placed:
        for code in [piece.code] if piece.code in codes.pieces else piece.code.split("/"):
            if code not in codes.pieces:
                raise PositionError(f"the piece {code} is not supported; --rules adds your own", piece.span)
            pieces.add(codes.pieces[code])
        for word in piece.attributes:
            file = files.get(denied.get(word.text, word.text).lower())
            if file is None:
                raise PositionError(f"{word.text} pieces are not supported", word.span)
            attributes.add(file)
    needed = [FAIRY] * (FAIRY in pieces) + sorted(pieces) + sorted(attributes)
    return {file: Use() for file in needed if file != ORTHODOX and file not in codes.given}
