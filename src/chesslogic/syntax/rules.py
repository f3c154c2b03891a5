"""Rule files and queries to syntax trees."""

import re

from chesslogic.model import limits
from chesslogic.model.errors import RuleError
from chesslogic.model.source import Source, Span
from chesslogic.syntax import tree
from chesslogic.syntax.parser import Parsed, Token, branches, parse, span_of, token, tokens
from chesslogic.syntax.sizes import refuse_oversized
from chesslogic.syntax.tree import Expr, Word
from chesslogic.system.stack import deep_stack

_NESTING_FORMS = frozenset(
    ["group", "pair", "list", "call", "index", "attribute", "negation", "negative", "choice", "table"]
)
_NO_OPERANDS = ("loops", "partner", "filter", "effect")
_STATEMENT_START = re.compile(r"^(?=[a-z])", re.MULTILINE)
_DEFINED_NAME = re.compile(r"\b(?:let|zone|piece|counter|parameter|attribute|variable|tally)\s+(\w+)")
_SURE_STARTS = ("let ", "redefine ", "private ", "piece ", "royal ", "test ")
_MOST_SYNTAX_ERRORS = 50


@deep_stack()
def parse_rules(source: Source) -> list[tree.Statement]:
    refuse_oversized(source)
    return _TreeBuilder(source).statements(parse("rules", "file", source.whole, RuleError))


@deep_stack()
def parse_rules_leniently(source: Source) -> tuple[list[tree.Statement], list[RuleError], set[str]]:
    """The statements that parse, an error for each that doesn't, and the names that those define."""
    refuse_oversized(source)
    errors: list[RuleError] = []
    lost: set[str] = set()
    text, builder = source.text, _TreeBuilder(source)
    while len(errors) < _MOST_SYNTAX_ERRORS:
        try:
            parsed = parse("rules", "file", Source(source.name, text).whole, RuleError)
            return builder.statements(parsed), errors, lost
        except RuleError as error:
            assert error.span is not None
            at = error.span.start
            errors.append(RuleError(error.message, source.span(at, error.span.end)))
            start, end = _broken_statement(text, at)
            if not text[start:end].strip():
                break
            lost.update(_DEFINED_NAME.findall(text[start:end]))
            text = text[:start] + re.sub(r"[^\n]", " ", text[start:end]) + text[end:]
    return [], errors, lost


def _broken_statement(text: str, at: int) -> tuple[int, int]:
    """The statement to skip for an error: the last one before it up to which the text parses."""
    starts = [0, *(match.start() for match in _STATEMENT_START.finditer(text)), len(text)]
    end = next((start for start in starts if start > at), len(text))
    for start in [start for start in reversed(starts) if start <= at and start < end][:20]:
        try:
            parse("rules", "file", Source("", text[:start]).whole, RuleError)
            return start, end
        except RuleError:
            end = start if text.startswith(_SURE_STARTS, start) else end
    return 0, end


@deep_stack()
def parse_query(source: Source) -> Expr:
    """An expression, or a `loops` form if the query has unknowns."""
    refuse_oversized(source)
    return _TreeBuilder(source).expr(branches(parse("rules", "query", source.whole, RuleError))[0])


class _TreeBuilder:
    def __init__(self, source: Source) -> None:
        self.whole = source.whole

    def span(self, part: Parsed | Token) -> Span:
        return span_of(part, self.whole)

    def word(self, part: Token) -> Word:
        return Word(str(part[1:-1] if part.type == "STRING" else part), self.span(part))

    def quoted(self, part: Parsed) -> Word | None:
        text = token(part, "STRING")
        return None if text is None else self.word(text)

    def label(self, part: Parsed) -> str | None:
        text = self.quoted(part)
        return None if text is None else text.text

    def expr(self, part: Parsed, depth: int = 0) -> Expr:
        form = str(part.data)
        depth += form in _NESTING_FORMS
        if depth > limits.NESTING:
            raise RuleError(limits.TOO_NESTED, self.span(part))
        args, words = [], []
        for child in part.children:
            if isinstance(child, Token):
                words.append(str(child))
            else:
                args.append(self.expr(child, depth))
        return Expr(form, tuple(args), tuple(words), self.span(part))

    def operands(self, part: Parsed) -> tuple[tuple[Expr, ...], tree.Loops]:
        """The expressions directly under a rule, and its `for` and `if` parts."""
        children = (child for child in branches(part) if child.data not in _NO_OPERANDS)
        return tuple(map(self.expr, children)), self.parts(part, "loops", "partner", "filter")

    def statements(self, file: Parsed) -> list[tree.Statement]:
        found: list[tree.Statement] = []
        for part in branches(file):
            found += self.uses(part) if part.data == "use" else [self.statement(part)]
        return found

    def uses(self, part: Parsed) -> list[tree.Statement]:
        """A `use` for each file, and a redefinition for each argument."""
        found: list[tree.Statement] = []
        for used in branches(part):
            name, *letter = tokens(used)
            if letter:
                message = 'a letter goes with a piece, as in: use Grasshopper "G" from fairy'
                raise RuleError(message, self.span(letter[0]))
            found.append(tree.Use(self.word(name), name.type == "STRING", ()))
            for argument in map(self.let, branches(used)):
                found.append(argument._replace(modifier="redefine", argument_of=self.word(name)))
        return found

    def pick(self, used: Parsed) -> tuple[Word, Word | None]:
        if branches(used) or tokens(used)[0].type == "STRING":
            message = "before 'from' come the names of pieces, each with a letter if you like"
            raise RuleError(message, self.span(used))
        return self.word(tokens(used)[0]), self.quoted(used)

    def parts(self, part: Parsed, *forms: str) -> tree.Loops:
        """The `binding` and `filter` forms in a rule's children of these forms."""
        found = (self.expr(child) for child in branches(part) if child.data in forms)
        return tuple(arg for each in found for arg in ([each] if each.form == "filter" else each.args))

    def effects(self, part: Parsed) -> tuple[tree.EffectText, ...]:
        return tuple(self.effect(child) for child in branches(part) if child.data == "effect")

    def statement(self, part: Parsed) -> tree.Statement:
        words, span = tokens(part), self.span(part)
        match part.data:
            case "use_pieces":
                picks = tuple(map(self.pick, branches(part)))
                return tree.Use(self.word(words[0]), words[0].type == "STRING", picks)
            case "parameter":
                return self.let(part)._replace(modifier="parameter")
            case "state":
                per, initial = token(part, "PER"), next(map(self.expr, branches(part)), None)
                room = tuple(map(self.word, words[-2:])) if token(part, "INT") else ()
                name, which = self.word(words[1]), per.split()[1] if per else None
                return tree.StateText(str(words[0]), name, self.label(part), which, room, initial, span)
            case "stage":
                guard, choice = self.parts(part, "filter"), self.parts(part, "pick")
                repeat = tuple(self.expr(child) for child in branches(part) if child.data == "repeat")
                stage, label, effects = str(words[0]), self.label(part), self.effects(part)
                return tree.StageText(stage, label, guard or repeat, choice, effects, span, bool(repeat))
            case "obey":
                return tree.Obey(tuple(map(self.word, words)), span)
            case "board":
                sides = tuple(Expr("number", (), (str(n),), self.span(n)) for n in tokens(part, "INT"))
                shape = tuple(word.split()[-1] for word in words if word.type != "INT")
                return tree.Setting("board", Expr("pair", sides, shape, span), span)
            case "let" | "zone":
                return self.let(part)
            case "modified":
                return self.let(branches(part)[0])._replace(modifier=str(words[0]))
            case "extension":
                return self.let(branches(part)[0])._replace(modifier="extend")
            case "piece" | "extend":
                return self.piece(part)
            case "without":
                return tree.Without(tuple(map(self.word, words)))
            case "setting":
                return tree.Setting(" ".join(words[0].split()), self.expr(branches(part)[0]), span)
            case "rule" | "ending" | "pass":
                keywords = " ".join(word for word in words if word.type not in ("STRING", "EXTREME"))
                return self.rule(part, " ".join(keywords.split()))
            case "counter":
                condition = self.parts(part, "filter")[0].args[0]
                return tree.CounterText(self.word(words[0]), int(words[1][:10]), condition, span)
            case "after":
                return self.clause(part, f"after {words[0]}")
            case "drops":
                return self.clause(part, "drops")
        return tree.TestText(self.word(words[0]).text, self.span(words[1]), span)

    def let(self, part: Parsed) -> tree.Let:
        name, *parameters = map(self.word, tokens(part))
        body = self.expr(branches(part)[0])
        return tree.Let(name, tuple(parameters), body, part.data == "zone", self.span(part))

    def rule(self, part: Parsed, keyword: str) -> tree.RuleText:
        span, extreme = self.span(part), token(part, "EXTREME")
        conditions = [each.args[0] for each in self.parts(part, "filter")] or [Expr("always", (), (), span)]
        measure = (str(extreme), self.expr(branches(part)[0])) if extreme else None
        return tree.RuleText(keyword, self.label(part), conditions[0], span, measure)

    def borrowing(self, part: Parsed) -> tree.BorrowingText:
        start, goal = (next(iter(self.parts(part, form)), None) for form in ("start", "goal"))
        return tree.BorrowingText(
            mode=str(tokens(part)[0]),
            label=self.label(part),
            kind=self.expr(branches(part)[0]),
            start=start,
            goal=goal,
            instead=token(part, "INSTEAD") is not None,
            guard=self.parts(part, "filter"),
            loops=self.parts(part, "loops"),
            effects=self.effects(part),
            span=self.span(part),
        )

    def like(self, part: Parsed) -> list[tree.MoveText]:
        """With a condition, it is short for `goes as`."""
        words, guard = [self.word(name) for name in tokens(part)], self.parts(part, "filter")
        if not guard:
            return [*words]
        kinds, span = (Expr("name", (), (word.text,), word.span) for word in words), self.span(part)
        return [
            tree.BorrowingText("goes", None, kind, None, None, False, guard, (), (), span) for kind in kinds
        ]

    def clause(self, part: Parsed, mode: str) -> tree.ClauseText:
        partnered = any(child.data == "partner" for child in branches(part))
        effects, (_, loops) = self.effects(part), self.operands(part)
        return tree.ClauseText(mode, self.label(part), loops, partnered, effects, self.span(part))

    def effect(self, part: Parsed) -> tree.EffectText:
        verb, *names = map(str, tokens(part))
        owner = names[0] if names else None
        return tree.EffectText(verb.split()[0], owner, *self.operands(part), self.span(part))

    def piece(self, part: Parsed) -> tree.PieceText:
        moves: list[tree.MoveText] = []
        stands, promotions, details = [], [], []
        for trait in branches(part):
            words = tokens(trait)
            match trait.data:
                case "clause":
                    moves.append(self.clause(trait, str(words[0])))
                case "like":
                    moves += self.like(trait)
                case "borrowing":
                    moves.append(self.borrowing(trait))
                case "stands":
                    stands.append(self.rule(trait, "stands"))
                case "promotes":
                    forced = words[0] == "promotes"
                    promotions.append(tree.PromotionText(forced, *self.operands(trait), self.span(trait)))
                case _:
                    details.append((str(words[0]), self.word(words[1])))
        every = token(part, "EVERY_PIECE")
        return tree.PieceText(
            name=Word(tree.EVERY_PIECE, self.span(every)) if every else self.word(tokens(part, "NAME")[0]),
            letter=self.quoted(part),
            royal=token(part, "ROYAL") is not None,
            extends=part.data == "extend",
            moves=tuple(moves),
            stands=tuple(stands),
            promotions=tuple(promotions),
            details=tuple(details),
            span=self.span(part),
        )
