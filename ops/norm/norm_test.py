"""What the conformance suite leaves out of the normalisations. NumPy works in float64."""

import numpy as np
import pytest

from testing.cases import constant, node, parse

FLOATS = [np.float32, np.float64]
CLOSE = {"rtol": 1e-5, "atol": 2e-6}


def uniform(shape, low=-2, high=2, dtype=np.float32):
    return np.random.default_rng([*shape, abs(low)]).uniform(low, high, shape).astype(dtype)


def ones(*shape):
    return np.ones(shape, np.float32)


def standardized(x, axes, epsilon=1e-5):
    x = x.astype(np.float64)
    return (x - x.mean(axes, keepdims=True)) / np.sqrt(x.var(axes, keepdims=True) + epsilon)


def by_channel(vector, x):
    return vector.reshape(-1, *[1] * (x.ndim - 2))


def check(case, *expected, dtype=np.float32):
    case.check(*(np.asarray(each).astype(dtype) for each in expected), **CLOSE)


# Around 0, and around a mean that is thousands of times the spread.
CENTERS = [(np.float32, 0), (np.float32, 20_000), (np.float64, 10**8)]
centers = pytest.mark.parametrize(("dtype", "center"), CENTERS)


@centers
@pytest.mark.parametrize("shape", [(2, 3, 5), (1, 2, 190, 190), (2, 3, 2, 3, 4), (3, 2, 1)])
def test_instance(shape, dtype, center):
    x = uniform(shape, center - 2, center + 2, dtype)
    scale, bias = uniform((2, shape[1]), dtype=dtype)
    y = standardized(x, tuple(range(2, x.ndim))) * by_channel(scale, x) + by_channel(bias, x)
    check(node("InstanceNormalization", [x, scale, bias], opset=22), y, dtype=dtype)


@centers
@pytest.mark.parametrize(
    ("shape", "groups"), [((2, 6, 23, 17), 2), ((3, 8), 2), ((2, 4, 5), 4), ((2, 4, 5), 1)]
)
def test_group(shape, groups, dtype, center):
    x = uniform(shape, center - 2, center + 2, dtype)
    scale, bias = uniform((2, shape[1]), dtype=dtype)
    y = standardized(x.reshape(len(x), groups, -1), 2).reshape(shape)
    case = node("GroupNormalization", [x, scale, bias], opset=21, num_groups=groups)
    check(case, y * by_channel(scale, x) + by_channel(bias, x), dtype=dtype)


@pytest.mark.parametrize("items", [0, 2])
def test_group_18_scales_each_group(items):
    x, (scale, bias) = uniform((items, 6, 5)), uniform((2, 3))
    y = standardized(x.reshape(items, 3, 10), 2) * scale[:, None] + bias[:, None]
    case = node("GroupNormalization", [x, scale, constant(bias)], opset=18, num_groups=3)
    check(case, y.reshape(x.shape))


@centers
@pytest.mark.parametrize("axes", [[0], [-1], [0, 2], []])
def test_mean_variance(axes, dtype, center):
    x = uniform((70, 3, 11), center - 2, center + 2, dtype)
    y = standardized(x, tuple(axes) or None, epsilon=0)
    check(node("MeanVarianceNormalization", [x], opset=13, axes=axes), y, dtype=dtype)


def test_mean_variance_of_equal_elements_is_zero():
    x = np.full((3, 2, 7, 333), 0.1, np.float32)
    check(node("MeanVarianceNormalization", [x], opset=13), np.zeros_like(x))


@pytest.mark.parametrize("axes", [[0], [0, 1]])
def test_moments_of_ten_million_elements(axes):
    block = uniform((5, 2), 999, 1001)
    case = parse(
        f"""g (float[5,2] block, int64[3] many) => (float[5,2] y) {{
            copies = Expand(block, many)
            x = Reshape(copies, two_columns)
            all = MeanVarianceNormalization <axes = {axes}> (x)
            y = Gather(all, first)
        }}""",
        opset=18,
        block=block,
        many=np.array([10**6, 5, 2]),
        two_columns=constant([-1, 2]),
        first=constant(range(5)),
    )
    check(case, standardized(block, tuple(axes), epsilon=0))


@pytest.mark.parametrize(
    ("axis", "scale", "bias"),
    [
        (-1, (4,), None),
        (1, (3, 4), (3, 4)),
        (1, (4,), (3, 1)),
        (2, (2, 1, 4), (4,)),
        (2, (4,), (3, 4)),
        (0, (), (1,)),
    ],
)
def test_layer_and_rms_broadcast_their_scales(axis, scale, bias):
    x, scale, bias = uniform((2, 3, 4)), uniform(scale, 1), bias and uniform(bias)
    axes = tuple(range(axis % 3, 3))
    y = standardized(x, axes) * scale + (0 if bias is None else bias)
    check(node("LayerNormalization", [x, scale, bias], opset=17, axis=axis), y)
    y = x / np.sqrt((x * x).mean(axes, keepdims=True) + 1e-5) * scale
    check(node("RMSNormalization", [x, scale], opset=23, axis=axis), y)


def test_layer_with_a_large_mean():
    x = np.array([[7001, 7003, 6997, 6999], [-12004, -11996, -12002, -11998]], np.float32)
    scale, bias = uniform((2, 4))
    check(
        node("LayerNormalization", [x, constant(scale), constant(bias)], opset=17, outputs=3),
        standardized(x, 1) * scale + bias,
        [[7000], [-12000]],
        1 / np.sqrt([[5 + 1e-5], [10 + 1e-5]]),
    )


def test_rms_of_float16_whose_squares_overflow():
    x = np.array([[1000, -1000], [0, 0]], np.float16)
    case = node("RMSNormalization", [x, np.array([2, 3], np.float16)], opset=23)
    check(case, [[2, -3], [0, 0]], dtype=np.float16)


@pytest.mark.parametrize(("given", "wanted"), [FLOATS, FLOATS[::-1], (np.float16, np.float64)])
def test_rms_gives_the_type_of_its_scale(given, wanted):
    case = node("RMSNormalization", [np.array([1, -7], given), np.ones(2, wanted)], opset=23)
    check(case, [0.2, -1.4], dtype=wanted)


def test_normalisations_in_a_row_may_work_in_place():
    x, (scale, bias) = uniform((2, 4, 4)), uniform((2, 4))
    case = parse(
        """g (float[2,4,4] x, float[4] scale, float[4] bias) => (float[2,4,4] y) {
            a = Relu(x)
            b = InstanceNormalization(a, scale, bias)
            c = LayerNormalization(b, scale)
            d = LpNormalization <axis = 1> (c)
            y = Add(d, x)
        }""",
        opset=22,
        x=x,
        scale=scale,
        bias=bias,
    )
    b = standardized(np.maximum(x, 0), 2) * scale[:, None] + bias[:, None]
    c = standardized(b, 2) * scale
    check(case, c / np.linalg.norm(c, axis=1, keepdims=True) + x)


@pytest.mark.parametrize("dtype", FLOATS)
@pytest.mark.parametrize("axis", [0, 1])
@pytest.mark.parametrize(("p", "norm"), [(1, 7), (2, 5)])
def test_lp_of_negative_huge_tiny_and_zero_lines(p, norm, axis, dtype):
    x = np.array([[3, -4], [3e30, -4e30], [3e-30, -4e-30], [0, 0]], dtype)
    y = np.array([[3, -4]] * 3 + [[0, 0]]) / norm
    case = node("LpNormalization", [np.moveaxis(x, 1, axis)], opset=22, axis=axis, p=p)
    check(case, np.moveaxis(y, 1, axis), dtype=dtype)


@pytest.mark.parametrize(
    ("shape", "size", "beta"),
    [((1, 7, 3, 5), 5, 0.75), ((2, 6, 9), 4, 0.5), ((2, 5), 1, 2.0), ((1, 3, 1, 2, 2), 99, 0.75)],
)
def test_lrn(shape, size, beta):
    x = uniform(shape)
    x[:, 0] *= 1e8
    windows = [x[:, max(c - (size - 1) // 2, 0) : c + size // 2 + 1] for c in range(shape[1])]
    sums = np.stack([np.square(each, dtype=np.float64).sum(1) for each in windows], 1)
    case = node("LRN", [x], opset=13, size=size, alpha=3.0, beta=beta, bias=2.0)
    check(case, x / (2 + 3 / size * sums) ** beta)


class Batch:
    """The operands of a BatchNormalization, and its outputs in each mode."""

    def __init__(self, shape, *, center=0, each_position=False):
        x = uniform(shape, center - 2, center + 2)
        kept = shape[1:] if each_position else shape[1:2] or (1,)
        scale, bias, mean, variance = uniform((4, *kept), 1, 2)
        mean += center
        self.inputs = [x, scale, bias, mean, variance]

        def spread(vector):
            return vector if each_position else by_channel(vector, x)

        x = x.astype(np.float64)
        axes = (0,) if each_position else (0, *range(2, x.ndim))
        moments = [x.mean(axes).reshape(kept), x.var(axes).reshape(kept)]
        given = (x - spread(mean)) / np.sqrt(spread(variance) + 1e-5)
        self.inferred = given * spread(scale) + spread(bias)
        self.trained = [
            standardized(x, axes) * spread(scale) + spread(bias),
            0.9 * mean + 0.1 * moments[0],
            0.9 * variance + 0.1 * moments[1],
            *moments,
        ]

    def node(self, **more):
        return node("BatchNormalization", self.inputs, **more)


@pytest.mark.parametrize("center", [0, 20_000])
@pytest.mark.parametrize("shape", [(9,), (70, 21), (3, 2, 5), (2, 3, 37, 31)])
def test_batch(shape, center):
    batch = Batch(shape, center=center)
    check(batch.node(opset=15), batch.inferred)
    check(batch.node(opset=15, training_mode=1, outputs=3), *batch.trained[:3])
    check(batch.node(opset=14, training_mode=1), batch.trained[0])


@pytest.mark.parametrize("opset", [6, 7, 9])
@pytest.mark.parametrize("outputs", [3, 5])
def test_old_batch_trains_if_it_has_more_outputs(opset, outputs):
    batch = Batch((4, 3, 5))
    check(batch.node(opset=opset, outputs=outputs), *batch.trained[:outputs])


def test_batch_6_trains_unless_it_is_a_test():
    batch = Batch((4, 3, 5))
    check(batch.node(opset=6), batch.trained[0])
    check(batch.node(opset=6, is_test=1), batch.inferred)
    batch.node(opset=6, is_test=1, outputs=5).refused("is_test=0")


def test_batch_7_may_have_statistics_for_each_position():
    batch = Batch((4, 3, 5), each_position=True)
    check(batch.node(opset=7, spatial=0), batch.inferred)
    check(batch.node(opset=7, spatial=0, outputs=5), *batch.trained)


def test_batch_keeps_the_type_of_its_statistics():
    x, mean, variance = np.array([[1], [5]], np.float16), np.array([1.0]), np.array([2.0])
    case = node(
        "BatchNormalization",
        [x, ones(1), ones(1), mean, variance],
        opset=15,
        outputs=3,
        training_mode=1,
        momentum=0.5,
        epsilon=0.0,
    )
    case.check(np.array([[0], [2]], np.float16), np.array([2.0]), np.array([3.0]))


@pytest.mark.parametrize("shape", [(0, 2, 3, 3), (1, 2, 3, 0)])
@pytest.mark.parametrize(
    ("op", "vectors", "attributes"),
    [
        ("BatchNormalization", 4, {}),
        ("GroupNormalization", 2, {"num_groups": 2}),
        ("InstanceNormalization", 2, {}),
        ("LpNormalization", 0, {}),
        ("LRN", 0, {"size": 3}),
        ("MeanVarianceNormalization", 0, {}),
    ],
)
def test_empty(op, vectors, attributes, shape):
    check(node(op, [ones(*shape), *ones(vectors, 2)], opset=22, **attributes), ones(*shape))


def test_statistics_of_nothing_are_nan():
    nan = np.full(2, np.nan)
    case = node(
        "BatchNormalization", [ones(0, 2), *ones(4, 2)], opset=15, outputs=3, training_mode=1
    )
    check(case, ones(0, 2), nan, nan)
    case = node("LayerNormalization", [ones(2, 0), ones(0)], opset=17, outputs=2)
    check(case, ones(2, 0), nan[:, None])


X = ones(2, 6, 3)


@pytest.mark.parametrize(
    ("op", "inputs", "attributes", "error"),
    [
        ("BatchNormalization", [X, *ones(3, 6), ones(5)], {}, "input_var must have shape"),
        ("BatchNormalization", [X, *ones(4, 6)], {"outputs": 3}, "training_mode=1"),
        ("GroupNormalization", [X, *ones(2, 6)], {"num_groups": 4}, "4 equal groups"),
        ("GroupNormalization", [X, *ones(2, 6)], {"num_groups": 0}, "num_groups"),
        (
            "GroupNormalization",
            [X, *ones(2, 2)],
            {"num_groups": 2},
            r"scale must have shape \[6\], not \[2\]",
        ),
        ("GroupNormalization", [X, *ones(2, 6)], {"num_groups": 2, "opset": 18}, "each group"),
        ("GroupNormalization", [X, *ones(2, 4)], {"num_groups": 4, "opset": 18}, "equal groups"),
        ("InstanceNormalization", [X, ones(6), ones(6, 1)], {}, "B must have shape"),
        ("InstanceNormalization", ones(3, 6), {}, "rank"),
        ("LayerNormalization", [X, ones(6)], {}, "Scale"),
        ("LayerNormalization", [X, ones(3)], {"axis": 3}, "axis"),
        ("LayerNormalization", [X, ones(3)], {"outputs": 2, "stash_type": 11}, "stash_type"),
        ("LpNormalization", [X], {"p": 3}, "`p`"),
        ("LRN", [X], {"size": 0}, "size"),
        ("LRN", [ones(3)], {"size": 1}, "rank"),
        ("MeanVarianceNormalization", [X], {}, "out of range"),
        ("RMSNormalization", [X, ones(2, 2, 6, 3)], {}, "broadcast"),
    ],
)
def test_refused(op, inputs, attributes, error):
    node(op, inputs, **{"opset": 23} | attributes).refused(error)
