import ml_dtypes
import numpy as np
import pytest

from testing.cases import Shapes, constant, node, parse

LOWEST, HIGHEST = -(2**63), 2**63 - 1


def numbers(*shape):
    return np.arange(1, np.prod(shape, dtype=int) + 1, dtype=np.float32).reshape(shape)


def ints(values):
    return np.array(values, np.int64)


X = numbers(2, 3)


@pytest.mark.parametrize(
    ("start", "end", "step"),
    [
        (LOWEST, HIGHEST, 1),
        (HIGHEST, LOWEST, -1),
        (HIGHEST, LOWEST, LOWEST),
        (1, HIGHEST, HIGHEST),
        (-1, -6, -2),
        (-1, -5, -1),
        (3, 1, 1),
        (1, 3, -1),
        (-1, HIGHEST, -1),
        (5, 9, 1),
    ],
)
@pytest.mark.parametrize("extent", [5, 0])
def test_slice(start, end, step, extent):
    x = numbers(2, extent)
    bounds = [constant([each]) for each in (start, end, -1, step)]
    node("Slice", [x, *bounds], opset=13).check(x[:, start:end:step])


def test_backward_slice_clamps_its_start_to_the_first_element():
    node("Slice", [X, [-9], [-9], [1], [-1]], opset=13).check(X[:, :1])


@pytest.mark.parametrize(
    "indices", [ints(-1), ints([]), np.int32([[2, -3], [0, 0]]), np.arange(40000) % 6 - 3]
)
def test_gather(indices):
    x = numbers(3, 3, 3)
    for axis in (0, -1):
        node("Gather", [x, indices], opset=13, axis=axis).check(x.take(indices, axis))


def test_concat_skips_empty_parts():
    none = numbers(2, 0)
    node("Concat", [none, X, none, X], opset=13, axis=-1).check(np.hstack([X, X]))
    node("Concat", [none, none], opset=13, axis=0).check(numbers(4, 0))


@pytest.mark.parametrize("dtype", [np.uint8, np.float32])
def test_concat_of_many_short_rows(dtype):
    random = np.random.default_rng(0)
    widths = [3, 0, 1, 4, 7, 8, 21, 32, 130]
    parts = [random.integers(0, 256, (3, 150, each)).astype(dtype) for each in widths]
    node("Concat", parts, opset=13, axis=2).check(np.concatenate(parts, 2))


def test_first_concat_joins_along_axis_one():
    node("Concat", [X, X], opset=1).check(np.hstack([X, X]))


@pytest.mark.parametrize(
    ("dtype", "start", "limit", "delta", "expected"),
    [
        (np.int64, 2**53 + 1, 2**53 + 4, 2, [2**53 + 1, 2**53 + 3]),
        (np.int64, LOWEST, HIGHEST, 2**62, [LOWEST, -(2**62), 0, 2**62]),
        (np.int64, HIGHEST, LOWEST, LOWEST, [HIGHEST, -1]),
        (np.int16, -30000, 32767, 30000, [-30000, 0, 30000]),
        (np.int32, 5, 1, 1, []),
        (np.float32, 0, -np.inf, 1, []),
        (np.float32, 1, -0.1, -0.5, [1, 0.5, 0]),
        (np.float32, 0, 10000, 0.1, np.arange(100000) * float(np.float32(0.1))),
        (ml_dtypes.bfloat16, 0, 512, 1, np.arange(512)),
        (np.float32, 0.2, 1.2, 0.5, [0.2, 0.7]),
    ],
)
def test_range(dtype, start, limit, delta, expected):
    bounds = [np.array(each, dtype) for each in (start, limit, delta)]
    for inputs in (bounds, [constant(each) for each in bounds]):
        node("Range", inputs, opset=27).check(np.array(expected).astype(dtype), rtol=0, atol=0)


@pytest.mark.parametrize(
    ("extent", "split", "options", "parts"),
    [
        (6, None, {"opset": 11, "split": [1, 3, 2]}, [1, 3, 2]),
        (6, np.float32([4, 2]), {"opset": 1}, [4, 2]),
        (6, ints([0, 6, 0]), {"opset": 13}, [0, 6, 0]),
        (6, ints([]), {"opset": 13}, [3, 3]),
        (7, None, {"opset": 18, "num_outputs": 3}, [3, 3, 1]),
        (4, None, {"opset": 18, "num_outputs": 3}, [2, 2, 0]),
        (5, None, {"opset": 18, "num_outputs": 4}, [2, 2, 1, 0]),
        (0, None, {"opset": 18, "num_outputs": 2}, [0, 0]),
        (70, np.ones(70, np.int64), {"opset": 18}, [1] * 70),
    ],
)
def test_split(extent, split, options, parts):
    x = numbers(2, extent)
    case = node(
        "Split", [x] if split is None else [x, split], outputs=len(parts), axis=1, **options
    )
    case.check(*np.split(x, np.cumsum(parts)[:-1], 1))


@pytest.mark.parametrize("mode", ["constant", "reflect", "edge", "wrap"])
@pytest.mark.parametrize(
    ("shape", "before", "after"),
    [
        ((4, 3), [2, 0], [1, 0]),
        ((2, 3, 4), [1, 2, 3], [1, 0, 2]),
        ((3, 4), [7, 50], [11, 13]),
        ((1, 2), [3, 5], [2, 4]),
        ((5, 6), [-2, 4], [6, -3]),
        ((5, 6), [-1, -2], [-1, 0]),
        ((5, 6), [-2, 1], [-3, 1]),
        ((200, 200), [150, 1], [1, 250]),
    ],
)
def test_pad(shape, before, after, mode):
    x = numbers(*shape)
    ends = zip(before, after, shape, strict=True)
    left = x[tuple(slice(max(-a, 0), extent + min(b, 0)) for a, b, extent in ends)]
    widths = np.maximum(np.transpose([before, after]), 0)
    expected = np.pad(left, widths, mode)
    node("Pad", [x, before + after], opset=19, mode=mode).check(expected)


@pytest.mark.parametrize(
    ("x", "pads", "expected"),
    [
        (numbers(3), [-4, 3], [9, 9]),
        (numbers(3), [HIGHEST, LOWEST], [9, 9]),
        (numbers(3), [LOWEST, HIGHEST], [9, 9]),
        (numbers(0), [1, 1], [9, 9]),
        (numbers(), [], 1),
    ],
)
def test_pad_with_a_value(x, pads, expected):
    node("Pad", [x, ints(pads), np.float32([9])], opset=13).check(np.float32(expected))


def test_pad_with_axes():
    x = numbers(2, 4)
    case = node("Pad", [x, constant([3, 1]), None, constant([-1])], opset=19, mode="wrap")
    case.check(np.pad(x, [(0, 0), (3, 1)], "wrap"))
    case = node("Pad", [x, [1, 2, 3, 4], None, np.int32([1, 0])], opset=18)
    case.check(np.pad(x, [(2, 4), (1, 3)]))


def test_pad_strings_with_nothing():
    case = node("Pad", [np.array(["a"], object), [1, 1]], opset=13)
    case.check(np.array(["", "a", ""], object))


@pytest.mark.parametrize(
    ("shape", "repeats"), [((), []), ((2, 3), [0, 2]), ((2, 1, 3), [1, 4, 2]), ((9, 7), [30, 20])]
)
def test_tile(shape, repeats):
    x = numbers(*shape)
    node("Tile", [x, ints(repeats)], opset=13).check(np.tile(x, repeats))


@pytest.mark.parametrize("k", [LOWEST, -3, -2, 1, 3, 4, HIGHEST])
def test_diagonals(k):
    x, near = numbers(2, 3, 4), max(-9, min(k, 9))
    node("Trilu", [x, k], opset=14).check(np.triu(x, near))
    node("Trilu", [x, k], opset=14, upper=0).check(np.tril(x, near))
    node("EyeLike", [x[0]], opset=22, k=k).check(np.eye(3, 4, near, np.float32))


def test_reverse_sequence_batch_first():
    case = node("ReverseSequence", [numbers(3, 3), [0, 2, 3]], opset=10, batch_axis=0, time_axis=1)
    case.check(np.float32([[1, 2, 3], [5, 4, 6], [9, 8, 7]]))


def test_center_crop_pad_with_axes():
    case = node("CenterCropPad", [numbers(1, 2, 5), [2, 4]], opset=18, axes=[-1, 0])
    case.check(np.pad(numbers(1, 2, 5)[..., 1:3], [(1, 2), (0, 0), (0, 0)]))
    node("CenterCropPad", [numbers(0), [2]], opset=18).check(np.float32([0, 0]))


@pytest.mark.parametrize(
    ("op", "inputs", "options", "message"),
    [
        ("CenterCropPad", [X, [2]], {}, "1 extents for 2 axes"),
        ("CenterCropPad", [X, [2, -1]], {}, "negative extent"),
        ("CenterCropPad", [X, [2, 2]], {"axes": [1, -1]}, "twice"),
        ("Concat", [X, X.T], {"axis": 0}, "cannot join"),
        ("Concat", [X, X[0]], {"axis": 0}, "cannot join"),
        ("ConstantOfShape", [[2, -1]], {}, "negative extent"),
        ("ConstantOfShape", [[2]], {"value": X}, "one element"),
        ("DepthToSpace", [numbers(1, 6, 1, 1)], {"blocksize": 2}, "do not fill"),
        ("DepthToSpace", [numbers(1, 6, 1, 1)], {"blocksize": 2**32}, "do not fill"),
        ("DepthToSpace", [numbers(1, 6, 1, 1)], {"blocksize": 0}, "below 1"),
        ("Expand", [X, [2, 2]], {}, "cannot broadcast"),
        ("EyeLike", [X[0]], {}, "rank 2"),
        ("EyeLike", [X], {"dtype": 8}, "cannot be string"),
        ("Gather", [X, [0, 2]], {}, "index 2 is out of range for axis 0"),
        ("Gather", [X, [LOWEST]], {}, "out of range"),
        ("Gather", [constant([1, 2]), constant([-3])], {}, "index -3 is out of range"),
        ("Gather", [numbers(0, 3), [0]], {}, "out of range"),
        ("Pad", [X, [1, 1]], {}, "need 4 pads"),
        ("Pad", [X, [-2, 0, -1, 0]], {}, "remove more"),
        ("Pad", [X, [-2, 0, 1, 0]], {"mode": "edge"}, "no element left"),
        ("Pad", [numbers(0), [1, 1]], {"mode": "wrap"}, "no element left"),
        ("Pad", [X, [0] * 4], {"mode": "wrap", "opset": 18}, "not one of"),
        ("Pad", [X, [0] * 4, X], {}, "one element"),
        ("Pad", [X, [0, 0], None, [2]], {}, "out of range"),
        ("Pad", [X, [HIGHEST, 0, HIGHEST, 0]], {}, "cannot be computed"),
        ("Range", [0, 5, 0], {}, "delta is 0"),
        ("Range", [0.0, 5.0, 0.0], {}, "delta is 0"),
        ("Range", [0.0, np.nan, 1.0], {}, "cannot count"),
        ("Range", [0.0, np.inf, 1.0], {}, "cannot count"),
        ("Range", [LOWEST, HIGHEST, 1], {}, "too many"),
        ("Range", [0, [5, 6], 1], {}, "one element"),
        ("ReverseSequence", [X, [1, 2]], {}, "2 lengths for 3"),
        ("ReverseSequence", [X, [1, 2, 3]], {}, "length 3 is not between"),
        ("ReverseSequence", [X, [1, -1, 0]], {}, "length -1"),
        ("ReverseSequence", [X, [1, 1]], {"batch_axis": 0}, "both 0"),
        ("Slice", [X, [0], [1], [0], [0]], {}, "step along axis 0 is 0"),
        ("Slice", [X, [0], [1, 1]], {}, "one length"),
        ("Slice", [X, [0, 0], [1, 1], [1, -1]], {}, "twice"),
        ("SpaceToDepth", [numbers(1, 1, 2, 3)], {"blocksize": 2}, "do not tile"),
        ("Split", [X.T], {"outputs": 2, "opset": 13}, "equal parts"),
        ("Split", [X, [1, 2]], {"outputs": 2}, "does not add up"),
        ("Split", [X, [3, -1]], {"outputs": 2}, "negative"),
        ("Split", [X, [2]], {"outputs": 2}, "1 extents for 2 outputs"),
        ("Split", [X], {"outputs": 2, "num_outputs": 3}, "num_outputs is 3"),
        ("Split", [X, [1, 1]], {"outputs": 2, "num_outputs": 2}, "not both"),
        ("Tile", [X, [2]], {}, "1 counts"),
        ("Tile", [X, [2, -1]], {}, "negative"),
        ("Tile", [X, np.float32(2), np.float32(2)], {"opset": 1}, "out of range"),
        ("Transpose", [X], {"perm": [0, 0]}, "each axis"),
        ("Trilu", [X[0]], {}, "rank 2 or more"),
        ("Trilu", [X, [0, 1]], {}, "one element"),
    ],
)
def test_refusals(op, inputs, options, message):
    node(op, inputs, **{"opset": 22, "shapes": [Shapes.FIXED, Shapes.UNRANKED], **options}).refused(
        message
    )


@pytest.mark.parametrize(
    ("nodes", "expected"),
    [
        ("y = Range(zero, n, one)", [["n"]]),
        ("y = Range(n, zero, back)", [["n"]]),
        ("end = Add(n, m) y = Range(n, end, one)", [["m"]]),
        ("y = Range(zero, n, two)", [["floor((n+1)/2)"]]),
        ("end = Add(n, two) r = Range(n, end, one) y = ConstantOfShape(r)", [["n", "n+1"]]),
        ("y = Tile(x, counts)", [["2*n", "3*m"]]),
        ("y = Pad(x, pads)", [["n+4", "m-1"]]),
        ("y = CenterCropPad(x, dims)", [["n", "m"]]),
        ("t = Tile(x, counts) y, z = Split<num_outputs = 2>(t)", [["n", "3*m"]] * 2),
        (
            "t = Concat<axis = 0>(x, x) s = Concat<axis = 0>(rows, rows) y, z = Split(t, s)",
            [["n", "m"]] * 2,
        ),
        ("y = Slice(x, origin, far)", [["n", "m"]]),
    ],
)
def test_symbolic_shapes(nodes, expected):
    graph = f"""g (float[n,m] x) => (y)
        <int64 zero = {{0}}, int64 one = {{1}}, int64 two = {{2}}, int64 back = {{-1}},
         int64[2] counts = {{2, 3}}, int64[4] pads = {{1, -1, 3, 0}},
         int64[1] origin = {{0}}, int64[1] far = {{{HIGHEST}}}> {{
        dims = Shape(x)
        rows = Shape<end = 1>(x)
        n = Gather(dims, zero)
        m = Gather(dims, one)
        {nodes}
    }}"""
    listed = parse(graph, opset=18).inspect()["nodes"]
    (last,) = (each for each in listed if each["outputs"][0]["name"] == "y")
    assert [each["shape"] for each in last["outputs"]] == expected


@pytest.mark.parametrize("past_batch", ["1", "b"])
@pytest.mark.parametrize("parts", ["past, new", "new, past"])
def test_an_empty_part_of_a_concat_need_not_fit(past_batch, parts):
    graph = f"""g (float[{past_batch}, p, 2] past, float[n, s, 2] new) => (y, shape) {{
        y = Concat<axis = 1>({parts}) shape = Shape(y) }}"""
    past, new = np.zeros((1, 0, 2), np.float32), np.float32([[[1, 2]], [[3, 4]], [[5, 6]]])
    parse(graph, opset=17, past=past, new=new).check(new, np.int64([3, 1, 2]))
    parse(graph, opset=17, past=new[:1], new=new).refused("cannot join")
