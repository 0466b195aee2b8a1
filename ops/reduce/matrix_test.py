import numpy as np

from testing.cases import constant
from testing.matrix import Matrix, Oracle

matrix = Matrix(__file__)


def over(cell, data, axes, **more):
    if cell.has("axes"):
        return cell.node([data], axes=axes, **more)
    return cell.node([data, None if axes is None else constant(axes)], **more)


def reductions(cell):
    """Data, axes and keepdims. The values are positive where a logarithm follows."""
    low = 1 if cell.op == "ReduceLogSum" else -3
    yield cell.tensor("T", (3, 2, 7), low, 3), [1], 0
    yield cell.tensor("T", (2, 5, 3), low, 3), [2, 0], 1
    yield cell.tensor("T", (2, 3), low, 3), None, 0


@matrix.recipe(
    "ReduceL1",
    "ReduceL2",
    "ReduceMax",
    "ReduceMean",
    "ReduceMin",
    "ReduceProd",
    "ReduceSum",
    "ReduceSumSquare",
)
def reduce(cell):
    for data, axes, keepdims in reductions(cell):
        yield over(cell, data, axes, keepdims=keepdims)


@matrix.recipe("ReduceLogSum", "ReduceLogSumExp")
def logarithms(cell):
    for data, axes, keepdims in reductions(cell):
        # Of integers, ONNX Runtime rounds each exponential, so the question is asked in floats.
        in_floats = over(
            cell, data.astype(np.float64), axes, keepdims=keepdims, oracle=Oracle.REFERENCE
        )
        yield over(cell, data, axes, keepdims=keepdims, like=in_floats)


@matrix.recipe("ArgMax", "ArgMin")
def search(cell):
    yield cell.node([cell.tensor("T", (9, 2, 3))])
    yield cell.node([cell.tensor("T", (2, 19))], axis=1, keepdims=0)
    if cell.has("select_last_index"):
        yield cell.node([cell.tensor("T", (2, 19))], axis=-1, select_last_index=1)


test_matrix = matrix.test()
