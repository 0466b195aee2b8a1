import numpy as np

from testing.matrix import SHAPES, Matrix

matrix = Matrix(__file__)


def with_list(cell, x, name, values, expected):
    """The list is an attribute in old versions, and an input in new ones."""
    if cell.has(name):
        return cell.node([x], expected=[expected], **{name: values})
    return cell.node([x, np.array(values)], expected=[expected])


@matrix.recipe("Constant")
def constant(cell):
    for shape in SHAPES:
        value = cell.tensor("T", shape)
        yield cell.node([], value=value, expected=[value])


@matrix.recipe("Flatten")
def flatten(cell):
    x = cell.tensor("T", (2, 3, 4))
    yield cell.node([x], expected=[x.reshape(2, 12)])
    yield cell.node([x], axis=3, expected=[x.reshape(24, 1)])


@matrix.recipe("Identity")
def identity(cell):
    x = cell.value("T", (2, 3))
    yield cell.node([x], expected=[x])


@matrix.recipe("Reshape")
def reshape(cell):
    x = cell.tensor("T", (2, 3, 4))
    yield with_list(cell, x, "shape", [-1, 0, 2], x.reshape(4, 3, 2))


@matrix.recipe("ReverseReshape")
def reverse_reshape(cell):
    x = cell.tensor("T", (2, 3, 4))
    yield with_list(cell, x, "shape", [-1, 0], x.reshape(6, 4))


@matrix.recipe("Shape", "Size")
def measure(cell):
    for shape in SHAPES:
        x = cell.tensor("T", shape)
        yield cell.node([x], expected=[np.array(shape if cell.op == "Shape" else x.size, np.int64)])


@matrix.recipe("Squeeze")
def squeeze(cell):
    x = cell.tensor("T", (1, 3, 1, 2))
    yield cell.node([x], expected=[x.reshape(3, 2)])
    yield with_list(cell, x, "axes", [2], x.reshape(1, 3, 2))


@matrix.recipe("Unsqueeze")
def unsqueeze(cell):
    x = cell.tensor("T", (3, 2))
    yield with_list(cell, x, "axes", [3, 1], x.reshape(3, 1, 2, 1))


test_matrix = matrix.test()
