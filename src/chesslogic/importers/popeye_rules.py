"""The mix of rule files that a Popeye problem's pieces and conditions call for."""

import re
from collections.abc import Iterable, Sequence

from chesslogic.importers.popeye_codes import FAIRY, LISTED, ORTHODOX, Codes, shipped_codes
from chesslogic.language.library import Location, require_shipped
from chesslogic.language.linking import Recipe
from chesslogic.model.board import FILE_LETTERS
from chesslogic.model.errors import PositionError, suggestion
from chesslogic.syntax.popeye_words import SQUARES, keywords, sole_meaning, squares_in
from chesslogic.syntax.problems import Man
from chesslogic.syntax.tree import Word

Mix = dict[str, list[str]]
"""Rule files in order, each with the squares that it is given."""


def recipe_for(men: Iterable[Man], conditions: Sequence[Word], language: str, swapped: bool) -> Recipe:
    codes = shipped_codes()
    mix = _of_pieces(codes, men) | _of_conditions(codes, conditions, language, swapped) or {ORTHODOX: []}
    names, roots, texts = [], [], []
    for file, squares in mix.items():
        name = file.rpartition("/")[2] + f"({' '.join(squares)})" * bool(squares)
        names.append(name)
        roots.append(Location(name, name) if squares else require_shipped(file))
        if squares:
            pairs = ", ".join(f"({FILE_LETTERS.index(square[0]) + 1}, {square[1]})" for square in squares)
            texts.append((name, f"use {file}({LISTED} = [{pairs}])\n"))
    return Recipe("+".join(names), tuple(roots), tuple(texts))


def in_rules_terms(man: Man) -> Man:
    """Without the words that only say that it lacks an attribute."""
    known = shipped_codes().attributes
    return man._replace(attributes=tuple(word for word in man.attributes if word.text in known))


def _of_pieces(codes: Codes, men: Iterable[Man]) -> Mix:
    pieces, attributes, denied = set(), set(), _bound("attribute")
    for man in men:
        if man.code not in codes.pieces:
            raise PositionError(f"no shipped piece has Popeye's code {man.code}", man.span)
        pieces.add(codes.pieces[man.code])
        for word in man.attributes:
            file = codes.attributes.get(denied.get(word.text, word.text))
            if file is None:
                raise PositionError(f"{word.text} pieces are not supported", word.span)
            attributes.add(file)
    pieces.discard(ORTHODOX)
    return {file: [] for file in [FAIRY] * bool(pieces) + sorted(pieces) + sorted(attributes)}


def _bound(kind: str) -> dict[str, str]:
    return {row.english: row.bound_to for row in keywords(kind) if row.bound_to}


def _spelt(names: Iterable[str], kind: str, language: str) -> dict[str, str]:
    """English names by their spelling in a language. One that the table lacks is the same in all."""
    spellings = {row.english: getattr(row, language) for row in keywords(kind)}
    return {spellings.get(name, name).lower(): name for name in names}


def _of_conditions(codes: Codes, words: Sequence[Word], language: str, swapped: bool) -> Mix:
    names = {code[0] for code in codes.conditions if not code[1:]}
    known = _spelt(names - set(_bound("attribute")), "condition", language)
    mix: Mix = {}
    headings: dict[str, Word] = {}
    condition = file = ""
    for word in words:
        if SQUARES.fullmatch(word.text):
            if file not in codes.take_squares:
                raise PositionError("these squares follow no condition that takes any", word.span)
            mix[file] = sorted({*mix[file], *(square.text for square in squares_in(word))})
        elif condition and (variant := _variant(codes, condition, word, language)):
            mix.setdefault(variant, [])
        else:
            condition = sole_meaning(word, known) or ""
            if not condition:
                cause = f"the condition '{word.text}' is not supported{suggestion(word.text, known)}"
                raise PositionError(cause, word.span)
            if swapped:
                condition = _bound("condition").get(condition, condition)
            file = codes.conditions[condition,]
            mix.setdefault(file, [])
            headings[file] = word
    for file, word in headings.items():
        if file in codes.take_squares and not mix[file]:
            raise PositionError(f"'{word.text}' needs its squares", word.span)
    return mix


def _variant(codes: Codes, condition: str, word: Word, language: str) -> str | None:
    """The file for a variant. Popeye tries these first: after a Circe, `Super` is not short for another."""
    files = codes.variants_of(codes.conditions[condition,])
    names = {*files, *(row.english for row in keywords("variant") if re.search(row.bound_to, condition))}
    name = sole_meaning(word, _spelt(names, "variant", language))
    if name and name not in files:
        raise PositionError(f"the condition '{condition} {name}' is not supported", word.span)
    return files[name] if name else None
