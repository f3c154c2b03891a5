"""What tables can take for granted of a rule set."""

from collections.abc import Iterable

from chesslogic.compiler.analysis.dependence import may_hold
from chesslogic.compiler.game import CompiledGame
from chesslogic.kernel.game_data import BOARD
from chesslogic.language.analysis import never_holds
from chesslogic.language.core import Node, nodes_in
from chesslogic.language.ops import Op
from chesslogic.model.setup import FIRST_KIND
from chesslogic.search.endgames.names import may_stand_anywhere
from chesslogic.search.endgames.records import DRAW, LOSS, WIN
from chesslogic.search.endgames.refusals import tallies_are_clocks

_VERDICTS = {"win": WIN, "draw": DRAW, "loss": LOSS}
_QUIET = dict.fromkeys(["capture", "drop", "castling", "promotion", "passing", "threat"], False)


def _reads_marks(nodes: Iterable[Node]) -> bool:
    return any(node.op == Op.MARKED for node in nodes_in(nodes))


class Scope:
    """Its attributes are those of `records.Tables`, and its lists are by the kernel's codes."""

    def __init__(self, compiled: CompiledGame, obstacles: int) -> None:
        self._game, self._evaluators = compiled.game, compiled.divider.solver.evaluators
        game, ruleset, pieces = compiled.game, compiled.ruleset, compiled.piece_set.pieces
        self._ruleset, kinds = ruleset, [code >> 1 for code in range(game.code_count)]
        self.verdicts = [DRAW, *(_VERDICTS[ending.result] for ending in ruleset.endings)]
        legality = [rule.condition for rule in ruleset.rules_of("legal")]
        is_safe = not legality or never_holds(legality, lambda node: True if node.op == Op.EXPOSED else None)
        self.allows_exposure = game.repeats_turns or not is_safe
        self.ignores_tallies = tallies_are_clocks(ruleset)

        anywhere, vacant = may_stand_anywhere(compiled), game.everywhere & ~obstacles
        self.standing = [vacant if anywhere else mask & vacant for mask in game.standing]
        self.standing[0] = vacant & -vacant  # A table of no pieces has one node for each turn.
        is_plain = {kind: self._leaves_no_trace(piece.kind) for kind, piece in pieces.items()}
        self.is_plain = [kind >= FIRST_KIND and not game.borrowers[kind] and is_plain[kind] for kind in kinds]
        clauses = {kind: [n for c in piece.clauses for n in c.nodes()] for kind, piece in pieces.items()}
        self.reads_marks = [_reads_marks(clauses.get(kind, [])) for kind in kinds]
        own = {node for piece in ruleset.pieces.values() for c in piece.clauses for node in c.nodes()}
        others = [node for node in ruleset.expressions() if node not in own]
        self.marks_are_local = not (game.lends or game.overlooks or _reads_marks(others))

    def _leaves_no_trace(self, kind: int) -> bool:
        """Whether no whole-game rule adds anything to a piece's quiet move."""
        game, ruleset = self._game, self._ruleset
        if (
            game.counter_count
            or game.repeats_turns
            or game.overlooks
            or game.continues
            or game.moves_enemy_pieces
        ):
            return False
        facts = {**_QUIET, "mover": kind, "moving_as": kind}
        after = (clause for clause in ruleset.after if clause.mode != "after capture")
        return not any(after) and not may_hold((s.condition for s in ruleset.stages), self._evaluators, facts)

    def is_regular(self, codes: list[int]) -> bool:
        """Whether, among these pieces, a plain move is legal just if it leaves no check, and changes nothing else."""
        game = self._game
        vetoes = game.has_bans or game.preferences or game.exclusions or game.has_neutrals or game.lends
        return not (vetoes or game.passes or game.has_drops or self.allows_exposure) and all(
            self.is_plain[code] and not game.restrainable[BOARD][code >> 1] for code in codes
        )
