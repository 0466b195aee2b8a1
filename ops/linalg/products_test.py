"""MatMul and Gemm, and the fused products Linear and PermutedMatMul."""

import numpy as np
import pytest

from testing.cases import Shapes, constant, node, parse

RANDOM = np.random.default_rng(0)
# How the right operand arrives. A constant one is packed when the model loads.
SOURCES = [pytest.param(np.asarray, id="fed"), pytest.param(constant, id="constant")]


def whole(*shape, dtype=np.float32):
    """Small whole numbers, whose sums are exact in any order."""
    return RANDOM.integers(-4, 5, shape).astype(dtype)


@pytest.mark.parametrize("source", SOURCES)
@pytest.mark.parametrize(
    ("a", "b"),
    [
        ((3,), (3,)),
        ((3,), (3, 4)),
        ((3,), (2, 3, 3)),
        ((2, 3, 3), (3,)),
        ((2, 1, 3, 4), (5, 4, 2)),
        ((3, 4), (2, 4, 1)),
        ((2, 3, 1), (2, 1, 5)),
        ((1, 2, 2), (0, 2, 2)),
        ((0, 2, 2), (1, 2, 2)),
        ((2, 0), (0, 3)),
        ((0,), (0,)),
        ((2, 3, 0), (2, 0, 4)),
        ((250, 600), (600, 131)),
    ],
)
def test_mat_mul_shapes(a, b, source):
    a, b = whole(*a), whole(*b)
    node("MatMul", [a, source(b)], opset=13).check(a @ b)


@pytest.mark.parametrize("source", SOURCES)
@pytest.mark.parametrize("dtype", [np.int32, np.int64, np.uint32, np.uint64])
def test_integers_wrap(dtype, source):
    limits = np.iinfo(dtype)
    a, b, c = (RANDOM.integers(limits.min, limits.max, (3, 3), dtype) for _ in range(3))
    node("MatMul", [a, source(b)], opset=13).check(a @ b)
    node("Gemm", [a, source(b), c], opset=13, alpha=3.0, beta=-1.0).check(3 * (a @ b) - c)


def test_zero_times_infinity_is_nan():
    a, b = np.float32([[0, 1], [1, 1]]), np.float32([[np.inf, 1], [1, 1]])
    node("MatMul", [a, b], opset=13).check(np.float32([[np.nan, 1], [np.inf, 2]]))


def test_a_packed_constant_still_serves_other_uses():
    x, w = whole(3, 3), whole(3, 3)
    graph = """g (float[3,3] x) => (float[3,3] right, float[3,3] left, float[3,3] square) {
        right = MatMul(x, w)
        left = MatMul(w, x)
        square = Gemm(w, w, x)
    }"""
    parse(graph, opset=13, x=x, w=constant(w)).check(x @ w, w @ x, w @ w + x)


@pytest.mark.parametrize("source", SOURCES)
@pytest.mark.parametrize("trans_a", [0, 1])
@pytest.mark.parametrize("trans_b", [0, 1])
@pytest.mark.parametrize("depth", [0, 1, 7])
def test_gemm_transposes(depth, trans_a, trans_b, source):
    a, b, c = whole(5, depth), whole(depth, 19), whole(19)
    inputs = [a.T if trans_a else a, source(b.T if trans_b else b), c]
    node("Gemm", inputs, opset=13, transA=trans_a, transB=trans_b).check(a @ b + c)


@pytest.mark.parametrize("shape", [(), (1,), (4,), (1, 1), (1, 4), (3, 1), (3, 4)])
def test_gemm_broadcasts_c(shape):
    a, b, c = whole(3, 2), whole(2, 4), whole(*shape)
    node("Gemm", [a, constant(b), c], opset=13, alpha=0.5, beta=2.0).check(a @ b / 2 + 2 * c)


def test_gemm_with_a_beta_of_zero_ignores_c():
    a, b = whole(2, 3), whole(3, 2)
    node("Gemm", [a, b, np.float32([np.nan])], opset=13, alpha=2.0, beta=0.0).check(2 * a @ b)


def test_gemm_rounds_integers_towards_zero():
    a, b = np.int32([[3], [-3]]), np.int32([[1, 3]])
    node("Gemm", [a, b], opset=13, alpha=0.5).check(np.int32([[1, 4], [-1, -4]]))


@pytest.mark.parametrize("source", SOURCES)
@pytest.mark.parametrize("shape", [(5,), (2, 3, 5), (0, 5), (2, 0)])
def test_linear_shapes(shape, source):
    x, w, b, residual = whole(*shape), whole(shape[-1], 18), whole(18), whole(*shape[:-1], 18)
    node("tenon.Linear", [x, source(w), b, residual], opset=21).check(x @ w + b + residual)
    node("tenon.Linear", [x, source(w.T)], opset=21, transposed=1).check(x @ w)


@pytest.mark.parametrize(
    ("a", "perm_a", "b", "perm_b", "perm_y"),
    [
        ((2, 5, 3, 4), [0, 2, 1, 3], (2, 6, 3, 4), [0, 2, 3, 1], [0, 1, 2, 3]),
        ((2, 3, 5, 6), [0, 1, 2, 3], (2, 6, 3, 4), [0, 2, 1, 3], [0, 2, 1, 3]),
        ((4, 3), [1, 0], (4, 2, 5), [1, 0, 2], [1, 0, 2]),
        ((4, 2, 1), [1, 2, 0], (1, 1, 4), [1, 2, 0], [0, 1, 2]),
        ((1, 3, 2), [1, 2, 0], (1, 3, 1), [1, 2, 0], [1, 0, 2]),
        ((0, 2, 3), [1, 2, 0], (2, 0, 4), [0, 1, 2], [0, 1, 2]),
        ((3, 1, 2), [1, 0, 2], (0, 2, 4), [0, 1, 2], [0, 1, 2]),
    ],
)
def test_permuted_mat_mul(a, perm_a, b, perm_b, perm_y):
    a, b = whole(*a), whole(*b)
    permutations = {"perm_a": perm_a, "perm_b": perm_b, "perm_y": perm_y}
    expected = (a.transpose(perm_a) @ b.transpose(perm_b)).transpose(perm_y) / 2
    node("tenon.PermutedMatMul", [a, b], opset=21, alpha=0.5, **permutations).check(expected)


def permuted(**changes):
    return {"perm_a": [0, 1, 2], "perm_b": [0, 1, 2], "perm_y": [0, 1, 2]} | changes


@pytest.mark.parametrize(
    ("op", "shapes", "attributes", "message"),
    [
        ("MatMul", [(2, 3), (4, 2)], {}, "3 columns meet 4 rows"),
        ("MatMul", [(1,), (3,)], {}, "1 columns meet 3 rows"),
        ("MatMul", [(2, 2, 3), (3, 3, 2)], {}, "cannot broadcast"),
        ("MatMul", [(), (1,)], {}, "A must have rank 1 or more"),
        ("Gemm", [(2, 3), (3, 4)], {"transB": 1}, "3 columns meet 4 rows"),
        ("Gemm", [(2, 3), (3,)], {}, "B must have rank 2"),
        ("Gemm", [(1, 3), (3, 4), (2, 4)], {}, "cannot broadcast"),
        ("tenon.Linear", [(2, 3), (4, 3)], {}, "3 columns meet 4 rows"),
        ("tenon.Linear", [(2, 3), (3, 4), (1,)], {}, r"B must have shape \[4\]"),
        (
            "tenon.Linear",
            [(2, 3), (3, 4), (4,), (4,)],
            {},
            r"residual must have shape \[2,4\], not \[4\]",
        ),
        ("tenon.PermutedMatMul", [(2, 2, 2)] * 2, permuted(perm_a=[0, 0, 2]), "does not permute"),
        ("tenon.PermutedMatMul", [(2, 2, 2)] * 2, permuted(perm_y=[0, 1]), "does not permute"),
        ("tenon.PermutedMatMul", [(2, 2, 2)] * 2, permuted(perm_b=[2, 0, 1]), "too far"),
        ("tenon.PermutedMatMul", [(2, 2, 2)] * 2, permuted(perm_y=[0, 2, 1]), "too far"),
    ],
)
def test_refusals(op, shapes, attributes, message):
    a, b, *others = (whole(*shape) for shape in shapes)
    node(op, [a, constant(b), *others], opset=21, **attributes).refused(message)


def test_a_sum_of_ten_million_products_does_not_drift():
    a, b = np.full((1, 10**7), 0.1, np.float32), np.ones((10**7, 1), np.float32)
    node("MatMul", [a, b], opset=13, shapes=[Shapes.FIXED]).check(np.float32([[1e6]]), rtol=1e-5)


def test_a_very_deep_product_keeps_its_epilogue():
    # Small whole numbers, whose sums are exact.
    x, w, bias, residual = (
        RANDOM.integers(-2, 3, shape).astype(np.float32)
        for shape in [(50, 66000), (66000, 67), (67,), (50, 67)]
    )
    inputs = [x, constant(w), bias, residual]
    case = node("tenon.Linear", inputs, opset=13, shapes=[Shapes.FIXED], min=0.0)
    case.check(np.maximum(x @ w + bias + residual, 0), rtol=0, atol=0)
