"""The budgets that make every rule file and query end quickly. docs/language.md lists them."""

BOARD_SIDE = 26
FILE_BYTES = 1_000_000
COLLECTION_BYTES = 64_000_000
FILES = 200
USE_DEPTH = 100
NESTING = 100
EXPANDED_NESTING = 400
EXPANDED_TERMS = 20_000
UNKNOWNS = 400
RULE_SET_TERMS = 300_000
LIST_ITEMS = 10_000
INTEGER = 1_000_000_000
STEPS = 2_000_000
CALLS = 300
REPEATS = 100
PIECE_KINDS = 500
CLAUSES_PER_PIECE = 1_000
COUNTER = 99
HAND = 999
DEPTH = 64
MOVES, SERIES = 100, 400
"""The longest stipulation, and the longest in series play."""
BATCH_GAMES, BATCH_PLIES, DEFAULT_BATCH_PLIES = 50_000, 50_000, 2_000
ACTIONS = 4_000_000
ERRORS = 100
ATTRIBUTE_PLANES = 24
VARIABLES = 100
SLOTS = 1024
"""The values that variables hold in all. The kernel has ten bits for the number of a slot."""
NAMED_RULES = 56
"""Restraints, stage rules, borrowings and obeyed bans, in a rule set that says which of them attacks obey."""
MATE_LEVELS = 6
"""How far `full_mate` follows replies that are themselves judged by asking about mate."""

TOO_NESTED = f"this is nested more than {NESTING} levels deep"
TOO_DEEP = (
    f"with every `let` written out, this is nested past the limit of {EXPANDED_NESTING} levels; "
    "each operator of a sum or a product is a level"
)
TOO_MANY_CALLS = f"this calls itself past the limit of {CALLS} levels"
TOO_MANY_REPEATS = (
    f"this repeats past the limit of {REPEATS} times in a move, or with too many choices to list"
)
TOO_MANY_NAMED_RULES = f"attacks can be told which rules to obey only where there are at most {NAMED_RULES}"
TOO_MANY_KINDS = f"the limit is {PIECE_KINDS} kinds of piece"
TOO_MANY_CLAUSES = f"the limit is {CLAUSES_PER_PIECE:,} clauses for a piece"


def too_many_terms(limit: int) -> str:
    return f"with every `let` written out, this goes past the limit of {limit:,} terms"
