import pytest

from testing.cases import check_rewrite

SHAPE_FROM_INPUT = """
    rows = Shape<end = 1>(%s)
    rest = Constant<value_ints = [2, 2]>()
    target = Concat<axis = 0>(rows, rest)
    y = Reshape(x, target)
"""


@pytest.mark.parametrize(
    ("body", "ops"),
    [
        ("a = Identity(x) b = Cast<to = 1>(a) y = Relu(b)", "Relu"),
        ("y = Identity(x)", ""),
        ("a = Flatten(x) y = Relu(a)", "Relu"),
        ("a = Concat<axis = 1>(x) y = Relu(a)", "Relu"),
        ("a = Cast<to = 6>(x) y = Cast<to = 1>(a)", "Cast Cast"),
        (SHAPE_FROM_INPUT % "x", "Reshape"),
        # Inputs that share a dimension's name are not trusted to agree.
        (SHAPE_FROM_INPUT % "z", "Shape Concat Reshape"),
        ("c = Constant<value = float[1, 1, 1] {2}>() y = Mul(x, c)", "Mul"),
    ],
)
def test_simplify(body, ops):
    check_rewrite(f"g (float[n, 4] x, float[n] z) => (float[] y) {{ {body} }}", ops)


@pytest.mark.parametrize(
    ("body", "ops"),
    [
        ("a = Slice(x, zero, many, one)", ""),
        ("a = Slice(x, last, least, one, last)", "Slice"),
        ("a = Slice(x, one, many, one)", "Slice"),
        ("a = Pad(x, none)", ""),
        ("a = Pad(x, shift)", "Pad"),
        ("a = Split<num_outputs = 1>(x)", ""),
        ('s = Shape(x) a = Resize<mode = "linear">(x, , , s)', ""),
        ('a = Resize<mode = "linear">(x, , wider)', "tenon.Resample"),
        ("a = PRelu(x, slope)", "LeakyRelu"),
        ("a = PRelu(x, slopes)", "PRelu"),
    ],
)
def test_copies_and_single_slopes(body, ops):
    constants = """int64[1] zero = {0}, int64[1] one = {1}, int64[1] many = {9},
        int64[1] last = {-1}, int64[1] least = {-9}, int64[4] none = {0, 0, 0, 0},
        int64[4] shift = {0, 1, 0, -1}, float[2] wider = {1, 2}"""
    graph = f"g (float[n, 4] x) => (float[] y) <{constants}> {{ {body} y = Softmax(a) }}"
    check_rewrite(graph, f"{ops} Softmax".strip(), slope=[1], slopes=[4])
