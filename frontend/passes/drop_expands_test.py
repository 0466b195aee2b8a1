import pytest

from testing.cases import check_rewrite


@pytest.mark.parametrize(
    ("body", "ops"),
    [
        ("s = Shape(x) e = Expand(z, s) y = Div(x, e)", "Div"),
        ("s = Shape(x) e = Expand(z, s) y = Mul(e, x)", "Mul"),
        ("e = Expand(z, larger) y = Mul(e, x)", "Expand Mul"),
    ],
)
def test_factors(body, ops):
    constants = "int64[3] larger = {2, 3, 4}"
    graph = f"g (float[3, 4] x, float[3, 1] z) => (float[] y) <{constants}> {{ {body} }}"
    check_rewrite(graph, ops)


@pytest.mark.parametrize(
    ("columns", "attributes", "ops"),
    [
        (4, 'reduction = "add"', "ScatterND"),
        (4, "axis = -2", "ScatterND"),
        (4, 'axis = 1, reduction = "add"', "Expand ScatterElements"),
        (3, 'reduction = "add"', "Expand ScatterElements"),
    ],
)
def test_scattered_rows(columns, attributes, ops):
    # The random indices are -1, 0 or 1.
    inputs = f"float[3, 4] x, int64[2, 1] rows, float[2, {columns}] updates"
    body = (
        f"s = Shape(updates) e = Expand(rows, s) y = ScatterElements<{attributes}>(x, e, updates)"
    )
    check_rewrite(f"g ({inputs}) => (float[] y) {{ {body} }}", ops)
