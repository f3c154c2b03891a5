"""Writing a problem as Popeye's input."""

import re
from collections.abc import Iterator
from pathlib import Path

from chesslogic.formats.context import Context, context_of
from chesslogic.formats.fen.piece_lists import pieces_of, with_castling
from chesslogic.formats.popeye.codes import FAIRY, ORTHODOX, after_use, shipped_codes
from chesslogic.formats.popeye.problems import parts_of
from chesslogic.formats.popeye.twins import diagram_of
from chesslogic.language.library import CONDITIONS
from chesslogic.language.linker import Recipe
from chesslogic.language.ruleset import CheckedRules
from chesslogic.model.board import SIDE_NAMES, bits
from chesslogic.model.errors import ChessLogicError
from chesslogic.model.setup import Setup
from chesslogic.model.source import Source
from chesslogic.syntax.problem_files import problems_in
from chesslogic.syntax.stipulations import Stipulation

BEGIN, NEXT, END = "BeginProblem", "NextProblem", "EndProblem"
_WITH_WORDS = re.compile(r"(\w+)\((.*)\)")
"""The name of a file to which a problem has given arguments."""


def listed_piece(ruleset: CheckedRules, code: int) -> str:
    """As a piece list or a twin names it."""
    piece = ruleset.piece_of(code)
    return piece.details.get("code", "").upper() or f"({piece.name})"


def conditions_in(recipe: Recipe) -> dict[str, str]:
    """The files of a mix that do more than bring pieces, each with Popeye's words for it if there are any."""
    codes, words, owners = shipped_codes(), dict[str, str](), dict[str, str]()
    options = ((name, *each) for name, its in codes.conditions.items() for each in its.items())
    for name, option, code in sorted(options, key=lambda each: len(each[1])):
        owners.setdefault(file := Path(code.file).name, name)
        if not code.arguments:
            words.setdefault(file, " ".join([name, *option]))
    bringing = (ORTHODOX, FAIRY, *codes.pieces.values(), *codes.attributes.values())
    silent, found = {Path(file).name for file in bringing} - words.keys(), {}
    for root in recipe.roots:
        name = after_use(root) if root.is_shipped else Path(root.path).stem
        if (given := _WITH_WORDS.fullmatch(name)) and given[1] in owners:
            found[name] = (
                given[2] if given[2].split()[0] in codes.conditions else f"{owners[given[1]]} {given[2]}"
            )
        elif not (given or name in silent or "/" in name):
            found[name] = words.get(name, "") * root.is_shipped
    return {
        name: its for name, its in found.items() if not any(o.startswith(f"{its} ") for o in found.values())
    }


def condition_words(context: Context) -> str:
    conditions = conditions_in(context.ruleset.program.recipe)
    if lacked := [name for name, words in conditions.items() if not words]:
        raise ChessLogicError(f"Popeye has no word for the rules of {lacked[0]}; ask for FENs or JSON")
    return " ".join(conditions.values())


def problem_lines(context: Context, setup: Setup, stipulation: Stipulation, twin: str = "") -> list[str]:
    """What stands between `BEGIN` and `END`. It is read back, and refused unless it gives this very position."""
    lines, conditions = list(_pieces(context.ruleset, setup)), condition_words(context)
    lines += [f"{'SStipulation' if stipulation.structure else 'Stipulation'} {stipulation}"]
    lines += [f"Condition {conditions}"] * bool(conditions)
    lines += (f"Option {option}" for option in _options(context, setup, stipulation))
    if not _reads_as(lines, context, setup):
        raise ChessLogicError(
            f"Popeye's input can't state all of {context.writer.fen(setup)}; ask for FENs or JSON"
        )
    return lines + [f"Twin {twin}"] * bool(twin)


def _pieces(ruleset: CheckedRules, setup: Setup) -> Iterator[str]:
    lists: dict[str, list[str]] = {}
    for name, piece in pieces_of(ruleset, setup, Source("", "").whole).items():
        words = [ruleset.attributes[word.text].code for word in piece.attributes if word.text != "neutral"]
        colour = "Neutral" if len(words) < len(piece.attributes) else SIDE_NAMES[piece.side]
        code = setup.cells[ruleset.board.by_name[name]]
        lists.setdefault(" ".join([colour, *words]), []).append(listed_piece(ruleset, code) + name)
    for at, heading in enumerate(sorted(lists, reverse=True)):
        yield f"{'Pieces' if at == 0 else '':6} {heading} {' '.join(lists[heading])}"


def _options(context: Context, setup: Setup, stipulation: Stipulation) -> Iterator[str]:
    names, reader = context.ruleset.board.names, context.reader
    yield from ["HalfDuplex"] * (setup.turn != stipulation.turn)
    if moved := with_castling(reader, setup).unmoved & ~setup.unmoved:
        yield "NoCastling " + "".join(names[square] for square in bits(moved))
    for arrival in setup.squares_of(1 - setup.turn) if setup.marked else ():
        for origin in (
            origin for origin, marks in reader.marks.left_by(setup, arrival) if marks == setup.marked
        ):
            passed = bits(setup.marked & ~(1 << arrival))
            yield "EnPassant " + "".join(names[square] for square in (origin, *passed, arrival))
            return


def _reads_as(lines: list[str], context: Context, setup: Setup) -> bool:
    try:
        (text,) = problems_in(Source("problem", "\n".join([BEGIN, *lines, END])))
        (part,) = parts_of(text, diagram_of(text), shipped_codes())
        fen = context_of(part.recipe).writer.fen(part.setup._replace(clock=setup.clock, number=setup.number))
    except ChessLogicError:
        return False
    return fen == context.writer.fen(setup) and _condition_files(context_of(part.recipe)) == _condition_files(
        context
    )


def _condition_files(context: Context) -> set[str]:
    names = (file.location.name for file in context.ruleset.program.applied)
    return {name for name in names if name.startswith(f"rules/{CONDITIONS}/")}
