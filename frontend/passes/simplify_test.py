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
