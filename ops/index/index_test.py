import ml_dtypes
import numpy as np
import pytest

from testing.cases import Shapes, constant, node, parse

LOWEST, HIGHEST = -(2**63), 2**63 - 1


def numbers(*shape):
    return np.arange(1, np.prod(shape, dtype=int) + 1, dtype=np.float32).reshape(shape)


def ints(values):
    return np.array(values, np.int64)


def random(low, high, shape):
    return np.random.default_rng(0).integers(low, high, shape)


X = numbers(2, 3)


def test_negative_indices_count_from_the_back():
    at = ints([[-1, -3], [0, -2]])
    node("Gather", [X, at], opset=13, axis=1).check(X[:, at])
    node("GatherElements", [X, at], opset=13, axis=1).check(np.float32([[3, 1], [4, 5]]))
    node("GatherND", [X, at], opset=13).check(np.float32([4, 2]))


@pytest.mark.parametrize(
    ("data", "shape", "axis"),
    [
        ((3, 4, 5), (7, 2, 3), 0),
        ((3, 4, 5), (2, 1, 5), 1),
        ((3, 4, 5), (3, 3, 9), -1),
        ((3, 4), (3, 0), 0),
        ((50, 9, 101), (49, 8, 100), 1),
    ],
)
def test_elements_with_indices_of_another_shape(data, shape, axis):
    x, indices = numbers(*data), random(-data[axis], data[axis], shape)
    where = list(np.indices(shape))
    where[axis] = indices
    node("GatherElements", [x, indices], opset=13, axis=axis).check(x[tuple(where)])

    updates, summed = numbers(*shape), x.copy()
    np.add.at(summed, tuple(where), updates)
    case = node("ScatterElements", [x, indices, updates], opset=18, axis=axis, reduction="add")
    case.check(summed)


def test_gather_nd():
    x, indices = numbers(2, 3, 4, 5), random(-4, 4, (2, 3, 6, 1))
    expected = np.take_along_axis(x, indices, 2)
    node("GatherND", [x, indices], opset=13, batch_dims=2).check(expected)
    node("GatherND", [X, [1, 2]], opset=13).check(np.float32(6))
    node("GatherND", [X, np.zeros((0, 1), np.int64)], opset=13).check(numbers(0, 3))


@pytest.mark.parametrize(
    ("reduction", "dtype", "data", "updates", "expected"),
    [
        ("none", np.float32, 1, [2, 3], 3),
        ("add", np.int32, 2**31 - 1, [1, 1], -(2**31) + 1),
        ("mul", np.uint16, 65535, [65535, 3], 3),
        ("add", np.int64, 2**53, [1, 2], 2**53 + 3),
        ("add", np.bool_, 1, [1, 0], 1),
        ("add", ml_dtypes.bfloat16, 256, [1] * 256, 512),
        ("max", np.float32, 1, [np.nan, 2], np.nan),
        ("min", np.float32, 1, [np.nan, 0], np.nan),
        ("max", np.uint64, 1, [2**63, 2], 2**63),
    ],
)
def test_repeated_indices(reduction, dtype, data, updates, expected):
    data, updates, expected = (np.array(each, dtype) for each in ([data], updates, [expected]))
    at = np.zeros(len(updates), np.int64)
    node("ScatterElements", [data, at, updates], opset=18, reduction=reduction).check(expected)
    node("ScatterND", [data, at[:, None], updates], opset=18, reduction=reduction).check(expected)


@pytest.mark.parametrize("opset", [16, 17])
@pytest.mark.parametrize(("reduction", "expected"), [("max", [3, 5]), ("min", [1, 5])])
def test_extremes_before_the_standard_had_them(opset, reduction, expected):
    data, at, updates = np.float32([2, 5]), np.int64([0, 0]), np.float32([3, 1])
    for op, indices in ("ScatterElements", at), ("ScatterND", at[:, None]):
        case = node(op, [data, indices, updates], opset=opset, reduction=reduction)
        case.check(np.float32(expected))


def test_scatter_nd_of_wide_slices():
    x, at, updates = numbers(4, 5000), random(0, 4, (20, 1)), numbers(20, 5000)
    summed, replaced = x.copy(), x.copy()
    np.add.at(summed, at[:, 0], updates)
    for (row,), update in zip(at, updates, strict=True):
        replaced[row] = update
    node("ScatterND", [x, at, updates], opset=18, reduction="add").check(summed)
    node("ScatterND", [x, at, updates], opset=18).check(replaced)


def test_scatter_nd_of_nothing_and_of_everything():
    node("ScatterND", [X, np.zeros((0, 1), np.int64), numbers(0, 3)], opset=18).check(X)
    node("ScatterND", [X, ints([]), -X], opset=18).check(-X)


@pytest.mark.parametrize(("updates", "expected"), [("x", [3, 2, 1]), ("doubled", [6, 4, 2])])
def test_scatter_onto_a_dying_input(updates, expected):
    graph = f"""g (float[3] x, int64[3] at) => (float[3] y) {{
        doubled = Add(x, x)
        scattered = ScatterElements(doubled, at, {updates})
        y = Relu(scattered)
    }}"""
    parse(graph, opset=18, x=numbers(3), at=ints([2, 1, 0])).check(np.float32(expected))


@pytest.mark.parametrize(
    ("starts", "mode", "steps"),
    [
        (None, "linear", 2),
        ([0, 1, 2], "linear", 0),
        ([0, 1, 0], "linear", 1),
        ([1, -1, HIGHEST], "circular", 2),
    ],
)
def test_tensor_scatter(starts, mode, steps):
    # The cache is shorter than the axes before it, whose coordinates must not wrap.
    cache, update = numbers(3, 4, 2), -numbers(3, 4, steps)
    expected = cache.copy()
    for entry, start in enumerate(starts or [0] * 3):
        for step in range(steps):
            expected[entry, :, (start + step) % 2] = update[entry, :, step]
    node("TensorScatter", [cache, update, starts], opset=24, axis=-1, mode=mode).check(expected)


@pytest.mark.parametrize("condition", [[], [0, 0], [0, 1], [1, 0, 1, 0, 0, 0, 0, 0]])
@pytest.mark.parametrize("axis", [None, -1])
def test_compress(condition, axis):
    condition = np.array(condition, bool)
    for given in (condition, constant(condition)):
        node("Compress", [X, given], opset=11, axis=axis).check(X.compress(condition, axis))


@pytest.mark.parametrize(
    "x",
    [
        np.float32([0, -0.0, np.nan, 1e-45]),
        np.float16([-0.0, 1]),
        np.complex64([0, 1j, 1]),
        np.zeros((2, 3), bool),
        numbers(2, 0, 3),
        random(0, 2, (3, 1, 4, 5)),
    ],
)
def test_non_zero(x):
    node("NonZero", [x], opset=13).check(ints(np.nonzero(x)))


@pytest.mark.parametrize("value", [0, 1])
def test_a_scalar_has_no_coordinates(value):
    node("NonZero", [value], opset=13).check(np.zeros((0, value), np.int64))


def test_data_decides_the_shapes_that_follow():
    graph = """g (float[n,m] x) => (float[k] y) {
        coordinates = NonZero(x)
        tuples = Transpose(coordinates)
        y = GatherND(x, tuples)
    }"""
    case = parse(graph, opset=13, x=X % 2 * X)
    case.check(np.float32([1, 3, 5]))
    assert case.inspect()["nodes"][0]["outputs"][0]["shape"][0] == 2


@pytest.mark.parametrize(
    ("opset", "indices", "classes"),
    [
        (11, ints([-1, -3, -4, 3, LOWEST, HIGHEST]), [2, 0, 9, 9, 9, 9]),
        (11, np.uint64([2**64 - 1, 1]), [9, 1]),
        (11, np.float32([1.9, -0.5, -1.5, np.nan, np.inf]), [1, 0, 2, 9, 9]),
        (11, ints(1), 1),
        (9, np.int8([-1, 2]), [9, 2]),
        (9, np.float32([-1, -0.5, 2.5]), [9, 0, 2]),
    ],
)
def test_one_hot(opset, indices, classes):
    expected = np.where(ints(classes)[..., None] == np.arange(3), 5, -np.inf)
    node("OneHot", [indices, np.float32([3.5]), [-np.inf, 5]], opset=opset).check(expected)


def test_top_k_lists_ties_by_rising_index():
    x = np.float32([[5, 1, 5, 9, 1, 5], [4] * 6])
    case = node("TopK", [x, constant([3])], opset=11, outputs=2)
    case.check(np.float32([[9, 5, 5], [4] * 3]), ints([[3, 0, 2], [0, 1, 2]]))
    case = node("TopK", [x, constant([3])], opset=11, outputs=2, largest=0)
    case.check(np.float32([[1, 1, 5], [4] * 3]), ints([[1, 4, 0], [0, 1, 2]]))


@pytest.mark.parametrize("largest", [0, 1])
@pytest.mark.parametrize("k", [0, 1, 7, 499, 1000])
def test_top_k_agrees_with_a_stable_sort(k, largest):
    x = random(-50, 50, (5, 1000, 8))
    x[0, :, 0], x[0, :, 1], x[0, :, 2] = np.arange(1000), -np.arange(1000), 7
    order = np.argsort(-x if largest else x, 1, kind="stable")[:, :k]
    case = node(
        "TopK", [x, [k]], opset=11, outputs=2, axis=1, largest=largest, shapes=[Shapes.SYMBOLIC]
    )
    case.check(np.take_along_axis(x, order, 1), order)


@pytest.mark.parametrize("largest", [0, 1])
@pytest.mark.parametrize("nans", [0, 3, 900])
def test_top_k_of_a_long_row(nans, largest):
    x = np.float32(random(-200, 200, (1003,)))
    x[np.random.default_rng(0).permutation(1003)[:nans]] = np.nan
    keys = np.nan_to_num(x, nan=1000)
    order = np.argsort(-keys if largest else keys, kind="stable")[:7]
    node("TopK", [x, [7]], opset=11, outputs=2, largest=largest).check(x[order], order)


@pytest.mark.parametrize(
    ("x", "falling"),
    [
        (np.float32([-0.0, np.inf, -np.nan, 0, -np.inf, np.nan, -1]), [2, 5, 1, 0, 3, 6, 4]),
        (ints([2**53, LOWEST, 2**53 + 1, HIGHEST]), [3, 2, 0, 1]),
        (np.uint64([0, 2**64 - 1, 2**63]), [1, 2, 0]),
    ],
)
def test_top_k_of_extreme_values(x, falling):
    node("TopK", [x, [len(x)]], opset=11, outputs=2).check(x[falling], ints(falling))


@pytest.mark.parametrize("is_sorted", [0, 1])
@pytest.mark.parametrize(
    ("x", "axis"),
    [
        (random(0, 2, (2, 30, 2)), 1),
        (random(0, 2, (3, 30)), -1),
        (random(-9, 9, (4, 10)), None),
        (np.float32([np.nan, 0, -0.0, np.nan, -np.inf]), None),
        (ints([2**53 + 1, 2**53, LOWEST]), None),
        (np.complex64([1 + 2j, 1 + 1j, 3j, 1 + 2j]), None),
        (numbers(), None),
        (numbers(0, 2), 0),
        (numbers(3, 0), 0),
    ],
)
def test_unique(x, axis, is_sorted):
    _, firsts, inverse, counts = np.unique(x, True, True, True, axis)
    order = np.arange(len(firsts)) if is_sorted else np.argsort(firsts)
    firsts, inverse = firsts[order], np.argsort(order)[inverse.ravel()]
    case = node("Unique", [x], opset=11, outputs=4, axis=axis, sorted=is_sorted)
    case.check(x.take(firsts, axis), firsts, inverse, counts[order])


def test_unique_with_outputs_left_out():
    graph = 'g (string[3] x) => (y, counts) { y, "", "", counts = Unique(x) }'
    case = parse(graph, opset=11, x=np.array(["é", "z", "é"], object))
    case.check(np.array(["z", "é"], object), ints([1, 2]))


TEXT, COMPLEX = np.array(["a"], object), np.complex64([1])
CACHE, STEPS = numbers(2, 3, 1), numbers(2, 2, 1)


@pytest.mark.parametrize(
    ("op", "inputs", "options", "message"),
    [
        ("Compress", [X, [False, False, True]], {"axis": 0}, "only 2 slices"),
        ("GatherElements", [X, [[2]]], {}, "index 2 is out of range"),
        ("GatherElements", [X, [0]], {}, "rank of data"),
        ("GatherElements", [X, [[0] * 4]], {}, "larger than data"),
        ("GatherND", [X, [0, -4]], {}, "index -4 is out of range for axis 1"),
        ("GatherND", [X, [0, 0, 0]], {}, "too long"),
        ("GatherND", [X, ints([])], {}, "are empty"),
        ("GatherND", [X, [[0]]], {"batch_dims": 1}, "differ along batch axis"),
        ("GatherND", [X, [[0], [0]]], {"batch_dims": 2}, "below the ranks"),
        ("OneHot", [[0], -1, [0, 1]], {}, "depth cannot be -1"),
        ("OneHot", [[0], np.nan, [0, 1]], {}, "depth cannot be"),
        ("OneHot", [[0], [2, 2], [0, 1]], {}, "one element"),
        ("OneHot", [[0], 2, [0]], {}, "2 elements"),
        ("OneHot", [[0], 2, [0, 1]], {"axis": 2}, "out of range"),
        ("Scatter", [X, [[-3]], X[:1, :1]], {"opset": 9}, "index -3 is out of range"),
        ("ScatterElements", [X, [[0]], X], {}, "updates must have shape"),
        ("ScatterElements", [TEXT, [0], TEXT], {"reduction": "mul"}, "strings"),
        ("ScatterElements", [COMPLEX, [0], COMPLEX], {"reduction": "max"}, "no maximum"),
        ("ScatterND", [X, [2], X[0]], {}, "index 2 is out of range"),
        ("ScatterND", [X, [0], X], {}, "updates must have shape"),
        ("ScatterND", [X, [0], X[0]], {"reduction": "mean"}, "not one of"),
        ("TensorScatter", [CACHE, STEPS, [0, 2]], {}, "from 2 on do not fit"),
        ("TensorScatter", [CACHE, STEPS, [-1, 0]], {}, "from -1 on"),
        ("TensorScatter", [CACHE, STEPS, [0]], {}, "1 write indices"),
        ("TensorScatter", [STEPS, CACHE], {"mode": "circular"}, "3 steps do not fit"),
        ("TensorScatter", [CACHE, STEPS[:1]], {}, "must have shape"),
        ("TensorScatter", [CACHE, CACHE], {"axis": 0}, "batch axis"),
        ("TopK", [X, [4]], {"outputs": 2}, "cannot take 4 of 3"),
        ("TopK", [X, [-1]], {"outputs": 2}, "cannot take -1"),
        ("TopK", [X, [1, 1]], {"outputs": 2}, "one element"),
    ],
)
def test_refusals(op, inputs, options, message):
    node(op, inputs, **{"opset": 24, "shapes": [Shapes.FIXED, Shapes.UNRANKED], **options}).refused(
        message
    )
