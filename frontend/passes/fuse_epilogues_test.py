import numpy as np
import pytest

from testing.cases import check_rewrite, constant, parse

CONV = "Transpose tenon.ChannelLastConv"
SAME = "Conv<pads = [1, 1, 1, 1], group = 2>"
BOUNDS = "float low = {-0.5}, float high = {0.75}"
NORM = "BatchNormalization(c, b, shift, mean, variance)"


@pytest.mark.parametrize(
    ("body", "ops"),
    [
        ("p = MatMul(x, w) y = Add(b, p)", ""),
        ("p = MatMul(x, w) s = Mul(p, b) t = Add(s, b) u = Add(t, x) y = Relu(u)", ""),
        ("p = Gemm<transB = 1>(x, w, b) s = Mul(b, p) y = Clip(s, low, high)", ""),
        ("p = Gemm(x, w) y = Clip(p, , high)", ""),
        ("p = MatMul(x, w) y = Gelu(p)", ""),
        (f"c = Gemm(x, w, b) y = {NORM}", ""),
        ('p = MatMul(x, w) y = Gelu<approximate = "tanh">(p)', ""),
        ("p = MatMul(x, w) y = LeakyRelu<alpha = 0.3>(p)", ""),
        ("p = MatMul(x, w) y = HardSwish(p)", ""),
        ("p = MatMul(x, w) s = Sigmoid(p) y = Mul(p, s)", ""),
        ("p = MatMul(x, w) r = Mul(p, high) s = Sigmoid(r) y = Mul(p, s)", "Swish"),
        ("p = MatMul(x, w) r = Relu(p) y = Clip(r, low, high)", "Clip"),
        ("p = MatMul(x, w) r = Relu(p) y = Add(r, b)", "Add"),
        ("p = MatMul(x, w) r = Add(p, x) y = Mul(r, b)", "Mul"),
        ("p = MatMul(x, w) y = Add(p, p)", "Add"),
        ("p = MatMul(x, w) r = Relu(p) y = Sub(r, p)", "Relu Sub"),
        ("p = MatMul(x, w) y = Add(p, column)", "Add"),
        ("p = MatMul(x, w) y = Mul(p, deeper)", "Mul"),
        ("p = MatMul(x, w) y = Add(p, row)", "Add"),
        ("p = MatMul(x, w) y = Clip(p, bound)", "Clip"),
    ],
)
def test_linear(body, ops):
    inputs = "float[4, 4] x, float[1, 4] row, float bound"
    check_rewrite(
        f"g ({inputs}) => (float[] y) <{BOUNDS}> {{ {body} }}",
        f"tenon.Linear {ops}".strip(),
        opset=20,
        **dict.fromkeys(["b", "shift", "mean", "variance"], (4,)),
        w=[4, 4],
        column=[4, 1],
        deeper=[1, 1, 4],
    )


@pytest.mark.parametrize("attribute", ["alpha = 2.0", "beta = 2.0", "transA = 1"])
def test_other_gemms_stay(attribute):
    graph = f"g (float[4, 4] x) => (float[] y) {{ y = Gemm<{attribute}>(x, w, b) }}"
    check_rewrite(graph, "Gemm", w=[4, 4], b=[4])


@pytest.mark.parametrize(
    ("tail", "ops"),
    [
        (
            f"n = {NORM} a = Relu(n) d = {SAME}(a, w) r = Add(a, d) y = Relu(r)",
            f"{CONV} tenon.ChannelLastConv Transpose",
        ),
        ("s = Mul(c, channels) t = Add(s, channels) y = Clip(t, low, high)", f"{CONV} Transpose"),
        (f"r = Relu(c) y = {NORM.replace('(c', '(r')}", f"{CONV} Transpose BatchNormalization"),
        # A vector broadcasts along the width, though it is as long as the channels.
        ("y = Add(c, b)", f"{CONV} Add Transpose"),
    ],
)
def test_conv(tail, ops):
    body = f"c = {SAME}(x, w) {tail}"
    check_rewrite(
        f"g (float[n, 4, 4, 4] x) => (float[] y) <{BOUNDS}> {{ {body} }}",
        ops,
        **dict.fromkeys(["b", "shift", "mean", "variance"], (4,)),
        w=[4, 2, 3, 3],
        channels=[4, 1, 1],
    )


@pytest.mark.parametrize("bounds", ["low", "low, high", ", high"])
def test_a_relu_before_a_clip_still_clips_at_zero(bounds):
    body = f"r = Relu(x) y = Clip(r, {bounds})"
    check_rewrite(f"g (float[32] x) => (float[32] y) <{BOUNDS}> {{ {body} }}", "Relu Clip")


def test_the_gate_of_a_swish_may_be_an_output():
    graph = "g (float[9] x) => (float[9] y, float[9] gate) { gate = Sigmoid(x) y = Mul(x, gate) }"
    check_rewrite(graph, "Sigmoid Mul")


def test_a_factor_that_would_overflow_the_weights_stays_outside():
    graph = "g (float[1,2] x) => (y) { p = MatMul(x, w) y = Mul(p, s) }"
    x, w = np.float32([[1, 0]]) / 2.0**70, np.full((2, 2), 2.0**70, np.float32)
    parse(graph, opset=18, x=x, w=constant(w), s=constant(w[0, 0])).check(w[:1])
