import numpy as np
import pytest

from testing.cases import check_rewrite, constant, parse, tenon

WEIGHTS = {"up": (40, 8, 1, 1), "b": (40,), "down": (8, 40, 1, 1), "c": (8,)}
START = "Transpose tenon.ChannelLastMaxPool"
FUSED = f"{START} tenon.ChannelLastBottleneck Transpose"


def block(shape, window, first="Relu", second="Relu", end="Identity(z)"):
    return f"""g (float[{shape}] x) => (y) {{
        pooled = MaxPool<kernel_shape = [1, 1]>(x)
        wide = Conv(pooled, up, b)
        first = {first}(wide)
        spread = Conv<group = 40, {window}>(first, w, b)
        second = {second}(spread)
        z = Conv(second, down, c)
        y = {end}
    }}"""


@pytest.mark.parametrize(
    ("shape", "kernel", "window"),
    [
        ("n, 8, 5, 6", (3, 3), "pads = [1, 1, 1, 1]"),
        ("1, 8, 61, 300", (3, 3), "pads = [1, 1, 1, 1]"),
        ("1, 8, 61, 300", (5, 5), 'auto_pad = "SAME_UPPER", strides = [2, 2]'),
        ("2, 8, 40, 300", (2, 4), "pads = [9, 0, 12, 1], dilations = [3, 1]"),
        ("1, 8, 70, 300", (1, 3), "strides = [4, 1]"),
    ],
)
def test_bands_of_any_window(shape, kernel, window):
    check_rewrite(block(shape, window), FUSED, tolerance=1e-4, w=(40, 1, *kernel), **WEIGHTS)


SMALL = ("2, 8, 30, 200", "pads = [1, 1, 1, 1]")


@pytest.mark.parametrize(
    ("graph", "ops"),
    [
        (block(*SMALL, end="Add(z, pooled)"), "tenon.ChannelLastBottleneck"),
        (block(*SMALL, "HardSwish", "HardSwish"), "tenon.ChannelLastBottleneck"),
        (block(*SMALL, "HardSwish"), "tenon.ChannelLastConv tenon.ChannelLastBottleneck"),
        (block(*SMALL, end="Relu(z)"), "tenon.ChannelLastBottleneck tenon.ChannelLastConv"),
    ],
)
def test_activations_and_residuals(graph, ops):
    check_rewrite(graph, f"{START} {ops} Transpose", tolerance=1e-4, w=(40, 1, 3, 3), **WEIGHTS)


@pytest.mark.parametrize("shape", [(1, 8, 61, 100), (3, 8, 9, 9)])
def test_any_number_of_threads_gives_the_bits_of_the_separate_layers(shape, tmp_path):
    random = np.random.default_rng(0)
    shapes = WEIGHTS | {"w": (40, 1, 3, 3)}
    weights = {
        name: constant(random.normal(size=each), np.float32) for name, each in shapes.items()
    }
    x = np.float32(random.normal(size=shape))
    case = parse(block(str(shape)[1:-1], SMALL[1], end="Add(z, pooled)"), opset=18, x=x, **weights)
    folder = case.lay_out(tmp_path / "case", "parsed", ())
    results = set()
    for option in ("--no-optimize", "--threads=1", "--threads=2", "--threads=5", "--threads=16"):
        given = f"--input=x={folder}/test_data_set_0/input_0.pb"
        tenon("run", folder / "model.onnx", given, option, "--output-dir", tmp_path)
        results.add((tmp_path / "y.npy").read_bytes())
    assert len(results) == 1
