"""A lone position and its twins, as the parts of a problem."""

from collections.abc import Sequence

from chesslogic.formats.context import Context, context_of
from chesslogic.formats.fen.piece_lists import kind_coded, pieces_of, with_castling, with_pieces
from chesslogic.formats.fen.reader import Reading
from chesslogic.formats.popeye.codes import shipped_codes
from chesslogic.formats.popeye.mechanics import with_mechanics
from chesslogic.formats.popeye.problems import Twin
from chesslogic.formats.popeye.rules import recipe_for
from chesslogic.formats.popeye.twins import TwinDiagram, twinned
from chesslogic.language.ruleset import CheckedRules
from chesslogic.model.board import bits, mask_of
from chesslogic.model.setup import Setup
from chesslogic.model.source import Source
from chesslogic.syntax.popeye import parse_changes
from chesslogic.syntax.popeye_words import LANGUAGES
from chesslogic.syntax.problems import Command
from chesslogic.syntax.stipulations import DIAGRAM, Stipulation, parse_stipulation
from chesslogic.syntax.tree import Word


def parts_of_position(context: Context, reading: Reading, text: str, twins: Sequence[str] = ()) -> list[Twin]:
    """The diagram, and then each twin. A position that doesn't state its castling rights has all that it can."""
    ruleset, setup, stipulation = context.ruleset, reading.setup, parse_stipulation(text)
    if reading.is_grid or not reading.turn_given:
        setup = with_castling(context.reader, setup)
    parts = [_part(context, setup, stipulation)]
    if twins:
        whole, board = Source("stipulation", text).whole, ruleset.board
        marks = tuple(board.names[square] for square in bits(setup.marked))
        pieces, size = pieces_of(ruleset, setup, whole), (board.files, board.ranks)
        diagram = TwinDiagram(pieces, (), Word(text, whole), "", marks, size)
        written = (parse_changes(Source("twin", twin)) for twin in twins)
        changes = ([_with_names(ruleset, change) for change in twin] for twin in written)
        parts += (_twin(context, setup, twin) for twin in twinned(diagram, changes))
    return [part._replace(has_rights=reading.said.has_rights) for part in parts]


def _starter(stipulation: Stipulation, setup: Setup) -> int:
    """Convention says who begins help play, an introduction, a retractor and a proof game. Elsewhere the position does."""
    is_conventional = (
        stipulation.is_helped
        or stipulation.introduction
        or stipulation.retractions
        or stipulation.structure
        or stipulation.goal == DIAGRAM
    )
    return stipulation.turn if is_conventional else setup.turn


def _part(context: Context, setup: Setup, stipulation: Stipulation) -> Twin:
    recipe, turn = with_mechanics(context.ruleset.recipe, stipulation), _starter(stipulation, setup)
    if recipe != context.ruleset.recipe:
        setup = _carried(context, setup, context_of(recipe))
    if turn == setup.turn:
        return Twin(recipe, setup, stipulation)
    return Twin(recipe, setup._replace(turn=turn, marked=0), stipulation, set_marks=setup.marked)


def _carried(context: Context, setup: Setup, into: Context) -> Setup:
    """The same position under other rules."""
    return into.reader.read(Source("the twin's position", context.writer.fen(setup))).setup


def _with_names(ruleset: CheckedRules, change: Command) -> Command:
    """A piece may have a code and a letter, but has only one name."""

    def name(code: Word) -> str:
        return f"({ruleset.pieces[kind_coded(ruleset, code)].name})"

    if change.name == "substitute":
        return change._replace(words=tuple(Word(name(word), word.span) for word in change.words))
    pieces = (piece._replace(code=name(Word(piece.code, piece.span))) for piece in change.pieces)
    return change._replace(pieces=tuple(pieces))


def _twin(context: Context, diagram: Setup, twin: TwinDiagram) -> Twin:
    stipulation, span = parse_stipulation(twin.stipulation.text), twin.stipulation.span
    setup = with_pieces(context.reader, diagram, twin.pieces.values(), span)
    by_name = context.ruleset.board.by_name
    setup = setup._replace(marked=mask_of(by_name[name] for name in twin.marks if name in by_name))
    setup = context.reader.marks.after_change(diagram, setup)
    if twin.conditions:
        codes = shipped_codes().with_own(context.ruleset)
        defender = _starter(stipulation, setup) ^ stipulation.defending_side
        mixed = context_of(recipe_for(codes, [], twin.conditions, LANGUAGES[0], defender))
        context, setup = mixed, _carried(context, setup, mixed)
    return _part(context, setup, stipulation)._replace(
        twin=twin.twin, conditions=" ".join(word.text for word in twin.conditions)
    )
