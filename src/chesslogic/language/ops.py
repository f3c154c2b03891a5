"""The operations of the core. The type checker holds the evaluator and the code generator to a case for each."""

from enum import StrEnum


class Op(StrEnum):
    """A built-in's value is its name in the language."""

    # Forms. A loop has a body and then steps: BIND, or any other node as a filter.
    CONST, VAR, LET, BIND, CALL = "const", "var", "let", "bind", "call"
    AND, OR, CHOICE = "and", "or", "choice"
    ALL, ANY, COUNT, SUM, LIST = "all", "any", "count", "sum", "list"

    # Operations on plain values
    NOT, EQ, NE, LT, LE, GT, GE, IN = "not", "==", "!=", "<", "<=", ">", ">=", "in"
    ADD, SUB, MUL, DIV, MOD, ABS, SIGN, GCD = "+", "-", "*", "//", "%", "abs", "sign", "gcd"
    MIN, MAX, MIN_OF, MAX_OF, LEN, INDEX = "min", "max", "min of", "max of", "len", "index"
    PAIR, PAIR_ADD, PAIR_SUB, PAIR_DIV = "pair", "pair +", "pair -", "pair //"
    SCALE, SCALED, DX, DY, FIELD, KIND_OF = "scale", "scaled", "dx", "dy", "attribute", "kind of"
    TUPLE, ITEMS, JOIN, RANGE = "tuple", "items", "join", "range"
    RECTANGLE, BETWEEN, SYMMETRIC = "rectangle", "between", "symmetric"

    # The board and the pieces, whatever the position
    SQUARE, SQUARES, WRAPPED, MIRROR, LINKED = "square", "squares", "wrapped", "mirror", "linked"
    PLAYING_WHITE, UNPROMOTED = "playing_white", "unpromoted"

    # Questions about a position
    EMPTY, OCCUPIED, FRIEND, ENEMY, WHITE, BLACK = "empty", "occupied", "friend", "enemy", "white", "black"
    IS, KIND, PIECE, VALUE, PIECES = "is", "kind", "piece", "value", "pieces"
    ROYAL, NEUTRAL, UNMOVED, PROMOTED = "royal", "neutral", "unmoved", "promoted"
    MARKED, FLAG = "marked", "flag"
    VARIABLE, COUNTER, HELD, ENEMY_HELD = "variable", "counter", "held", "enemy_held"
    ATTACKED, GUARDED, ATTACKS, MAY_ATTACK = "attacked", "guarded", "attacks", "may attack"
    REACH, ENEMY_REACH, STRIKES, ENEMY_STRIKES = "reach", "enemy_reach", "strikes", "enemy_strikes"
    COULD_MOVE, PATHS = "could_move", "paths"
    CHECK, EXPOSED, MATE, FULL_MATE, STALEMATE = "check", "exposed", "mate", "full_mate", "stalemate"
    WHITE_TO_MOVE, BLACK_TO_MOVE, MOVES, LEGAL = "white_to_move", "black_to_move", "moves", "legal"
    RETRACTIONS, SOLUTIONS, SOUND = "retractions", "solutions", "sound"
    REPLIES, AFTER_REPLY = "replies", "after reply"
    """`moves` and `after` in a rule, where they leave out the endings and the rules that ask about mate or moves."""
    WRITTEN, ONE_OF = "written", "one of"
    """A move in quotes; and one that has been read, as the actions that fit it and what it says of capturing."""

    # Questions about a game
    CLOCK, MOVE_NUMBER, PLIES, REPETITIONS, CYCLE = "clock", "move_number", "plies", "repetitions", "cycle"
    CHECKED_THROUGHOUT, CHECKING_THROUGHOUT = "checked_throughout", "checking_throughout"
    LAST, LATEST, PLAYED, TAG = "last", "latest", "played", "tag"

    # What-ifs, which read their last argument in another position, for the other side, or under other rules
    BEFORE, AFTER, WITHOUT, SUPPOSING = "before", "after", "without", "supposing"
    OPPONENT, OBEYING, IGNORING = "opponent", "obeying", "ignoring"
    AGO, NEXT, WITHIN, EARLIER, LATER = "ago", "next", "within", "earlier", "later"

    # These never get past lowering.
    ERROR, TABLE, FUNCTION, MATERIAL, PATTERN = "error", "table", "function", "material", "pattern"
