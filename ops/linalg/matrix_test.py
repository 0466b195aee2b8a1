import numpy as np

from testing.cases import constant
from testing.matrix import Matrix

matrix = Matrix(__file__)


def exactly(formula, *operands):
    """The formula in float64, rounded once to the operands' type."""
    result = formula(*(each.astype(np.float64) for each in operands))
    return [np.asarray(result).astype(operands[0].dtype)]


@matrix.recipe("Det")
def det(cell):
    for shape in [(3, 3), (2, 1, 4, 4), (0, 2, 2)]:
        x = cell.tensor("T", shape)
        yield cell.node([x], expected=exactly(np.linalg.det, x))


@matrix.recipe("Einsum")
def einsum(cell):
    for equation, shapes in [
        ("bij,jk->kbi", [(2, 3, 4), (4, 5)]),
        ("iij,...j", [(3, 3, 2), (4, 2)]),
        ("ij,jk", [(2, 0), (0, 3)]),
    ]:
        operands = [cell.tensor("T", shape) for shape in shapes]
        expected = exactly(lambda *each, text=equation: np.einsum(text, *each), *operands)
        yield cell.node(operands, equation=equation, expected=expected)


@matrix.recipe("Gemm")
def gemm(cell):
    a, b, c = (cell.tensor("T", shape) for shape in [(4, 3), (5, 4), (5,)])
    for right in [b, constant(b)]:
        yield cell.node(
            [a, right, c],
            alpha=2.0,
            beta=3.0,
            transA=1,
            transB=1,
            broadcast=1 if cell.has("broadcast") else None,
            expected=exactly(lambda a, b, c: 2 * a.T @ b.T + 3 * c, a, b, c),
        )


@matrix.recipe("GroupedMatMul")
def grouped_mat_mul(cell):
    x, w, bias = (cell.tensor("T", shape) for shape in [(6, 4), (3, 4, 5), (3, 5)])
    groups = cell.tensor("Tind", (6, 2), 0, 2)
    expected = exactly(
        lambda x, w, b: np.einsum("mk,mskn->msn", x, w[groups]) + b[groups], x, w, bias
    )
    for weights in [w, constant(w)]:
        yield cell.node([x, weights, groups, bias], expected=expected)


@matrix.recipe("MatMul")
def mat_mul(cell):
    for shapes in [((2, 1, 3, 4), (3, 4, 5)), ((4,), (4, 7)), ((2, 0), (0, 3))]:
        a, b = (cell.tensor("T", shape) for shape in shapes)
        for right in [b, constant(b)]:
            yield cell.node([a, right], expected=exactly(np.matmul, a, b))


test_matrix = matrix.test()
