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
        ("p = MatMul(x, w) r = Mul(p, high) s = Sigmoid(r) y = Mul(p, s)", ""),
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
        (f"r = Relu(c) y = {NORM.replace('(c', '(r')}", f"{CONV} Mul Add Transpose"),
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


@pytest.mark.parametrize("layer", ["MatMul(x, w)", "Conv(x, w)"])
@pytest.mark.parametrize(
    ("dtype", "x", "w", "scale"),
    [
        (np.float32, 1e-20, 1e30, 1e9),
        (np.float32, 1e30, 1e-30, 1e-20),
        (np.float32, 1e30, 1e-30, 1e-13),
        (np.float32, 1e38, 1e-43, 0.3),
        (np.float64, 1e-200, 1e305, 1e9),
        (np.float64, 1e300, 1e-300, 1e-20),
    ],
)
def test_a_factor_stays_outside_weights_that_it_would_take_out_of_range(layer, dtype, x, w, scale):
    shape = (1, 1, 2) if "Conv" in layer else (2, 1)
    x, w = np.array([x, 0], dtype), np.array([w, 1], dtype)
    expected = np.full((1,) * len(shape), x[0] * w[0] * dtype(scale))
    x = x.reshape(shape if "Conv" in layer else (1, 2))
    name = "float" if dtype == np.float32 else "double"
    graph = f"g ({name}{list(x.shape)} x) => (y) {{ p = {layer} y = Mul(p, s) }}"
    case = parse(graph, opset=18, x=x, w=constant(w.reshape(shape)), s=constant(scale, dtype))
    case.check(expected, atol=0)


def test_a_factor_stays_outside_a_bias_that_it_would_overflow():
    graph = "g (float[1,1] x) => (y) { p = Gemm(x, w, b) y = Mul(p, s) }"
    one, large = np.float32([[1]]), np.float32([2.0**120])
    weights = {"w": constant(one), "b": constant(large), "s": constant(1024, np.float32)}
    parse(graph, opset=18, x=-large[None], **weights).check(0 * one)


def test_activation_of_a_flattened_image():
    graph = """g (float[n, 2, 4, 4] x) => (float[] y) <int64[3] flat = {0, 3, -1}> {
        c = Conv(x, w) f = Reshape(c, flat) r = Relu(f) y = Transpose<perm = [0, 2, 1]>(r) }"""
    check_rewrite(graph, "Transpose tenon.ChannelLastConv Reshape", w=[3, 2, 3, 3])


@pytest.mark.parametrize(
    ("axis", "channels", "ops"), [(1, 8, "tenon.ScaledConcat"), (2, 4, "Concat Mul Add Relu")]
)
def test_batch_norm_of_a_concat(axis, channels, ops):
    graph = f"""g (float[n, 3, 4] x, float[n, 3, 4] z) => (float[] y) {{
        a = Transpose<perm = [0, 2, 1]>(x) b = Transpose<perm = [0, 2, 1]>(z)
        c = Concat<axis = {axis}>(a, b) m = BatchNormalization(c, scale, shift, mean, variance)
        r = Relu(m) y = Transpose<perm = [0, 2, 1]>(r) }}"""
    vectors = {name: [channels] for name in ("scale", "shift", "mean", "variance")}
    check_rewrite(graph, ops, **vectors)
