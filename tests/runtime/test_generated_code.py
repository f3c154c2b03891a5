"""What goes wrong inside generated code names its place, and nothing of a rule file's text gets into it."""

import ast

import pytest
from support import BACK_ENDS, needs_llvm

import chesslogic
from chesslogic import RuleError

FAILING = """board 4 x 4
piece Step "S" { moves if dx == 0 and dy == 1 }
piece Divide "D" { moves if dy == 1 and dx == 4 // count(enemy(s) for s in pieces) }
piece Index "I" { moves if dy == 1 and to == [s for s in pieces if enemy(s)][0] }
piece Least "L" { moves if dy == 1 and dx == min(s.rank for s in pieces if enemy(s)) }
piece Grow "G" { moves if dy == 1 and dx < 900000000 * (len(pieces) + 2) }
piece Wide "W" { moves if dy == 1 and dx in [k for k in 1..20000 + len(pieces)] + [1] }
piece Toil "T" { moves if dy == 1 and any(a + b < len(pieces) for a in 1..2000, b in 1..2000) }
piece Peak "P" { moves if dy == 1 and dx < 9 * max(len(pieces) + 900000000 if k == Step else 1 for k in [Step, Peak]) }
piece Heap "H" { moves if dy == 1 and dx < 9 * sum(len(pieces) + 900000000 if k == Step else 1 for k in [Step, Heap]) }
"""


@pytest.fixture(scope="module")
def failing(tmp_path_factory):
    path = tmp_path_factory.mktemp("failing") / "failing.rules"
    path.write_text(FAILING)
    return chesslogic.load(path)


@pytest.mark.parametrize("native", BACK_ENDS)
@pytest.mark.parametrize(
    ("letter", "line", "cause"),
    [
        ("d", 3, "divides by zero"),
        ("i", 4, "no such item"),
        ("l", 5, "empty list"),
        ("g", 6, "limit of 1,000,000,000"),
        ("w", 7, "limit of 10,000 items"),
        ("t", 8, "limit of 2,000,000 steps"),
        ("p", 9, "limit of 1,000,000,000"),
        ("h", 10, "limit of 1,000,000,000"),
    ],
)
def test_an_error_names_its_place(failing, letter, line, cause, native):
    from chesslogic.runtime.searches import KernelSearch

    engine, state = failing.position(f"{letter}3/4/4/4 b").playable()
    search = KernelSearch(engine, native)
    with pytest.raises(RuleError, match=cause) as caught:
        search.perft(state, 1)
    assert (caught.value.span.line, "failing.rules" in str(caught.value)) == (line, True)
    assert search.perft(failing.position("s3/4/4/S3 w").playable()[1], 2) == 1


@pytest.mark.parametrize("native", BACK_ENDS)
def test_a_rule_set_still_answers_after_an_error(failing, native):
    sound = failing.position("s3/4/4/S3 w")
    assert sound.perft(1, native=native) == 1
    for _ in range(2):
        with pytest.raises(RuleError, match="divides by zero"):
            failing.position("4/4/4/D3 w").legal_moves()
        assert [move.uci() for move in sound.legal_moves()] == ["a1a2"]


def test_generated_code_holds_no_text_of_the_rules(rules_of):
    rules = rules_of("""
        use chess
        about "zebra"
        let zebra_let(zebra_parameter) = min(zebra_item.rank for zebra_item in pieces) + zebra_parameter
        zone ZebraZone = a1..b2
        piece Zebra "Z" {
          goes "zebra clause" for zebra_unknown in pieces if to == zebra_unknown + (0, zebra_let(1))
            then mark zebra_unknown
          promotes to Zebra if to in ZebraZone and empty(a1)
        }
        counter zebra_counter to 3 if capture
        forbid "zebra'); import os #" if zebra_counter.mine > zebra_let(2)
        win "zebra ending" if any(is(zebra_square, Zebra) for zebra_square in ZebraZone)
    """)
    compiled = rules.start.playable()[0].compiled
    assert "zebra" not in (compiled.program.text + compiled.constants).lower()
    constants = [node for node in ast.walk(ast.parse(compiled.program.text)) if type(node) is ast.Constant]
    assert {type(node.value) for node in constants} == {int, bool}


@needs_llvm
def test_code_loads_whose_data_nearly_fills_a_page():
    from chesslogic.runtime.llvm import machine

    for size in range(4040, 4100, 4):
        text = f"""@a = global [{size} x i8] zeroinitializer, align 8
            @b = global i64 1
            declare ptr @memset(ptr, i32, i64)
            define ptr @f() {{
              %filled = call ptr @memset(ptr @a, i32 0, i64 100000)
              ret ptr @b
            }}"""
        assert machine.Library(machine.object_code(text, 0)).address("f")
