import numpy as np
import pytest

from testing.cases import check_rewrite, constant, parse

CONSTANTS = """float[4] twice = {1, 1, 2, 2}, float[4] half = {1, 1, 0.5, 0.5},
    float[4] deeper = {1, 2, 2, 2}, int64[4] sizes = {2, 4, 6, 8}, int64[2] pixels = {8, 6}"""
FIRST = "Transpose<perm = [0, 3, 1, 2]>"


def graph(body, large="2, 6, 8, 2"):
    return f"""g (float[2, 3, 4, 4] small, float[{large}] large) => (float[] y) <{CONSTANTS}> {{
        x = {FIRST}(small) z = {FIRST}(large) {body} y = Transpose<perm = [0, 2, 3, 1]>(m) }}"""


@pytest.mark.parametrize(
    ("body", "weights", "ops"),
    [
        ("r = Resize(x, , twice) m = Conv(r, w, b)", [4, 1, 1], "Conv Resize"),
        ('r = Resize<mode = "cubic">(x, , , sizes) m = Conv(r, w, b)', [4, 1, 1], "Conv Resize"),
        ("r = Resize<axes = [3, 2]>(x, , , pixels) m = Conv(r, w)", [4, 1, 1], "Conv Resize"),
        (
            "r = Resize(x, , twice) c = Concat<axis = 1>(z, r) d = Conv(c, w, b) m = Relu(d)",
            [6, 1, 1],
            "Conv Resize Conv",
        ),
        (
            """r = Resize(x, , twice) s = Resize<mode = "linear">(x, , twice)
            c = Concat<axis = 1>(z, r, z, s) m = Conv(c, w, b)""",
            [12, 1, 1],
            "Conv Resize Conv Resize Add Concat Conv",
        ),
        ("r = Resize(x, , half) m = Conv(r, w)", [4, 1, 1], "Resize Conv"),
        ("r = Resize(x, , deeper) m = Conv(r, w)", [8, 1, 1], "Resize Conv"),
        ("r = Resize(x, , twice) m = Conv(r, w)", [4, 3, 1], "Resize Conv"),
        ("r = Resize(x, , twice) m = Conv<pads = [1, 0, 0, 0]>(r, w, b)", [4, 1, 1], "Resize Conv"),
        ("r = Resize(x, , twice) m = Conv<strides = [2, 1]>(r, w)", [4, 1, 1], "Resize Conv"),
    ],
)
def test_convolves_first(body, weights, ops):
    ops = ops.replace("Conv", "tenon.ChannelLastConv").replace("Resize", "tenon.Resample")
    check_rewrite(graph(body), ops, w=[3, *weights], b=[3])


@pytest.mark.parametrize(("weight", "bias"), [(np.inf, 0), (1, np.inf)])
def test_an_infinite_parameter_gives_no_nan(weight, bias):
    body = 'r = Resize<mode = "cubic">(x, , twice) m = Conv(r, w, b)'
    small, large = np.ones((2, 3, 4, 4), np.float32), np.ones((2, 6, 8, 2), np.float32)
    w = constant(np.full((3, 4, 1, 1), weight, np.float32))
    b = constant(np.full(3, bias, np.float32))
    case = parse(graph(body), opset=18, small=small, large=large, w=w, b=b)
    case.check(np.full((2, 6, 8, 3), np.inf, np.float32))


def test_parts_that_do_not_fit_are_refused():
    body = "r = Resize(x, , twice) c = Concat<axis = 1>(z, r) m = Conv(c, w)"
    small, large = np.ones((2, 3, 4, 4), np.float32), np.ones((2, 1, 8, 2), np.float32)
    w = constant(np.ones((3, 6, 1, 1), np.float32))
    parse(graph(body, "2, h, 8, 2"), opset=18, small=small, large=large, w=w).refused("cannot join")
