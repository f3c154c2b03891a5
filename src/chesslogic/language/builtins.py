"""The built-in names and functions, with their types and what each reads."""

from typing import NamedTuple

from chesslogic.language.core import ANY, BOOL, INT, KIND, KINDS, MOVE, PAIR, PAIRS, PIECE, Reads
from chesslogic.language.ops import Op
from chesslogic.model.setup import HOLE, STAND_IN, WALL


class Signature(NamedTuple):
    parameters: tuple[str, ...]
    result: str
    reads: int = 0


_BOARD = Reads.BOARD
_ATTACKS = _BOARD | Reads.ATTACKS
_CHECK = _ATTACKS | Reads.CHECK
OF_REPLIES = _CHECK | Reads.MOVES
_QUERY = _BOARD | Reads.QUERY

VARIABLES = {
    **dict.fromkeys(["from", "to", "here", "victim"], PAIR),
    "mover": KIND,
    **dict.fromkeys(["capture", "drop", "promotion", "castling", "passing"], BOOL),
    "diagram": KINDS,
    "arrival": PAIR,
    "moving_as": KIND,
    "threat": BOOL,
}

VALUES = {
    "squares": Signature((), PAIRS),
    "playing_white": Signature((), BOOL),
    "pieces": Signature((), PAIRS, _BOARD),
    **dict.fromkeys(["check", "exposed"], Signature((), BOOL, _CHECK)),
    **dict.fromkeys(["mate", "full_mate", "stalemate"], Signature((), BOOL, OF_REPLIES)),
    **dict.fromkeys(["white_to_move", "black_to_move"], Signature((), BOOL, _BOARD | Reads.CHECK)),
    **dict.fromkeys(["clock", "move_number", "repetitions"], Signature((), INT, Reads.HISTORY)),
    **dict.fromkeys(["checked_throughout", "checking_throughout"], Signature((), BOOL, Reads.HISTORY)),
    **dict.fromkeys(["plies", "cycle"], Signature((), INT, Reads.HISTORY)),
    "latest": Signature((), MOVE, Reads.HISTORY),
    **dict.fromkeys(["moves", "retractions"], Signature((), f"[{MOVE}]", _QUERY)),
    "last": Signature((), MOVE, _QUERY),
    "played": Signature((), BOOL, _QUERY),
    "result": Signature((), INT, _QUERY),
}

_TEST = Signature((PAIR,), BOOL, _BOARD)
FUNCTIONS: dict[str, tuple[Signature, ...]] = {
    **dict.fromkeys(["abs", "sign"], (Signature((INT,), INT),)),
    "gcd": (Signature((INT, INT), INT),),
    **dict.fromkeys(["min", "max"], (Signature((f"[{INT}]",), INT),)),
    "len": (Signature((f"[{ANY}]",), INT),),
    "symmetric": (Signature((INT, INT), PAIRS),),
    "between": (Signature((PAIR, PAIR), PAIRS),),
    "wrapped": (Signature((PAIR,), PAIR),),
    "linked": (Signature((PAIRS, PAIRS, PAIRS), PAIRS),),
    "unpromoted": (Signature((KIND,), KIND),),
    "starts": (Signature((KIND,), PAIRS),),
    **dict.fromkeys(["empty", "occupied", "enemy", "friend", "white", "black", "royal"], (_TEST,)),
    "is": (Signature((PAIR, KIND), BOOL, _BOARD), Signature((PAIR, KINDS), BOOL, _BOARD)),
    "kind": (Signature((PAIR,), KIND, _BOARD), Signature((PIECE,), KIND)),
    "piece": (Signature((PAIR,), PIECE, _BOARD),),
    "neutral": (_TEST,),
    **dict.fromkeys(["reach", "enemy_reach"], (Signature((KIND, PAIR), PAIRS, _BOARD),)),
    **dict.fromkeys(["strikes", "enemy_strikes"], (Signature((KIND, PAIR, PAIR), BOOL, _BOARD),)),
    "paths": (Signature((KIND, PAIR, PAIR), f"[{PAIRS}]", _BOARD),),
    "could_move": (Signature((KIND, PAIR), BOOL, OF_REPLIES),),
    "value": (Signature((PAIR,), INT, _BOARD),),
    "marked": (_TEST,),
    "unmoved": (Signature((PAIR,), BOOL, _BOARD | Reads.UNMOVED),),
    "promoted": (Signature((PAIR,), BOOL, _BOARD | Reads.PROMOTED),),
    **dict.fromkeys(["attacked", "guarded"], (Signature((PAIR,), BOOL, _ATTACKS),)),
    "attacks": (Signature((PAIR, PAIR), BOOL, _ATTACKS),),
    **dict.fromkeys(["held", "enemy_held"], (Signature((KIND,), INT, _BOARD),)),
    "legal": (Signature((MOVE,), BOOL, _QUERY),),
}

CONSTANTS = {
    "true": (BOOL, True),
    "false": (BOOL, False),
    "nothing": (KIND, 0),
    "stand_in": (KIND, STAND_IN),
    "nobody": (PIECE, 0),
    "wall": (PIECE, WALL),
    "hole": (PIECE, HOLE),
}

AS_ANOTHER_PIECE = (Op.REACH, Op.ENEMY_REACH, Op.STRIKES, Op.ENEMY_STRIKES, Op.PATHS, Op.COULD_MOVE)
"""The functions that ask how a kind would move from a square where it may not be."""
RULE_CHOOSERS = (Op.OBEYING, Op.IGNORING)
"""Forms whose first argument lists labels, and says which rules the attacks in the second obey."""

WHAT_IFS: dict[Op, tuple[str, ...]] = {
    Op.WITHOUT: (PAIR,),
    Op.SUPPOSING: (PAIR, PIECE),
    Op.AFTER: (MOVE,),
    **dict.fromkeys([Op.AGO, Op.WITHIN], (INT,)),
    **dict.fromkeys([Op.OPPONENT, Op.BEFORE, Op.NEXT, Op.EARLIER, Op.LATER], ()),
}
"""Forms that read their last argument in another position or for the other side, and the types that say which."""
SEQUENCES = (Op.WITHIN, Op.EARLIER, Op.LATER)
"""Those of them that ask whether a condition holds in any of several."""
OF_TEXT = {Op.TAG: INT, Op.MATERIAL: BOOL, Op.PATTERN: BOOL, Op.SOLUTIONS: INT, Op.SOUND: BOOL}
"""The functions of a text in quotes, and their results."""

REDUCTIONS = {Op.ALL: (BOOL, BOOL), Op.ANY: (BOOL, BOOL), Op.COUNT: (ANY, INT), Op.SUM: (INT, INT)}
"""The type of the items, and of the result."""

CALLED = frozenset([*FUNCTIONS, *REDUCTIONS, *WHAT_IFS, *OF_TEXT, *RULE_CHOOSERS])
NAMES = frozenset(
    [*VARIABLES, *VALUES, *CONSTANTS, "dx", "dy", "files", "ranks", "nowhere", "immobile", "promoting"]
)
"""The built-ins that take arguments, and those that take none."""

MOVE_FACTS = frozenset(["from", "to", "mover", "capture", "drop", "promotion", "castling", "passing"])
ATTRIBUTES = {
    PAIR: {"file": INT, "rank": INT, "x": INT, "y": INT},
    MOVE: {name: kind for name, kind in VARIABLES.items() if name in MOVE_FACTS},
}

_ASKING = frozenset(
    [Op.COUNTER, Op.CALL, Op.WRITTEN, Op.FLAG, Op.VARIABLE, Op.REPLIES, Op.AFTER_REPLY]
    + [*WHAT_IFS, *OF_TEXT, *RULE_CHOOSERS]
)


def asks_the_position(op: Op) -> bool:
    """Whether an operation itself reads the position, whatever its arguments do."""
    signatures = [*FUNCTIONS.get(op, ()), *([VALUES[op]] if op in VALUES else [])]
    return op in _ASKING or any(signature.reads for signature in signatures)
