"""Reading the value of one option."""

import re
from collections.abc import Mapping

from chesslogic.formats.ini.options import ANY, CHOICES, EVERYWHERE
from chesslogic.model import limits
from chesslogic.model.board import FILE_LETTERS, Pair
from chesslogic.model.errors import RuleError, series
from chesslogic.syntax.tree import Word

_MOST = 9999


class OptionText:
    def __init__(self, key: Word, value: Word, letters: Mapping[str, str]) -> None:
        """`letters` has the letter of each type of piece in the game."""
        self.key, self.text, self.span = key.text, value.text, value.span if value.text else key.span
        self._types = {letter: piece_type for piece_type, letter in letters.items()}

    def refusal(self, wanted: str, found: str | None = None) -> RuleError:
        found = self.text if found is None else found
        return RuleError(f"{self.key} takes {wanted}, not '{found}'", self.span)

    def read(self, takes: str) -> object:
        return self.text if takes == "text" else getattr(self, takes)()

    def _one_of(self, choices: list[str]) -> str:
        if self.text not in choices:
            raise self.refusal(series(choices, "or"))
        return self.text

    def flag(self) -> bool:
        return self._one_of(["true", "false"]) == "true"

    def choice(self) -> str:
        return self._one_of(CHOICES[self.key].split())

    def number(self, least: int = 0, most: int = _MOST) -> int:
        if not (re.fullmatch(r"[0-9]{1,9}", self.text) and least <= int(self.text) <= most):
            raise self.refusal(f"a number from {least} to {most}")
        return int(self.text)

    def rank(self) -> int:
        return self.number(1, limits.BOARD_SIDE)

    def file(self) -> int:
        is_letter = len(self.text) == 1 and self.text.lower() in FILE_LETTERS
        return FILE_LETTERS.index(self.text.lower()) + 1 if is_letter else self.rank()

    def region(self) -> frozenset[Pair]:
        squares: set[Pair] = set()
        for word in self.text.split() if self.text != "-" else ():
            file, rank = word[0].lower(), word[1:]
            files = [at for at, letter in enumerate(FILE_LETTERS, 1) if file in (letter, ANY)]
            named = {(f, r) for f, r in EVERYWHERE if f in files and rank in (str(r), ANY)}
            if not named:
                raise self.refusal("squares such as d4, ranks such as *8 and files such as a*", word)
            squares |= named
        return frozenset(squares)

    def _type(self, letter: str) -> str:
        if letter.upper() not in self._types:
            known = " ".join(sorted(self._types)).lower()
            raise self.refusal(f"the letters of this game's pieces ({known})", letter)
        return self._types[letter.upper()]

    def types(self) -> tuple[str, ...]:
        letters = "".join(self.text.split())
        return () if letters == "-" else tuple(ANY if each == ANY else self._type(each) for each in letters)

    def type(self) -> str:
        """Of several, the last counts."""
        return ("", *self.types())[-1]

    def _mapped(self, pattern: str, example: str) -> list[tuple[str, str]]:
        if self.text != "-" and not re.fullmatch(rf"(\s*\S\s*:\s*({pattern}))*", self.text):
            raise self.refusal(f"pairs such as {example}")
        return [(self._type(key), value) for key, value in re.findall(rf"(\S)\s*:\s*({pattern})", self.text)]

    def limits(self) -> dict[str, int]:
        return {key: int(value) for key, value in self._mapped("[0-9]{1,3}", "q:1 r:2")}

    def pairs(self) -> dict[str, str]:
        pairs = self._mapped(r"\S", "p:g s:g")
        return {key: "" if value == "-" else self._type(value) for key, value in pairs}

    def letters(self) -> dict[str, str]:
        return {key: value.upper() for key, value in self._mapped("[a-z]", "n:h")}

    def rights(self) -> str:
        if not re.fullmatch(r"-|[KQkq ]*", self.text):
            raise self.refusal("castling rights such as KQkq")
        return self.text.replace(" ", "").strip("-")
