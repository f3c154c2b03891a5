"""A position written with its pieces' names, in which form it survives a save that changes the rules."""

from contextlib import suppress

from chesslogic.api.position import Position
from chesslogic.api.rule_set import RuleSet
from chesslogic.formats.fen.pieces import OBSTACLES, obstacle_named
from chesslogic.model.errors import ChessLogicError, PositionError
from chesslogic.model.source import Source
from chesslogic.syntax.fen import braces_of, parse_fen, parse_rank, print_rank
from chesslogic.syntax.tree import Word


def texts_of(position: Position, all_marks: bool = False) -> dict[str, str]:
    """Its `fen`, and the same `named`. A FEN usually has no mark that makes no difference, but a reason may need it."""
    context, setup = position.context, position.setup
    ruleset = context.ruleset
    try:
        fen = position.fen()
    except ChessLogicError:  # A rule that fails is met in finding out whether the marked square matters.
        fen = context.writer.fen(setup._replace(marked=0))
    if all_marks and setup.marked and (fields := fen.split(" "))[3] == "-":
        fields[3] = "".join(ruleset.board.names_in(setup.marked))
        fen = " ".join(fields)

    def named(code: int) -> str:
        return (str.lower if code & 1 else str.upper)(f"({ruleset.piece_of(code).name})") if code else ""

    pieces = context.writer.square_texts(setup, fen.split()[2])
    rows = (
        [named(setup.cells[s]) + pieces[s].removeprefix(ruleset.symbols[setup.cells[s]]) for s in row]
        for row in ruleset.board.rows()
    )
    hand = f"[{''.join(map(named, setup.hands))}]" * bool(setup.hands)
    return {"fen": fen, "named": f"{'/'.join(map(print_rank, rows))}{hand} {fen.partition(' ')[2]}"}


def salvaged(rules: RuleSet, named: str) -> Position | None:
    """A named position without the pieces, attributes, obstacles and fields that the rules no longer have."""
    ruleset = rules.context.ruleset

    def is_known(symbol: str) -> bool:
        with suppress(PositionError):
            if symbol in OBSTACLES:
                return bool(obstacle_named(ruleset, symbol, Source("position", symbol).span(0, 1)))
            return bool(ruleset.find(symbol, PositionError))
        return False

    def cells(rank: Word) -> list[str]:
        found = []
        for cell in parse_rank(rank):
            braces = braces_of(rank, cell)
            given = braces.text[1:-1].split(",") if braces else []
            kept = ",".join(each for each in given if each.partition("=")[0] in ruleset.attributes)
            text = cell.symbol + "~" * cell.promoted + f"{{{kept}}}" * bool(kept)
            found.append(text if cell.symbol and is_known(cell.symbol) else "")
        return found

    try:
        fen = parse_fen(Source("position", named).whole)
        placement = "/".join(print_rank(cells(rank)) for rank in fen.ranks)
        placement += f"[{''.join(cells(fen.hand) if fen.hand else [])}]" * ruleset.has_hands
    except PositionError:
        return None
    fields = named.split()[1:]
    for count in range(len(fields), 0, -1):
        with suppress(PositionError):
            return rules.position(" ".join([placement, *fields[:count]]), puzzle=False)
    return None
