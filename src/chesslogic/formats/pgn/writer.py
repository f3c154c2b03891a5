"""What a written game takes from its rules: move numbers, and the tags that are needed to read it again."""

from collections.abc import Mapping

from chesslogic.formats.pgn.start_positions import StartPosition
from chesslogic.formats.pgn.variants import tag_for
from chesslogic.runtime.engine import Engine
from chesslogic.runtime.states import State
from chesslogic.syntax.movetext import WrittenMove


def numbered_move(engine: Engine, before: State, text: str) -> WrittenMove:
    """A move is numbered by the position before it, since a side may move again."""
    number = engine.states.number(before, "number")
    return WrittenMove(text, number=number, is_blacks=before[engine.turn_at] == 1)


def heading(start: StartPosition, tags: Mapping[str, str], fen_stands: bool) -> dict[str, str]:
    """`fen_stands` says that the tags' own FEN, or their lack of one, is known to give the first position."""
    context, whole = start.context, dict(tags)
    # Other programs look for the tag of a game with free castling, though its FEN is enough for us.
    named = tag_for(start.named.ruleset.program, tags.get("Variant", ""))
    if variant := named or tag_for(context.ruleset.program, ""):
        whole["Variant"] = variant
    if not fen_stands:
        fen = context.writer.fen(start.setup)
        may_omit = context.ruleset.start and "FEN" not in tags
        if not (may_omit and fen == context.writer.fen(context.reader.start.setup)):
            whole["FEN"] = fen
    return whole | {"SetUp": "1"} if whole.get("FEN") else whole
