import numpy as np
import pytest

from testing.cases import check_rewrite, parse

THERE = "Transpose<perm = [2, 0, 1]>"
BACK = "Transpose<perm = [1, 2, 0]>"


@pytest.mark.parametrize(
    ("body", "ops"),
    [
        (f"y = {BACK}(t)", ""),
        (f"y = {THERE}(t)", "Transpose"),
        (f"s = Sigmoid(t) m = Add(s, t) y = {BACK}(m)", "Sigmoid Add"),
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
    ops = f"Transpose {conv} ReduceMean {conv} Mul tenon.ChannelLastMaxPool Transpose"
    check_rewrite(graph, ops, wide=[4, 2, 3, 3], point=[4, 4, 1, 1])


def test_the_bounds_of_a_clip_keep_their_rank():
    graph = f"g (float[1, 1, 1] x) => (float[] y) {{ t = {THERE}(x) y = Clip(t, low) }}"
    check_rewrite(graph, "Clip Transpose", low=[1])


@pytest.mark.parametrize(
    ("body", "ops"),
    [
        ("m = Pad(t, pads)", "Pad"),
        ('m = Pad<mode = "edge">(t, ends, , axes)', "Pad"),
        ("m = Slice(t, starts, stops)", "Slice"),
        ("m = Slice(t, starts, stops, axes)", "Slice"),
        ("a, b = Split<axis = -1, num_outputs = 2>(t) m = Sub(a, b)", "Split Sub"),
        ("m = Resize(t, , scales)", "tenon.Resample"),
        ("m = Resize<axes = [2, 0]>(t, , , stops)", "tenon.Resample"),
        (
            "q = QuantizeLinear(t, step) m = DequantizeLinear(q, step)",
            "QuantizeLinear DequantizeLinear",
        ),
        (
            "q, s, z = DynamicQuantizeLinear(t) m = DequantizeLinear(q, s, z)",
            "DynamicQuantizeLinear DequantizeLinear",
        ),
        (
            "q = QuantizeLinear<axis = 2>(t, steps) m = Cast<to = 1>(q)",
            "Transpose QuantizeLinear Cast Transpose",
        ),
    ],
)
def test_axes_are_renumbered(body, ops):
    constants = """
        int64[6] pads = {0, 1, 2, 3, 0, 1}, int64[4] ends = {1, 2, 0, 3}, int64[2] axes = {-1, 0},
        int64[2] starts = {1, 0}, int64[2] stops = {3, 2}, float[3] scales = {1, 2, 3},
        float step = {0.25}, float[4] steps = {0.25, 0.5, 1, 2}"""
    body = f"t = {THERE}(x) {body} y = {BACK}(m)"
    check_rewrite(f"g (float[n, 4, 5] x) => (float[] y) <{constants}> {{ {body} }}", ops)


def test_a_growing_cache_is_not_transposed():
    body = f"t = {THERE}(x) present = Concat<axis = 0>(past, t) y = {BACK}(present)"
    graph = (
        f"g (float[3, 4, 1] x, float[n, 3, 4] past) => (float[] y, float[] present) {{ {body} }}"
    )
    check_rewrite(graph, "Transpose Concat Transpose")


FIRST = "Transpose<perm = [0, 3, 1, 2]>"
LAST = "Transpose<perm = [0, 2, 3, 1]>"
MOVED = "Reshape Transpose Reshape"
SWAP = "Transpose<perm = [0, 2, 1]>"


def reshape(name, source, *extents):
    listed = ", ".join(map(str, extents))
    return f"{name}_to = Constant<value_ints = [{listed}]>() {name} = Reshape({source}, {name}_to)"


FLAT = reshape("f", "t", 0, 6, -1)
SHUFFLED = f"""{reshape("a", "t", 0, 2, 3, 4, 2)} b = Transpose<perm = [0, 2, 1, 3, 4]>(a)
    {reshape("c", "b", 0, 6, 4, 2)}"""


@pytest.mark.parametrize("batch", ["n", "1"])
@pytest.mark.parametrize(
    ("body", "ops"),
    [
        (f"{FLAT} y = {SWAP}(f)", "Reshape"),
        (
            f"{FLAT} g = Relu(f) {reshape('h', 'g', 0, 6, 2, 4)} y = {LAST}(h)",
            "Reshape Relu Reshape",
        ),
        (f"{FLAT} {reshape('h', 'f', 0, 6, 4, 2)} y = {LAST}(h)", ""),
        (f"{SHUFFLED} y = {LAST}(c)", MOVED),
        (f"{SHUFFLED} d = Relu(c) y = {LAST}(d)", "Reshape Transpose Reshape Relu"),
        (f"{reshape('h', 't', 0, 6, 1, 8)} y = {LAST}(h)", "Reshape"),
        (f"{FLAT} g = {SWAP}(f) y = MatMul(g, f)", "Reshape tenon.PermutedMatMul"),
        # [6,4] and [4,6] have no factors in common.
        (f"{reshape('h', 't', 0, 4, 6, 2)} y = {LAST}(h)", "Transpose Reshape Transpose"),
        # It would be needed for the Softmax all the same.
        (
            f"{FLAT} s = Softmax(f) g = Add(f, s) y = {SWAP}(g)",
            "Transpose Reshape Softmax Add Transpose",
        ),
        ("y = Flatten(t)", "Transpose Flatten"),
    ],
)
def test_passes_views(body, ops, batch):
    check_rewrite(f"g (float[{batch}, 4, 2, 6] x) => (float[] y) {{ t = {FIRST}(x) {body} }}", ops)


def test_heads_become_a_part_of_the_batch():
    body = f"t = {FIRST}(x) {reshape('h', 't', -1, 3, 4, 2)} y = {LAST}(h)"
    check_rewrite(f"g (float[n, 4, 2, 6] x) => (float[] y) {{ {body} }}", MOVED)


TOKENS_AND_BACK = f"""g (float[n, h, w, 6] x) => (float[] y) {{
    t = {FIRST}(x) whole = Shape(t) {FLAT} tokens = {SWAP}(f) s = Softmax(tokens)
    g = {SWAP}(s) image = Reshape(g, whole) y = {LAST}(image) }}"""


@pytest.mark.parametrize("shape", [(2, 3, 5, 6), (1, 1, 4, 6), (0, 3, 5, 6)])
def test_open_extents_come_from_shapes(shape):
    x = np.random.default_rng(0).random(shape, np.float32)
    case = parse(TOKENS_AND_BACK, opset=18, x=x)
    assert "Transpose" not in case.optimized_ops()
    case.check(np.exp(x) / np.exp(x).sum(-1, keepdims=True))


COMPUTED_EXTENTS = f"""g (float[n, h, w, 6] x, int64[1] pixels) => (float[] y)
    <int64[1] six = {{6}}> {{
    t = {FIRST}(x) batch = Shape<end = 1>(x) target = Concat<axis = 0>(batch, six, pixels)
    f = Reshape<allowzero = 1>(t, target) y = {SWAP}(f) }}"""


def test_an_extent_that_only_the_run_knows():
    x = np.random.default_rng(0).random((2, 3, 5, 6), np.float32)
    case = parse(COMPUTED_EXTENTS, opset=18, x=x, pixels=np.int64([15]))
    assert "Transpose" not in case.optimized_ops()
    case.check(x.reshape(2, 15, 6))
    parse(COMPUTED_EXTENTS, opset=18, x=x, pixels=np.int64([14])).refused("cannot reshape")


def test_a_small_operand_does_not_transpose_a_large_one():
    body = f"t = {THERE}(row) m = Add(t, x) r = Add(m, x) y = {BACK}(r)"
    graph = f"g (float[3, 4, 5] x, float[1, 5, 3] row) => (float[] y) {{ {body} }}"
    check_rewrite(graph, "Transpose Add Add Transpose")
