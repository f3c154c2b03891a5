from hypothesis import given, settings
from hypothesis import strategies as st

from chesslogic.model.formula import all_of, any_of, assume, cells, negate, tally

SQUARES, CODES = 4, (0, 4, 5)
small = st.integers(0, 3)
counts = st.tuples(
    st.just("cells"), st.sampled_from([1, ~1, 16, 32, ~16, 48]), st.integers(0, 15), small, small
)
trees = st.recursive(
    counts,
    lambda inner: st.tuples(
        st.sampled_from(["and", "or", "not", "tally"]), st.lists(inner, min_size=1, max_size=4), small, small
    ),
    max_leaves=8,
)


def built(tree):
    if tree[0] == "cells":
        return cells(*tree[1:])
    parts = [built(part) for part in tree[1]]
    return {
        "and": all_of(parts),
        "or": any_of(parts),
        "not": negate(parts[0]),
        "tally": tally(parts, *tree[2:]),
    }[tree[0]]


def meaning(tree, board):
    if tree[0] == "cells":
        _, code_set, mask, low, high = tree
        return low <= sum(mask >> square & code_set >> code & 1 for square, code in enumerate(board)) <= high
    values = [meaning(part, board) for part in tree[1]]
    return {
        "and": all(values),
        "or": any(values),
        "not": not values[0],
        "tally": tree[2] <= sum(values) <= tree[3],
    }[tree[0]]


@settings(max_examples=400)
@given(trees, st.lists(st.sampled_from(CODES), min_size=SQUARES, max_size=SQUARES))
def test_normalising_keeps_the_meaning(tree, board):
    formula = built(tree)
    for square, code in enumerate(board):
        formula = assume(formula, square, code)
    assert formula is meaning(tree, board)
