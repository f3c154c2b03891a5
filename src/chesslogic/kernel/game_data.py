"""A compiled game, as plain data. All but its tables is constant, and the translator folds it into machine code."""

from collections.abc import Callable

from chesslogic.kernel.python_subset import Mask, Record
from chesslogic.kernel.scratch import Work
from chesslogic.kernel.state import State
from chesslogic.kernel.tables import Tables

DEEPEST = 2
"""At this depth of questions about attacks, nothing attacks."""


class BoardGeometry:
    """The board's shape."""

    files: int
    ranks: int
    size: int
    """The number of squares, which also stands for no square: off the board, or in hand."""
    stride: int
    """The tables of one code: one for each square, and one for the hand."""
    turned: bool
    wraps_files: bool
    wraps_ranks: bool
    is_hexagonal: bool
    everywhere: Mask
    pairs: tuple[int, ...]
    """By side and square, the pair by which that side knows it."""


class ArraySizes:
    """The lengths of the arrays in the kernel's records."""

    side_count: int
    code_count: int
    hand_count: int
    counter_count: int
    table_count: int
    threat_table_length: int
    way_capacity: int
    pool_length: int
    region_count: int
    plane_count: int
    obstacle_count: int
    variable_count: int
    list_length: int
    choice_length: int
    heap_length: int
    memo_length: int
    ply_count: int
    history_length: int
    most_slots: int


class MoveFields:
    """Where the parts of a move lie in its number. `move_encoding` reads and writes them."""

    origin_shift: int
    code_shift: int
    lands_shift: int
    way_shift: int
    pick_shift: int
    square_field: int
    code_field: int
    way_field: int
    capture_flag: int
    castling_flag: int
    late_flag: int
    """On a move whose promotion is chosen as it is played."""
    threat_flag: int
    arrival_shift: int


class KindData:
    """What is known of each kind of piece. A tuple is by kind, unless it says otherwise."""

    kinds: tuple[int, ...]
    common_kinds: tuple[int, ...]
    royal_kinds: tuple[int, ...]
    supplies: tuple[int, ...]
    """By code, the code that a drop spends; 0 if none."""
    is_royal: tuple[bool, ...]
    has_rides: tuple[bool, ...]
    has_specials: tuple[bool, ...]
    promotes_or_marks: tuple[bool, ...]
    worths: tuple[int, ...]
    unpromoted: tuple[int, ...]
    standing: tuple[Mask, ...]
    """By code, where the piece may stand."""
    borrowers: tuple[bool, ...]


class Features:
    """What the rules use. Code for a feature that a game lacks is never translated."""

    has_drops: bool
    passes: bool
    moves_own_pieces: bool
    moves_enemy_pieces: bool
    repeats_turns: bool
    counter_limits: tuple[int, ...]
    planes: tuple[int, ...]
    has_neutrals: bool
    has_royal_attribute: bool
    borrows: bool
    lends: bool
    """Whether a table may be used by a piece that is not its own, or that is not on its square."""
    overlooks: bool
    borrows_or_overlooks: bool
    """Whether it `borrows` or `overlooks`."""
    go_by_own_ways: bool
    """Whether the pieces move in no other way, so that a problem's search may prune by distance."""
    has_stages: bool
    has_later_effects: bool
    continues: bool
    has_paths: bool
    chooses: bool
    chooses_freely: bool
    obeys: bool
    exclusions: int
    tracks_promoted: bool
    has_aftermath: bool
    has_restraints: bool
    promotion_reads: bool
    own_check: bool
    own_legality: bool
    has_bans: bool
    preferences: int
    preferences_read: bool


class RepetitionData:
    """What counts when positions are compared for repetition."""

    is_tally: tuple[bool, ...]
    """By a variable's slot."""
    is_always_promoted: tuple[bool, ...]
    """By code, whether the kind alone says so, whatever the piece's flag."""
    first_move_squares: tuple[Mask, ...]
    """By code, where being unmoved matters without a partner to castle with."""
    gates_close: bool
    """Whether that ends once a side's hand is empty."""


BOARD, HAND = range(2)
ByKind = tuple[bool, ...]
ByPlace = tuple[ByKind, ByKind]
"""For a piece on the BOARD and for one in HAND, whose drop counts as a quiet move; and then by kind."""


class LegalityShortcuts:
    """Which moves must be played to know that they are legal. `compiler.analysis.shortcuts` derives this."""

    attacks_need_trial: bool
    """Whether a rule may overrule an attack that the tables show."""
    has_exact_evasions: ByPlace
    """Whether a plain move that leaves a threat open is illegal for certain."""
    pins_by_sources: bool
    """Whether pins are found by asking what each attacker borrows and overlooks, since the tables can't tell."""
    must_play_quiet: ByPlace
    must_play_captures: ByKind
    is_guarded: ByPlace
    """Whether the two above hold only for the targets that `may_have_side_effects` gives."""
    must_play_tied: ByKind
    must_play_promotions: ByKind
    check_matters: ByPlace
    """Whether a rule minds that the move gives check."""
    any_check_matters: bool
    flips: ByKind
    """Whether the mover may change sides, and so check its own royal piece."""
    safety_matters: bool
    """Whether a rule minds the threats on the mover's royal pieces."""
    samples: tuple[int, ...]
    """The records of imagined moves, which the bans are asked about in place of the real ones."""
    drop_sampled: ByKind
    alters_quiet: ByPlace
    alters_captures: ByKind
    """Whether a plain move may change more squares than its own two."""


class SelectionShortcuts:
    """When the restraints, and the rules that select among moves, need not be asked. It is derived likewise."""

    restrainable: ByPlace
    restrains_singly: bool
    restrains_quiet_by_target: bool
    """Whether some restraint must be asked about each target, and whether that goes for empty ones too."""
    is_selective: tuple[bool, ...]
    """By side."""
    prefers_only_captures: bool
    prefers_by_piece: bool
    """Whether the one preference reads only which piece moves."""
    captures_first: bool
    """Whether the one preference is just that captures are compulsory."""


Rule = Callable[["GameData", Work, State, State, int, int, int], int]
"""Generated code. It takes the position before the move, the position to read, a depth as the referee's worlds
have it, a move or its record, and one number of its own."""


class RuleFunctions:
    """The code that is generated from the rules. `compiler.codegen.hooks` writes it."""

    solves: Rule
    """Whether the move's way has the solution that the move picks."""
    effects: Rule
    aftermath: Rule
    """Plans what whole-game rules add, for the victims among the changes from the given one on."""
    offers: Rule
    """Pushes the kinds that the mover may become, and says whether it must."""
    may_restrain: Rule
    """False if a piece's kind and origin alone free it of every restraint."""
    paralyses: Rule
    """The restraints that don't read the target."""
    restrains: Rule
    bars: Rule
    """Answers with the targets that the restraints keep a piece from, as far as masks can tell."""
    may_have_side_effects: Rule
    """Answers with the targets of a piece's plain moves that may set off an effect on the board, or a guarded ban."""
    surely_bans: Rule
    """Likewise with some that are banned for certain. Either is False in a game that has no such rule."""
    borrowings: Rule
    """Pushes move sources, and gives the modes that the piece loses."""
    overlooked: Rule
    """Answers with the pieces that the mover overlooks."""
    legs: Rule
    """The stage `continue`. Like `stages`, it gives the move's new record, or 0 if the move has no way on.
    Given 1, it also lists the mover's square after each leg."""
    stages: Rule
    bans: Rule
    obeyed_bans: Rule
    excludes: Rule
    prefers: Rule
    counts_up: Rule
    resets_clock: Rule
    checks: Rule
    stops: Rule
    decides: Rule
    marked_endings: Rule
    """A hash of which endings hold, of those that may read the marks."""
    may_pass: Rule
    """Given 1, it is about the pass for a side that is stuck."""
    goes_again: Rule
    asks: Rule
    """The piece set's question of the given number."""
    ending: Callable[..., int]
    """The number, from 1, of the first ending that holds; claims count if it is given 1. It also takes a history,
    and in place of a move the index of an entry, whose `has_no_move` must be set."""


class GameData(
    Tables,
    BoardGeometry,
    ArraySizes,
    MoveFields,
    KindData,
    Features,
    RepetitionData,
    LegalityShortcuts,
    SelectionShortcuts,
    RuleFunctions,
    Record,
):
    """The parts above as one flat record, so that reading a field is one step."""

    judges: Callable[..., int]
    """Only some games have this: `search.alphabeta.endings` writes an opponent's, and `search.replay.codegen` a query's."""

    ground: Callable[[Work, int, int], None]
    """Fills the table of a code and an origin. Machine code calls back into Python for this."""
