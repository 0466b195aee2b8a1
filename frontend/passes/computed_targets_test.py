"""Attention as exporters write it, with Reshapes whose targets are computed from open extents.

An extent that comes out as 0 there copies one of the input's, also in the optimised graph.
"""

from contextlib import suppress
from itertools import product

import numpy as np
import onnx
import pytest
from onnxruntime.capi.onnxruntime_pybind11_state import Fail, InvalidArgument, RuntimeException

from testing.cases import Case, check_rewrite, parse, tenon
from testing.cases.command import MODES
from testing.cases.oracles import load_onnxruntime

FUSED = "tenon.PermutedAttention"
CONSTANTS = """int64[1] zero = {0}, int64[1] one = {1}, int64[1] two = {2}, int64[1] three = {3},
    int64[1] four = {4}, int64[1] rest = {-1}, int64[5] twice = {1, 1, 2, 1, 1}"""
ATTEND = "scores = MatMul(q, keys) p = Softmax(scores) y = MatMul(p, v)"
MASKED = "scores = MatMul(q, keys) m = Add(scores, mask) p = Softmax(m) y = MatMul(p, v)"
# The keys of PyTorch's scaled_dot_product_attention.
STACKED = """outer = Shape<end = -2>(k) s = Shape<start = -2, end = -1>(k) d = Shape<start = -1>(k)
    stack = Concat<axis = 0>(rest, s, d) whole = Concat<axis = 0>(outer, d, s)
    merged = Reshape(k, stack) turned = Transpose<perm = [0,2,1]>(merged)
    keys = Reshape(turned, whole)"""
# Dynamo takes a view's extents from any input that has them.
VIEWED = """lead = Shape(ids) split = Concat<axis = 0>(lead, rest, two)
    heads = Reshape<allowzero = 1>(x, split) k = Transpose<perm = [0,2,1,3]>(heads)"""
_REPEAT = """Xb = Shape<end = 1>(X0) Xh = Shape<start = 1, end = 2>(X0) Xsd = Shape<start = 2>(X0)
    Xall = Mul(Xh, two) Xtarget = Concat<axis = 0>(Xb, Xall, Xsd)
    X1 = Unsqueeze(X0, two) X2 = Expand(X1, twice) X = Reshape(X2, Xtarget)"""
REPEATED = f"""{_REPEAT.replace("X", "k")} {_REPEAT.replace("X", "v")}
    keys = Transpose<perm = [0,1,3,2]>(k)"""
CUT = "length = Shape<start = 2, end = 3>(k) mask = Slice(wide, zero, length, rest)"
RESTORED = """whole = Shape(x) flat = Concat<axis = 0>(rest, four) rows = Reshape(x, flat)
    v = Reshape(rows, whole) shape = Shape(v)
    p = Softmax(v) turned = Transpose<perm = [0,2,1]>(v) y = MatMul(p, turned)"""


def graph(inputs, body, outputs="y"):
    typed = ", ".join(f"float{each}" for each in inputs.split("; "))
    return f"g ({typed}) => ({outputs}) <{CONSTANTS}> {{ {body} }}"


def sweep(text, folder):
    """Checks each shape with open extents from 0 to 2 that ONNX Runtime runs. Returns a case."""
    shapes = {
        each.name: [dim.dim_param or dim.dim_value for dim in each.type.tensor_type.shape.dim]
        for each in onnx.parser.parse_graph(text).input
    }
    names = sorted({dim for shape in shapes.values() for dim in shape if isinstance(dim, str)})
    random = np.random.default_rng(0)

    def feeds(extents):
        sizes = dict(zip(names, extents, strict=True))
        return {
            name: random.random([sizes.get(dim, dim) for dim in shape], np.float32)
            for name, shape in shapes.items()
        }

    first = parse(text, opset=18, **feeds([1] * len(names)))
    session = load_onnxruntime(first.model)
    runs = {}
    for extents in product(range(3), repeat=len(names)):
        case = Case({"open": first.model}, feeds(extents))
        with suppress(Fail, InvalidArgument, RuntimeException):
            place = folder / "_".join(map("{}{}".format, names, extents))
            runs[extents] = case.lay_out(place, "open", session.run(None, case.feeds))
    assert {0, 1} <= {min(extents) for extents in runs}
    for mode in MODES.values():
        tenon("verify", *runs.values(), "--rtol", 1e-5, *mode)
    return first


@pytest.mark.parametrize(
    ("inputs", "body"),
    [
        ("[b,2,s,4] q; [b,2,s,4] k; [b,2,s,4] v", f"{STACKED} {ATTEND}"),
        ("[2,h,s,4] q; [2,h,s,4] k; [2,h,s,4] v", f"{STACKED} {ATTEND}"),
        ("[b,4,s,4] q; [b,2,s,4] k0; [b,2,s,4] v0", f"{REPEATED} {ATTEND}"),
    ],
    ids=["stacked keys", "stacked keys of open heads", "repeated heads"],
)
def test_no_shape_arithmetic_is_left(inputs, body):
    check_rewrite(graph(inputs, body), FUSED)


def test_a_view_with_a_minus_one_rules_out_an_empty_batch():
    text = graph("[b,t] ids; [n,s,4] x", f"{VIEWED} {STACKED}", "keys")
    check_rewrite(text, "Shape Concat Reshape Transpose Transpose")


@pytest.mark.parametrize(
    ("shape", "views"),
    [
        ("[b,2,s,2]", 0),
        ("[b,1,2,s,d]", 0),
        # Two zeros at once can make these copy an extent.
        ("[b,h,s,2]", 4),
        ("[b,2,s,d]", 4),
        ("[b,h,s,d]", 4),
        ("[b,1,h,s,2]", 4),
    ],
)
def test_stacked_keys_of_any_shape(shape, views, tmp_path):
    ops = sweep(graph(f"{shape} k", STACKED, "keys"), tmp_path).optimized_ops()
    assert ops.count("Reshape") == views


def test_stacked_keys_that_keep_their_reshapes_are_still_fused(tmp_path):
    text = graph("[1,1,2,d] q; [b,h,s,d] k; [1,1,s,2] v", f"{STACKED} {ATTEND}")
    ops = sweep(text, tmp_path).optimized_ops()
    assert ops[-1] == FUSED and "Transpose" not in ops


@pytest.mark.parametrize(
    ("inputs", "body", "outputs", "copies"),
    [
        ("[b,4,1,2] q; [b,2,s,2] k0; [n,2,t,2] v0", ATTEND, "y", 0),
        ("[b,1,1,2] q; [b,h,s,2] k0; [b,h,s,2] v0; [1,t] mask", MASKED, "y", 0),
        ("[b,4,1,2] q; [b,2,s,2] k0; [b,2,s,2] v0; [1,t] wide", f"{CUT} {MASKED}", "y, mask", 0),
        # A size of 0 copies the length, and that shows in the result.
        ("[b,4,1,2] q; [b,2,s,2] k0; [b,2,s,d] v0", ATTEND, "y", 2),
    ],
    ids=["open lengths", "open heads", "cut mask", "open size"],
)
def test_repeated_heads_of_any_shape(inputs, body, outputs, copies, tmp_path):
    ops = sweep(graph(inputs, f"{REPEATED} {body}", outputs), tmp_path).optimized_ops()
    assert FUSED in ops and ops.count("Expand") == copies


def test_rows_that_are_restored_in_any_shape(tmp_path):
    sweep(graph("[b,s,4] x", RESTORED, "y, shape"), tmp_path)


def test_the_layers_of_gpt2_share_their_shape_arithmetic(tmp_path):
    def restore(x, y):
        return f"""{y}_shape = Shape({x}) {y}_rows = Reshape({x}, flat) {y}_neg = Neg({y}_rows)
            {y} = Reshape({y}_neg, {y}_shape)"""

    # TorchScript ends an attention with a Reshape that changes nothing.
    body = f"""flat = Concat<axis = 0>(rest, four) {restore("x", "q")}
        keys = Transpose<perm = [0,2,1]>(q) v = Neg(q)
        shape = Shape(x) lead = Shape<end = 2>(x) length = Slice(shape, one, two)
        square = Concat<axis = 0>(lead, length) mask = ConstantOfShape(square) {MASKED}
        same = Shape(q) attended = Reshape(y, same) sum = Add(x, attended)
        {restore("sum", "more")} z = Add(sum, more)"""
    ops = sweep(graph("[b,s,4] x", body, "z"), tmp_path).optimized_ops()
    assert FUSED in ops and ops.count("Reshape") == 4


@pytest.mark.parametrize("target", ["bh, s, d", "bh, s, rest", "s, bh, d", "b, hs, d", "d, s, bh"])
def test_merged_axes_in_any_shape(target, tmp_path):
    """The outputs are arithmetic on the result's extents, which inference may fold."""
    body = f"""b = Shape<end = 1>(x) s = Shape<start = 2, end = 3>(x) d = Shape<start = 3>(x)
        bh = Mul(b, two) hs = Mul(s, two) target = Concat<axis = 0>({target})
        y = Reshape(x, target) shape = Shape(y) asked = Concat<axis = 0>(bh, s, d)
        gap = Sub(shape, asked) least = Max(shape, one)"""
    sweep(graph("[b,2,s,d] x", body, "y, gap, least"), tmp_path)


def test_two_zeros_at_once_copy():
    body = """shape = Shape(x) order = Concat<axis = 0>(two, zero, one)
        target = Gather(shape, order) v = Reshape(x, target) p = Softmax(q) y = MatMul(p, v)"""
    x, q = np.zeros((1, 0, 0), np.float32), np.zeros((2, 1), np.float32)
    case = parse(graph("[a,b,c] x; [2,1] q", body, "v, y"), opset=18, x=x, q=q)
    case.check(np.zeros((1, 1, 0), np.float32), np.zeros((1, 2, 0), np.float32))


def test_a_single_zero_beside_a_minus_one_copies():
    body = """n = Shape<start = 1>(x) target = Concat<axis = 0>(n, rest) v = Reshape(x, target)
        p = Softmax(q) y = MatMul(p, v)"""
    x, q = np.zeros((3, 0), np.float32), np.zeros((2, 3), np.float32)
    case = parse(graph("[3,n] x; [2,3] q", body), opset=18, x=x, q=q)
    case.check(np.zeros((2, 0), np.float32))


def test_a_zero_that_copies_too_much_is_refused():
    case = parse(graph("[b,s,4] x", RESTORED), opset=18, x=np.zeros((2, 0, 4), np.float32))
    case.refused("cannot reshape")
