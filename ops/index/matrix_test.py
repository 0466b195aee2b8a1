import numpy as np

from testing.matrix import Matrix

matrix = Matrix(__file__)

REDUCTIONS = {"add": np.add, "mul": np.multiply, "max": np.maximum, "min": np.minimum}


def reductions(cell):
    if cell.opset < 16 or cell.element("T") == "string":
        return []
    is_ordered = "complex" not in cell.element("T")
    return list(REDUCTIONS) if is_ordered else ["add", "mul"]


def scatters(cell, inputs, where, **attributes):
    """`where` is the NumPy index that the indices stand for."""
    data, _, updates = inputs
    if data.dtype.kind == "c":  # Whole parts make a product exact, with or without fused rounding.
        data[...], updates[...] = data.round(), updates.round()
    expected = data.copy()
    expected[where] = updates
    yield cell.node(inputs, expected=[expected], **attributes)
    for name in reductions(cell):
        expected = data.copy()
        expected[where] = REDUCTIONS[name](data[where], updates)
        yield cell.node(inputs, reduction=name, expected=[expected], **attributes)
    if cell.opset >= 29 and cell.element("T").startswith(("int", "uint", "float", "bfloat")):
        mean = (np.float64(data[where]) + np.float64(updates)) / 2
        expected = data.copy()
        expected[where] = np.floor(mean) if data.dtype.kind in "iu" else mean
        yield cell.node(inputs, reduction="mean", expected=[expected], **attributes)


def tuples(cell):
    return np.array([[1, 2], [0, -1]], cell.dtype(cell.version.inputs[1].type))


def comparable(x):
    """In a type that NumPy can sort."""
    return x if x.dtype.kind in "Oc" else x.astype(np.float64)


@matrix.recipe("Compress")
def compress(cell):
    x, condition = cell.tensor("T", (2, 4, 3)), np.bool_([1, 0, 1])
    for axis in (1, None):
        yield cell.node([x, condition], axis=axis, expected=[x.compress(condition, axis)])


@matrix.recipe("GatherElements")
def gather_elements(cell):
    x, indices = cell.tensor("T", (2, 4, 3)), cell.tensor("Tind", (2, 5, 3), -4, 3)
    yield cell.node([x, indices], axis=1, expected=[np.take_along_axis(x, indices, 1)])


@matrix.recipe("GatherND")
def gather_nd(cell):
    x, indices = cell.tensor("T", (2, 4, 3)), tuples(cell)
    yield cell.node([x, indices], expected=[x[[1, 0], [2, -1]]])
    if cell.has("batch_dims"):
        yield cell.node([x, indices], batch_dims=1, expected=[x[[0, 1], [1, 0], [2, -1]]])


@matrix.recipe("NonZero")
def non_zero(cell):
    x = cell.tensor("T", (2, 3, 4))
    x[1, :2] = "" if cell.element("T") == "string" else 0
    yield cell.node([x], expected=[np.array(np.nonzero(x))])


@matrix.recipe("OneHot")
def one_hot(cell):
    indices, values = np.array([[0, 2], [7, 1]]), cell.tensor("T3", (2,))
    inputs = [indices.astype(cell.dtype("T1")), np.array(3, cell.dtype("T2")), values]
    expected = values[(indices[..., None] == np.arange(3)).astype(int)]
    yield cell.node(inputs, expected=[expected])
    yield cell.node(inputs, axis=1, expected=[expected.swapaxes(1, 2)])


@matrix.recipe("Scatter", "ScatterElements")
def scatter_elements(cell):
    indices = np.array([[3, 0], [1, 2]], cell.dtype("Tind"))
    inputs = [cell.tensor("T", (2, 4)), indices, cell.tensor("T", (2, 2))]
    yield from scatters(cell, inputs, ([[0], [1]], indices), axis=1)


@matrix.recipe("ScatterGrid")
def scatter_grid(cell):
    data, updates = cell.tensor("T", (2, 4, 3)), cell.tensor("T", (2, 3, 3))
    rows, columns = np.int64([[1], [0]]), np.int64([2, -1, 0])
    expected = data.copy()
    expected[rows, columns] = updates
    yield cell.node([data, updates, np.int64([2, 3]), rows, columns], expected=[expected])


@matrix.recipe("ScatterND")
def scatter_nd(cell):
    inputs = [cell.tensor("T", (2, 4, 3)), tuples(cell), cell.tensor("T", (2, 3))]
    yield from scatters(cell, inputs, ([1, 0], [2, -1]))


@matrix.recipe("TensorScatter")
def tensor_scatter(cell):
    cache, update = cell.tensor("T", (2, 4, 3)), cell.tensor("T", (2, 2, 3))
    expected = cache.copy()
    expected[[[0], [1]], [[1, 2], [3, 0]]] = update
    yield cell.node([cache, update, np.array([1, 3])], mode="circular", expected=[expected])


@matrix.recipe("TopK")
def top_k(cell):
    x = cell.tensor("T", (3, 40))
    order = np.argsort(-comparable(x), kind="stable")[:, :4]
    inputs, k = ([x], 4) if cell.has("k") else ([x, np.array([4])], None)
    yield cell.node(inputs, outputs=2, k=k, expected=[np.take_along_axis(x, order, 1), order])


@matrix.recipe("Unique")
def unique(cell):
    x = cell.random.choice(cell.tensor("T", (6,)), 20)
    _, *lists = np.unique(comparable(x), True, True, True)
    yield cell.node([x], outputs=4, expected=[x[lists[0]], *lists])


test_matrix = matrix.test()
