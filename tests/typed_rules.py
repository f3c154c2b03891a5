"""Random queries and rule files that are well typed, and between them use every operator and built-in.

Each expression has a value in every position: nothing divides by zero, or takes an item that a list lacks.
Built-ins come from the language's own tables, so a new one is drawn as soon as it is declared.
"""

import re
from itertools import count
from typing import NamedTuple

from chesslogic.language import builtins, contexts
from chesslogic.language.core import ANY, BOOL, INT, KIND, KINDS, MOVE, PAIR, PAIRS, PIECE, Reads
from chesslogic.language.ruleset import STAGES

TOO_SLOW = (109, 163, 582)
"""With these seeds a few random plies take Python very long, as they do where a stage asks for `full_mate`."""
CHESS = ("King", "Queen", "Rook", "Bishop", "Knight", "Pawn")
INTS = f"[{INT}]"
ITEMS = (INT, PAIR, KIND)

# <type> stands for an expression of that type, and T for one type of item throughout a form.
OPERATORS = {
    BOOL: [
        *(f"<int> {relation} <int>" for relation in ("==", "!=", "<", "<=", ">", ">=")),
        *["<bool> and <bool>", "<bool> or <bool>", "not <bool>"] * 2,
        *["<int> < <int> <= <int>", "<T> == <T>", "<T> != <T>", "<bool> == <bool>", "<[T]> == <[T]>"],
        "<piece> == <piece>",
        *["<T> in <[T]>", "<T> not in <[T]>", "any([<bool>, <bool>])", "all([<bool>, <bool>])"],
    ],
    INT: [
        *["<int> + <int>", "<int> - <int>", "<int> * <int>", "-<int>", "<int> // 2", "<int> % -3"],
        *["<int> // (1 + abs(<int>))", "<int> % (1 + abs(<int>))", "<pair>[0]", "<pair>[1]"],
        *[
            "<pair>.file",
            "<pair>.rank",
            "<pair>.x",
            "<pair>.y",
            "min(<int>, <int>)",
            "max(<int>, <int>, <int>)",
        ],
        *["min(<[int]> + [<int>])", "max([<int>] + <[int]>)", "sum(<[int]>)", "count(<[T]>)"],
    ],
    PAIR: [
        *["(<int>, <int>)", "<pair> + <pair>", "<pair> - <pair>", "<pair> + (0, 1)", "<pair> - (1, 0)"],
        *["<int> * <pair>", "<pair> * <int>", "<pair> // 2", "-<pair>"],
    ],
    INTS: ["<int> % 3..<int> % 5"],
    PAIRS: ["(<int> % 3, 1)..(2, <int> % 4)"],
}
WHAT_IFS = ["without(<pair>, <bool>)", "before(<bool>)", "after(<move>, <bool>)", "ago(<int>, <bool>)"]
WHAT_IFS += ["next(<bool>)", "within(2, <bool>)", "earlier(<bool>)", "later(<bool>)"]
CHANGED_BOARDS = ["without(<pair>, <?>)", "supposing(<pair>, <piece>, <?>)"]
SHORT_FORMS = ["opponent(<?>)", "(local where local = <?>)", "{1: <?>, else: <?>}[<int> % 2]"]
OF_MOVES = [
    "legal(<move>)",
    'result == "1-0"',
    "latest.to == <pair>",
    "played and last == <move>",
    "played and last.to == <pair>",
    "played and last.mover == <kind>",
]
EFFECTS = [
    "remove <pair>",
    "mark <pair>",
    "take <kind>",
    "spend <kind>",
    "cede <kind>",
    "become <kind>",
    "move <pair> to <pair>",
    "put friend <kind> on <pair>",
    "put enemy <kind> on <pair>",
    "put <piece> on <pair>",
    "turn <pair> into <kind>",
    "change side of <pair>",
    "give unmoved to <pair>",
    "strip promoted from <pair>",
]
OWN_EFFECTS = {
    contexts.CLAUSE: ["capture <pair>"],
    contexts.DURING: ["promote <pair>", "require <bool> or <bool>"],
}
STEPS = ["symmetric(1, 0)", "symmetric(1, 1)", "symmetric(1, 2)", "[(0, 1), (1, 1), (-2, 0)]"]
BORROWED = [(" from <pair>", 0.3), (" to <pair>", 0.15), (" instead", 0.4)]
_PARTIAL = ("min", "max", "between", "legal")
"""Drawn by forms of their own, which keep their arguments in range."""


class Place(NamedTuple):
    """What an expression may use where it stands."""

    names: dict
    reads: int
    loops: int = 2
    """How many loops may still be nested."""
    lends: bool = False
    """Whether it may ask how another kind would move, which in a clause could lead back to that clause."""

    @classmethod
    def of(cls, context):
        names = {name: builtins.VARIABLES[name] for name in sorted(context.variables)}
        if {"from", "to"} <= names.keys():
            names |= {"dx": INT, "dy": INT}
        return cls(names, int(context.reads), lends=context is not contexts.CLAUSE)

    def allows(self, reads):
        return not int(reads) & ~self.reads

    def but(self, reads):
        return self._replace(reads=self.reads & ~int(reads))

    def knowing(self, **names):
        return self._replace(names=self.names | names)


class Writer:
    def __init__(self, chance, pieces):
        self.chance, self.pieces, self.numbers = chance, pieces, count(1)
        self.lets = []
        """Each definition's form, its type, and what it may read."""
        self.setters = []
        """The effects on the file's own attributes and variables."""
        self.labels = []
        """Those of the rules that attacks obey."""

    def expression(self, kind, place, depth):
        """It is in brackets unless it is an atom, so that it may stand anywhere."""
        chance = self.chance
        if kind == MOVE:
            return chance.choice(['"a2a3"', '"b1c3"', '"e2e4"', *self._named(MOVE, place)])
        if depth <= 0 or chance.random() < 0.15:
            return self._leaf(kind, place)
        roll, calls = chance.random(), self._calls(kind, place)
        if roll < 0.2 and place.loops and kind not in (PAIR, KIND, PIECE):
            return self._loop(kind, place, depth)
        if roll < 0.4 and kind == BOOL and place.allows(Reads.QUERY):
            # One what-if may cost as much as a list of moves.
            return self.filled(
                chance.choice(WHAT_IFS + OF_MOVES), place.but(Reads.QUERY | Reads.MOVES), depth
            )
        if roll < 0.27 and place.allows(Reads.PAST) and not place.allows(Reads.QUERY):
            return self.filled(f"before(<{kind}>)", place.but(Reads.PAST | Reads.CHECK | Reads.MOVES), depth)
        if roll > 0.96:
            form = chance.choice(SHORT_FORMS + CHANGED_BOARDS * place.allows(Reads.BOARD))
            return self.filled(
                form.replace("<?>", f"<{kind}>"), place.but(Reads.QUERY | Reads.HISTORY), depth
            )
        if roll < 0.32 and kind == BOOL and place.allows(Reads.RULES):
            labels = ", ".join(label for label in self.labels if chance.random() < 0.5)
            form = f"{chance.choice(builtins.RULE_CHOOSERS)}([{labels}], <bool> or attacked(<pair>))"
            return self.filled(form, place.but(Reads.QUERY | Reads.HISTORY | Reads.CHECK), depth)
        return self.filled(
            chance.choice(calls if roll < 0.6 and calls else self._operators(kind)), place, depth
        )

    def filled(self, form, place, depth):
        return f"({self.statement(form, place, depth - 1)})"

    def statement(self, form, place, depth):
        item = self.chance.choice(ITEMS)
        return re.sub(
            r"<(\[?\w+\]?)>", lambda hole: self.expression(hole[1].replace("T", item), place, depth), form
        )

    def _named(self, kind, place):
        names = [name for name, each in place.names.items() if each == kind]
        moves = [name for name, each in place.names.items() if each == MOVE]
        facts = [fact for fact, each in builtins.ATTRIBUTES[MOVE].items() if each == kind]
        return names + [f"{move}.{fact}" for move in moves for fact in facts]

    def _leaf(self, kind, place):
        named = self._named(kind, place)
        if named and self.chance.random() < 0.6:
            return self.chance.choice(named)
        literals = {
            BOOL: ["true", "false"],
            INT: ["0", "1", "2", "3", "files", "ranks"],
            PAIR: ["a1", "b2", "c3", "d4", "(0, 1)", "(2, 3)", "nowhere"],
            KIND: self.pieces,
            PIECE: ["nobody", "wall", "hole", *["piece(b2)", "piece(c3)"] * 2 * place.allows(Reads.BOARD)],
            INTS: ["(1..3)", "[0, 2]"],
            PAIRS: ["(a1..b2)", "[b2, c3]"],
            KINDS: [f"[{', '.join(self.pieces[1:3])}]", "immobile"],
        }
        values = [name for name, s in builtins.VALUES.items() if s.result == kind and place.allows(s.reads)]
        values = [name for name in values if name != "result"]  # It is only ever compared with a text.
        values += [
            form
            for form, each, reads in self.lets
            if each == kind and place.allows(reads) and "<" not in form
        ]
        return self.chance.choice([*literals[kind], *values])

    def _calls(self, kind, place):
        calls = [
            f"{name}({', '.join(f'<{each}>'.replace(ANY, 'T') for each in signature.parameters)})"
            for name, signatures in builtins.FUNCTIONS.items()
            for signature in signatures
            if signature.result == kind and place.allows(signature.reads) and name not in _PARTIAL
            if place.lends or name not in builtins.AS_ANOTHER_PIECE
        ]
        calls += ["between(<pair>, <pair>)"] * (kind == PAIRS)
        calls += ["clear(<pair>, <pair>)"] * (kind == BOOL and place.allows(Reads.BOARD))
        return calls + [form for form, each, reads in self.lets if each == kind and place.allows(reads)]

    def _operators(self, kind):
        forms = [*OPERATORS.get(kind, ()), f"<{kind}> if <bool> else <{kind}>"]
        if kind in ITEMS:
            forms.append(f"(<[{kind}]> + [<{kind}>])[0]")
        elif kind not in (BOOL, PIECE):
            forms += [f"<{kind}> + <{kind}>", f"[<{kind[1:-1]}>, <{kind[1:-1]}>]"]
        return forms

    def bindings(self, place, depth):
        """A `for`, perhaps with an `if`, and the place inside it."""
        name, item = f"v{next(self.numbers)}", self.chance.choice([*ITEMS, PAIR, PAIR])
        inner = place._replace(loops=max(0, place.loops - 1)).but(Reads.MOVES | Reads.QUERY)
        if place.allows(Reads.QUERY) and self.chance.random() < 0.3:
            item, domain = MOVE, "moves"
        else:
            domain = self.expression(f"[{item}]", inner, depth - 1)
        inner = inner.knowing(**{name: item})
        test = f" if {self.expression(BOOL, inner, depth)}" if self.chance.random() < 0.5 else ""
        return f"for {name} in {domain}{test}", inner

    def _loop(self, kind, place, depth):
        loop, inner = self.bindings(place, depth - 1)
        forms = {BOOL: ["any(<bool> @)", "all(<bool> @)"], INT: ["count(<bool> @)", "sum(<int> @)"]}
        form = self.chance.choice(forms.get(kind, [f"[<{kind[1:-1]}> @]"]))
        return self.statement(form, inner, depth - 1).replace("@", loop)

    def definition(self):
        chance, name = self.chance, f"f{next(self.numbers)}"
        kind, reads = chance.choice([BOOL, *ITEMS, PAIRS]), chance.choice([0, int(Reads.BOARD)])
        parameters = {f"p{at}": chance.choice(ITEMS) for at in range(chance.choice([0, 1, 2]))}
        body = self.expression(kind, Place(parameters, reads, loops=1), 2)
        head, call = (
            f"{name}({', '.join(each)})" if each else name
            for each in (parameters, [f"<{each}>" for each in parameters.values()])
        )
        if INT in parameters.values() and chance.random() < 0.9:
            n = next(each for each in parameters if parameters[each] == INT)
            again = f"{name}({', '.join(f'{n} % 3 - 1' if each == n else each for each in parameters)})"
            body = f"{body} if {n} <= 0 else {chance.choice([again, f'opponent({again})'])}"
        self.lets.append((call, kind, reads))
        keyword = "zone" if kind == PAIRS and not (parameters or reads) else "let"
        return f"{chance.choice(['', '', 'private '])}{keyword} {head} = {body}"

    def declaration(self):
        """An attribute, a variable or a memory of the last move, which later expressions and effects draw on."""
        chance, name, roll = self.chance, f"s{next(self.numbers)}", self.chance.random()
        if roll < 0.1:
            fact, kind = chance.choice(sorted(builtins.ATTRIBUTES[MOVE].items()))
            self.lets.append((f"last.{fact}", kind, Reads.BOARD))
            return ""
        if roll < 0.2:
            self.lets.append((f"{name}(<pair>)", PAIR, Reads.BOARD))
            return f"attribute {name} = {chance.choice(['here', '(here.file, 1)'])}"
        if roll < 0.55:
            name = chance.choice([name, name, "neutral", "royal"])
            self.lets.append((f"{name}(<pair>)", BOOL, Reads.BOARD))
            self.setters += [f"give {name} to <pair>", f"strip {name} from <pair>"] * 2
            return f"attribute {name}"
        kind, per_side = chance.choice([BOOL, *ITEMS, PIECE]), chance.random() < 0.4
        first, keyword = self.expression(kind, Place({}, 0), 0), chance.choice(["variable", "tally"])
        value, room = f"<{kind}>{' % 7' * (kind == INT)}", ""
        if roll < 0.7:
            self.lets.append((f"{name}(<pair>)", kind, Reads.BOARD))
            self.setters += [f"set {name}(<pair>) to {value}"] * 4
            return f"{keyword} {name} per square = {first}"
        if roll < 0.85 and kind in ITEMS:
            room = f" up to 3 {dict(zip(ITEMS, ['numbers', 'squares', 'kinds'], strict=True))[kind]}"
            kind, first, value = (
                f"[{kind}]",
                f"[{first}]",
                f"[{value}] + ([{value}, {value}] if <bool> else [])",
            )
        self.lets += [
            (name + whose, kind, Reads.BOARD) for whose in ([".mine", ".theirs"] if per_side else [""])
        ]
        self.setters += [f"set {name} to {value}"] * 4
        return f"{keyword} {name}{' per side' * per_side}{room} = {first}"

    def condition(self, context, depth=2):
        return self.expression(BOOL, Place.of(contexts.PLACES[context]), depth)

    def effects(self, place, how_many, context=None):
        text, forms = "", [*EFFECTS, *self.setters, *OWN_EFFECTS.get(context, ()) * 2]
        for _ in range(how_many):
            roll, guard, inner = self.chance.random(), "", place
            if roll < 0.25:
                guard, inner = self.bindings(place, 1)
            elif roll < 0.6:
                guard = f"if {self.expression(BOOL, place, 1)}"
            text += f" then {self.statement(self.chance.choice(forms), inner, 1)} {guard}".rstrip()
        return text

    def clause(self):
        chance, place = self.chance, Place.of(contexts.CLAUSE)
        mode = chance.choice(["goes"] * 4 + ["moves", "captures"] * 2 + ["joins", "stays", "castles"])
        if mode == "stays":
            shape = "if true"
        elif mode == "castles":
            shape = "with partner in [from + (2, 0), from - (1, 0)] if to == from + (1, 0)"
        elif chance.random() < 0.7:
            shape = (
                f"for d in {chance.choice(STEPS)}, n in 1..{chance.choice([1, 2, 3])} if to == from + n * d"
            )
            place = place.knowing(d=PAIR, n=INT)
        else:
            shape = f"if max(abs(dx), abs(dy)) <= {chance.choice([1, 2])}"
        test = f" and {self.expression(BOOL, place, chance.choice([1, 2, 3]))}" * (chance.random() < 0.7)
        carry = " then move partner to from" * (mode == "castles")
        return f"{mode} {shape}{test}{carry}{self.effects(place, chance.choice([0, 0, 0, 1, 1, 2]), contexts.CLAUSE)}"

    def borrowing(self):
        chance, place, loop = self.chance, Place.of(contexts.BORROWING), ""
        guard = f" if {self.expression(BOOL, place, 1)}" * (chance.random() < 0.5)
        if chance.random() < 0.3:
            loop, place = self.bindings(place, 1)
        # A bare name would be copied as `like` is, and might make a cycle.
        form = f"{chance.choice(['goes', 'moves', 'captures'])} as (<kind>)"
        form += "".join(part for part, odds in BORROWED if chance.random() < odds)
        return f"{self.statement(form, place, 1)}{guard} {loop}"

    def stage(self, label, obeyed):
        chance, place, choice = self.chance, Place.of(contexts.DURING), ""
        place = place.but(Reads.CHECK) if obeyed else place
        guard = f" if {self.expression(BOOL, place, 1)}" * (chance.random() < 0.7)
        if chance.random() < 0.4:
            name, item = f"v{next(self.numbers)}", chance.choice([*ITEMS, PAIR])
            choice = self.statement(f" choose {name} in [<{item}>, <{item}>]", place, 1)
            place = place.knowing(**{name: item})
            choice += f" if {self.expression(BOOL, place, 1)}" * (chance.random() < 0.3)
        effects = self.effects(place, chance.choice([1, 2, 3]), contexts.DURING)
        return f"on {chance.choice(STAGES)} {label}{guard}{choice}{effects}"

    def obeyed(self, rule, label):
        self.labels.append(label)
        return f"{rule}\nattacks obey {label}"

    def piece(self, name, value):
        chance, royal = self.chance, name == self.pieces[0]
        traits = [f"value {value}", *["goes if max(abs(dx), abs(dy)) == 1"] * royal]
        traits += [self.clause() for _ in range(chance.choice([0, 0, 1] if royal else [0, 1, 1, 2, 2, 3]))]
        if value > 2 and chance.random() < 0.2:
            lender, mode = self.pieces[value - 2], chance.choice(["moves", "captures", "castles"])
            guard = f" if {self.expression(BOOL, Place.of(contexts.CLAUSE), 1)}" * (chance.random() < 0.5)
            traits.append(f"{chance.choice(['like', f'{mode} as'])} {lender}{guard}")
        if chance.random() < 0.1:
            traits.append(self.borrowing())
        if not royal and chance.random() < 0.15:
            traits.append(f"stands if here.rank < ranks or {self.condition('stands')}")
        if not royal and chance.random() < 0.3:
            form = (
                f"{chance.choice(['promotes', 'may promote'])} to <kind>, <[kind]> if to.rank > 2 and <bool>"
            )
            traits.append(self.statement(form, Place.of(contexts.PLACES["promotes"]), 1))
        return "".join(
            [f'{"royal " * royal}piece {name} "{name}" {{', *(f"\n  {each}" for each in traits), "\n}"]
        )

    def game_rule(self, keyword):
        chance, label = self.chance, f'"rule {next(self.numbers)}"'
        match keyword:
            case "after move" | "after capture":
                place = Place.of(contexts.PLACES[keyword])
                return f"{keyword} {label} if {self.condition(keyword, 1)}{self.effects(place, chance.choice([1, 2]))}"
            case "drops" | "supply":
                supply = f"supply (nothing if mover == A else B if mover == C else {self.pieces[1]})\n" * (
                    keyword == "supply"
                )
                taking = "after capture then take kind(victim) if not royal(victim)"
                return f"{supply}drops if {self.condition('drops')}\n{taking}"
            case "counter":
                text = f"counter hits to {chance.choice([1, 3])} if {self.condition(keyword)}"
                self.lets += [(f"hits.{whose}", INT, Reads.BOARD) for whose in ("mine", "theirs")]
                return f'{text}\nloss "hits" if hits.theirs > 1'
            case "ending":
                manner, result = (
                    chance.choice(["", "declare ", "claim "]),
                    chance.choice(["win", "loss", "draw"]),
                )
                return f"{manner}{result} {label} if {self.condition(keyword)} and {self.condition(keyword)}"
            case "stage":
                return self.stage(label, obeyed=False)
            case "obeyed stage":
                return self.obeyed(self.stage(label, obeyed=True), label)
            case "obeyed ban":
                place = Place.of(contexts.PLACES["forbid"]).but(Reads.CHECK | Reads.MOVES)
                return self.obeyed(self.statement(f"forbid {label} if <bool> and <bool>", place, 1), label)
            case "every piece":
                return f"extend every piece {{ {self.borrowing()} }}"
            case "extreme":
                form = f"prefer {chance.choice(['most', 'least'])} <int>{chance.choice(['', ' if <bool>'])}"
                return self.statement(form, Place.of(contexts.PLACES["prefer"]), 2)
            case "walls" | "holes":
                return f"{keyword} [{'b3' if keyword == 'walls' else 'c2'}]"
            case "restrain" if chance.random() < 0.3:
                form = f"restrain {label} if moving_as == <kind> and (threat or <bool>)"
                return self.statement(form, Place.of(contexts.PLACES[keyword]), 1)
            case "forbid" | "restrain" | "overlook":
                return f"{keyword} {label} if {self.condition(keyword)} and {self.condition(keyword, 1)}"
            case "legal":
                return f"legal if not exposed or {self.condition(keyword)}"
            case "royals" | "view":
                return 'view "turned"' if keyword == "view" else chance.choice(["royals []", "royals [K, C]"])
        return f"{keyword} if {self.condition(keyword)}"


GAME_RULES = [
    *sorted(set(contexts.PLACES) - {"stands", "promotes", "query", "favour"}),
    *["ending", "royals", "view", "walls", "holes", "extreme", "every piece"],
    *["obeyed stage", "obeyed ban", "restrain", *["stage"] * 5],
]


def typed_query(chance, pieces=CHESS, kind=None):
    """A query for a game with these pieces and a board of at least 4 x 4. Give `kind` to fix its type."""
    writer, place = Writer(chance, pieces), Place.of(contexts.PLACES["query"])
    if kind is None and chance.random() < 0.15:
        return writer.bindings(place, 3)[0]
    return writer.expression(kind or chance.choice([BOOL] * 4 + [INT, INT, PAIR, KIND, PAIRS]), place, 3)


def typed_seeds(count):
    return [seed for seed in range(count) if seed not in TOO_SLOW]


def typed_rules(chance, sizes=((5, 5), (6, 4), (4, 6))):
    """A whole rule file and its board's size. Its pieces are those of `inventions.invented_position`."""
    writer, (files, ranks) = Writer(chance, "KABC"), chance.choice(sizes)
    wraps = chance.choice([""] * 13 + [" wraps files", " wraps ranks", " wraps both"])
    lines = [f"board {files} x {ranks}{wraps}", *(writer.definition() for _ in range(chance.randint(0, 3)))]
    lines += dict.fromkeys(writer.declaration() for _ in range(chance.choice([0, 0, 1, 2])))
    lines += [writer.game_rule(keyword) for keyword in chance.sample(GAME_RULES, chance.randint(0, 4))]
    lines += [writer.piece(name, value) for value, name in enumerate(writer.pieces, 1)]
    return "\n".join(lines), (files, ranks)
