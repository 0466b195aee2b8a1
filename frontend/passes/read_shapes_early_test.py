import pytest

from testing.cases import check_rewrite


@pytest.mark.parametrize(
    ("body", "ops"),
    [
        ("b = Transpose(x)", "Shape Gather Concat"),
        ("a = Slice(x, one, three, one) b = Relu(a)", "Shape Gather Concat"),
        ("b = Tile(x, twice)", "Shape Gather Mul Concat"),
        # Its first extent is no multiple of the input's.
        ("b = Slice(x, one, three)", "Slice Shape"),
        ("b = NonZero(x)", "NonZero Shape"),
    ],
)
def test_only_the_shape_is_read(body, ops):
    constants = "int64[1] one = {1}, int64[1] three = {3}, int64[2] twice = {2, 2}"
    check_rewrite(f"g (float[n, 4] x) => (int64[] y) <{constants}> {{ {body} y = Shape(b) }}", ops)


def test_a_value_that_is_computed_anyway_keeps_its_shape():
    graph = "g (float[n, 4] x) => (int64[] y, float[] b) { b = Relu(x) y = Shape(b) }"
    check_rewrite(graph, "Relu Shape")
