"""Checking the declarations of attributes and variables, and the expressions that read them."""

from chesslogic.language import builtins, contexts, tables
from chesslogic.language.builder import Builder, Scope
from chesslogic.language.core import ANY, BOOL, INT, KIND, MOVE, PAIR, PIECE, Node, Reads
from chesslogic.language.ops import Op
from chesslogic.language.ruleset import FEN_FIELDS, Attribute, Variable
from chesslogic.model import limits
from chesslogic.model.errors import RuleError
from chesslogic.model.setup import BUILT_IN_ATTRIBUTES
from chesslogic.model.source import Span
from chesslogic.syntax.tree import Expr, StateText

_ITEM_TYPES = {"numbers": INT, "squares": PAIR, "kinds": KIND, "pieces": PIECE}
_HELD = "a number, a truth value, a square, a kind or a piece"


def attribute(checker: Builder, text: StateText) -> Attribute:
    """Attributes with one name are one attribute, whichever files declare them."""
    (name, span), declared = text.name, checker.ruleset.attributes
    if name in declared and (declared[name].span == text.span or checker.is_closed):
        return declared[name]
    if checker.is_closed:
        raise RuleError(f"the attribute '{name}' is no part of this game", text.span)
    if text.per or text.room:
        form = f"per {text.per}" if text.per else "up to"
        raise RuleError(f"the attribute '{name}' is on pieces, and so not '{form}'", text.span)
    initial = None
    if text.initial:
        place = contexts.CONSTANT.of("an attribute's first value", "here mover")
        initial = checker.expect(_first_value(checker, text, text.initial), PAIR, "the value of an attribute")
        initial = checker.confine(initial, place)
    if name not in declared:
        free = max([len(BUILT_IN_ATTRIBUTES), *(each.plane + each.planes for each in declared.values())])
        plane = BUILT_IN_ATTRIBUTES.index(name) if name in BUILT_IN_ATTRIBUTES else free
        planes = checker.ruleset.board.size.bit_length() if initial else 1
        if plane + planes > limits.ATTRIBUTE_PLANES:
            raise RuleError("this goes past the limit on attributes", span)
        declared[name] = Attribute(name, text.code or name, plane, planes, initial, text.span)
    elif text.code and declared[name].code == name:
        declared[name] = declared[name]._replace(code=text.code)
    if bool(declared[name].initial) != bool(initial) or (initial and name in BUILT_IN_ATTRIBUTES):
        cause = f"'{name}' is an attribute that a piece has or lacks"
        raise RuleError(f"{cause}, and can't also hold a square", span)
    return declared[name]


def variable(checker: Builder, text: StateText) -> int:
    """Its index."""
    name, variables, squares = text.name.text, checker.ruleset.variables, checker.ruleset.board.size
    for index, known in enumerate(variables):
        if known.span == text.span:
            return index
    if checker.is_closed:
        raise RuleError(f"the variable '{name}' is no part of this game", text.span)
    word, is_tally, per_square = text.keyword, text.keyword == "tally", text.per == "square"
    if text.initial is None or (text.code is not None and not is_tally):
        raise RuleError(f"a {word} is declared with its first value, as in: {word} {name} = 0", text.span)
    place = contexts.CONSTANT._replace(variables=frozenset(["here"] * per_square))
    initial = checker.confine(_first_value(checker, text, text.initial), place)
    kind, width = _list_shape(text) if text.room else (initial.type, squares if per_square else 1)
    if text.room:
        initial = checker.expect(initial, kind, f"the first value of '{name}'")
    elif kind not in (BOOL, *_ITEM_TYPES.values()) and initial.op != Op.ERROR:
        kind = ANY
        advice = f"a list needs a limit, as in: {word} {name} up to 8 squares = []"
        checker.fail(f"a variable holds {_HELD}; {advice}", initial.span)
    if text.code is not None and (text.code not in FEN_FIELDS or kind != INT):
        fields = " or ".join(f'"{field}"' for field in FEN_FIELDS)
        checker.fail(f"a tally that is a number can stand in a FEN's field {fields}", text.span)
    new = Variable(name, kind, 0, text.per_side, initial, text.span, is_tally, text.code, per_square, width)
    return _add(variables, new)


def _add(variables: list[Variable], new: Variable) -> int:
    """Its index. A position writes a variable by its name or in its field, so no two may share either."""
    for index, other in enumerate(variables):
        if other.name == new.name and other.span != new.span and not new.is_of_last_move:
            raise RuleError(f"{other.span.citation} has a variable '{new.name}' too; rename one", new.span)
        if other.name == new.name:
            return index
        if new.field and other.field == new.field:
            raise RuleError(f"{other.span.citation} has a tally in that field too", new.span)
    if len(variables) == limits.VARIABLES:
        raise RuleError(f"this goes past the limit of {limits.VARIABLES} variables", new.span)
    new = new._replace(slot=variables[-1].slots.stop if variables else 0)
    if new.slots.stop > limits.SLOTS:
        raise RuleError(f"this goes past the limit of {limits.SLOTS:,} values in all variables", new.span)
    variables.append(new)
    return len(variables) - 1


def _list_shape(text: StateText) -> tuple[str, int]:
    """Its type, and its width in slots."""
    number, noun = text.room
    if text.per == "square":
        raise RuleError("a square holds one value, not a list; keep its square in a second list", number.span)
    item = _ITEM_TYPES.get(noun.text.removesuffix("s") + "s")
    if item is None:
        raise RuleError(f"a list holds one of these: {', '.join(_ITEM_TYPES)}", noun.span)
    if len(number.text) > 10 or not int(number.text):
        raise RuleError(f"a list has room for 1 to {limits.SLOTS - 1:,} items", number.span)
    return f"[{item}]", 1 + int(number.text)


def _first_value(checker: Builder, text: StateText, initial: Expr) -> Node:
    if text.span in checker.declaring:
        return checker.fail(f"the first value of '{text.name.text}' can't depend on itself", initial.span)
    checker.declaring.add(text.span)
    try:
        return checker.check(initial, {})
    finally:
        checker.declaring.discard(text.span)


def value(checker: Builder, text: StateText, span: Span) -> Node:
    """`name`"""
    if text.per_side:
        name = text.name.text
        return checker.fail(f"each side has its own '{name}'; write {name}.mine or {name}.theirs", span)
    return _read(checker, variable(checker, text), False, span)


def value_on(checker: Builder, text: StateText, square: Node, span: Span) -> Node:
    """`name(square)`"""
    if not text.is_attribute:
        index = variable(checker, text)
        kind = checker.ruleset.variables[index].type
        return checker.node(Op.VARIABLE, [square], kind, span, (index, False), Reads.BOARD)
    found = attribute(checker, text)
    return checker.node(Op.FLAG, [square], PAIR if found.initial else BOOL, span, found, Reads.BOARD)


def field(checker: Builder, owner: Expr, name: str, span: Span, scope: Scope) -> Node | None:
    """`owner.mine` or `owner.theirs` of a variable or a counter, or in a rule a fact of the last move."""
    if owner.form != "name" or owner.words[0] in scope:
        return None
    found, facts = checker.find(owner.words[0], 0, owner.span), builtins.ATTRIBUTES[MOVE]
    if isinstance(found, StateText) and found.per_side:
        if name not in ("mine", "theirs"):
            return checker.fail("a variable for each side has the values .mine and .theirs", span)
        return _read(checker, variable(checker, found), name == "theirs", span)
    if found in (counters := checker.program.counters):
        if name not in ("mine", "theirs"):
            return checker.fail("a counter has the values .mine and .theirs", span)
        return Node(Op.COUNTER, (), INT, span, (counters.index(found), name == "theirs"), Reads.BOARD)
    if found is None and owner.words[0] == "last" and name in facts and not checker.is_closed:
        initial = tables.none_of(checker, facts[name], span)
        hidden = Variable(f"last.{name}", facts[name], 0, False, initial, span)
        return _read(checker, _add(checker.ruleset.variables, hidden), False, span)
    return None


def _read(checker: Builder, index: int, theirs: bool, span: Span) -> Node:
    """A list is a loop over its slots, so that the core reads only one slot at a time."""
    found = checker.ruleset.variables[index]
    first = Node(Op.VARIABLE, (), INT if found.is_list else found.type, span, (index, theirs), Reads.BOARD)
    if not found.is_list:
        return first
    places = checker.node(Op.RANGE, [Node(Op.CONST, (), INT, span, 1), first], f"[{INT}]", span)
    bind, place = checker.bind("place", places, span)
    item = checker.node(Op.VARIABLE, [place], found.item_type, span, first.value, Reads.BOARD)
    items = checker.node(Op.LIST, [item, bind], found.type, span)
    return checker.node(Op.LET, [items], found.type, span, found.name)
