"""A rule set as a board shows it: the board, its zones, and the pieces."""

from collections.abc import Iterator
from itertools import count
from typing import Any

from chesslogic.api.rule_set import RuleSet
from chesslogic.formats.context import Context
from chesslogic.language.ruleset import CheckedRules, Piece
from chesslogic.render.boards import TITLES, joins, layout_of
from chesslogic.render.shapes import token_text


def described(rules: RuleSet) -> dict[str, Any]:
    """The user's own pieces are tried out, so that a runaway one counts as a broken save."""
    context = rules.context
    ruleset, board = context.ruleset, context.ruleset.board
    own = {file.source.name for file in ruleset.program.tops[1:]}
    pieces = sorted(ruleset.pieces.values(), key=lambda piece: piece.span.source.name not in own)
    for piece in pieces:
        if piece.span.source.name in own:
            context.grounder.ways(2 * piece.kind, board.files * (board.ranks // 2) + board.files // 2)
    tokens = _tokens(ruleset)
    return {
        "name": rules.name,
        "about": ruleset.about,
        "files": board.files,
        "ranks": board.ranks,
        "layouts": [_layout(ruleset, flipped) for flipped in (False, True)],
        "hexagonal": board.is_hexagonal,
        "wraps": board.wraps,
        "joins": joins(ruleset),
        "passes": ruleset.passes,
        "hands": ruleset.has_hands or bool(ruleset.drops),
        "castles": any(clause.partner for piece in pieces for clause in piece.clauses),
        "neutrals": "neutral" in ruleset.attributes,
        "obstacles": ["wall"] * ruleset.has_walls + ["hole"] * ruleset.has_holes,
        **_zones(context),
        "pieces": [
            {
                "name": piece.name,
                "token": tokens[piece.name],
                "letter": piece.letter or "",
                "code": piece.details.get("code", ""),
                "about": piece.details.get("about", ""),
            }
            for piece in pieces
        ],
        "sources": {file.source.name: file.source.text for file in reversed(ruleset.program.files.values())},
    }


def _tokens(ruleset: CheckedRules) -> dict[str, str]:
    """A text for each piece that no other has. The first to want one keeps it."""
    pieces = sorted(ruleset.pieces.values(), key=lambda piece: not piece.letter)
    owners = {token_text(ruleset, piece): piece.name for piece in reversed(pieces)}
    for piece in pieces:
        if piece.name not in owners.values():
            owners[next(text for text in _other_tokens(piece) if text and text not in owners)] = piece.name
    return {name: text for text, name in owners.items()}


def _other_tokens(piece: Piece) -> Iterator[str]:
    yield from (piece.letter or "", piece.details.get("code", "")[:3])
    yield from (piece.name[:2] + letter for letter in piece.name[2:])
    yield from (f"{piece.name[0]}{number}" for number in count(2))


def _layout(ruleset: CheckedRules, flipped: bool) -> dict[str, Any]:
    layout = layout_of(ruleset, flipped)
    lines = [
        [{**place._asdict(), "square": ruleset.board.names[place.square]} for place in line]
        for line in layout.lines
    ]
    return layout._asdict() | {"lines": lines, "titles": TITLES if ruleset.second_board else []}


def _zones(context: Context) -> dict[str, Any]:
    """A small zone is tinted. A large one would tint everything, so its border is drawn, such as a river."""
    board = context.ruleset.board
    tinted, borders = set[int](), set[tuple[int, int]]()
    names: dict[str, list[str]] = {"zone": [], "border": []}
    neighbours = [(s, s + 1) for s in range(board.size) if (s + 1) % board.files]
    neighbours += [(s, s + board.files) for s in range(board.size - board.files)]
    for name, node in context.ruleset.zones.items():
        for each in context.solver.evaluators:
            zone = {each.view.index[pair] for pair in each.value(node) if pair in each.view.index}
            if 0 < 4 * len(zone) <= board.size:
                tinted |= zone
                names["zone"].append(name)
            elif not board.is_hexagonal and (cut := {p for p in neighbours if len(zone & {*p}) == 1}):
                borders |= cut
                names["border"].append(name)
    return {
        "zones": [board.names[square] for square in sorted(tinted)],
        "borders": [[board.names[square] for square in pair] for pair in sorted(borders)],
        "zone_names": {kind: sorted(set(found)) for kind, found in names.items()},
    }
