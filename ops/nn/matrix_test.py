import numpy as np

from testing.cases import constant
from testing.matrix import Matrix

matrix = Matrix(__file__)

WINDOW = {"strides": [2, 1], "pads": [1, 0, 1, 1]}
IMAGES = (2, 3, 5, 4)


def halves(cell, shape):
    """Values that every engine multiplies and adds exactly, in whatever type it does so."""
    return (cell.random.integers(-4, 5, shape) / 2).astype(cell.dtype("T"))


@matrix.recipe("Conv", "ConvTranspose")
def convolution(cell):
    x, w, bias = (cell.tensor("T", shape, -1, 1) for shape in (IMAGES, (3, 3, 3, 2), (3,)))
    yield cell.node([x, w, bias], **WINDOW)
    yield cell.node([x, constant(w)], dilations=[2, 1])


@matrix.recipe("DeformConv")
def deformable_convolution(cell):
    shapes = (IMAGES, (2, 3, 3, 2), (2, 12, 3, 4), (2,), (2, 6, 3, 4))
    yield cell.node([halves(cell, each) for each in shapes], **WINDOW)


@matrix.recipe("AveragePool")
def mean(cell):
    x, window = cell.tensor("T", IMAGES), dict(kernel_shape=[3, 2], **WINDOW)
    if cell.has("count_include_pad"):
        yield cell.node([x], **window)
    else:
        # Only the reference has the first version, and it counts the padding against the text.
        yield cell.node([x], like=cell.node([x], opset=7, **window), **window)


@matrix.recipe("MaxPool")
def maximum(cell):
    for outputs in range(1, len(cell.version.outputs) + 1):
        x = cell.tensor("T", IMAGES)
        yield cell.node([x], outputs=outputs, kernel_shape=[3, 2], **WINDOW)


def norm(values, axes):
    return np.sqrt(np.square(values.astype(np.float64)).sum(axes)).astype(values.dtype)


@matrix.recipe("LpPool")
def norm_of_pairs(cell):
    x = cell.tensor("T", (2, 3, 4))
    y = norm(x.reshape(2, 3, 2, 2), -1)
    yield cell.node([x], kernel_shape=[2], strides=[2], expected=[y])


@matrix.recipe("GlobalLpPool")
def global_norm(cell):
    x = cell.tensor("T", IMAGES)
    yield cell.node([x], expected=[norm(x, (2, 3))[..., None, None]])


@matrix.recipe("GlobalAveragePool", "GlobalMaxPool")
def global_pool(cell):
    yield cell.node([cell.tensor("T", IMAGES)])


@matrix.recipe("MaxUnpool")
def unpool(cell):
    indices = 2 * np.arange(12).reshape(2, 2, 3) + cell.random.integers(0, 2, (2, 2, 3))
    yield cell.node([cell.tensor("T1", (2, 2, 3)), indices], kernel_shape=[2], strides=[2])


@matrix.recipe("Col2Im")
def columns_to_image(cell):
    columns = cell.tensor("T", (1, 2, 2))
    (a, c), (b, d) = columns[0]
    apart = np.array([[[[a, b, c, d]]]], columns.dtype)
    yield cell.node([columns, [1, 4], [1, 2]], strides=[1, 2], expected=[apart])
    if cell.element("T") != "string":
        overlapping = np.array([[[[a, b + c, d]]]], columns.dtype)
        yield cell.node([columns, [1, 3], [1, 2]], expected=[overlapping])


test_matrix = matrix.test()
