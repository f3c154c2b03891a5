"""What is outside the subset, or would mean something else in machine code, is refused with its place."""

import pytest

from chesslogic.kernel import game_data, python_subset
from chesslogic.runtime.llvm.translator import translate
from chesslogic.runtime.llvm.values import TranslationError

FILE = "sample.py"
HEADING = "def sample(game: GameData, state: State, a: int, b: int) -> int:\n    a += 1\n"


def translated(memory, text):
    names = vars(python_subset) | vars(game_data)
    exec(compile(text, FILE, "exec"), names)
    return translate(memory, [names["sample"]], {FILE: text})


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("a = 1.5", "not in the subset"),
        ("a = 'text'", "not in the subset"),
        ("a = [1, 2][a]", "not in the subset"),
        ("a = sum(at for at in range(b))", "not in the subset"),
        ("a = min(a, b, key=abs)", "not in the subset"),
        ("a = b = 1", "not in the subset"),
        ("a = a / b", "Div"),
        ("a = a**b", "Pow"),
        ("a = a in game.kinds", "In"),
        ("a = pow(a, b)", "pow"),
        ("raise ValueError", "not in the subset"),
        ("assert a", "not in the subset"),
        ("a = a << b", "shift"),
        ("a = a << 64", "shift"),
        ("a = 1 << 63", "64 bits"),
        ("a = state.marked", "mask"),
        ("state.marked = a", "mask"),
        ("state.marked *= 2", "mask"),
        ("a = state.marked < state.unmoved", "order"),
        ("c = a > b; c = 2", "truth value"),
        ("a = unknown", "unknown"),
        ("a = state.unknown", "unknown"),
        ("a = b[0]", "indexed"),
        ("state.sides = state.pieces", "assign"),
        ("a, b = b", "one value"),
        ("a = sample(game, state, a)", "4 arguments"),
        ("a = sample(state, game, a, b)", "State"),
        ("for at in state.cells: pass", "loop"),
        ("for kind in game.kinds: kind = 1", "static"),
        ("for at in range(a, b, 2): pass", "range"),
        ("a = game.unknown", "unknown"),
        ("a, b = a, b, a", "values"),
        ("a = abs(a, b)", "abs"),
        ("a = a or b", "truth value"),
        ("return", "result"),
    ],
)
def test_a_line_is_refused_with_its_place(memory_for, line, cause):
    with pytest.raises(TranslationError, match=f"^{FILE}:3: .*{cause}"):
        translated(memory_for(), f"{HEADING}    {line}\n    return a\n")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("def sample(a) -> int: return a", "needs a type"),
        ("def sample(a: int): return a", "needs a type"),
        ("def sample(a: str) -> int: return 1", "str"),
        ("def sample(state: State) -> State: return state.clone()", "returns a record"),
        (
            "def outer():\n    def sample(a: int) -> int: return a\n    return sample\nsample = outer()",
            "top of its module",
        ),
    ],
)
def test_a_signature_is_refused(memory_for, text, cause):
    with pytest.raises(TranslationError, match=cause):
        translated(memory_for(), text)


def test_code_that_a_constant_rules_out_is_left_out(memory_for):
    text = f"{HEADING}    if game.size > 64:\n        a = 1.5\n    return a\n"
    assert "@sample" in translated(memory_for(64), text).text()
    with pytest.raises(TranslationError, match=f"^{FILE}:4: "):
        translated(memory_for(81), text)
