"""Reading the words after Popeye's `Condition` as rule files, each with values for its parameters."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import chain

from chesslogic.formats.popeye.arguments import PLACEHOLDERS
from chesslogic.formats.popeye.codes import Code, Codes, Option
from chesslogic.formats.popeye.hunters import hunter_name, is_hunter
from chesslogic.model.board import SIDE_NAMES
from chesslogic.model.errors import PositionError, suggestion
from chesslogic.syntax.popeye_pieces import piece_code
from chesslogic.syntax.popeye_words import SQUARES, Words, keywords, meanings, sole_meaning, spellings
from chesslogic.syntax.tree import Word

_LONGEST_CODE = 2
"""After a condition, a word as short as a piece's code is taken for an argument, and not for another name."""
_ARGUMENT = re.compile(r"(?:^|,)\s*(\w+(?:\([\w, ]*\))?)\s*=(?!=)\s*")
Operands = list[Sequence[Word]]
"""The words that each placeholder of an option has read."""


@dataclass
class Use:
    """What a problem asks of one file."""

    words: list[str] = field(default_factory=list)
    """Those that set its parameters."""
    arguments: dict[str, str] = field(default_factory=dict)
    needs: list[str] = field(default_factory=list)
    """What must follow `use` to bring in what the arguments name, or are to override."""
    hunters: list[str] = field(default_factory=list)
    """The codes of those that the arguments name."""


@cache
def bound(kind: str) -> dict[str, str]:
    return {row.english: row.bound_to for row in keywords(kind) if row.bound_to}


@cache
def _spellings(kind: str, language: str) -> dict[str, str]:
    return {row.english: getattr(row, language).lower() for row in keywords(kind)}


def _spelt(names: Iterable[str], kind: str, language: str) -> dict[str, str]:
    """English names by their spelling in a language. One that the table lacks is the same in all."""
    return {_spellings(kind, language).get(name) or name.lower(): name for name in names}


def uses_for(codes: Codes, words: Sequence[Word], language: str, defender: int) -> dict[str, Use]:
    return _Reader(codes, words, language, defender).uses() if words else {}


class _Reader:
    def __init__(self, codes: Codes, words: Sequence[Word], language: str, defender: int) -> None:
        self.codes, self.words, self.language, self.defender = codes, words, language, defender
        self.known = _spelt(codes.conditions.keys() - bound("attribute").keys(), "condition", language)
        self.at = 0
        self.found: list[tuple[str, Option, Code, Operands, Word]] = []

    def uses(self) -> dict[str, Use]:
        while self.at < len(self.words):
            self._condition()
        uses = {code.file: Use() for _, _, code, _, _ in self.found}
        # An option overrides what its condition's name sets, so each sort is only compared with its own.
        for are_options in (False, True):
            settled: dict[tuple[str, str], str] = {}
            for condition, option, code, operands, word in self.found:
                if (code.arguments or code.needs) and bool(option) == are_options:
                    use = uses[code.file]
                    use.words += _written(option, operands) or [condition]
                    use.needs += code.needs
                    for name, value in self._arguments(option, code, operands, use):
                        if settled.setdefault((code.file, name), value) != value:
                            raise PositionError(f"'{word.text}' contradicts an earlier word", word.span)
                        use.arguments[name] = value
        for condition, option, code, _, _ in self.found:
            # Another option's file may turn off a switch that makes no difference to it. Popeye allows both.
            if option and re.fullmatch(r"\w+ = true", code.arguments):
                files = (other.file for name, _, other, _, _ in self.found if name == condition)
                uses[code.file].needs += [f for f in files if f != code.file and f not in self.codes.given]
        return uses

    def _condition(self) -> None:
        heading = self.words[self.at]
        condition = self._name(heading)
        self.at, options = self.at + 1, self.codes.conditions[condition]
        if () in options:
            self.found.append((condition, (), options[()], [], heading))
        start = self.at
        while self.at < len(self.words) and self._option(condition):
            pass
        if () not in options and self.at == start:
            raise PositionError(f"'{heading.text}' needs its {_described(next(iter(options)))}", heading.span)

    def _name(self, word: Word) -> str:
        if SQUARES.fullmatch(word.text):
            raise PositionError("these squares follow no condition that takes any", word.span)
        # One that Popeye has and we lack is no abbreviation of another.
        spelt_out = word.text.lower() in spellings("condition", self.language)
        condition = self.known.get(word.text.lower()) if spelt_out else sole_meaning(word, self.known)
        if condition is None:
            hint = "" if spelt_out else suggestion(word.text, self.known)
            raise PositionError(f"the condition '{word.text}' is not supported{hint}", word.span)
        if SIDE_NAMES[self.defender] == "White":
            named, condition = condition, bound("condition").get(condition, condition)
            if self._is_users(named) and not self._is_users(condition):
                raise PositionError(f"here this means {condition}, which your rules lack", word.span)
        return condition

    def _is_users(self, condition: str) -> bool:
        codes = self.codes.conditions[condition].values()
        return any(
            code.file in self.codes.given and not self.codes.given[code.file].is_shipped for code in codes
        )

    def _option(self, condition: str) -> bool:
        """Reads one, unless the next word begins another condition."""
        word, own = self.words[self.at], self.codes.conditions[condition]
        if self._take(condition, {each: own[each] for each in own if each and each[0] in PLACEHOLDERS}):
            return True
        if SQUARES.fullmatch(word.text):
            return False
        names = {each[0] for each in own if each}
        is_short = len(word.text) <= _LONGEST_CODE and word.text.lower() not in self.known
        if is_short and not meanings(word.text, _spelt(names, "variant", self.language)):
            raise PositionError(f"the condition '{condition}' is not supported with '{word.text}'", word.span)
        # Popeye tries a name's own options first: after Circe, `Super` is not short for another condition.
        options = self.codes.options_beside(condition) | own
        names |= {name for name, pattern in bound("variant").items() if re.search(pattern, condition)}
        if len(meanings(word.text, self.known)) != 1:
            names |= {each[0] for each in options if each}
        name = sole_meaning(word, _spelt(names - PLACEHOLDERS.keys(), "variant", self.language))
        if name is None:
            return False
        options = {each: code for each, code in options.items() if each[:1] == (name,)}
        if not options:
            raise PositionError(f"the condition '{condition} {name}' is not supported", word.span)
        if not self._take(condition, options):
            raise PositionError(f"'{word.text}' needs its {_described(next(iter(options))[1:])}", word.span)
        return True

    def _take(self, condition: str, options: dict[Option, Code]) -> bool:
        """Of those that fit here, the one that reads most."""
        fits = [(*fit, option) for option in options if (fit := self._fit(option))]
        if not fits:
            return False
        end, operands, option = max(fits, key=lambda fit: fit[0])
        word, self.at = self.words[self.at], end
        for _, other, code, earlier, _ in self.found:
            if (other, code) == (option, options[option]) and option[-1] == "<squares>" and not earlier[1:]:
                earlier[0] = [*earlier[0], *operands[0]]
                return True
        self.found.append((condition, option, options[option], operands, word))
        return True

    def _fit(self, option: Option) -> tuple[int, Operands] | None:
        at, operands = self.at, []
        for part in option:
            if part in PLACEHOLDERS:
                operands.append(words := PLACEHOLDERS[part].words_at(self.words[at:]))
            else:
                spelt = _spelt([part], "variant", self.language)
                words = [word for word in self.words[at : at + 1] if meanings(word.text, spelt)]
            if not words:
                return None
            at += len(words)
        return at, operands

    def _arguments(self, option: Option, code: Code, operands: Operands, use: Use) -> list[tuple[str, str]]:
        def piece(word: Word) -> str:
            spelling = Words(word.span)
            spelling.language = self.language
            found = piece_code(word, spelling)
            if is_hunter(self.codes, found):
                use.hunters.append(found)
                return hunter_name(self.codes, found)
            if found not in self.codes.piece_names:
                raise PositionError(f"the piece {found} is not supported; --rules adds your own", word.span)
            name, needed = self.codes.piece_names[found]
            use.needs += [needed] * bool(needed)
            return name

        placeholders = (PLACEHOLDERS[part] for part in option if part in PLACEHOLDERS)
        text = code.arguments
        values = (each.values(words, piece) for each, words in zip(placeholders, operands, strict=True))
        for number, value in enumerate(chain(*values), 1):
            text = text.replace(f"${number}", value)
        before, *parts = _ARGUMENT.split(text)
        # What has no `name =` is left for the rules' parser to refuse.
        return [(before, "")] if before else list(zip(parts[::2], parts[1::2], strict=True))


def _written(option: Option, operands: Operands) -> list[str]:
    rest = iter(operands)
    parts = ([word.text.lower() for word in next(rest)] if p in PLACEHOLDERS else [p] for p in option)
    return [word for part in parts for word in part]


def _described(option: Option) -> str:
    return " ".join(part.strip("<>") for part in option).replace("placed", "piece and square")
