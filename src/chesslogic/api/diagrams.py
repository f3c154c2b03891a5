"""Diagrams of a piece or a position, in each form that they are shown in."""

from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from chesslogic.api.position import Position, side_named
from chesslogic.api.rule_set import RuleSet
from chesslogic.explain.diagrams import Diagram, attacks_diagram, piece_diagrams
from chesslogic.formats.context import Context
from chesslogic.model.errors import PositionError
from chesslogic.render import text
from chesslogic.system import atomic
from chesslogic.system.files import is_file

if TYPE_CHECKING:
    from rich.text import Text


class Drawing(NamedTuple):
    context: Context
    diagrams: list[Diagram]

    def text(self) -> str:
        return "\n\n".join(text.plain(self.context.ruleset, diagram) for diagram in self.diagrams)

    def coloured(self) -> "list[Text]":
        from chesslogic.render.colour import coloured

        return [coloured(self.context.ruleset, diagram) for diagram in self.diagrams]

    def as_test(self) -> str:
        return "\n\n".join(text.as_test(self.context, diagram) for diagram in self.diagrams)

    def as_json(self) -> dict[str, Any]:
        names = self.context.ruleset.board.names
        first, *more = (
            {
                "caption": diagram.caption,
                "fen": self.context.writer.fen(diagram.setup),
                "signs": {names[at]: sign.name.lower() for at, sign in sorted(diagram.signs.items())},
            }
            for diagram in self.diagrams
        )
        return {**first, "more": more}

    def svg(self) -> str:
        from chesslogic.render.svg import svg

        return svg(self.context.ruleset, *self.diagrams)

    def save_svg(self, path: Path, overwrite: bool) -> None:
        atomic.write_text(path, self.svg(), overwrite)


def names_a_piece(rules: RuleSet, subject: str) -> bool:
    """Whether a word is meant for a piece's name, rather than for a position or its file."""
    word, size = subject.strip("()+"), rules.context.ruleset.board.size
    return word.isidentifier() and subject != "start" and len(word) < size and not is_file(subject)


def piece_drawing(rules: RuleSet, name: str, side: str | None = None, square: str | None = None) -> Drawing:
    context = rules.context
    origin = context.ruleset.board.square(square) if square else None
    kind = context.ruleset.find(name, PositionError).kind
    return Drawing(context, list(piece_diagrams(context, kind, side_named(side or "white"), origin)))


def position_drawing(
    position: Position, square: str | None = None, side: str | None = None, attacks: bool = True
) -> Drawing:
    """The moves of the piece on a square, or else what a side attacks."""
    context, by = position.context, side_named(side or position.turn)
    if attacks and not square:
        return Drawing(context, [attacks_diagram(context, position.setup, by)])
    return Drawing(context, [position.diagram(square)])
