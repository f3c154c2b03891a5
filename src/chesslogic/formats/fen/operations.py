"""What FEN has no field for follows it as EPD operations: variables, and walls that have gone."""

import re
from collections.abc import Sequence
from itertools import pairwise

from chesslogic.formats.fen import pieces
from chesslogic.language.core import BOOL, INT, KIND, PAIR
from chesslogic.language.ruleset import CheckedRules, Variable
from chesslogic.model import limits
from chesslogic.model.board import bits, mask_of
from chesslogic.model.errors import PositionError, suggestion
from chesslogic.model.setup import PROMOTED_BIT, UNMOVED_BIT, Setup, code_of
from chesslogic.syntax.epd import is_standard, operations_of
from chesslogic.syntax.fen import braces_of, parse_rank
from chesslogic.syntax.tree import Word

DIAGRAM, CLEARED = "diagram", "cleared"
_TRUTHS = ("false", "true")
_BETWEEN_SIDES = "|"


def _opcode(variable: Variable) -> str:
    is_taken = variable.name in (DIAGRAM, CLEARED, "moves") or is_standard(variable.name)
    return f"variable.{variable.name}" if is_taken else variable.name


def _text(ruleset: CheckedRules, kind: str, number: int) -> str:
    if kind in (INT, BOOL):
        return str(number) if kind == INT else _TRUTHS[number]
    if kind == PAIR:
        return pieces.square_text(ruleset, number)
    return pieces.piece_text(ruleset, code_of(number, 0) if kind == KIND else number) or pieces.NONE


def _operands(ruleset: CheckedRules, variable: Variable, numbers: Sequence[int]) -> list[str]:
    kind = variable.item_type
    if variable.per_square:
        named = zip(ruleset.board.names, numbers, strict=True)
        return [name if kind == BOOL else f"{name}={_text(ruleset, kind, n)}" for name, n in named if n]
    if not variable.is_list:
        return [_text(ruleset, kind, number) for number in numbers]
    white, black = numbers[: variable.width], numbers[variable.width :]
    texts = [_text(ruleset, kind, number) for number in white[1 : 1 + white[0]]]
    return [*texts, _BETWEEN_SIDES, *_operands(ruleset, variable, black)] if black else texts


def variable_texts(ruleset: CheckedRules, setup: Setup, initial: Setup | None = None) -> list[str]:
    """An operation for each variable, but for tallies and those that go without saying, as in `initial`.

    Lists and values on squares are things in play, like pieces, so they go without saying only when empty.
    """
    return [
        " ".join([_opcode(variable), *_operands(ruleset, variable, numbers)]) + ";"
        for variable in ruleset.variables
        if not (variable.is_tally and initial)
        if (numbers := setup.variables[variable.slots]) != (initial and initial.variables[variable.slots])
        or (variable.width > 1 and any(numbers))
    ]


def operation_texts(ruleset: CheckedRules, setup: Setup, initial: Setup) -> list[str]:
    """`initial` is what the same pieces are read as when nothing more is said."""
    cleared = (initial.walls | initial.holes) & ~(setup.walls | setup.holes)
    names = " ".join(ruleset.board.names[square] for square in bits(cleared))
    return [f"{CLEARED} {names};"] * bool(cleared) + variable_texts(ruleset, setup, initial)


def _piece(ruleset: CheckedRules, word: Word) -> int:
    cell, *others = parse_rank(word)
    if others or not cell.symbol:
        raise PositionError(f"write one piece here, or '{pieces.NONE}'", word.span)
    piece, _ = pieces.piece_named(ruleset, Word(cell.symbol, word.span), braces_of(word, cell))
    if piece & UNMOVED_BIT:
        raise PositionError("only a piece on the board can be unmoved", word.span)
    return piece | PROMOTED_BIT * (cell.promoted and ruleset.tracks_promoted)


def _value(ruleset: CheckedRules, variable: Variable, word: Word) -> int:
    if variable.item_type == INT:
        if not re.fullmatch(r"-?[0-9]{1,10}", word.text) or abs(int(word.text)) > limits.INTEGER:
            raise PositionError(f"{variable.name} is a whole number, {limits.INTEGER:,} at most", word.span)
        return int(word.text)
    if variable.item_type == BOOL:
        if word.text not in _TRUTHS:
            raise PositionError(f"{variable.name} is true or false", word.span)
        return _TRUTHS.index(word.text)
    if variable.item_type == PAIR:
        return pieces.square_named(ruleset, word)
    if word.text == pieces.NONE:
        return 0
    if variable.item_type == KIND:
        return ruleset.find(word.text, PositionError, word.span).kind
    return _piece(ruleset, word)


def _on_squares(ruleset: CheckedRules, variable: Variable, words: list[Word]) -> list[int]:
    found: dict[int, int] = {}
    for word in words:
        name, _, value = word.text.partition("=")
        square = ruleset.board.by_name.get(name)
        if square is None or square in found or not (value or (variable.type, name) == (BOOL, word.text)):
            example = "a1" if variable.type == BOOL else "a1=value"
            message = f"{variable.name} takes squares of the board, each once, as {example}"
            raise PositionError(message, word.span)
        value_word = Word(value, word.span._replace(start=word.span.end - len(value)))
        found[square] = _value(ruleset, variable, value_word) if value else True
    return [int(found.get(square, 0)) for square in range(variable.width)]


def _numbers(ruleset: CheckedRules, variable: Variable, opcode: Word, words: list[Word]) -> list[int]:
    """What an operation puts in a variable's slots."""
    if variable.per_square:
        return _on_squares(ruleset, variable, words)
    cuts = [-1, *(at for at, word in enumerate(words) if word.text == _BETWEEN_SIDES), len(words)]
    sides = [words[a + 1 : b] for a, b in pairwise(cuts)] if variable.is_list else [[word] for word in words]
    if len(sides) != 1 + variable.per_side:
        both = "two values, White's and Black's"
        if variable.is_list:
            both = f"two lists, White's and Black's, with ' {_BETWEEN_SIDES} ' between"
        wanted = both if variable.per_side else "one list" if variable.is_list else "one value"
        raise PositionError(f"{variable.name} takes {wanted}", opcode.span)
    numbers, room = [], variable.width - variable.is_list
    for items in sides:
        if items[room:]:
            raise PositionError(f"{variable.name} has room for only {room}", items[room].span)
        values = [_value(ruleset, variable, word) for word in items]
        numbers += [len(items)] * variable.is_list + values + [0] * (room - len(items))
    return numbers


def with_operations(ruleset: CheckedRules, setup: Setup, rest: Word, warnings: list[str]) -> Setup:
    """An operation that the rules have no use for is another program's, and is passed over."""
    variables, seen = {_opcode(variable): variable for variable in ruleset.variables}, set()
    for opcode, words in operations_of(rest):
        if variable := variables.get(opcode.text):
            if variable.name in seen:
                raise PositionError(f"{variable.name} is given twice", opcode.span)
            seen.add(variable.name)
            numbers = list(setup.variables)
            numbers[variable.slots] = _numbers(ruleset, variable, opcode, words)
            setup = setup._replace(variables=tuple(numbers))
        elif opcode.text == CLEARED and ruleset.obstacles:
            gone = mask_of(square - 1 for word in words if (square := pieces.square_named(ruleset, word)))
            setup = setup._replace(walls=setup.walls & ~gone, holes=setup.holes & ~gone)
        elif opcode.text == DIAGRAM:
            if ruleset.reads_diagram:
                kinds = {ruleset.find(word.text, PositionError, word.span).kind for word in words}
                setup = setup._replace(diagram=tuple(sorted(kinds)))
        elif variables and not is_standard(opcode.text):
            hint = suggestion(opcode.text, list(variables))
            warnings.append(f"'{opcode.text}' is not read: {ruleset.name} has no such variable{hint}")
    return setup
