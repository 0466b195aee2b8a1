import numpy as np
import pytest

from testing.cases import check_rewrite, parse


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


SLICE_ASSIGNMENT = """g (float[2, 5, 6, 2] x, float[n, 2, 3, 2] updates, int64[n, 1, 1] items,
    int64[2, 1] rows, int64[3] columns) => (y) <int64[1] last = {-1}, int64[2] inner = {2, 3}> {
    batch = Shape<end = 1>(items) grid = Concat<axis = 0>(batch, inner)
    i = Expand(items, grid) j = Expand(rows, grid) k = Expand(columns, grid)
    a = Unsqueeze(i, last) b = Unsqueeze(j, last) c = Unsqueeze(k, last)
    indices = Concat<axis = -1>(a, b, c) y = ScatterND(x, indices, updates) }"""


def slice_assignment(columns, batch=2):
    random = np.random.default_rng(0)
    return {
        "x": random.random((2, 5, 6, 2), np.float32),
        "updates": random.random((batch, 2, 3, 2), np.float32),
        "items": np.arange(batch)[::-1].reshape(-1, 1, 1),
        "rows": np.int64([[3], [-1]]),
        "columns": np.int64(columns),
    }


@pytest.mark.parametrize("batch", [0, 2])
def test_a_slice_is_assigned_without_its_tuples(batch):
    inputs = slice_assignment([5, 0, -4], batch)
    case = parse(SLICE_ASSIGNMENT, opset=18, **inputs)
    assert case.optimized_ops() == ["Shape", "Concat", "tenon.ScatterGrid"]
    y = inputs["x"].copy()
    y[inputs["items"], inputs["rows"], inputs["columns"]] = inputs["updates"]
    case.check(y)


def test_a_coordinate_is_out_of_range():
    case = parse(SLICE_ASSIGNMENT, opset=18, **slice_assignment([0, 6, 1]))
    case.refused("index 6 is out of range for axis 2")
