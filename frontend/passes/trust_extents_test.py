"""Attention as exporters write it, with targets that are computed from open extents."""

import numpy as np

from testing.cases import check_rewrite, parse, tenon

CONSTANTS = """int64[1] zero = {0}, int64[1] one = {1}, int64[1] two = {2}, int64[1] three = {3},
    int64[1] four = {4}, int64[1] rest = {-1}"""
ATTEND = "scores = MatMul(q, keys) p = Softmax(scores) y = MatMul(p, v)"


def test_keys_that_are_transposed_between_two_reshapes():
    graph = f"""g (float[b,2,s,4] q, float[b,2,s,4] k, float[b,2,s,4] v) => (y) <{CONSTANTS}> {{
        shape = Shape(k) outer = Slice(shape, zero, two) s = Slice(shape, two, three)
        stack = Concat<axis = 0>(rest, s, four) whole = Concat<axis = 0>(outer, four, s)
        merged = Reshape(k, stack) turned = Transpose<perm = [0,2,1]>(merged)
        keys = Reshape(turned, whole) {ATTEND}
    }}"""
    check_rewrite(graph, "tenon.PermutedAttention")


def test_heads_that_are_repeated():
    repeat = """X_shape = Shape(X0) X_b = Gather(X_shape, zero) X_s = Gather(X_shape, two)
        X_copies = Concat<axis = 0>(X_b, two, two, X_s, four)
        X_heads = Concat<axis = 0>(X_b, four, X_s, four)
        X1 = Unsqueeze(X0, two) X2 = Expand(X1, X_copies) X = Reshape(X2, X_heads)"""
    graph = f"""g (float[b,4,s,4] q, float[b,2,s,4] k0, float[b,2,s,4] v0) => (y) <{CONSTANTS}> {{
        {repeat.replace("X", "k")} {repeat.replace("X", "v")}
        keys = Transpose<perm = [0,1,3,2]>(k) {ATTEND}
    }}"""
    check_rewrite(graph, "tenon.PermutedAttention")


def test_a_single_zero_beside_a_minus_one_still_copies():
    graph = f"""g (float[3,n] x, float[2,3] q) => (y) <{CONSTANTS}> {{
        n = Shape<start = 1>(x) target = Concat<axis = 0>(n, rest) v = Reshape(x, target)
        p = Softmax(q) y = MatMul(p, v)
    }}"""
    x, q = np.zeros((3, 0), np.float32), np.zeros((2, 3), np.float32)
    parse(graph, opset=18, x=x, q=q).check(np.zeros((2, 0), np.float32))


def test_two_zeros_at_once_are_extents_as_in_pytorch(tmp_path):
    graph = f"""g (float[b,s,4] x) => (y, shape) <{CONSTANTS}> {{
        whole = Shape(x) flat = Concat<axis = 0>(rest, four) rows = Reshape(x, flat)
        v = Reshape(rows, whole) shape = Shape(v)
        p = Softmax(v) turned = Transpose<perm = [0,2,1]>(v) y = MatMul(p, turned)
    }}"""
    case = parse(graph, opset=18, x=np.zeros((0, 0, 4), np.float32))
    expected = [np.zeros((0, 0, 0), np.float32), np.array([0, 0, 4])]
    tenon("verify", case.lay_out(tmp_path, "parsed", expected))
