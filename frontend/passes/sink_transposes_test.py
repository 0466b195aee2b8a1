import pytest

from testing.cases import check_rewrite

THERE = "Transpose<perm = [2, 0, 1]>"
BACK = "Transpose<perm = [1, 2, 0]>"


@pytest.mark.parametrize(
    ("body", "ops"),
    [
        (f"y = {BACK}(t)", ""),
        (f"y = {THERE}(t)", "Transpose"),
        (f"s = Sigmoid(t) m = Mul(s, t) y = {BACK}(m)", "Sigmoid Mul"),
        (f"m = Mul(t, row) y = {BACK}(m)", "Mul"),
        (f"m = Add(t, z) y = {BACK}(m)", "Transpose Add"),
        (f"c = Concat<axis = -3>(t, t) y = {BACK}(c)", "Concat"),
        (f"r = ReduceMean<axes = [-1, 0]>(t) m = Mul(r, t) y = {BACK}(m)", "ReduceMean Mul"),
        ("y = ReduceMax<axes = [0], keepdims = 0>(t)", "ReduceMax"),
        ("y = ReduceMax<axes = [1], keepdims = 0>(t)", "ReduceMax Transpose"),
        # With nothing to cancel against, it must not multiply.
        ("y = Add(t, z)", "Transpose Add"),
        (f"s = Softmax(t) y = {BACK}(s)", "Transpose Softmax Transpose"),
    ],
)
def test_sinks(body, ops):
    inputs = "float[n, 4, 5] x, float[5, n, 4] z"
    check_rewrite(
        f"g ({inputs}) => (float[] y) {{ t = {THERE}(x) {body} }}", ops, opset=13, row=[4]
    )


def test_a_network_stays_channel_last():
    graph = """
        g (float[n, 2, 6, 6] x) => (float[] y) {
            a = Conv(x, wide)
            squeezed = GlobalAveragePool(a)
            excited = Conv(squeezed, point)
            gate = Sigmoid(excited)
            gated = Mul(a, gate)
            y = MaxPool<kernel_shape = [2, 2]>(gated)
        }"""
    conv = "tenon.ChannelLastConv"
    ops = f"Transpose {conv} ReduceMean {conv} Sigmoid Mul tenon.ChannelLastMaxPool Transpose"
    check_rewrite(graph, ops, wide=[4, 2, 3, 3], point=[4, 4, 1, 1])


def test_the_bounds_of_a_clip_keep_their_rank():
    graph = f"g (float[1, 1, 1] x) => (float[] y) {{ t = {THERE}(x) y = Clip(t, low) }}"
    check_rewrite(graph, "Clip Transpose", low=[1])
