import ml_dtypes
import numpy as np

from testing.matrix import SHAPES, Matrix, Oracle

matrix = Matrix(__file__)


def zeros(cell, shape):
    return (
        np.full(shape, "", object)
        if cell.element("T") == "string"
        else np.zeros(shape, cell.dtype("T"))
    )


def castable(cell, name):
    """Whole numbers that the types of both T1 and T2 hold exactly."""
    values = [1, 1, 1] if "float8e8m0" in map(cell.element, ["T1", "T2"]) else [1, 0, 1]
    if cell.element(name) == "string":
        return np.array([str(each) for each in values], object)
    return np.float32(values).astype(cell.dtype(name))


def bits(element, dtype):
    if element == "bool" or "complex" in element:
        return 8 * dtype.itemsize
    return (ml_dtypes.iinfo if "int" in element else ml_dtypes.finfo)(dtype).bits


@matrix.recipe("BitCast")
def bit_cast(cell):
    element, dtype = cell.element(cell.focus), cell.dtype(cell.focus)
    by_width = {2: "uint2", 4: "uint4", 8: "uint8", 16: "int16", 32: "int32", 64: "int64"}
    other = by_width.get(bits(element, dtype), element)
    x = cell.tensor(element, (2, 3))
    y = x.view(cell.dtype(other))
    yield cell.node([x], to=cell.code(other), expected=[y])
    yield cell.node([y], to=cell.code(element), expected=[x])


@matrix.recipe("Cast")
def cast(cell):
    name = {"float32": "FLOAT", "float64": "DOUBLE"}.get(
        cell.element("T2"), cell.element("T2").upper()
    )
    to = name if cell.opset == 1 else cell.code("T2")
    yield cell.node([castable(cell, "T1")], to=to, expected=[castable(cell, "T2")])


@matrix.recipe("CastLike")
def cast_like(cell):
    like = cell.tensor("T2", (2, 1))
    yield cell.node([castable(cell, "T1"), like], expected=[castable(cell, "T2")])


@matrix.recipe("CenterCropPad")
def center_crop_pad(cell):
    x, y = cell.tensor("T", (5, 2)), zeros(cell, (2, 5))
    y[:, 1:3] = x[1:3]
    yield cell.node([x, np.array([2, 5], cell.dtype("Tind"))], expected=[y])


@matrix.recipe("Concat")
def concat(cell):
    parts = [cell.tensor("T", (2, width, 3)) for width in (1, 0, 4)]
    yield cell.node(parts, axis=1, expected=[np.concatenate(parts, 1)])


@matrix.recipe("ConstantOfShape")
def constant_of_shape(cell):
    value = cell.tensor("T2", (1,), 1, 4)
    for shape in SHAPES:
        expected = np.broadcast_to(value.reshape(()), shape)
        yield cell.node([np.array(shape, np.int64)], value=value, expected=[expected])


@matrix.recipe("DepthToSpace")
def depth_to_space(cell):
    x = cell.tensor("T", (2, 8, 2, 3))
    for mode in ["DCR", "CRD"] if cell.has("mode") else [None]:
        yield cell.node([x], blocksize=2, mode=mode, oracle=Oracle.REFERENCE)


@matrix.recipe("Expand")
def expand(cell):
    x = cell.tensor("T", (3, 1, 2))
    yield cell.node([x, np.array([2, 1, 4, 1])], expected=[np.broadcast_to(x, (2, 3, 4, 2))])


@matrix.recipe("EyeLike")
def eye_like(cell):
    x = cell.tensor("T1", (3, 4))
    yield cell.node([x], expected=[np.eye(3, 4).astype(x.dtype)])
    expected = np.eye(3, 4, -1).astype(cell.dtype("T2"))
    yield cell.node([x], k=-1, dtype=cell.code("T2"), expected=[expected])


@matrix.recipe("Gather")
def gather(cell):
    x, indices = cell.tensor("T", (2, 4, 3)), cell.tensor("Tind", (2, 2), 0, 2)
    for axis in (1, 2):
        yield cell.node([x, indices], axis=axis, expected=[x.take(indices, axis)])


@matrix.recipe("MoveAxis")
def move_axis(cell):
    x = cell.tensor("T", (2, 3, 4))
    yield cell.node([x], source=-1, destination=0, expected=[np.moveaxis(x, -1, 0)])


@matrix.recipe("Pad")
def pad(cell):
    x, pads = cell.tensor("T", (3, 4)), [1, 2, 0, 3]
    value = np.array(2, x.dtype) if cell.has("value") else cell.tensor("T", ())
    for mode in ["constant", "reflect", "edge"] + ["wrap"] * (cell.opset >= 19):
        # Pads the positions, of which the last is that of the value.
        positions = np.pad(np.arange(1, 13).reshape(3, 4), [(1, 0), (2, 3)], mode) - 1
        expected = [np.concatenate([x.ravel(), value.ravel()])[positions]]
        if cell.has("value"):
            name = "pads" if cell.has("pads") else "paddings"
            yield cell.node([x], mode=mode, value=2.0, expected=expected, **{name: pads})
        else:
            axes = [np.array([0, -1], cell.dtype("Tind"))] if cell.opset >= 18 else []
            yield cell.node([x, np.array(pads), value, *axes], mode=mode, expected=expected)


@matrix.recipe("Range")
def range_(cell):
    for bounds in [(1, 20, 3), (9, -4, -2), (3, 3, 1)]:
        inputs = [np.array(each, cell.dtype("T")) for each in bounds]
        yield cell.node(inputs, expected=[np.arange(*bounds).astype(cell.dtype("T"))])


@matrix.recipe("ReverseSequence")
def reverse_sequence(cell):
    x = cell.tensor("T", (4, 2, 3))
    expected = np.stack([x[[2, 1, 0, 3], 0], x[::-1, 1]], 1)
    yield cell.node([x, np.array([3, 4])], expected=[expected])


@matrix.recipe("Slice")
def slice_(cell):
    x = cell.tensor("T", (3, 6))
    if cell.has("starts"):
        yield cell.node([x], starts=[1], ends=[-1], axes=[1], expected=[x[:, 1:-1]])
    else:
        bounds = np.array([[-1, 1], [0, 9], [1, 0], [-2, 1]], cell.dtype("Tind"))
        yield cell.node([x, *bounds], expected=[x[1:, -1:0:-2]])


@matrix.recipe("SpaceToDepth")
def space_to_depth(cell):
    x = cell.tensor("T", (2, 3, 4, 6))
    for mode in ("DCR", "CRD") if cell.has("mode") else [None]:
        yield cell.node([x], blocksize=2, mode=mode, oracle=Oracle.REFERENCE)


@matrix.recipe("Split")
def split(cell):
    x = cell.tensor("T", (2, 6))
    count = 2 if cell.has("num_outputs") else None
    yield cell.node([x], outputs=2, num_outputs=count, expected=np.split(x, 2))
    inputs, extents = ([x], [1, 5]) if cell.has("split") else ([x, np.array([1, 5])], None)
    yield cell.node(inputs, outputs=2, axis=1, split=extents, expected=np.split(x, [1], 1))


@matrix.recipe("Tile")
def tile(cell):
    x = cell.tensor("T", (2, 3))
    if cell.opset == 1:
        yield cell.node([x, np.array(3, x.dtype), np.array(1, x.dtype)], expected=[np.tile(x, 3)])
    else:
        yield cell.node([x, np.array([2, 3])], expected=[np.tile(x, (2, 3))])


@matrix.recipe("Transpose")
def transpose(cell):
    x = cell.tensor("T", (2, 3, 5))
    yield cell.node([x], expected=[x.T])
    yield cell.node([x], perm=[1, 0, 2], expected=[x.swapaxes(0, 1)])


@matrix.recipe("Trilu")
def trilu(cell):
    x = cell.tensor("T", (2, 3, 4))
    below = np.tri(3, 4, -1, bool)
    yield cell.node([x], expected=[np.where(below, zeros(cell, ()), x)])
    yield cell.node([x, np.array(-1)], upper=0, expected=[np.where(below, x, zeros(cell, ()))])


test_matrix = matrix.test()
