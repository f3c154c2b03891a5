"""A checked rule set: the pieces and the whole-game rules, ready for the solver."""

from collections.abc import Iterable, Iterator
from functools import cached_property, reduce
from operator import or_
from typing import NamedTuple

from chesslogic.language.analysis import never_holds
from chesslogic.language.builtins import AS_ANOTHER_PIECE
from chesslogic.language.core import INT, PIECE, Node, Reads, nodes_in
from chesslogic.language.dialects import Dialect
from chesslogic.language.linker import PASSES, Program, relink
from chesslogic.language.ops import Op
from chesslogic.model.board import SIDE_NAMES, Board
from chesslogic.model.errors import ChessLogicError, suggestion
from chesslogic.model.glyphs import Glyph
from chesslogic.model.setup import HOLE, ROYAL, STAND_IN, UNMOVED_BIT, WALL, code_of
from chesslogic.model.source import Span
from chesslogic.model.ways import Effect, Onto
from chesslogic.syntax.tree import Word
from chesslogic.system.cache import digest

_ONTO = {"captures": Onto.ENEMY, "goes": Onto.EITHER, "joins": Onto.FRIEND}


class EffectRule(NamedTuple):
    effect: Effect
    hostile: bool
    """Whether PUT places an enemy piece, or TAKE fills the enemy's hand."""
    items: Node
    """A list of the effect's arguments, one tuple for each time that it applies."""
    operand: int = 0
    """The piece's bit for GIVE and STRIP, the variable for SET, and 1 for a REMOVE that always captures."""

    @property
    def arguments(self) -> tuple[Node, ...]:
        return self.items.args[0].args


class Clause(NamedTuple):
    mode: str
    label: str | None
    steps: tuple[Node, ...]
    """Unknowns (`bind` nodes) and conditions, as written. For `castles` the first is the partner."""
    effects: tuple[EffectRule, ...]
    span: Span

    @property
    def onto(self) -> Onto:
        return _ONTO.get(self.mode, Onto.EMPTY)

    @property
    def partner(self) -> str | None:
        return str(self.steps[0].value) if self.mode == "castles" else None

    @property
    def is_personal(self) -> bool:
        """Castling and changing places are neither lent nor lost when a piece borrows moves as play goes."""
        carried = (rule.arguments[0].core for rule in self.effects if rule.effect is Effect.MOVE)
        return bool(self.partner) or any(each.op == Op.VAR and each.value == "to" for each in carried)

    def has_effect(self, effect: Effect) -> bool:
        return any(rule.effect is effect for rule in self.effects)

    def nodes(self) -> Iterator[Node]:
        yield from self.steps
        yield from (rule.items for rule in self.effects)

    def borrowed(self, mode: str) -> "Clause | None":
        """What is left of it under `moves as`, `captures as`, `goes as` or `castles as`."""
        if "castles" in (mode, self.mode):
            return self if mode == self.mode else None
        removes = self.has_effect(Effect.REMOVE)
        if mode == "goes" or (mode == "captures" and removes):
            return self
        kept = ("goes", "captures") if mode == "captures" else ("goes", "moves", "joins", "stays")
        if removes or self.mode not in kept:
            return None
        return self._replace(mode=mode) if self.mode == "goes" else self


class Borrowing(NamedTuple):
    """Moving as another kind would, or from another square, where only the position can say which."""

    mode: str
    label: str | None
    instead: bool
    guard: Node
    items: Node
    """A list of tuples: the kind, the square that it starts from and, if it is limited to one, its target."""
    span: Span
    bit: int = 0

    @property
    def reads(self) -> int:
        return self.guard.reads | self.items.reads


STAGES = ("continue", "arrival", "return", "rebirth", "transform", "finish")


class StageRule(NamedTuple):
    stage: str
    label: str | None
    condition: Node
    choice: tuple[Node, ...]
    """The unknowns that the player chooses, and their conditions."""
    effects: tuple[EffectRule, ...]
    span: Span
    bit: int = 0
    obeyed: bool = False
    repeats: bool = False
    """Whether it applies again and again, until it changes nothing."""

    def nodes(self) -> Iterator[Node]:
        yield from (self.condition, *self.choice, *(rule.items for rule in self.effects))

    @property
    def plays(self) -> bool:
        """Whether it has a piece make a further move."""
        return any(rule.effect is Effect.PLAY for rule in self.effects)

    @property
    def reads(self) -> int:
        return reduce(or_, (node.reads for node in self.nodes()))


class Attribute(NamedTuple):
    name: str
    code: str
    """Popeye's word for it."""
    plane: int
    planes: int
    initial: Node | None
    """For one that holds a square, its value in a position that doesn't say."""
    span: Span


FEN_FIELDS = ("en passant", "clock")


class Variable(NamedTuple):
    name: str
    type: str
    slot: int
    per_side: bool
    """Whether Black's value is in the slots after White's."""
    initial: Node
    span: Span
    is_tally: bool = False
    """Whether repetition ignores it."""
    field: str | None = None
    """For a tally, the field of a FEN that carries it: one of `FEN_FIELDS`."""
    per_square: bool = False
    width: int = 1
    """The slots of one side's value: one for each square, or a list's length and then room for its items."""

    @property
    def is_list(self) -> bool:
        return self.type.startswith("[")

    @property
    def item_type(self) -> str:
        return self.type.strip("[]")

    @property
    def slots(self) -> slice:
        return slice(self.slot, self.slot + self.width * (1 + self.per_side))

    @property
    def slot_types(self) -> list[str]:
        return ([INT] * self.is_list + [self.item_type] * (self.width - self.is_list)) * (1 + self.per_side)

    @property
    def overflow(self) -> str:
        return f"this is more than the {self.width - 1} that '{self.name}' has room for; raise its `up to`"

    @property
    def is_of_last_move(self) -> bool:
        return self.name.startswith("last.")


class Rule(NamedTuple):
    """A labelled condition."""

    label: str | None
    condition: Node
    span: Span
    measure: Node | None = None
    """For a preference, the number of which the most is wanted."""
    bit: int = 0
    """Its place in a set of rules that attacks ignore. The two lowest bits are not used."""
    obeyed: bool = False
    """Whether a ban binds attacks too."""

    @property
    def reads(self) -> int:
        return self.condition.reads | (self.measure.reads if self.measure else 0)


class Promotion(NamedTuple):
    forced: bool
    kinds: Node
    span: Span


class Ending(NamedTuple):
    result: str
    """`win`, `loss` or `draw`, for the side to move."""
    stops_play: bool
    claimed: bool
    label: str
    condition: Node
    span: Span
    presumed: bool = False
    """Whether it only follows from the other rules of its file, as a draw by material does."""


class Counter(NamedTuple):
    name: str
    limit: int
    condition: Node


class Piece(NamedTuple):
    kind: int
    name: str
    letter: str | None
    royal: bool
    clauses: tuple[Clause, ...]
    stands: tuple[Rule, ...]
    promotions: tuple[Promotion, ...]
    details: dict[str, str]
    aliases: tuple[str, ...]
    """Other letters by which it is read, where no piece has them for its own."""
    span: Span
    borrowings: tuple[Borrowing, ...] = ()

    @property
    def heading(self) -> Span:
        """The definition up to its opening brace."""
        return self.span._replace(end=self.span.source.text.index("{", self.span.start))

    @property
    def castles(self) -> bool:
        return any(clause.partner for clause in self.clauses)

    @property
    def is_promoted(self) -> bool:
        """Whether its letter says that it is another piece's promoted form."""
        return (self.letter or "").startswith("+")

    @property
    def noun(self) -> str:
        """The name as a sentence has it."""
        return self.name.lower() if self.name[1:].islower() else self.name


class CheckedRules:
    """Filled in by `language.checker`, and never changed after that."""

    def __init__(self, program: Program, board: Board) -> None:
        self.program = program
        self.name = program.name
        self.board = board
        self.pieces: dict[int, Piece] = {}
        self.letters: dict[str, list[Piece]] = {}
        """Who holds each letter: more than one piece only if a single file gives it twice."""
        self.zones: dict[str, Node] = {}
        self.constants: list[Node] = []
        self.about = ""
        self.start: Word | None = None
        self.bare = ""
        self.dialects: frozenset[Dialect] = frozenset()
        self.castles_onto_partner = False
        self.movers: Word | None = None
        self.may_begin_exposed = False
        """Whether the side that waits may be in check in a diagram."""
        self.hand_order: Node | None = None
        self.drops: list[Clause] = []
        self.after: list[Clause] = []
        self.rules: dict[str, list[Rule]] = {}
        """By keyword, such as `check`, `forbid several` or `pass`."""
        self.supply: Node | None = None
        """The kind that a drop of `mover` spends, if that is not its own."""
        self.second_board: Attribute | None = None
        self.style = "squares"
        self.side_names: tuple[str, ...] = SIDE_NAMES
        self.wall_glyph: Glyph | None = None
        self.stages: list[StageRule] = []
        """In the order that they apply."""
        self.attributes: dict[str, Attribute] = {}
        self.variables: list[Variable] = []
        self.obstacles: dict[str, Node] = {}
        """The squares of the settings `walls` and `holes`."""
        self.endings: list[Ending] = []
        self.counters: list[Counter] = []
        self.clashes = list(program.clashes)
        self.recipe, self._shipped = program.recipe, program.shipped
        self.paths = [file.location.path for file in program.applied]
        """Those of the game's files."""
        self.used_lets: set[Span] = set()
        self.query_lets: set[Span] = set()
        """Definitions about the position, which queries may use though no rule does."""

    def is_users(self, span: Span) -> bool:
        """As the `program` says, which need not be loaded for this."""
        return span.source.name not in self._shipped

    def rules_of(self, keyword: str) -> list[Rule]:
        return self.rules.get(keyword, [])

    def __getstate__(self) -> dict[str, object]:
        """Without the program's syntax trees, which are most of it and which play never reads."""
        slow = (
            "digest",
            "is_deep",
            "deep_kinds",
            "asks_as_another_piece",
            "asking_as_another_piece",
            "asks_paths",
            "shipped_files",
            "has_hands",
            "tracks_promoted",
            "unmoved_codes",
        )
        state = {name: getattr(self, name) for name in slow} | vars(self)
        state.pop("program", None)
        return state

    @cached_property
    def program(self) -> Program:
        return relink(self.recipe)

    @cached_property
    def digest(self) -> str:
        """Stands for the texts that it was made from."""
        files, roots = self.program.files.values(), self.program.roots
        texts = (text for file in files for text in (file.location.name, *file.source))
        return digest(*texts, *(root.name for root in roots))

    @cached_property
    def shipped_files(self) -> frozenset[str]:
        """Of the files that apply, those that are shipped, by their names without their folders."""
        places = (file.location for file in self.program.applied)
        return frozenset(each.relative.rpartition("/")[2] for each in places if each.is_shipped)

    @cached_property
    def codes(self) -> int:
        """One more than the highest cell code."""
        return 2 * max([STAND_IN, *self.pieces]) + 2

    @cached_property
    def side_codes(self) -> tuple[int, int]:
        white = sum(1 << code for code in range(code_of(STAND_IN, 0), self.codes, 2))
        return white, white << 1

    @cached_property
    def royal_code_set(self) -> int:
        return codes_of(piece.kind for piece in self.pieces.values() if piece.royal)

    def is_royal(self, code: int) -> bool:
        return bool(self.royal_code_set >> code & 1)

    def piece_of(self, code: int) -> Piece:
        return self.pieces[code >> 1]

    @cached_property
    def has_hands(self) -> bool:
        takes = any(rule.effect in (Effect.TAKE, Effect.SPEND) for rule in self.effects())
        is_endless = self.supply and self.supply.core.op == Op.CONST and not self.supply.core.value
        return takes or (bool(self.drops) and not is_endless) or self.hand_order is not None

    @cached_property
    def passes(self) -> bool:
        return any(map(self.rules_of, PASSES))

    def effects(self) -> Iterator[EffectRule]:
        """Those that a constant, such as a parameter, doesn't rule out."""
        clauses = [clause for piece in self.pieces.values() for clause in piece.clauses]
        guarded = [(clause.steps, clause.effects) for clause in clauses + self.drops + self.after]
        guarded += (((stage.condition, *stage.choice), stage.effects) for stage in self.stages)
        for steps, effects in guarded:
            yield from (r for r in effects if not never_holds([*steps, *r.items.args[1:]], lambda _: None))

    @property
    def moves_own_pieces(self) -> bool:
        return self.movers is None or self.movers.text != "enemy"

    @property
    def moves_enemy_pieces(self) -> bool:
        return self.movers is not None and self.movers.text != "own"

    @cached_property
    def planes(self) -> int:
        return max((max(ROYAL + 1, each.plane + each.planes) for each in self.attributes.values()), default=0)

    @cached_property
    def slot_types(self) -> list[str]:
        return [kind for variable in self.variables for kind in variable.slot_types]

    @cached_property
    def _placed(self) -> set[int]:
        """The constant pieces, such as `wall`, that some `put` may place."""
        if not any(rule.effect is Effect.PUT and rule.arguments[0].type == PIECE for rule in self.effects()):
            return set()
        roots = [*self.expressions(), *(variable.initial for variable in self.variables)]
        return {node.value for node in nodes_in(roots) if node.op == Op.CONST and node.type == PIECE}

    @cached_property
    def has_walls(self) -> bool:
        return "walls" in self.obstacles or WALL in self._placed

    @cached_property
    def has_holes(self) -> bool:
        return "holes" in self.obstacles or HOLE in self._placed

    @cached_property
    def borrows(self) -> bool:
        return any(piece.borrowings for piece in self.pieces.values())

    @cached_property
    def asks_as_another_piece(self) -> bool:
        return any(node.op in AS_ANOTHER_PIECE for node in nodes_in(self.expressions()))

    @cached_property
    def asking_as_another_piece(self) -> list[Node]:
        """The `expressions` that do."""
        roots = self.expressions() if self.asks_as_another_piece else ()
        return [root for root in roots if any(part.op in AS_ANOTHER_PIECE for part in root.walk())]

    @cached_property
    def asks_paths(self) -> bool:
        return any(node.op == Op.PATHS for node in nodes_in(self.asking_as_another_piece))

    @cached_property
    def obeyed(self) -> list[Rule | StageRule]:
        """The bans and stage rules that bind attacks too."""
        return [rule for rule in self.stages + self.rules_of("forbid") if rule.obeyed]

    @cached_property
    def _giving_unmoved(self) -> list[Node]:
        return [r.items for r in self.effects() if r.effect is Effect.GIVE and r.operand == UNMOVED_BIT]

    @property
    def borrowings(self) -> list[Borrowing]:
        return [each for piece in self.pieces.values() for each in piece.borrowings]

    @cached_property
    def borrowed_castling(self) -> list[Borrowing]:
        return [each for each in self.borrowings if each.mode == "castles"]

    @cached_property
    def may_castle_later(self) -> bool:
        """Whether an unmoved piece with no castling right may come to have one."""
        return bool(self._giving_unmoved or self.borrowed_castling)

    @cached_property
    def has_gates(self) -> bool:
        return Dialect.GATES in self.dialects

    @cached_property
    def hands_only_shrink(self) -> bool:
        return self.has_hands and all(rule.effect is not Effect.TAKE for rule in self.effects())

    @cached_property
    def is_terse(self) -> bool:
        """Whether a FEN says no more of unmoved pieces than its castling field does, as in Fairy-Stockfish.

        That is enough for the game that asks for the notation, but not for rules that are added to it.
        """
        if not (self.has_gates or Dialect.FAIRY_STOCKFISH in self.dialects):
            return False
        source = self.program.settings["notation"].span.source
        game = next(file for file in self.program.applied if file.source.name == source.name)
        asking = (node for node in nodes_in(self.expressions()) if node.op == Op.UNMOVED)
        parts: list[Node | Borrowing] = [*asking, *self._giving_unmoved, *self.borrowed_castling]
        return all(part.span.source.name in game.bases for part in parts)

    @cached_property
    def always_promoted(self) -> int:
        """The codes whose letter, such as `+P`, says that they are promoted, where that spares them a `~`."""
        if not (self.tracks_promoted and Dialect.FAIRY_STOCKFISH in self.dialects):
            return 0
        return sum(1 << code for code, symbol in enumerate(self.symbols) if symbol.startswith("+"))

    @cached_property
    def endings_on_marks(self) -> list[Ending]:
        """Those that read the marks, if only through the attacks on a square."""
        asks = (Op.MARKED, Op.ATTACKED, Op.GUARDED, Op.ATTACKS)
        return [each for each in self.endings if any(part.op in asks for part in each.condition.walk())]

    @cached_property
    def continues(self) -> bool:
        return any(rule.stage == STAGES[0] for rule in self.stages)

    @cached_property
    def carries(self) -> bool:
        """Whether a stage may take a piece to another square."""
        return any(
            rule.effect in (Effect.MOVE, Effect.PLAY) for stage in self.stages for rule in stage.effects
        )

    @cached_property
    def has_paths(self) -> bool:
        """Whether a leg repeats, so that moves are named by their paths."""
        return any(rule.stage == STAGES[0] and rule.repeats for rule in self.stages)

    def ignored(self, chooser: Node) -> int:
        """The rules that `obeying` or `ignoring` has attacks ignore. A label that no rule has names none."""
        rules: list[Rule | StageRule] = [*self.rules_of("restrain"), *self.obeyed]
        is_ignoring = chooser.op == Op.IGNORING
        borrowings = self.borrowings if is_ignoring else []
        return sum(
            {rule.bit for rule in (*rules, *borrowings) if (rule.label in chooser.value) == is_ignoring}
        )

    def _game_nodes(self) -> Iterator[Node]:
        yield from (node for stage in self.stages for node in stage.nodes())
        yield from (rule.measure for rules in self.rules.values() for rule in rules if rule.measure)
        yield from (node for clause in self.drops + self.after for node in clause.nodes())
        yield from (rule.condition for rules in self.rules.values() for rule in rules)
        yield from (rule.condition for rule in self.endings)
        yield from (counter.condition for counter in self.counters)
        yield from [self.supply] if self.supply else ()

    def expressions(self) -> Iterator[Node]:
        """All that the rules may ask of a position."""
        yield from (node for piece in self.pieces.values() for node in _nodes_of(piece))
        yield from self._game_nodes()

    @cached_property
    def is_deep(self) -> bool:
        """Whether recursion over its expressions, or their formulas, takes `system.stack.deep_stack`."""
        return bool(self.deep_kinds) or any(node.is_deep for node in self._game_nodes())

    @cached_property
    def deep_kinds(self) -> set[int]:
        """The kinds that can't be played with on the usual stack: all of them, if a rule of the game is deep."""
        is_game_deep = any(node.is_deep for node in self._game_nodes())
        return {
            kind
            for kind, piece in self.pieces.items()
            if is_game_deep
            or any(node.is_deep for node in (*_nodes_of(piece), *(rule.condition for rule in piece.stands)))
        }

    @cached_property
    def tracks_promoted(self) -> bool:
        is_read = any(node.reads & Reads.PROMOTED for node in self.expressions())
        return is_read or Dialect.PROMOTED in self.dialects

    @cached_property
    def reads_diagram(self) -> bool:
        return any("diagram" in node.free for node in self.expressions())

    @cached_property
    def unmoved_codes(self) -> int:
        """The pieces whose first move matters apart from castling."""
        if any(node.reads & Reads.UNMOVED for node in self._game_nodes()):
            return -1
        kinds = set()
        for piece in self.pieces.values():
            roots = (root for root in _nodes_of(piece, castling=False) if root.reads & Reads.UNMOVED)
            for square in (node.args[0] for node in nodes_in(roots) if node.op == Op.UNMOVED):
                if square.core.value != "from":
                    return -1
                kinds |= set(self.pieces) if self.borrows else {piece.kind}
        return codes_of(kinds)

    @cached_property
    def symbols(self) -> tuple[str, ...]:
        """How each code is written in a position: its letter, or in brackets its letters or its name."""
        symbols = [""] * self.codes
        for piece in self.pieces.values():
            owns_letter = self.letters.get(piece.letter or "") == [piece]
            symbol = piece.letter if piece.letter and owns_letter else f"({piece.name})"
            if symbol == piece.letter and len(symbol.lstrip("+")) > 1:
                symbol = f"({symbol})" if self.by_name.get(symbol, piece) is piece else f"({piece.name})"
            symbols[code_of(piece.kind, 0)], symbols[code_of(piece.kind, 1)] = symbol.upper(), symbol.lower()
        return tuple(symbols)

    @cached_property
    def by_name(self) -> dict[str, Piece]:
        return {piece.name.upper(): piece for piece in self.pieces.values()}

    def knows(self, symbol: str) -> bool:
        return bool(self.holders(symbol.upper())) or symbol.startswith("(")

    def holders(self, letter: str) -> list[Piece]:
        """The pieces with this capital letter or, failing any, with it as an alias."""
        return self.letters.get(letter) or [each for each in self.pieces.values() if letter in each.aliases]

    def find(self, symbol: str, error: type[ChessLogicError], span: Span | None = None) -> Piece:
        """The piece with this letter or name, in either case, with or without brackets."""
        word = symbol.strip("()").upper()
        holders = self.holders(word)
        if word in self.by_name and (symbol.startswith("(") or not holders):
            return self.by_name[word]
        if len(holders) == 1:
            return holders[0]
        if holders:
            names = " and ".join(piece.name for piece in holders)
            raise error(f"'{symbol}' is the letter of both {names}; write a name in brackets", span)
        if len(word.lstrip("+")) > 1:
            hint = suggestion(word, [piece.name for piece in self.pieces.values()])
            raise error(f"{self.name} has no piece named '{symbol.strip('()')}'{hint}", span)
        known = " ".join(self.letters) or "none"
        raise error(f"{self.name} has no piece with the letter '{symbol}' (its letters: {known})", span)

    def unpromoted(self, kind: int) -> int:
        """The piece lettered X, for one lettered +X; any other piece is its own."""
        letter = self.pieces[kind].letter or "" if kind in self.pieces else ""
        holders = self.letters.get(letter[1:]) if letter.startswith("+") else None
        return holders[0].kind if holders else kind


def codes_of(kinds: Iterable[int]) -> int:
    """The code set that holds these kinds in both colours."""
    return sum(3 << 2 * kind for kind in set(kinds) if kind)


def _nodes_of(piece: Piece, castling: bool = True) -> Iterator[Node]:
    for clause in piece.clauses:
        if castling or clause.mode != "castles":
            yield from clause.nodes()
    yield from (node for borrowing in piece.borrowings for node in (borrowing.guard, borrowing.items))
    yield from (promotion.kinds for promotion in piece.promotions)
