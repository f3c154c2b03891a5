import random
import re
import tomllib
from itertools import product
from math import inf
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.lark import from_lark
from inventions import invented_position
from lark import Tree, UnexpectedInput
from support import EXHAUSTIVE, ROOT
from typed_rules import typed_query, typed_rules, typed_seeds

import chesslogic
from chesslogic.authoring.lint import lint
from chesslogic.formats.betza.piece import piece_text
from chesslogic.language import builtins
from chesslogic.language.checker import check, link
from chesslogic.language.core import BOOL, INT, KIND, PAIR, PIECE
from chesslogic.language.linker import PASSES
from chesslogic.language.queries import check_query
from chesslogic.language.ruleset import STAGES, Rule, StageRule
from chesslogic.model.source import Source
from chesslogic.model.ways import Effect
from chesslogic.solver import operations
from chesslogic.syntax.epd import operations_of
from chesslogic.syntax.grammars import parser, shipped_tables
from chesslogic.syntax.moves import MoveText, parse_move
from chesslogic.syntax.tree import Word

SAMPLES = tomllib.loads(
    (Path(__file__).parent / "samples.toml").read_text(encoding="utf-8").replace("# }\\n", "# }\\u000a")
)
STARTS = [(grammar, start) for grammar, starts in SAMPLES.items() for start in starts]


def accepted(grammar, start):
    return [text.replace("\\u000a", "\n") for text in SAMPLES[grammar][start]["accept"]]


def test_the_shipped_tables_are_those_of_the_grammars():
    """Else each first run would have Lark make them, which takes longer than most answers do."""
    assert [each for each in STARTS if not shipped_tables(*each)] == [], "run python grammar/write_tables.py"


@pytest.mark.parametrize(("grammar", "start"), STARTS)
def test_samples(grammar, start):
    built = parser(grammar, start, strict=True)
    for text in accepted(grammar, start):
        assert isinstance(built.parse(text), Tree)
    for text in filter(lambda text: text is not False, SAMPLES[grammar][start]["reject"].values()):
        with pytest.raises(UnexpectedInput):
            built.parse(text)


@pytest.mark.parametrize("path", sorted((ROOT / "grammar").glob("*.lark")), ids=lambda path: path.stem)
def test_the_samples_cover_every_rule(path):
    text, starts = path.read_text(encoding="utf-8"), SAMPLES[path.stem]
    assert set(re.findall(r"(?m)^\??([a-z]\w*):", text)) == {
        name for each in starts.values() for name in each["reject"]
    }
    trees = (
        parser(path.stem, start).parse(sample) for start in starts for sample in accepted(path.stem, start)
    )
    seen = {str(subtree.data) for tree in trees for subtree in tree.iter_subtrees()}
    assert set(re.findall(r"(?m)^([a-z]\w*):", text) + re.findall(r"(?m)-> (\w+)$", text)) <= seen


@pytest.mark.parametrize("text", accepted("epd", "operations"))
def test_the_scanner_of_operations_agrees_with_the_grammar(text):
    scanned = operations_of(Word(text, Source("EPD", text).span(0, len(text))))
    assert [[word.text for word in (opcode, *operands)] for opcode, operands in scanned] == [
        [word.strip('"') for word in operation.children]
        for operation in parser("epd", "operations").parse(text).children
    ]


def drawn(grammar, start, **explicit):
    built = parser(grammar, start)
    used = {terminal.name for terminal in built.terminals}
    return from_lark(built, explicit={name: st.sampled_from(explicit[name]) for name in used & set(explicit)})


def sentence(start, seed):
    """A text of the rules' grammar. Hypothesis takes a second for each, since most derivations have no end."""
    built, chance = parser("rules", start), random.Random(seed)
    words = {terminal.name: [terminal.pattern.value] for terminal in built.terminals} | WORDS
    shortest = dict.fromkeys(words, 1)

    def length(rule):
        return sum(shortest.get(symbol.name, inf) for symbol in rule.expansion)

    while better := [rule for rule in built.rules if length(rule) < shortest.get(rule.origin.name, inf)]:
        shortest |= {rule.origin.name: length(rule) for rule in sorted(better, key=length, reverse=True)}

    def derive(name, depth):
        if name in words:
            return str(chance.choice(words[name]))
        rules = [rule for rule in built.rules if rule.origin.name == name]
        if chance.random() < depth / (depth + 3):
            rules = [rule for rule in rules if length(rule) == shortest[name]]
        return " ".join(derive(symbol.name, depth + 1) for symbol in chance.choice(rules).expansion)

    return derive(start, 0)


def keywords():
    """The words that each keyword's pattern allows."""
    found = {
        t.name: re.fullmatch(r"\(?([a-z|\\+]+)\)?\\b", t.pattern.value)
        for t in parser("rules", "file").terminals
    }
    return {name: match[1].replace("\\s+", " ").split("|") for name, match in found.items() if match}


WORDS = {
    **keywords(),
    "NAME": [
        "from",
        "to",
        "dx",
        "a",
        "e4",
        "Queen",
        "empty",
        "between",
        "any",
        "pieces",
        "file",
        "mate",
        "abs",
    ],
    "WORD": ["chess", "Queen", "nothing"],
    "COMPARE": ["==", "!=", "<", ">="],
    "TIMES": ["*", "//", "%"],
    "_BY": ["x"],
    "STRING": ['"Q"', '"a label"', '"e4"'],
    "INT": [0, 1, 2, 8, 10**12],
    "BLOCK": ["{ check }", "{ nonsense }"],
}


def answers_or_refuses(action):
    """Any exception but a ChessLogicError with something to say fails the test."""
    try:
        action()
    except chesslogic.ChessLogicError as error:
        assert error.message
        assert str(error).translate(dict.fromkeys(map(ord, "\n\t\xa0"))).isprintable()


@given(seed=st.integers())
def test_any_rule_file(seed, tmp_path_factory):
    """These are grammatical and no more, so nearly all test the refusals."""
    path = tmp_path_factory.mktemp("drawn") / "drawn.rules"
    path.write_text(f"use chess\n{sentence('file', seed)}", encoding="utf-8")
    answers_or_refuses(lambda: chesslogic.load(path).start.legal_moves())
    assert all(finding.message for finding in lint(path))


@given(st.integers())
def test_any_query(standard, seed):
    text = sentence("query", seed)
    assert isinstance(parser("rules", "query").parse(text), Tree)
    answers_or_refuses(lambda: standard.start.ask(text))


@pytest.mark.parametrize("seed", range(600 if EXHAUSTIVE else 60))
def test_a_typed_query_is_answered(standard, seed):
    position = standard.position("r3k3/1P6/8/3p4/4P3/8/P7/1N2K2R w Kq - 0 1")
    text = typed_query(random.Random(seed))
    answer = position.ask(text)
    assert answer is not None or re.search("latest|before|ago", text)  # Nothing comes before this position.
    if isinstance(answer, bool):
        assert position.ask(f"not {text}") is not answer


@pytest.mark.parametrize("seed", typed_seeds(600 if EXHAUSTIVE else 40))
def test_a_typed_rule_file_is_played(write, seed):
    chance = random.Random(seed)
    text, size = typed_rules(chance)
    rules = chesslogic.load(write(text))
    assert rules.pieces == list("KABC")
    position = rules.position(invented_position(chance, size), puzzle=False)
    for move in sorted(rules.context.referee.legal_moves(position.setup)):
        assert parse_move(move).target


def test_the_typed_input_covers_the_language(write):
    chess, chance = check(link("chess")), random.Random(1)
    books = [check(link(write(typed_rules(chance)[0]))) for _ in range(120)]
    roots = [check_query(chess, Source("query", typed_query(chance))).node for _ in range(900)]
    roots += [node for ruleset in books for node in ruleset.expressions()]
    pieces = [piece for ruleset in books for piece in ruleset.pieces.values()]
    roots += [rule.condition for piece in pieces for rule in piece.stands]
    seen = {node.value if node.op == "var" else node.op for root in roots for node in root.walk()}
    tables = [builtins.VARIABLES, builtins.VALUES, builtins.FUNCTIONS, builtins.WHAT_IFS, builtins.REDUCTIONS]
    tables += [operations.TOTAL, operations.PARTIAL, operations.LISTING, ["and", "or", "choice", "counter"]]
    tables += [builtins.RULE_CHOOSERS, ["flag", "variable", "call", "mirror"]]
    # Two are short forms, one is never compiled, and one gives a list of lists, which is not drawn.
    left_out = {"result", "starts", "retractions", "paths"}
    assert {name for names in tables for name in names} - seen == left_out
    clauses = [clause for piece in pieces for clause in piece.clauses]
    assert {clause.mode for clause in clauses} == {"moves", "captures", "goes", "joins", "stays", "castles"}
    assert {rule.effect for ruleset in books for rule in ruleset.effects()} == set(Effect) - {Effect.PLAY}
    keywords = {keyword for ruleset in books for keyword in ruleset.rules}
    assert keywords == {
        "check",
        "legal",
        "forbid",
        "forbid several",
        "restrain",
        "overlook",
        "prefer",
        "reset clock",
        "again",
        "also royal",
        *PASSES,
    }
    assert {rule.stage for ruleset in books for rule in ruleset.stages} == set(STAGES)
    assert {type(rule) for ruleset in books for rule in ruleset.obeyed} == {Rule, StageRule}
    assert any(rule.measure for ruleset in books for rule in ruleset.rules_of("prefer"))
    borrowings = {(each.mode, each.instead) for piece in pieces for each in piece.borrowings}
    assert borrowings == set(product(["moves", "captures", "goes"], [False, True]))
    variables = [each for ruleset in books for each in ruleset.variables]
    assert {each.type for each in variables} == {INT, BOOL, PAIR, KIND, PIECE, "[int]", "[pair]", "[kind]"}
    assert any(each.per_square for each in variables)


@given(
    drawn("fen", "fen", RANK=["8", "4k3", "R3K2R", "9", "x7", "(rook)7"])
    | st.lists(drawn("grid", "line"), max_size=9).map("\n".join)
    | drawn("problem", "pieces")
    | st.text()
)
def test_any_position(standard, text):
    answers_or_refuses(lambda: standard.position(text).legal_moves())


@given(drawn("move", "move") | st.text(max_size=8))
def test_any_move(standard, text):
    answers_or_refuses(lambda: standard.start.play(text))
    answers_or_refuses(lambda: standard.start.why(text))
    answers_or_refuses(lambda: standard.why_valid(text, text))


@given(drawn("betza", "piece"))
def test_any_betza(text):
    answers_or_refuses(lambda: piece_text(text, "A", None, False))


squares = st.builds("{}{}".format, st.sampled_from("abcdefghijkw"), st.integers(1, 26))


@given(
    st.builds(
        MoveText()._replace,
        target=squares,
        piece=st.sampled_from(["", "N", "+P", "(ROSE)"]),
        file=st.sampled_from(["", "a", "h"]),
        rank=st.sampled_from(["", "1", "10"]),
        takes=st.booleans(),
        promotion=st.sampled_from(["", "Q", "+R", "(ROSE)"]),
        via=st.sampled_from(["", ",b2", ",b2,c3:2"]),
        plus=st.booleans(),
    )
    | st.builds(
        MoveText()._replace, target=squares, piece=st.sampled_from(["P", "(ROSE)"]), drop=st.just(True)
    )
    | st.builds(
        MoveText()._replace, target=st.just(""), castles=st.sampled_from(["O-O", "O-O-O"]), plus=st.booleans()
    )
)
def test_a_move_round_trips(move):
    assert parse_move(str(move)) == move


@given(st.lists(st.sampled_from([*"........KkQpn", "(ROSE)", "(rose)"]), min_size=64, max_size=64))
def test_a_board_round_trips(cells):
    fairy = chesslogic.load("fairy")
    position = fairy.position(" ".join(cells))
    assert fairy.position(str(position)) == fairy.position(position.fen()) == position
    assert [position.piece_at(name) is None for name in ("a8", "h1")] == [cells[0] == ".", cells[-1] == "."]
