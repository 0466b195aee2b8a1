import pytest

from testing.cases import check_rewrite

CONSTANTS = """int64[5] packed = {0, 0, 3, 2, 4}, int64[1] zero = {0}, int64[1] one = {1},
    int64[1] two = {2}, int64[1] last = {-1}, int64[1] many = {9}, int64[3] ones = {1, 1, 1},
    int64 first = {0}, int64 second = {-2}, int64 third = {2}, int64[4] merged = {3, -1, 5, 4}"""
SQUEEZES = "q = Squeeze(a, zero) k = Squeeze(b, zero) v = Squeeze(c, zero)"
GATHERS = "q = Gather(t, first) k = Gather(t, second) v = Gather(t, third)"
PICKS = {
    "gathers": GATHERS,
    "split": f"a, b, c = Split(t, ones) {SQUEEZES}",
    "slices": f"""a = Slice(t, zero, one, zero) b = Slice(t, one, two, zero)
        c = Slice(t, last, many, zero) {SQUEEZES}""",
}


def graph(body, batch="n"):
    return f"""g (float[{batch}, 5, 8] x) => (float[] y) <{CONSTANTS}> {{
        p = MatMul(x, w) r = Reshape(p, packed)
        t = Transpose<perm = [2, 0, 3, 1, 4]>(r) {body} }}"""


@pytest.mark.parametrize("batch", ["n", 2])
@pytest.mark.parametrize("picks", PICKS.values(), ids=PICKS)
def test_attention_reads_what_the_layer_wrote(picks, batch):
    body = f"""{picks} u = Transpose<perm = [0, 1, 3, 2]>(k)
        s = MatMul(q, u) m = Softmax(s) y = MatMul(m, v)"""
    ops = "tenon.Linear Reshape Reshape Reshape tenon.PermutedAttention"
    check_rewrite(graph(body, batch), ops, w=[8, 24])


def test_with_the_batch_and_the_heads_merged():
    body = "m = Reshape(t, merged) q = Gather(m, third) k = Gather(m, first) y = Sub(q, k)"
    ops = "tenon.Linear Reshape Transpose Reshape Reshape Transpose Reshape Sub"
    check_rewrite(graph(body, 2), ops, w=[8, 24])


@pytest.mark.parametrize(
    ("body", "ops"),
    [
        ("y = Slice(t, zero, two, zero)", "Slice"),
        ("y = Gather<axis = 2>(t, first)", "Gather"),
        ("q = Gather(t, third) y = Add(q, t)", "Gather Add"),
    ],
)
def test_other_readers_keep_the_whole(body, ops):
    check_rewrite(graph(body), f"tenon.Linear Reshape Transpose {ops}", w=[8, 24])
