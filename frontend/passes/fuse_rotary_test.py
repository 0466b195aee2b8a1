import pytest

from testing.cases import check_rewrite

SPELLED = "Slice Slice Neg Concat Mul Mul Add"


@pytest.mark.parametrize(
    ("first", "second", "angles", "ops"),
    [
        ("zero, four, last", "four, far, last", "n, 1, 5, 8", "tenon.RotateHalves"),
        ("zero, four, last, one", "four, far, last", "8", "tenon.RotateHalves"),
        ("zero, four, last", "four, far, last", "5, 1", SPELLED),
        ("four, far, last", "zero, four, last", "5, 8", SPELLED),
        ("zero, far, last, two", "four, far, last", "5, 8", SPELLED),
    ],
)
def test_rotary(first, second, angles, ops):
    check_rewrite(rotary("float", first, second, angles), ops)


def test_rotary_of_16_bit_floats():
    graph = rotary("float16", "zero, four, last", "four, far, last", "5, 8")
    check_rewrite(graph, "Cast Cast Cast tenon.RotateHalves Cast", tolerance=2e-3)


def rotary(kind, first, second, angles):
    return f"""g ({kind}[n, 2, 5, 8] x, {kind}[{angles}] cos, {kind}[{angles}] sin) => (y) <
        int64[1] zero = {{0}}, int64[1] one = {{1}}, int64[1] two = {{2}}, int64[1] four = {{4}},
        int64[1] far = {{999}}, int64[1] last = {{-1}}> {{
        a = Slice(x, {first}) b = Slice(x, {second}) c = Neg(b) t = Concat<axis = -1>(c, a)
        p = Mul(x, cos) q = Mul(t, sin) y = Add(p, q) }}"""
