import numpy as np
import pytest

from testing.cases import check_rewrite, parse

NORM = "tenon.ChannelLastGroupNorm"
MOVE = "Reshape Transpose Reshape"


def channel_last(inputs, body):
    return f"""g ({inputs}) => (float[] y) {{
        t = Transpose<perm = [0, 3, 1, 2]>(x) {body} y = Transpose<perm = [0, 2, 3, 1]>(m) }}"""


@pytest.mark.parametrize(
    ("body", "ops"),
    [
        ("m = InstanceNormalization<epsilon = 0.5>(t, scale, bias)", NORM),
        ("n = GroupNormalization<num_groups = 2>(t, scale, bias) m = Relu(n)", NORM),
        ("m = GroupNormalization<num_groups = 1>(t, scale, bias)", NORM),
        ("n = InstanceNormalization(t, scale, bias) s = Sigmoid(n) m = Mul(n, s)", NORM),
        ("m = DepthToSpace<blocksize = 2>(t)", MOVE),
        ('m = DepthToSpace<blocksize = 2, mode = "CRD">(t)', MOVE),
        ("m = SpaceToDepth<blocksize = 2>(t)", MOVE),
    ],
)
def test_stays_channel_last(body, ops):
    graph = channel_last("float[n, 4, 6, 20] x", body)
    check_rewrite(graph, ops, opset=21, scale=[20], bias=[20])


@pytest.mark.parametrize("group", [1, 2])
def test_pixel_shuffle_of_a_convolution(group):
    body = f"""c = Conv<group = {group}>(t, w, b)
        m = DepthToSpace<blocksize = 2, mode = "CRD">(c)"""
    graph = channel_last("float[n, 4, 6, 2] x", body)
    check_rewrite(graph, f"tenon.ChannelLastConv {MOVE}", w=[36, 2 // group, 3, 3], b=[36])


def test_depth_to_space_with_open_extents():
    x = np.arange(120, dtype=np.float32).reshape(1, 3, 5, 8)
    graph = channel_last("float[n, h, w, 8] x", "m = DepthToSpace<blocksize = 2>(t)")
    case = parse(graph, opset=18, x=x)
    assert case.optimized_ops().count("Transpose") == 1
    case.check(x.reshape(1, 3, 5, 2, 2, 2).transpose(0, 1, 3, 2, 4, 5).reshape(1, 6, 10, 2))


@pytest.mark.parametrize("padding", ["zeros", "border", "reflection"])
@pytest.mark.parametrize("aligns", [0, 1])
def test_grid_sample(padding, aligns):
    body = f'm = GridSample<padding_mode = "{padding}", align_corners = {aligns}>(t, grid)'
    graph = channel_last("float[n, 4, 6, 165] x, float[n, 5, 7, 2] grid", body)
    check_rewrite(graph, "tenon.ChannelLastGridSample", opset=20)


def test_a_channel_first_network_stays_so():
    graph = "g (float[n, 4, 6] x) => (float[] y) { y = InstanceNormalization(x, scale, bias) }"
    check_rewrite(graph, "InstanceNormalization", scale=[4], bias=[4])


def test_group_norm_of_many_bands_with_a_large_mean():
    random = np.random.default_rng(0)
    x = np.float32(random.normal(size=(2, 31, 23, 6)) + 9000 + np.arange(31).reshape(-1, 1, 1))
    scale, bias = random.random((2, 6), np.float32)
    body = "m = GroupNormalization<num_groups = 2>(t, scale, bias)"
    graph = channel_last("float[2, 31, 23, 6] x, float[6] scale, float[6] bias", body)
    case = parse(graph, opset=21, x=x, scale=scale, bias=bias)
    assert case.optimized_ops() == [NORM]
    groups = np.float64(x).reshape(2, -1, 2, 3)
    groups -= groups.mean((1, 3), keepdims=True)
    groups /= np.sqrt(groups.var((1, 3), keepdims=True) + 1e-5)
    case.check(np.float32(groups.reshape(x.shape) * scale + bias), atol=2e-6)


def test_a_concat_of_many_values_stays_channel_last():
    parts = ", ".join(f"p{i}" for i in range(70))
    body = " ".join(f"p{i} = LeakyRelu<alpha = {i + 2}.0>(t)" for i in range(70))
    body += f" c = Concat<axis = 1>({parts}) m = InstanceNormalization(c, scale, bias)"
    ops = f"{'LeakyRelu ' * 70}Concat {NORM}"
    check_rewrite(channel_last("float[n, 2, 3, 2] x", body), ops, scale=[140], bias=[140])
