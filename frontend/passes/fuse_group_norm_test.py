import pytest

from testing.cases import check_rewrite

CONSTANTS = """float[2] ones = {1, 1}, float[2] zeros = {0, 0}, float[2] other = {1, 2},
    int64[3] groups = {0, 2, -1}, int64[3] joined = {1, 2, -1}"""
AFFINE = "m = Mul(r, scale) y = Add(m, bias)"
SPELLED_OUT = "Reshape InstanceNormalization Reshape"


@pytest.mark.parametrize(
    ("target", "operands", "tail", "ops"),
    [
        ("groups", "ones, zeros", AFFINE, "GroupNormalization"),
        ("groups", "ones, zeros", "y = Add(r, bias)", "GroupNormalization"),
        ("groups", "ones, zeros", "a = Add(r, bias) y = Mul(a, scale)", "GroupNormalization Mul"),
        ("groups", "ones, zeros", "y = Mul(r, row)", "GroupNormalization Mul"),
        ("groups", "other, zeros", "y = Identity(r)", SPELLED_OUT),
        ("groups", "ones, other", "y = Identity(r)", SPELLED_OUT),
        ("joined", "ones, zeros", "y = Identity(r)", SPELLED_OUT),
    ],
)
def test_group_norm(target, operands, tail, ops):
    graph = f"""g (float[2, 4, 3, 4] x) => (float[] y) <{CONSTANTS}> {{
        whole = Shape(x) g = Reshape(x, {target}) n = InstanceNormalization(g, {operands})
        r = Reshape(n, whole) {tail} }}"""
    check_rewrite(graph, ops, scale=[4, 1, 1], bias=[1, 4, 1, 1], row=[4])


def test_open_extents():
    graph = f"""g (float[n, 4, h, w] x) => (float[] y) <{CONSTANTS}> {{
        whole = Shape(x) g = Reshape(x, groups) n = InstanceNormalization(g, ones, zeros)
        r = Reshape(n, whole) {AFFINE} }}"""
    check_rewrite(graph, "GroupNormalization", scale=[4, 1, 1], bias=[4, 1, 1])
