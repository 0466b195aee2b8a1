import numpy as np
import pytest

from testing.cases import check_rewrite, constant, parse

LINEAR = "tenon.Linear"
NORM = "LayerNormalization"
# The end of an encoder, with its residual.
LAYERS = """n = LayerNormalization(x, scale) p = MatMul(n, w) g = Relu(p) q = MatMul(g, w)
    r = Add(q, x) h = LayerNormalization(r, scale)"""
FUSED = f"{NORM} {LINEAR} {LINEAR} {NORM}"
CONSTANTS = """int64 zero = {0}, int64 back = {-1}, int64[2] pair = {2, 0}, int64[1] one = {1},
    int64[1] two = {2}, int64[1] last = {-1}, int64[1] far = {999}, int32[1] start = {0},
    int32[1] end = {2}, int32[1] axis = {-2}"""


def graph(body, x="b, 6, 8", more="", outputs="y"):
    return f"g (float[{x}] x{more}) => ({outputs}) <{CONSTANTS}> {{ {body} }}"


@pytest.mark.parametrize("x", ["b, 6, 8", "b, length, 8"])
@pytest.mark.parametrize(
    ("cut", "ops"),
    [
        ("Gather<axis = 1>(h, zero)", f"Gather {FUSED} Squeeze"),
        ("Gather<axis = -2>(h, back)", f"Gather {FUSED} Squeeze"),
        ("Gather<axis = 1>(h, pair)", f"Gather {FUSED}"),
        ("Gather<axis = 0>(h, back)", f"Gather {FUSED} Squeeze"),
        ("Slice(h, last, far, one)", f"Slice {FUSED}"),
        ("Slice(h, start, end, axis)", f"Slice {FUSED}"),
        ("Slice(h, one, far, one)", f"{FUSED} Slice"),
        ("Gather<axis = 2>(h, zero)", f"{FUSED} Gather"),
    ],
)
def test_cuts(cut, ops, x):
    check_rewrite(graph(f"{LAYERS} y = {cut}", x), ops, w=(8, 8), scale=(8,))


@pytest.mark.parametrize(
    ("before", "more", "outputs", "ops"),
    [
        ("s = Add(x, z)", "b, 1, 8", "y", f"Gather Add {NORM} Squeeze"),
        ("s = Add(x, z)", "6, 8", "y", f"Gather Gather Add {NORM} Squeeze"),
        ("s = Add(x, z)", "m, 8", "y", f"Add Gather {NORM} Squeeze"),
        ("s = Softmax<axis = 1>(x)", "1", "y", f"Softmax Gather {NORM} Squeeze"),
        ("s = Abs(x)", "1", "y, s", f"Abs Gather {NORM} Squeeze"),
        ("s = Abs(x)", "1", "y, h", f"Abs {NORM} Gather"),
    ],
    ids=["broadcast", "lower rank", "open extent", "mixed rows", "an output", "the whole is read"],
)
def test_where_the_cut_stops(before, more, outputs, ops):
    body = f"{before} h = LayerNormalization(s, scale) y = Gather<axis = 1>(h, back)"
    # An open extent is 3 in the run.
    x = "b, 3, 8" if "m" in more else "b, 6, 8"
    check_rewrite(graph(body, x, f", float[{more}] z", outputs), ops, scale=(8,))


def test_weights_that_are_the_residual_too():
    body = "p = MatMul(x, w) h = Add(p, w) y = Gather(h, pair)"
    check_rewrite(graph(body, "8, 8"), f"{LINEAR} Gather", w=(8, 8))


def test_an_index_out_of_range_names_its_gather():
    text = graph("h = MatMul(x, w) y = Gather<axis = 1>(h, pair)", "b, length, 8")
    w = constant(np.ones((8, 8)), np.float32)
    case = parse(text, opset=18, x=np.ones((1, 2, 8), np.float32), w=w)
    assert case.optimized_ops() == ["Gather", LINEAR]
    case.refused("Gather.*out of range")
