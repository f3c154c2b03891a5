"""The constants of a compiled game: its board, its sizes, its kinds and the features that it uses."""

from chesslogic.compiler.analysis.borrowed_moves import may_borrow
from chesslogic.compiler.analysis.shortcuts import ShortcutFinder
from chesslogic.compiler.analysis.side_effects import go_by_own_ways
from chesslogic.compiler.codegen.hooks import Hooks
from chesslogic.compiler.codegen.program import GeneratedProgram
from chesslogic.compiler.piece_set import PieceSet
from chesslogic.kernel.game_data import GameData
from chesslogic.language.accesses import is_unchanged
from chesslogic.model import limits
from chesslogic.model.board import mask_of
from chesslogic.model.setup import FIRST_KIND
from chesslogic.model.ways import Effect
from chesslogic.solver.actions import supplies
from chesslogic.solver.division import Divider

_SMALL_BOARD, _SPARE_WAYS = 128, 1 << 14


def game_data(piece_set: PieceSet, divider: Divider, hooks: Hooks) -> GameData:
    """It has no tables and no code yet."""
    game = GameData()
    _set_sizes(game, piece_set, divider, hooks.program)
    _set_pieces(game, piece_set, divider)
    _set_rules(game, piece_set)
    _set_repetition(game, piece_set)
    ShortcutFinder(
        piece_set, divider.solver.evaluators, hooks.restrained_singly, hooks.guarded_by_target
    ).apply_to(game)
    return game


def _set_sizes(game: GameData, piece_set: PieceSet, divider: Divider, program: GeneratedProgram) -> None:
    board, ruleset, codes = piece_set.ruleset.board, piece_set.ruleset, piece_set.code_count
    game.files, game.ranks, game.size, game.turned = board.files, board.ranks, board.size, board.turned
    game.stride, game.everywhere = board.size + 1, board.everywhere
    (game.wraps_files, game.wraps_ranks), game.is_hexagonal = board.wraps, board.is_hexagonal
    game.pairs = tuple(x + (y << 32) for view in board.views for x, y in (*view.pairs, board.nowhere))

    # Memory is only reserved: a page costs nothing but its addresses until it is used.
    is_small = board.size <= _SMALL_BOARD
    way_bits = 20 if is_small else 21
    game.side_count, game.code_count, game.region_count = 2, codes, len(program.regions)
    game.hand_count, game.counter_count = codes * ruleset.has_hands, 2 * len(ruleset.counters)
    game.plane_count, game.planes = ruleset.planes, tuple(range(ruleset.planes))
    game.variable_count = len(ruleset.slot_types)
    game.obstacle_count = 2 * (ruleset.has_walls or ruleset.has_holes)
    game.table_count, game.threat_table_length = codes * game.stride, codes * board.size**2
    game.way_capacity = min(1 << way_bits, _room_for_ways(piece_set, divider))
    game.pool_length = 4 * game.way_capacity + len(program.pool.words)
    game.list_length, game.heap_length, game.memo_length = 1 << 20, 1 << 20, 1 << (21 if is_small else 19)
    game.ply_count, game.history_length, game.most_slots = 4 * limits.DEPTH + 2, 1 << 16, 1 << 40

    square_bits, code_bits = board.size.bit_length(), (codes - 1).bit_length()
    game.square_field, game.code_field, game.way_field = (
        (1 << n) - 1 for n in (square_bits, code_bits, way_bits)
    )
    game.origin_shift, game.code_shift = square_bits, 2 * square_bits
    game.lands_shift = game.code_shift + code_bits
    game.capture_flag = 1 << game.lands_shift + code_bits
    game.castling_flag = 2 * game.capture_flag
    game.late_flag, game.threat_flag = 4 * game.capture_flag, 8 * game.capture_flag
    game.way_shift = game.threat_flag.bit_length()
    game.arrival_shift = game.way_shift + square_bits
    game.pick_shift = game.way_shift + way_bits


def _room_for_ways(piece_set: PieceSet, divider: Divider) -> int:
    """As many as the clauses' forms allow."""
    ruleset, pieces = piece_set.ruleset, piece_set.pieces.values()
    ways = sum(
        divider.most_ways(each) for clause in piece_set.all_clauses for each in divider.divisions(clause)
    )
    return _SPARE_WAYS + 2 * ruleset.board.size * ways * (len(pieces) if ruleset.borrows else 1)


def _set_pieces(game: GameData, piece_set: PieceSet, divider: Divider) -> None:
    ruleset, pieces, solver, none = piece_set.ruleset, piece_set.pieces, divider.solver, (False,) * FIRST_KIND
    divisions = [[d for c in piece.clauses for d in divider.divisions(c)] for piece in pieces.values()]
    drops = [division for clause in ruleset.drops for division in divider.divisions(clause)]
    game.kinds = tuple(pieces)
    game.royal_kinds = tuple(kind for kind, piece in pieces.items() if piece.royal)
    game.common_kinds = tuple(kind for kind, piece in pieces.items() if not piece.royal)
    game.is_royal = none + tuple(piece.royal for piece in pieces.values())
    game.borrowers = none + tuple(may_borrow(piece, solver.evaluators) for piece in pieces.values())
    game.has_rides = none + tuple(any(d.is_plain and d.tabled for d in own + drops) for own in divisions)
    game.has_specials = none + tuple(
        any(d.clause.effects or not d.is_plain for d in own) for own in divisions
    )
    game.promotes_or_marks = none + tuple(
        bool(piece.promotions) or any(d.is_plain and d.clause.effects for d in own)
        for piece, own in zip(pieces.values(), divisions, strict=True)
    )
    game.worths = tuple(
        int(ruleset.pieces[k].details.get("value", 0)) if k in ruleset.pieces else 0
        for k in piece_set.ruleset_kinds
    )
    game.unpromoted = tuple(piece_set.own_kinds[ruleset.unpromoted(kind)] for kind in piece_set.ruleset_kinds)
    game.standing = tuple(
        mask_of(square for square in ruleset.board.cells if not solver.misplacement(code, square))
        if code >> 1 in ruleset.pieces and ruleset.piece_of(code).stands
        else game.everywhere
        for code in piece_set.ruleset_codes
    )
    spent = (supplies(ruleset).get(code, 0) for code in piece_set.ruleset_codes)
    game.supplies = tuple(piece_set.own_codes.get(code, game.code_count) for code in spent)
    game.promotion_reads = any(p.kinds.reads for piece in pieces.values() for p in piece.promotions)


def _set_repetition(game: GameData, piece_set: PieceSet) -> None:
    ruleset, board = piece_set.ruleset, piece_set.ruleset.board
    game.is_tally = tuple(each.is_tally for each in ruleset.variables for _ in each.slot_types)
    game.is_always_promoted = tuple(
        ruleset.always_promoted >> code & 1 == 1 for code in piece_set.ruleset_codes
    )
    only_gates = ruleset.has_gates and ruleset.is_terse and not ruleset.may_castle_later
    game.gates_close = only_gates and ruleset.hands_only_shrink
    game.first_move_squares = tuple(
        board.rank_mask((code & 1) * (board.ranks - 1))
        if only_gates
        else board.everywhere * (ruleset.may_castle_later or ruleset.unmoved_codes >> code & 1)
        for code in piece_set.ruleset_codes
    )


def _set_rules(game: GameData, piece_set: PieceSet) -> None:
    ruleset = piece_set.ruleset
    game.counter_limits = tuple(counter.limit for counter in ruleset.counters)
    game.tracks_promoted = ruleset.tracks_promoted
    game.has_aftermath, game.has_drops = bool(ruleset.after), bool(ruleset.drops)
    game.passes, game.repeats_turns = ruleset.passes, bool(ruleset.rules_of("again"))
    game.moves_own_pieces, game.moves_enemy_pieces = ruleset.moves_own_pieces, ruleset.moves_enemy_pieces
    game.go_by_own_ways = go_by_own_ways(piece_set)
    game.has_restraints = bool(piece_set.restraints)
    game.own_check, game.own_legality = bool(ruleset.rules_of("check")), bool(ruleset.rules_of("legal"))
    game.has_bans = game.own_legality or bool(ruleset.rules_of("forbid"))
    game.preferences = len(ruleset.rules_of("prefer"))
    scores = [node for rule in ruleset.rules_of("prefer") for node in (rule.condition, rule.measure) if node]
    moves_on = ruleset.carries or any(
        rule.effect is Effect.PROMOTE for s in ruleset.stages for rule in s.effects
    )
    reads_result = any("victim" in node.free or not is_unchanged(node) for node in scores)
    game.preferences_read = ruleset.continues or moves_on or reads_result
    game.exclusions = len(ruleset.rules_of("forbid several"))

    game.has_neutrals = "neutral" in ruleset.attributes
    game.has_royal_attribute = "royal" in ruleset.attributes
    game.borrows, game.overlooks = any(game.borrowers), bool(ruleset.rules_of("overlook"))
    game.lends = game.borrows or ruleset.asks_as_another_piece
    game.borrows_or_overlooks = game.borrows or game.overlooks
    game.obeys, game.continues, game.has_paths = bool(ruleset.obeyed), ruleset.continues, ruleset.has_paths
    game.has_stages = bool(ruleset.stages) or game.obeys
    effects = {rule.effect for rule in ruleset.effects()}
    game.has_later_effects = any(effect >= Effect.SET for effect in effects)
    game.chooses = (
        any(rule.choice or rule.plays for rule in ruleset.stages)
        or game.continues
        or Effect.PROMOTE in effects
    )
    game.choice_length = game.list_length * game.chooses
