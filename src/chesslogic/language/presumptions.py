"""Confining a `presume`d ending to the material for which its reasons still hold.

Such an ending says that some material can't win under the rules that its file knows. Any other file's rule is
*foreign* to it. The ending stays for the kinds of piece among which no foreign rule can ever apply.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from typing import TypeGuard

from chesslogic.language.analysis import folded, never_holds
from chesslogic.language.core import BOOL, KIND, KINDS, PAIR, PAIRS, Node, Reads, nodes_in
from chesslogic.language.linker import Labelled, rule_key
from chesslogic.language.ops import Op
from chesslogic.language.ruleset import CheckedRules, EffectRule, Ending, Piece
from chesslogic.model.setup import BUILT_IN_ATTRIBUTES
from chesslogic.model.source import Source, Span
from chesslogic.model.ways import Effect
from chesslogic.syntax import tree

_SMALLEST_SIDE = 4
"""On a narrower board, edges take so many flights that little material may be enough."""
_HARMLESS = ("ending", "reset clock", "favour", "prefer", "again", "pass", "pass when stuck")
"""These rules make no position mate that was not."""
_Part = tuple[Span, list[Node], Sequence[Node], bool]
"""A rule's place, its expressions, its guard, and whether attacks obey it."""


def confined_endings(ruleset: CheckedRules) -> Iterator[Ending]:
    """The endings, less the presumed ones of which nothing is left."""
    files = {file.source.name for file in ruleset.program.applied}
    for ending in ruleset.endings:
        if not ending.presumed or files <= (presumption := _Presumption(ruleset, ending)).known:
            yield ending
        elif kinds := presumption.material():
            yield _confined(ending, kinds)


def _confined(ending: Ending, kinds: tuple[int, ...]) -> Ending:
    span = ending.condition.span
    square = Node(Op.VAR, (), PAIR, span, "square#0")
    each = Node(Op.BIND, (Node(Op.PIECES, (), PAIRS, span, None, Reads.BOARD),), PAIR, span, square.value)
    is_safe = Node(Op.IS, (square, Node(Op.CONST, (), KINDS, span, kinds)), BOOL, span, None, Reads.BOARD)
    condition = Node(Op.AND, (ending.condition, Node(Op.ALL, (is_safe, each), BOOL, span)), BOOL, span)
    return ending._replace(condition=condition)


class _Presumption:
    def __init__(self, ruleset: CheckedRules, ending: Ending) -> None:
        self.ruleset, self.program = ruleset, ruleset.program
        # A shipped game that redefines a part of the condition has been checked against it.
        parts = {node.span.source for node in ending.condition.walk()}
        games = [f for f in self.program.applied if f.source in parts and f.is_game and f.location.is_shipped]
        own = [file for file in self.program.applied if file.source == ending.span.source]
        self.known = self.program.tops[0].bases.union(*(file.bases for file in own + games))
        # Any other file that does so vouches only for the pieces that it names there.
        named = (node for node in ending.condition.walk() if node.op == Op.CONST and node.type == KIND)
        self.vouched = {node.value for node in named if self.is_foreign(node.span)}

    def is_foreign(self, span: Span, roots: Iterable[Node] = ()) -> bool:
        spans = (span, *(node.span for node in nodes_in(roots)))
        return any(each.source.name not in self.known for each in spans)

    def material(self) -> tuple[int, ...]:
        """Royal pieces first, and then as many others as can join them."""
        ruleset, lost = self.ruleset, [rule for rule, by in self.program.displaced if self._is_lost(rule, by)]
        rules = [rule for keyword in ("check", "legal") for rule in ruleset.rules_of(keyword)]
        if (
            any(self.is_foreign(rule.span, [rule.condition]) for rule in rules)
            or ruleset.moves_enemy_pieces
            or any(self.is_foreign(clause.span, clause.nodes()) for clause in ruleset.drops)
            or any(rule_key(rule)[0] not in _HARMLESS for rule in lost if _is_game_rule(rule))
        ):
            return ()
        moves = [move.span for move in lost if not _is_game_rule(move)]
        found: list[Piece] = []
        for piece in sorted(ruleset.pieces.values(), key=lambda piece: not piece.royal):
            is_known = piece.kind in self.vouched or self._is_intact(piece.name, moves)
            if is_known and not self._is_disturbed([*found, piece]):
                found.append(piece)
        is_kingless = ruleset.royal_code_set and not any(piece.royal for piece in found)
        return () if is_kingless else tuple(piece.kind for piece in found)

    def _is_lost(self, rule: Labelled, by: Source) -> bool:
        is_castling = isinstance(rule, tree.ClauseText) and rule.partnered
        return by.name not in self.known and not self.is_foreign(rule.span) and not is_castling

    def _is_intact(self, name: str, lost: list[Span]) -> bool:
        """Whether a piece is the one that the ending's file knew, with all its moves."""
        text = self.program.piece(name)
        pieces = [self.program.piece(each).span for each in self.program.in_play]
        # A clause that some `extend` had added may have been any piece's.
        copied = [move for move in text.moves if not isinstance(move, tree.ClauseText)]
        copied += [move for move in self.program.every_piece if isinstance(move, tree.Word)]
        others = [span for span in pieces if span != text.span]
        return (
            not self.is_foreign(text.span)
            and not any(self.is_foreign(move.span) for move in copied)
            and all(any(tree.encloses(span, at) for span in others) for at in lost)
            and all(self._is_intact(move.text, lost) for move in text.moves if isinstance(move, tree.Word))
        )

    def _is_disturbed(self, material: list[Piece]) -> bool:
        """Royal pieces alone check each other only mutually, which no ban, wall or board changes."""
        is_bare = all(piece.royal for piece in material)
        if not is_bare and self._changes_the_board():
            return True
        for piece in material:
            rules = list(self._rules(is_bare))
            if piece.kind not in self.vouched:
                if self._is_another_piece(piece, material):
                    return True
                rules += _parts_of(piece)
            for span, nodes, guard, is_threat in rules:
                oracle = partial(self._given, material, piece, is_threat)
                if self.is_foreign(span, nodes) and not never_holds(guard, oracle):
                    return True
        return False

    def _changes_the_board(self) -> bool:
        ruleset, board, settings = self.ruleset, self.ruleset.board, self.program.settings
        is_odd = board.is_wrapped or board.is_hexagonal or min(board.files, board.ranks) < _SMALLEST_SIDE
        names = ["walls", "holes", *["board"] * is_odd]
        spans = [settings[name].span for name in names if name in settings]
        spans += [ruleset.attributes[name].span for name in BUILT_IN_ATTRIBUTES if name in ruleset.attributes]
        return any(map(self.is_foreign, spans))

    def _is_another_piece(self, piece: Piece, material: list[Piece]) -> bool:
        """Whether a foreign file has changed its royalty, or it may promote to what is not in the material."""
        royals, offered = self.program.settings.get("royals"), nodes_in(p.kinds for p in piece.promotions)
        if royals and self.is_foreign(royals.span) and piece.royal != self.program.piece(piece.name).royal:
            return True
        kinds = {each.kind for each in material}
        return any(node.op == Op.CONST and node.type == KIND and node.value not in kinds for node in offered)

    def _rules(self, is_bare: bool) -> Iterator[_Part]:
        """Each whole-game rule that may decide a game."""
        ruleset = self.ruleset
        for keyword in ("restrain", "overlook", "forbid", "forbid several"):
            for rule in ruleset.rules_of(keyword):
                binds_attacks = rule.obeyed or not keyword.startswith("forbid")
                if binds_attacks or not is_bare:
                    yield rule.span, [rule.condition], [rule.condition], binds_attacks
        for stage in ruleset.stages:
            if stage.choice or stage.obeyed or any(self._matters(each, is_bare) for each in stage.effects):
                yield stage.span, list(stage.nodes()), [stage.condition], stage.obeyed
        for clause in ruleset.after:
            guard = [Node(Op.VAR, (), BOOL, clause.span, "capture")] * (clause.mode == "after capture")
            for each in (each for each in clause.effects if self._matters(each, is_bare)):
                yield clause.span, [each.items], [*guard, *each.items.args[1:]], False
        for ending in ruleset.endings:
            if ending.result != "draw":
                yield ending.span, [ending.condition], [ending.condition], False

    def _matters(self, rule: EffectRule, is_bare: bool) -> bool:
        if rule.effect is Effect.SET:
            return not self.is_foreign(self.ruleset.variables[rule.operand].span)
        if rule.effect is Effect.REQUIRE:
            return not is_bare
        return rule.effect.alters_the_board or (rule.effect is Effect.TAKE and bool(self.ruleset.drops))

    def _given(self, material: list[Piece], mover: Piece, is_threat: bool, node: Node) -> object:
        """What is known of any move by one piece, where only this material is left and none of it can mate."""
        oracle = partial(self._given, material, mover, is_threat)
        is_bare = all(piece.royal for piece in material)
        match node.op, node.value:
            case Op.VAR, "mover":
                return mover.kind
            case Op.VAR, "moving_as" if not mover.borrowings:
                return mover.kind
            case Op.VAR, "capture" if is_bare and not is_threat:
                return False
            case Op.VAR, "promotion" if not mover.promotions:
                return False
            case Op.VAR, "drop" if not self.ruleset.drops:
                return False
            case Op.VAR, "castling" if all(never_holds(c.steps, oracle) for c in mover.clauses if c.partner):
                return False
            case Op.MATE | Op.FULL_MATE, _:
                return False
            case Op.CHECK | Op.CHECKED_THROUGHOUT | Op.CHECKING_THROUGHOUT, _ if is_bare:
                return False
            case Op.BEFORE, _ if (test := node.args[0].core).op == Op.ROYAL:
                return mover.royal if test.args[0].core.value == "from" else None
            case Op.IS, _ if (kinds := folded(node.args[1], oracle)) is not None:
                among = kinds if isinstance(kinds, tuple) else (kinds,)
                return None if any(piece.kind in among for piece in material) else False
        return None


def _parts_of(piece: Piece) -> Iterator[_Part]:
    yield from ((each.span, [each.kinds], [], False) for each in piece.promotions)
    yield from ((rule.span, [rule.condition], [], False) for rule in piece.stands)
    yield from ((clause.span, list(clause.nodes()), clause.steps, False) for clause in piece.clauses)
    yield from ((each.span, [each.guard, each.items], [each.guard], False) for each in piece.borrowings)


def _is_game_rule(rule: Labelled) -> TypeGuard[tree.GameRule]:
    is_clause = isinstance(rule, tree.ClauseText) and not rule.mode.startswith(("after", "drops"))
    return isinstance(rule, tree.GameRule) and not is_clause
