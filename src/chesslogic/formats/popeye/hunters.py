"""The rules of a hunter, whose code is two pieces' codes and a stroke, as in `R/B`."""

from chesslogic.formats.popeye.codes import Codes

_SHARED = "hunters"
_PAWN = "P/"
"""A hunter that advances as a pawn may be taken en passant."""


def is_hunter(codes: Codes, code: str) -> bool:
    """A user's piece that has such a code is none."""
    return code not in codes.pieces and all(part in codes.piece_names for part in code.split("/"))


def hunter_name(codes: Codes, code: str) -> str:
    return "Or".join(codes.piece_names[part][0] for part in code.split("/")) + "Hunter"


def hunter_text(codes: Codes, code: str) -> str:
    (ahead, back), needs = zip(*(codes.piece_names[part] for part in code.split("/")), strict=True)
    uses = "".join(f"use {each}\n" for each in dict.fromkeys([_SHARED, *needs]) if each)
    moves = f"like {ahead} if hunts_ahead  like {back} if hunts_back"
    name = hunter_name(codes, code)
    passant = f"extend let enemy_pawn(s) = enemy_pawn(s) or enemy(s) and is(s, {name})\n"
    return f'{uses}piece {name} {{ code "{code}"  {moves} }}\n' + passant * code.startswith(_PAWN)
