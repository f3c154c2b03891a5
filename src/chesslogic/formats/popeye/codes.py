"""Which rule file answers to each of Popeye's words, by the files' own `code`s."""

import copy
import json
import os
import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import NamedTuple

from chesslogic.language import library
from chesslogic.language.library import CONDITIONS, Location, require_shipped
from chesslogic.language.ruleset import CheckedRules
from chesslogic.system import cache as disk
from chesslogic.system.files import shipped

ORTHODOX, FAIRY = "chess", "fairy"
FAIRY_PROMOTIONS = f"{FAIRY}/common"
"""The file that lets a pawn promote to the pieces in the diagram."""
Option = tuple[str, ...]
"""The words and placeholders of a `code` that follow the condition's name."""

# Parsing hundreds of files would cost more than most answers do. A test holds this scan to the parser.
_MARKS = re.compile(
    r'(?s:""".*?""")|"[^"\n]*"|#.*|[{}]|\bcode\s+"(?P<code>[^"\n]*)"|\b(?P<listed>parameter\s+listed)\b'
    r'|\battribute\s+(?P<name>\w+)\s+"(?P<word>[^"\n]*)"|\bpiece\s+(?P<piece>\w+)(?=\s*(?:"[^"\n]*"\s*)?{)'
)


class Code(NamedTuple):
    file: str
    arguments: str = ""
    """What `use` is to give the file, with `$1` for what the first placeholder reads."""
    needs: tuple[str, ...] = ()
    """Other files to use with it."""

    @staticmethod
    def read(file: str, words: str, arguments: str) -> tuple[str, Option, "Code"]:
        """Gives the condition's name and the option too."""
        words, *needs = map(str.strip, words.split("+"))
        name, *option = words.split() or [""]
        return name, tuple(option), Code(file, arguments, tuple(needs))


class Scan(NamedTuple):
    """What one file declares."""

    conditions: list[tuple[str, str]]
    """Popeye's words, and the arguments that they stand for."""
    pieces: list[tuple[str, str]]
    """Each code, and the piece's name."""
    attributes: list[tuple[str, str]]
    """Popeye's word, and the attribute's name."""


def scan(text: str, default: str = "") -> Scan:
    """`default` is the condition's name if the file gives none."""
    found, depth, piece, has_listed = Scan([], [], []), 0, "", False
    for mark in _MARKS.finditer(text):
        depth += (mark[0] == "{") - (mark[0] == "}")
        piece, has_listed = mark["piece"] or piece, has_listed or bool(mark["listed"])
        if mark["code"] and depth:
            found.pieces.append((mark["code"].upper(), piece))
        elif mark["code"]:
            codes, _, arguments = mark["code"].partition(":")
            found.conditions.extend((each, arguments.strip()) for each in codes.split(",") if each.strip())
        elif mark["word"]:
            found.attributes.append((mark["word"], mark["name"]))
    conditions = found.conditions or [(default, "")] * bool(default)
    if has_listed and not any("<" in words or arguments for words, arguments in conditions):
        # Files of the first releases ask for squares by this parameter's name alone.
        conditions = [(f"{words} <squares>", "listed = $1") for words, _ in conditions]
    return found._replace(conditions=conditions)


def after_use(file: Location) -> str:
    if file.is_shipped:
        return library.short_name(file.name.removeprefix("rules/"))
    return f'"{Path(file.path).as_posix()}"'


class Codes:
    """A shipped file goes by the name that `use` takes, and a user's by its path."""

    def __init__(self, files: Iterable[tuple[str, Scan]]) -> None:
        self.conditions: dict[str, dict[Option, Code]] = {}
        self.attributes: dict[str, str] = {}
        self.pieces: dict[str, str] = {}
        self.piece_names: dict[str, tuple[str, str]] = {}
        """By its code, a piece's name and what must follow `use` to bring it in."""
        self.given: dict[str, Location] = {}
        """The files of `--rules`."""
        self.standing: list[str] = []
        """Those of them that apply to every problem, named there or not."""
        self.texts: tuple[tuple[str, str], ...] = ()
        for file, found in files:
            self._add(file, found)
            for name, option, code in (Code.read(file, *each) for each in found.conditions):
                self.conditions.setdefault(name, {})[option] = code

    def _add(self, file: str, found: Scan) -> None:
        for code, name in found.pieces:
            self.pieces.setdefault(code, file)
            self.piece_names.setdefault(code, (name, file * (file != ORTHODOX)))
        for word, name in found.attributes:
            # A condition may declare an attribute too, but the file named for it adds nothing else.
            if word not in self.attributes or name == file.rpartition("/")[2]:
                self.attributes[word] = file

    def with_own(self, ruleset: CheckedRules) -> "Codes":
        """Also with the files that a user gives, whose words come before the shipped ones."""
        codes, program, orthodox = copy.copy(self), ruleset.program, require_shipped(ORTHODOX)
        vars(codes).update({name: copy.copy(table) for name, table in vars(self).items()})
        codes.texts, texts = program.recipe.texts, dict(program.recipe.texts)
        on_chess = any(file.location == orthodox for file in program.applied)
        places = {file.source.name: file.location for file in program.files.values()}
        for piece in ruleset.pieces.values():
            code = piece.details.get("code", piece.letter or "").upper()
            if code not in self.pieces or program.is_users(piece.span):
                codes.pieces[code] = FAIRY_PROMOTIONS if on_chess else ORTHODOX
                origin = after_use(places[piece.span.source.name])
                codes.piece_names[code] = piece.name, f"{piece.name} from {origin}"
        for attribute in ruleset.attributes.values():
            for word in (attribute.name, attribute.code):
                codes.attributes.setdefault(word, ORTHODOX)
        for root in program.roots:
            if root != orthodox:
                codes.add_file(root, texts.get(root.path))
        return codes

    def add_file(self, root: Location, text: str | None) -> None:
        """A file with no `code` is a standing one. A problem may still name it, as the file is named."""
        self.given[root.path] = root
        found = scan(text or "")
        if not found.conditions:
            self.standing.append(root.path)
            found = scan(text, re.sub("[-_ ]", "", Path(root.name).stem)) if text is not None else found
        self._add(root.path, found)
        spelt = {name.lower(): name for name in self.conditions}
        for name, option, new in (Code.read(root.path, *each) for each in found.conditions):
            name = spelt.get(name.lower(), name)
            options = self.conditions.get(name, {})
            if not option or option[0].startswith("<"):  # The shipped options build on the shipped file.
                options = {each: code for each, code in options.items() if code.file in self.given}
            self.conditions[name] = options | {option: new}

    def options_beside(self, condition: str) -> dict[Option, Code]:
        """Those of the other names that a condition's file has, as `Circe Mirror` is for `MirrorCirce`."""
        own = self.conditions[condition]
        file = own.get((), next(iter(own.values()))).file
        shared = (each for each in self.conditions.values() if any(c.file == file for c in each.values()))
        return {option: code for options in shared for option, code in options.items() if option}


@cache
def shipped_codes() -> Codes:
    """The scan is kept on disk, so that a larger library costs a problem next to nothing."""
    rules = shipped("rules")
    files = [(ORTHODOX, ORTHODOX)]
    files += [(FAIRY, f"{FAIRY}/{path.stem}") for path in sorted((rules / FAIRY).glob("*.rules"))]
    files += [(f"{CONDITIONS}/{name}", place) for name, place in sorted(library.files_in(CONDITIONS).items())]
    paths = [f"{rules}/{place}.rules" for _, place in files]
    stamps = (
        f"{path} {s.st_size} {s.st_mtime_ns} {s.st_ctime_ns}" for path in paths for s in [os.stat(path)]
    )
    name = f"{disk.source_digest()} codes {' '.join(stamps)}"
    if (data := disk.read(name)) is None:
        data = json.dumps([scan(Path(path).read_text(encoding="utf-8")) for path in paths]).encode()
        disk.write(name, data)
    return Codes((file, Scan(*found)) for (file, _), found in zip(files, json.loads(data), strict=True))
