"""A linked program to a checked rule set."""

import re
from collections import defaultdict
from functools import reduce
from itertools import count
from pathlib import Path

from chesslogic.language import additions, builtins, contexts, library, migration, presumptions, state
from chesslogic.language.clauses import MoveChecker
from chesslogic.language.core import ANY, INT, KIND, KINDS, PAIRS, Node, Reads, nodes_in
from chesslogic.language.dialects import Dialect
from chesslogic.language.effects import remembering, stage_rule
from chesslogic.language.expressions import Checker
from chesslogic.language.leftovers import leftovers
from chesslogic.language.linker import OBSTACLES, Program, rule_key
from chesslogic.language.mixes import contradictions, mix_warnings
from chesslogic.language.ops import Op
from chesslogic.language.ruleset import STAGES, CheckedRules, Clause, Counter, Ending, Piece, Promotion, Rule
from chesslogic.model import limits
from chesslogic.model.board import Board
from chesslogic.model.errors import RuleError, suggestion
from chesslogic.model.glyphs import Glyph, parse_glyph
from chesslogic.syntax import tree
from chesslogic.syntax.tree import Word
from chesslogic.system.stack import deep_stack

_CHOICES = {
    "style": ("squares", "wedges", "points"),
    "view": ("mirrored", "turned"),
    "castling": ("by target", "onto partner"),
    "movers": ("own", "both", "enemy"),
    "waiting": ("not in check", "may be in check"),
}


def link(rules: str | Path, lenient: bool = False) -> Program:
    return Program(str(rules), library.locate(rules), {}, lenient)


def check(program: Program) -> CheckedRules:
    """The rule set, or the first error."""
    ruleset, errors = check_all(program)
    if not errors:
        return ruleset
    first, own = errors[0], [file.source.name for file in program.tops[1:] if not file.location.is_shipped]
    if own and first.span and not program.is_users(first.span):
        raise RuleError(f"{first.message}; something that {own[-1]} redefines doesn't fit here", first.span)
    raise first


@deep_stack()
def check_all(program: Program) -> tuple[CheckedRules, list[RuleError]]:
    """Every error. If there is any, the rule set is not fit for play."""
    builder = _Builder(program)
    if old_forms := list(migration.errors_in(program)):  # Any other error may only follow from these.
        return builder.ruleset, old_forms
    try:
        builder.build()
    except RuleError as limit:
        builder.checker.errors.append(limit)
    errors = program.errors + builder.checker.errors
    errors.sort(key=lambda e: (e.span.source.name, e.span.start) if e.span else ("", 0))
    errors.sort(key=lambda error: error not in builder.contradictions)  # Others may only follow from these.
    return builder.ruleset, errors


class _Builder:
    def __init__(self, program: Program) -> None:
        self.program, self.ruleset = program, CheckedRules(program, Board(8, 8))
        self.checker = Checker(self.ruleset)
        self.contradictions: list[RuleError] = []
        self.moves, self.kinds, self.fail = MoveChecker(self.checker), self.checker.kinds, self.checker.fail
        self.board()

    def value(self, name: str, kind: str, context: contexts.Place = contexts.CONSTANT) -> Node | None:
        if setting := self.program.settings.get(name):
            return self.checker.confine(self.checker.typed(setting.value, {}, kind, f"'{name}'"), context)
        return None

    def text(self, name: str) -> Word | None:
        setting = self.program.settings.get(name)
        if setting is None:
            return None
        form, _, words, span = setting.value
        choices = _CHOICES.get(name, ())
        if form != "text" or (choices and words[0][1:-1] not in choices):
            wanted = " or ".join(f'"{choice}"' for choice in choices) or "text in double quotes"
            self.fail(f"'{name}' takes {wanted}", span)
            return None
        return Word(words[0][1:-1], span.part(1, len(words[0]) - 1))

    def board(self) -> None:
        setting, view = self.program.settings.get("board"), self.text("view")
        if setting is None:
            if not self.program.errors:
                cure = "add a line such as 'board 8 x 8', or 'use chess'"
                self.fail(f"there is no board: {cure}", self.program.tops[-1].source.span(0))
            return
        sides, shape = [int(side.words[0][:10]) for side in setting.value.args], "".join(setting.value.words)
        is_hexagon, is_turned = shape == "hexagon", view is not None and view.text == "turned"
        files, ranks = [2 * sides[0] - 1] * 2 if is_hexagon else sides
        if 0 < files <= limits.BOARD_SIDE and 0 < ranks <= limits.BOARD_SIDE:
            wraps = (shape in ("files", "both"), shape in ("ranks", "both"))
            self.ruleset.board = Board(files, ranks, is_turned, wraps, is_hexagon)
        elif is_hexagon:
            self.fail(f"a hexagon has 1 to {limits.BOARD_SIDE // 2} cells a side", setting.span)
        else:
            self.fail(f"a board has 1 to {limits.BOARD_SIDE} files and ranks", setting.span)

    def build(self) -> None:
        ruleset, program = self.ruleset, self.program
        about, bare, castling = self.text("about"), self.text("bare"), self.text("castling")
        ruleset.about = about.text if about and about.span.source == program.tops[-1].source else ""
        ruleset.bare = bare.text.upper() if bare else ""
        ruleset.castles_onto_partner = castling is not None and castling.text == "onto partner"
        ruleset.movers, waiting = self.text("movers"), self.text("waiting")
        ruleset.may_begin_exposed = waiting is not None and waiting.text == "may be in check"
        ruleset.start = self.text("start")
        ruleset.dialects = self.dialects()
        ruleset.hand_order = self.value("hands", KINDS)
        self.text("code")
        self.appearance()
        self.declarations()
        self.game_rules()
        royals = self.royals()
        while len(ruleset.pieces) < len(self.kinds):
            for name, kind in list(self.kinds.items())[len(ruleset.pieces) :]:
                if len(ruleset.pieces) >= limits.PIECE_KINDS:
                    raise RuleError(limits.TOO_MANY_KINDS, program.piece(name).span)
                ruleset.pieces[kind] = self.piece(program.piece(name), kind, royals)
        ruleset.stages += remembering(ruleset.variables)
        self.refuse_endless_asking()
        self.number_rules()
        self.checker.is_closed = True
        ruleset.used_lets = set(self.checker.used)
        ruleset.clashes += leftovers(ruleset, self.checker.mentions)
        self.lets()
        self.letters()
        self.contradictions = list(contradictions(program))
        self.checker.errors += self.contradictions
        if not (program.errors or self.checker.errors):
            ruleset.endings = list(presumptions.confined_endings(ruleset))
            ruleset.clashes += mix_warnings(ruleset)

    def appearance(self) -> None:
        ruleset = self.ruleset
        if word := self.text("style"):
            ruleset.style = word.text
        if word := self.text("sides"):
            ruleset.side_names = tuple(name.strip() for name in word.text.split(","))
            if len({*filter(None, ruleset.side_names)}) != 2 or ruleset.side_names[2:]:
                self.fail("'sides' takes two names, as in \"Red, Black\"", word.span)
        if word := self.text("wall glyph"):
            ruleset.wall_glyph = self.glyph(word)

    def glyph(self, word: Word) -> Glyph | None:
        try:
            return parse_glyph(word.text)
        except ValueError as error:
            self.fail(str(error), word.span)
            return None

    def declarations(self) -> None:
        ruleset = self.ruleset
        for text in self.program.states:
            (state.attribute if text.is_attribute else state.variable)(self.checker, text)
        ruleset.obstacles = {name: squares for name in OBSTACLES if (squares := self.value(name, PAIRS))}
        ruleset.supply = self.value("supply", KIND, contexts.PLACES["supply"])
        if word := self.text("boards"):
            ruleset.second_board = ruleset.attributes.get(word.text)
            if ruleset.second_board is None or ruleset.second_board.initial:
                hint = suggestion(word.text, ruleset.attributes)
                self.fail(f"'boards' names the attribute of the pieces on the second board{hint}", word.span)

    def refuse_endless_asking(self) -> None:
        """A clause may ask how another kind moves only if that kind's clauses ask no such thing."""
        asking = {}
        for kind, piece in self.ruleset.pieces.items():
            roots = (node for clause in piece.clauses for node in clause.nodes() if node.reads)
            asking[kind] = [part for part in nodes_in(roots) if part.op in builtins.AS_ANOTHER_PIECE]
        for call in (call for calls in asking.values() for call in calls):
            if call.args[0].core.op != Op.CONST or asking.get(call.args[0].core.value):
                advice = "name a piece whose own clauses don't, or borrow moves with `goes as`"
                self.fail(f"in a clause, '{call.op}' could lead back to itself; {advice}", call.span)

    def number_rules(self) -> None:
        """Note which bans and stage rules attacks obey, and give a bit to each rule that they may ignore."""
        ruleset, obeyed = self.ruleset, {word.text: word for word in self.program.obeyed}
        bans, restraints = ruleset.rules.setdefault("forbid", []), ruleset.rules.setdefault("restrain", [])
        stages, labelled = ruleset.stages, bans + ruleset.stages
        for label, word in obeyed.items():
            named = [rule for rule in labelled if rule.label == label]
            if not named:
                hint = suggestion(label, [rule.label for rule in labelled if rule.label])
                self.fail(f"no 'forbid' or stage rule has the label '{label}'{hint}", word.span)
            elif any(rule.reads & Reads.CHECK for rule in named):
                self.fail(f"'{label}' asks about check or the turn, so attacks can't depend on it", word.span)
        if not obeyed and not any(node.reads & Reads.RULES for node in ruleset.expressions()):
            return
        bits = (4 << at for at in count())
        restraints[:] = [rule._replace(bit=next(bits)) for rule in restraints]
        bans[:] = [ban._replace(bit=next(bits), obeyed=True) if ban.label in obeyed else ban for ban in bans]
        stages[:] = [rule._replace(bit=next(bits), obeyed=rule.label in obeyed) for rule in stages]
        shared: dict[object, int] = defaultdict(lambda: next(bits))
        for kind, piece in ruleset.pieces.items():
            borrowings = (each._replace(bit=shared[each.label or each.span]) for each in piece.borrowings)
            ruleset.pieces[kind] = piece._replace(borrowings=tuple(borrowings))
        if next(bits) > 4 << limits.NAMED_RULES:
            raise RuleError(
                limits.TOO_MANY_NAMED_RULES, [*ruleset.borrowings, *restraints, *labelled][-1].span
            )

    def dialects(self) -> frozenset[Dialect]:
        setting, known = self.text("notation"), {dialect.lower(): dialect for dialect in Dialect}
        words = setting.text.lower().replace(",", " ").split() if setting else []
        if setting and not known.keys() >= set(words):
            self.fail(f"'notation' takes some of these words: {', '.join(Dialect)}", setting.span)
        return frozenset(known[word] for word in words if word in known)

    def royals(self) -> set[str] | None:
        setting = self.program.settings.get("royals")
        if setting is None:
            return None
        node = self.checker.typed(setting.value, {}, KINDS, "'royals'").core
        if node.op != Op.ERROR and (node.op != Op.ITEMS or any(item.op != Op.CONST for item in node.args)):
            self.fail("'royals' takes a list of names, such as [King]", setting.value.span)
        return {name for name, kind in self.kinds.items() if any(item.value == kind for item in node.args)}

    def lets(self) -> None:
        """Check the definitions that no rule uses, and note the zones and the constants."""
        shipped = self.program.shipped - {file.source.name for file in self.program.tops[1:]}
        for let in self.program.names.definitions():
            if not isinstance(let, tree.Let):
                continue
            in_use, own = let.span in self.checker.used, let.span.source.name not in shipped
            if (own or in_use) and not (in_use and let.parameters):
                blanks = [Node(Op.ERROR, (), ANY, word.span) for word in let.parameters]
                node = self.checker.expand(let, blanks, let.name.span)
                if node.reads & ~Reads.NO_VALUE and not node.free:
                    self.ruleset.query_lets.add(let.span)
                if let.is_zone:
                    self.ruleset.zones[let.name.text] = node
                if own and not (blanks or node.free or node.reads):
                    self.ruleset.constants.append(node)

    def letters(self) -> None:
        """A later file's piece takes a letter from an earlier one's."""
        ruleset, turns = self.ruleset, self.program.in_play
        names: dict[str, str] = {}
        for piece in sorted(ruleset.pieces.values(), key=lambda piece: turns.get(piece.name, 0)):
            if names.setdefault(piece.name.upper(), piece.name) != piece.name:
                other = names[piece.name.upper()]
                self.fail(f"positions can't tell '{piece.name}' from '{other}'; rename one", piece.span)
            if piece.letter is None:
                continue
            holders = ruleset.letters.get(piece.letter, [])
            peers = [other for other in holders if turns.get(other.name) == turns.get(piece.name)]
            if holders and holders[0].name in turns:
                result = "neither can be written by it" if peers else f"it now means {piece.name}"
                message = f"{piece.name} and {holders[0].name} both have the letter {piece.letter}; {result}"
                ruleset.clashes.append((message, (self.program.piece(piece.name).letter or piece).span))
            ruleset.letters[piece.letter] = [*peers, piece]

    def piece(self, text: tree.PieceText, kind: int, royals: set[str] | None) -> Piece:
        name, letter = text.name.text, text.letter
        aliases = [word for detail, word in text.details if detail == "alias"]
        for word in filter(None, [letter, *aliases]):
            if not re.fullmatch(r"\+?[A-Za-z]{1,4}", word.text):
                self.fail('a piece\'s letter is one to four of A to Z, perhaps after a "+"', word.span)
        if name.upper() == name.lower():
            message = "a piece's name needs a letter with a capital, to tell White from Black"
            self.fail(message, text.name.span)
        for detail, word in text.details:
            is_text = word.span.text.startswith('"')
            if detail == "value" and (is_text or len(word.text) > 6):
                self.fail("'value' takes a number below a million", word.span)
            elif detail != "value" and not is_text:
                self.fail(f"'{detail}' takes text", word.span)
            elif detail == "glyph":
                self.glyph(word)
        moves = self.moves.of_piece(text)
        return Piece(
            kind=kind,
            name=name,
            letter=letter.text.upper() if letter else None,
            royal=text.royal if royals is None else name in royals,
            clauses=tuple(move for move in moves if isinstance(move, Clause)),
            borrowings=tuple(move for move in moves if not isinstance(move, Clause)),
            stands=tuple(map(self.rule, text.stands)),
            promotions=tuple(map(self.promotion, text.promotions)),
            details={detail: word.text for detail, word in text.details},
            aliases=tuple(word.text.upper() for word in aliases),
            span=text.span,
        )

    def promotion(self, text: tree.PromotionText) -> Promotion:
        checker = self.checker
        steps, scope = checker.steps(text.loops, {})
        groups = []
        for expr in text.kinds:
            node = checker.check(expr, scope)
            if not node.type.startswith("["):
                node = checker.node(Op.ITEMS, [node], f"[{node.type}]", node.span)
            groups.append(checker.expect(node, KINDS, "what a piece promotes to"))
        choices = reduce(lambda a, b: checker.node(Op.JOIN, [a, b], KINDS, text.span), groups)
        bind, chosen = checker.bind("kind", choices, text.span)
        kinds = checker.node(Op.LIST, [chosen, *steps, bind], KINDS, text.span)
        return Promotion(text.forced, checker.confine(kinds, contexts.PLACES["promotes"]), text.span)

    def rule(self, text: tree.RuleText) -> Rule:
        checker, context, measure = self.checker, contexts.PLACES[text.keyword], None
        if text.keyword == "favour" and not text.extreme:
            self.fail("'favour' takes 'most' or 'least' and a number", text.span)
        if text.extreme:
            word, expr = text.extreme
            if text.keyword not in ("prefer", "favour"):
                self.fail(f"'{word}' goes with 'prefer'; this rule takes 'if' and a condition", text.span)
            measure = checker.confine(checker.typed(expr, {}, INT, f"what follows '{word}'"), context)
            if word == "least":
                zero = Node(Op.CONST, (), INT, expr.span, 0)
                measure = checker.node(Op.SUB, [zero, measure], INT, expr.span)
        return Rule(text.label, checker.condition(text.condition, context), text.span, measure)

    def game_rules(self) -> None:
        ruleset, endings = self.ruleset, []
        # These come first, so that in them `royal` means what it would without any.
        texts = [text for text, *_ in self.program.rules if isinstance(text, tree.RuleText)]
        if royalty := [self.rule(text) for text in texts if text.keyword == "also royal"]:
            self.checker.royalty = ruleset.rules["also royal"] = royalty
        for text, turn, _ in self.program.rules:
            keyword = rule_key(text)[0]
            if isinstance(text, tree.StageText):
                ruleset.stages.append(stage_rule(self.checker, text))
            elif isinstance(text, tree.ClauseText):
                clause = self.moves.clause(text, contexts.PLACES[keyword])
                (ruleset.drops if keyword == "drops" else ruleset.after).append(clause)
            elif keyword == "ending":
                endings.append((turn, self.ending(text)))
            elif keyword != "also royal":
                ruleset.rules.setdefault(keyword, []).append(self.rule(text))
        additions.combine(self.checker, ruleset.rules)
        ruleset.stages.sort(key=lambda rule: (STAGES.index(rule.stage), rule.plays))
        # Wins and losses come before draws and claims last; among equals, the later file's first.
        endings.sort(key=lambda e: (e[1].claimed, e[1].result == "draw", -e[0]))
        ruleset.endings = [ending for _, ending in endings]
        for counter in self.program.counters:
            if not 0 < counter.limit <= limits.COUNTER:
                self.fail(f"a counter's limit is 1 to {limits.COUNTER}", counter.span)
            condition = self.checker.condition(counter.condition, contexts.PLACES["counter"])
            ruleset.counters.append(Counter(counter.name.text, counter.limit, condition))

    def ending(self, text: tree.RuleText) -> Ending:
        *manner, result = text.keyword.split()
        condition = self.checker.condition(text.condition, contexts.PLACES["ending"])
        stops = not manner and not condition.reads & Reads.HISTORY
        label, presumed = text.label or "", manner == ["presume"]
        return Ending(result, stops, manner == ["claim"], label, condition, text.span, presumed)
