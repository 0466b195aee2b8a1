import pytest

from testing.cases import check_rewrite

SAMPLE = "tenon.ChannelLastGridSample"
FUSED = f"Slice {SAMPLE} Slice {SAMPLE} Add Squeeze"
STACKED = """c = Unsqueeze(a, three) d = Unsqueeze(b, three) e = Concat<axis = -2>(c, d)
    s = Reshape(e, flat)"""
INTERLEAVED = """c = Unsqueeze(a, last) d = Unsqueeze(b, last) e = Concat<axis = -1>(c, d)
    s = Reshape(e, flat)"""
JOINED = "s = Concat<axis = -1>(a, b)"


@pytest.mark.parametrize(
    ("join", "weights", "axis", "ops"),
    [
        (STACKED, "2, 1, 5, 6", "last", FUSED),
        (JOINED, "2, 1, 5, 6", "three", FUSED),
        ("s = Identity(a)", "2, 1, 5, 3", "last", f"Slice {SAMPLE} Squeeze"),
        (JOINED, "2, 8, 5, 6", "last", f"{SAMPLE} {SAMPLE} Concat Transpose Mul ReduceSum"),
        (JOINED, "2, 1, 5, 6", "two", f"{SAMPLE} {SAMPLE} Concat Transpose Mul ReduceSum"),
        (
            INTERLEAVED,
            "2, 1, 5, 6",
            "last",
            f"{SAMPLE} {SAMPLE} Reshape Reshape Concat Reshape Transpose Mul ReduceSum",
        ),
    ],
)
def test_deformable_attention(join, weights, axis, ops):
    graph = f"""g (float[2, 4, 6, 8] fine, float[2, 2, 3, 8] coarse, float[2, 5, 3, 2] near,
        float[2, 5, 3, 2] far, float[{weights}] w) => (float[] y)
        <int64[1] two = {{2}}, int64[1] three = {{3}}, int64[1] last = {{-1}},
        int64[4] flat = {{2, 8, 5, 6}}> {{
        u = Transpose<perm = [0, 3, 1, 2]>(fine) v = Transpose<perm = [0, 3, 1, 2]>(coarse)
        a = GridSample(u, near) b = GridSample<padding_mode = "border">(v, far) {join}
        m = Mul(s, w) r = ReduceSum<keepdims = 0>(m, {axis})
        y = Transpose<perm = [0, 2, 1]>(r) }}"""
    check_rewrite(graph, ops, opset=20)
