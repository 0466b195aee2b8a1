"""Gemm of a vector or a stack, and GroupedMatMul. Small whole numbers make every sum exact."""

import numpy as np
import pytest

from testing.cases import Shapes, constant, node


def sample(*shape):
    return np.random.default_rng(shape).integers(-3, 4, shape).astype(np.float32)


@pytest.mark.parametrize("trans_a", [0, 1])
@pytest.mark.parametrize(
    ("a_shape", "c_shape"),
    [
        ((4,), (5,)),
        ((4,), ()),
        ((2, 3, 4), (5,)),
        ((2, 3, 4), (2, 1, 5)),
        ((2, 3, 6, 4), (3, 1, 1)),
        ((2, 3, 6, 4), (2, 1, 6, 5)),
        ((2, 3, 0), (3, 5)),
        ((0, 3, 4), (5,)),
    ],
)
def test_gemm_takes_any_rank_from_opset_29(a_shape, c_shape, trans_a):
    a, b, c = sample(*a_shape), sample(5, a_shape[-1]), np.asarray(sample(*c_shape))
    stored = a.swapaxes(-1, -2) if trans_a and a.ndim > 1 else a
    for given, alpha in [(np.array, 2.0), (constant, 1.0)]:
        inputs = [stored, given(b), given(c)]
        case = node("Gemm", inputs, opset=29, alpha=alpha, transA=trans_a, transB=1)
        case.check(alpha * a @ b.T + c)


def test_gemm_took_only_matrices_before():
    case = node("Gemm", [sample(2, 3, 4), sample(4, 5)], opset=28, shapes=[Shapes.FIXED])
    case.refused("rank 2 before opset 29")


@pytest.mark.parametrize("given", [np.array, constant])
@pytest.mark.parametrize("transposed", [0, 1])
@pytest.mark.parametrize(("rows", "depth"), [(1, 70), (330, 70), (3, 0), (0, 4)])
def test_groups_may_have_many_rows_or_none(rows, depth, transposed, given):
    x, w = sample(rows, depth), sample(4, depth, 37)
    groups = np.random.default_rng(0).choice([0, 3, 3, 2], (rows, 2))
    stored = w.swapaxes(1, 2) if transposed else w
    case = node("GroupedMatMul", [x, given(stored), groups], opset=29, transB=transposed)
    case.check(np.einsum("mk,mskn->msn", x, w[groups]))


@pytest.mark.parametrize(
    ("x", "groups", "bias", "error"),
    [
        ((1, 4), [[3]], None, "index 3 is out of range for 3 groups"),
        ((1, 4), [[-1]], None, "index -1 is out of range"),
        ((2, 4), [[0]], None, "group_indices must have shape"),
        ((1, 4), [[0]], sample(1, 5), "bias must have shape"),
        ((1, 2), [[0]], None, "cannot multiply"),
    ],
)
def test_bad_groups_are_refused(x, groups, bias, error):
    node("GroupedMatMul", [sample(*x), sample(3, 4, 5), groups, bias], opset=29).refused(error)
