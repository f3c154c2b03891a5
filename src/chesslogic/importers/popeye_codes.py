"""Which shipped rule file answers to each of Popeye's words, by the files' own `code`s."""

import re
from functools import cache
from pathlib import Path

from chesslogic.language.library import CONDITIONS
from chesslogic.model.files import shipped

ORTHODOX, FAIRY = "chess", "fairy"
LISTED = "listed"
"""The parameter that takes the squares after a condition."""

# Parsing a hundred files would cost more than most answers do. A test holds this scan to the parser.
_MARKS = re.compile(
    r'(?s:""".*?""")|"[^"\n]*"|#.*|[{}]|\bcode\s+"(?P<code>[^"\n]*)"'
    rf'|\battribute\s+(?P<name>\w+)\s+"(?P<word>[^"\n]*)"|\b(?P<listed>parameter\s+{LISTED})\b'
)


class Codes:
    """Files go by the names that `use` takes."""

    def __init__(self, rules: Path) -> None:
        self.conditions: dict[tuple[str, ...], str] = {}
        """By the condition, or the condition and one variant of it."""
        self.attributes: dict[str, str] = {}
        self.pieces: dict[str, str] = {}
        self.take_squares: set[str] = set()
        self._scan(rules / f"{ORTHODOX}.rules", ORTHODOX)
        for path in sorted((rules / FAIRY).glob("*.rules")):
            self._scan(path, FAIRY)
        for path in sorted((rules / CONDITIONS).glob("*.rules")):
            self._scan(path, f"{CONDITIONS}/{path.stem}")

    def _scan(self, path: Path, name: str) -> None:
        depth = 0
        for mark in _MARKS.finditer(path.read_text(encoding="utf-8")):
            depth += (mark[0] == "{") - (mark[0] == "}")
            if mark["code"] and depth:
                self.pieces.setdefault(mark["code"].upper(), name)
            elif mark["code"]:
                self.conditions |= {tuple(code.split()): name for code in mark["code"].split(",")}
            elif mark["word"]:
                # A condition may declare an attribute too, but the file named for it adds nothing else.
                if mark["word"] not in self.attributes or mark["name"] == path.stem:
                    self.attributes[mark["word"]] = name
            elif mark["listed"]:
                self.take_squares.add(name)

    def variants_of(self, file: str) -> dict[str, str]:
        """The files for each variant of a condition, under any of the condition's names."""
        heads = {code[0] for code, name in self.conditions.items() if name == file}
        return {code[1]: name for code, name in self.conditions.items() if code[1:] and code[0] in heads}


@cache
def shipped_codes() -> Codes:
    return Codes(shipped("rules"))
