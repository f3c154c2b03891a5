"""Finding the names that a file declares or cites to no purpose."""

import re

from chesslogic.authoring.pitfalls import Warnings
from chesslogic.language.builtins import RULE_CHOOSERS
from chesslogic.language.core import nodes_in
from chesslogic.language.linker import Program
from chesslogic.language.ops import Op
from chesslogic.language.ruleset import CheckedRules
from chesslogic.model.errors import suggestion
from chesslogic.model.setup import BUILT_IN_ATTRIBUTES
from chesslogic.syntax import tree


def own_statements(program: Program) -> list[tree.Statement]:
    """Those of the named files, and not of the files that they use."""
    return [statement for file in program.tops[1:] for statement in file.statements]


def own_test_texts(program: Program) -> list[tree.TestText]:
    """Those of the named files. The tests of the files that they use are about other games."""
    return [each for each in own_statements(program) if isinstance(each, tree.TestText)]


def only_defines(program: Program) -> bool:
    """Whether the named files have no rule or piece of their own."""
    passive = tree.Let | tree.Use | tree.TestText | tree.Setting | tree.StateText
    return all(isinstance(statement, passive) for statement in own_statements(program))


def unused_names(ruleset: CheckedRules) -> Warnings:
    program, statements = ruleset.program, own_statements(ruleset.program)
    # A file of definitions alone is a library: for other files if shipped or with no game, else for queries.
    if only_defines(program) and ("board" not in program.settings or program.tops[-1].location.is_shipped):
        return
    used = ruleset.used_lets | (ruleset.query_lets if only_defines(program) else set())
    in_tests = {word for test in own_test_texts(program) for word in re.findall(r"\w+", test.body.text)}
    unused = {definition.span for definition in program.names.definitions()} - used
    nodes = list(nodes_in(ruleset.expressions()))
    read = {node.value.name for node in nodes if node.op == Op.FLAG}
    read |= {ruleset.variables[node.value[0]].name for node in nodes if node.op == Op.VARIABLE}
    for each in statements:
        if not isinstance(each, tree.Let | tree.StateText) or each.name.text in in_tests:
            continue
        name, span = each.name
        if not program.is_users(span) and _serves_others(each, statements):
            continue
        if isinstance(each, tree.Let):
            # What a file redefines or extends may be there for the files that a mix will add.
            if each.span in unused and each.modifier not in ("redefine", "extend"):
                yield _unused_let(program, each), span
        elif name not in read and not (each.is_attribute and name in BUILT_IN_ATTRIBUTES):
            noun = "attribute" if each.is_attribute else "variable"
            yield f"'{name}' is an unused {noun}: no rule or test reads it", span


def _serves_others(definition: tree.Let | tree.StateText, statements: list[tree.Statement]) -> bool:
    """A shipped file's public names are for the files that build on it, and so are the names that those use."""
    lets = (each for each in statements if isinstance(each, tree.Let))
    is_public = isinstance(definition, tree.Let) and definition.modifier is None
    return is_public or any(definition.name.text in re.findall(r"\w+", let.body.span.text) for let in lets)


def _unused_let(program: Program, let: tree.Let) -> str:
    noun = "parameter" if let.modifier == "parameter" or let.argument_of else "definition"
    message = f"'{let.name.text}' is an unused {noun}: no rule or test uses it"
    other = None if let.modifier or let.argument_of else program.names.hidden_by(let)
    return message + (f"; to replace the one of {other.span.citation}, write `redefine`" if other else "")


def misspelt_labels(ruleset: CheckedRules) -> Warnings:
    """A label may be for a file that some mix will add, so only one that is close to a rule's is suspect."""
    rules = (*ruleset.rules_of("restrain"), *ruleset.obeyed, *ruleset.borrowings)
    known = [rule.label for rule in rules if rule.label]
    for node in (node for node in nodes_in(ruleset.expressions()) if node.op in RULE_CHOOSERS):
        for label in node.value if ruleset.program.is_users(node.span) else ():
            if label not in known and (hint := suggestion(label, known)):
                yield f"no rule that attacks obey has the label '{label}'{hint}", node.span
