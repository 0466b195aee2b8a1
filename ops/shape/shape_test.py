import numpy as np
import pytest
from onnx import helper, numpy_helper

from testing.cases import Shapes, constant, node, parse


def numbers(*shape):
    return np.arange(np.prod(shape, dtype=int), dtype=np.float32).reshape(shape)


def ints(values):
    return np.array(values, np.int64)


def inferred(case):
    """The shape of the last node's output. What has no formula is "?"."""
    shape = case.inspect()["nodes"][-1]["outputs"][0]["shape"]
    return shape and ["?" if each is None or str(each)[0] == "?" else each for each in shape]


@pytest.mark.parametrize(
    ("op", "source", "target", "expected"),
    [
        ("Reshape", (10, 5, 4), [-1, 0], (40, 5)),
        ("tenon.ReverseReshape", (10, 5, 4), [-1, 0], (50, 4)),
        ("Reshape", (3, 2, 6), [0, -1, 4], (3, 3, 4)),
        ("tenon.ReverseReshape", (6, 4), [2, -1, 0], (2, 3, 4)),
        ("tenon.ReverseReshape", (2, 3, 4), [0, -1, 0], (2, 3, 4)),
        ("Reshape", (0, 3, 4), [0, -1], (0, 12)),
        ("tenon.ReverseReshape", (3, 4, 0), [-1, 0], (12, 0)),
        ("Reshape", (2, 0), [-1, 5], (0, 5)),
        ("Reshape", (1, 1), [], ()),
        ("Reshape", (), [1, -1], (1, 1)),
    ],
)
@pytest.mark.parametrize("given", [ints, lambda values: constant(ints(values))])
def test_reshape(op, source, target, expected, given):
    x = numbers(*source)
    node(op, [x, given(target)], opset=14).check(x.reshape(expected))


def test_allowzero_makes_zero_an_extent():
    x = numbers(0, 3, 4)
    node("Reshape", [x, [3, 4, 0]], opset=14, allowzero=1).check(numbers(3, 4, 0))
    node("Reshape", [x, [3, 4, 0]], opset=14).refused("cannot reshape")
    node("Reshape", [x, [0, -1]], opset=14, allowzero=1).refused("could be anything")


@pytest.mark.parametrize(
    ("op", "target", "message"),
    [
        ("Reshape", [-1, -1], "a single -1"),
        ("Reshape", [-2, 3], "no negative"),
        ("Reshape", [4, -1], "cannot reshape"),
        ("Reshape", [7], "cannot reshape"),
        ("Reshape", [2, 3, 0], "no extent"),
        ("tenon.ReverseReshape", [0, 2, 3], "no extent"),
        ("Reshape", [2**62 + 3, 2, 2**62 + 1], "too large"),
        ("Reshape", [[2, 3]], "rank 1"),
    ],
)
def test_reshape_refuses(op, target, message):
    node(op, [numbers(2, 3), target], opset=14).refused(message)


@pytest.mark.parametrize(
    ("op", "target", "expected"),
    [
        ("Reshape", [-1, 0], ["x0_0*x0_2", "x0_1"]),
        ("tenon.ReverseReshape", [-1, 0], ["x0_0*x0_1", "x0_2"]),
    ],
)
def test_reshape_of_symbols(op, target, expected):
    case = node(op, [numbers(10, 5, 4), constant(target)], opset=14, shapes=[Shapes.SYMBOLIC])
    assert inferred(case) == expected


@pytest.mark.parametrize(
    ("source", "order", "expected"),
    [
        ((2, 3, 4), [0, 2, 1], (2, 4, 3)),
        ((0, 5, 0), [0, 2, 1], (0, 5, 5)),
        ((0, 0, 5), [2, 1, 0], (5, 0, 5)),
        ((0, 2, 5), [0, 2, 1], (0, 5, 2)),
        ((2, 5, 0), [2, 3], (2, 0)),
        ((2, 5, 0), [3, 2], (0, 5)),
        ((2, 0, 5), [1, 3, 0], (2, 0, 2)),
        ((0, 5, 0), [4, 2], (0, 5)),
    ],
)
def test_what_follows_a_computed_reshape_sees_its_real_shape(source, order, expected):
    """`order` picks the target from the three extents, -1 and the product of the first two."""
    graph = """g (float[a,b,c] x) => (r, shape, size, filled)
        <int64[1] rest = {-1}, int64[1] first = {0}, int64[1] second = {1}> {
        s = Shape(x) a = Gather(s, first) b = Gather(s, second) ab = Mul(a, b)
        choices = Concat<axis = 0>(s, rest, ab) target = Gather(choices, order)
        r = Reshape(x, target) shape = Shape(r) last = Gather(shape, rest)
        size = Cast<to = 1>(last) filled = ConstantOfShape(shape)
    }"""
    x = numbers(*source)
    case = parse(graph, opset=18, x=x, order=constant(order))
    r = x.reshape(expected)
    case.check(r, ints(r.shape), np.float32(r.shape[-1:]), np.zeros_like(r))


def test_a_computed_reshape_is_described_by_its_target():
    graph = """g (float[a,b,c] x) => (y) <int64[3] order = {0, 2, 1}> {
        s = Shape(x) target = Gather(s, order) y = Reshape(x, target)
    }"""
    assert inferred(parse(graph, opset=18, x=numbers(2, 3, 4))) == ["a", "c", "b"]


def with_axes(op, x, axes, form, **options):
    if form == "attribute":
        return node(op, [x], opset=11, axes=axes, **options)
    return node(op, [x, constant(axes) if form == "constant" else axes], opset=13, **options)


@pytest.mark.parametrize("form", ["attribute", "constant", "input"])
@pytest.mark.parametrize(
    ("op", "source", "axes", "expected", "symbols"),
    [
        ("Squeeze", (1, 3, 1, 2), [-2], (1, 3, 2), ["x0_0", "x0_1", "x0_3"]),
        ("Squeeze", (1, 0, 1), [2, 0], (0,), ["x0_1"]),
        ("Unsqueeze", (2, 3), [-1, 2, -5], (1, 2, 1, 3, 1), [1, "x0_0", 1, "x0_1", 1]),
        ("Unsqueeze", (), [0], (1,), [1]),
    ],
)
def test_axes(op, source, axes, expected, symbols, form):
    x = numbers(*source)
    with_axes(op, x, axes, form).check(x.reshape(expected))
    if form != "input":
        assert inferred(with_axes(op, x, axes, form, shapes=[Shapes.SYMBOLIC])) == symbols


@pytest.mark.parametrize(("op", "rank"), [("Squeeze", 2), ("Unsqueeze", 6)])
def test_the_number_of_fed_axes_gives_the_rank(op, rank):
    graph = f"g (float[n,1,m,1] x, int64[2] axes) => (float[] y) {{ y = {op}(x, axes) }}"
    assert inferred(parse(graph, opset=13)) == ["?"] * rank


def test_squeeze_without_axes():
    x = numbers(1, 3, 1)
    case = node("Squeeze", [x], opset=13)
    case.check(x.reshape(3))
    assert inferred(case) == [3]
    assert inferred(node("Squeeze", [x], opset=13, shapes=[Shapes.SYMBOLIC])) is None


def test_empty_and_scalar_axes():
    x = numbers(1, 3)
    node("Squeeze", [x], opset=11, axes=[]).check(x.reshape(3))
    node("Squeeze", [x, ints([])], opset=13).check(x)
    node("Unsqueeze", [x, ints([])], opset=13).check(x)
    node("Unsqueeze", [x, ints(2)], opset=13).check(x.reshape(1, 3, 1))


@pytest.mark.parametrize("form", ["attribute", "input"])
@pytest.mark.parametrize(
    ("op", "axes", "message"),
    [
        ("Squeeze", [1], "not 1"),
        ("Squeeze", [2], "out of range"),
        ("Squeeze", [0, -2], "twice"),
        ("Squeeze", [0, 1, 2], "cannot drop 3 axes"),
        ("Unsqueeze", [-4], "out of range"),
        ("Unsqueeze", [3, -1], "twice"),
    ],
)
def test_bad_axes(op, axes, message, form):
    with_axes(op, numbers(1, 3), axes, form).refused(message)


@pytest.mark.parametrize(
    ("source", "axis", "expected"),
    [((2, 3, 4), 0, (1, 24)), ((2, 3, 4), -1, (6, 4)), ((2, 0, 4), 2, (0, 4)), ((), 0, (1, 1))],
)
def test_flatten(source, axis, expected):
    node("Flatten", [numbers(*source)], opset=13, axis=axis).check(numbers(*expected))


def test_flatten_refuses_an_axis_beyond_the_end():
    node("Flatten", [numbers(2, 3)], opset=13, axis=3).refused("out of range")


@pytest.mark.parametrize(("start", "end"), [(-2, None), (-9, 9), (2, 1), (-(2**63), -1)])
def test_shape_range(start, end):
    case = node("Shape", [numbers(2, 0, 4)], opset=15, start=start, end=end)
    case.check(ints([2, 0, 4][start:end]))


@pytest.mark.parametrize(
    ("name", "value", "dtype"),
    [
        ("value_int", -(2**63), np.int64),
        ("value_ints", [1, 2**53 + 1], np.int64),
        ("value_ints", [], np.int64),
        ("value_float", 0.25, np.float32),
        ("value_floats", [1.5, np.inf], np.float32),
        ("value_string", "a string too long to be stored inline", object),
        ("value_strings", ["", "榫"], object),
    ],
)
def test_constant(name, value, dtype):
    node("Constant", [], opset=12, **{name: value}).check(np.array(value, dtype))


def sparse_constant(values, indices):
    parts = (numpy_helper.from_array(each) for each in (values, ints(indices)))
    return node("Constant", [], opset=11, sparse_value=helper.make_sparse_tensor(*parts, [2, 3]))


@pytest.mark.parametrize("indices", [[1, 5], [[0, 1], [1, 2]]])
def test_sparse_constant(indices):
    sparse_constant(np.float32([7, 8]), indices).check(np.float32([[0, 7, 0], [0, 0, 8]]))
    texts = np.array([["", "a", ""], ["", "", "b"]], object)
    sparse_constant(np.array(["a", "b"], object), indices).check(texts)


@pytest.mark.parametrize("indices", [[1, 6], [-1, 2], [[0, 1], [0, 3]], [1]])
def test_sparse_constant_refuses_bad_indices(indices):
    sparse_constant(np.float32([7, 8]), indices).refused("ind(ex|ices)")


def test_constant_needs_one_value():
    node("Constant", [], opset=12).refused("exactly one")
    node("Constant", [], opset=12, value_int=1, value_float=1.0).refused("exactly one")


def test_constants_as_outputs():
    graph = """g (float[2,3] x) => (float[3] w, int64 k, int64[2] dims) {
        k = Constant<value_int = 7>()
        dims = Shape(x)
    }"""
    case = parse(graph, opset=17, x=numbers(2, 3), w=constant(numbers(3)))
    case.check(numbers(3), ints(7), ints([2, 3]))


@pytest.mark.parametrize(
    ("target", "shape", "symbols"),
    [
        ("Concat<axis = 0>(batch, steps, heads, rest)", (2, 5, 3, 4), ["batch", "steps", 3, 4]),
        ("Concat<axis = 0>(steps, rest, batch)", (5, 12, 2), ["steps", 12, "batch"]),
        ("Concat<axis = 0>(tokens, rest)", (10, 12), ["batch*steps", 12]),
        ("Unsqueeze(size, zero)", (120,), ["12*batch*steps"]),
    ],
)
def test_shape_arithmetic(target, shape, symbols):
    graph = f"""g (float[batch,steps,12] x) => (float[] y)
        <int64 first = {{0}}, int64[1] zero = {{0}}, int64[1] one = {{1}}, int64[1] two = {{2}},
         int64[1] heads = {{3}}, int64[1] rest = {{-1}}> {{
        dims = Shape(x)
        size = Size(x)
        scalar = Gather(dims, first)
        batch = Unsqueeze(scalar, zero)
        steps = Slice(dims, one, two)
        tokens = Mul(batch, steps)
        target = {target}
        y = Reshape(x, target)
    }}"""
    case = parse(graph, opset=14, x=numbers(2, 5, 12))
    case.check(numbers(*shape))
    assert inferred(case) == symbols


def test_a_computed_extent_that_turns_out_zero_copies():
    graph = """
        g (float[a, 4] x, float[b] other) => (int64[1] y) <int64[1] rest = {-1}> {
            b = Shape(other)
            target = Concat<axis = 0>(b, rest)
            reshaped = Reshape(x, target)
            rows = Shape<end = 1>(reshaped)
            y = Sub(rows, b)
        }"""
    parse(graph, opset=20, x=numbers(3, 4), other=numbers(0)).check(ints([3]))


def test_a_constant_that_no_axes_can_squeeze_to_a_scalar():
    node("Squeeze", [constant(np.float32([[1, 2, 3]])), np.int64([0, 1])], opset=13).refused(
        "axis 1"
    )
