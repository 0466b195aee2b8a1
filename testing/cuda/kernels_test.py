"""The CUDA kernels, on the emulator."""

import json

import numpy as np
import pytest

from testing.cases import Shapes, constant, node, tenon
from testing.cases.command import verify_on_emulator
from testing.conformance.suite import CANNOT_PASS_ROUNDED, FOLDERS
from testing.cuda import kernel_cases


def test_every_conformance_case_that_has_kernels_passes():
    passed = verify_on_emulator([each for each in FOLDERS if each.name not in CANNOT_PASS_ROUNDED])
    print(passed, "cases have CUDA kernels")
    assert passed >= 1000


@pytest.mark.parametrize("module", kernel_cases.MODULES)
def test_large_cases(tmp_path, module):
    folders = kernel_cases.lay_out(tmp_path, module)
    assert verify_on_emulator(folders, thorough=True) == len(folders)


def paths(case, folder):
    model = case.lay_out(folder, Shapes.FIXED, ()) / "model.onnx"
    command = "profile", model, "--device=cuda", "--runs=1", "--json"
    nodes = json.loads(tenon(*command, program="TENON_ON_HOST").stdout)["nodes"]
    return [each["path"] for each in nodes if each["op"].endswith(case.model.graph.node[0].op_type)]


@pytest.mark.parametrize(
    ("dtype", "size", "keys", "path"),
    [
        (np.float16, 64, 70, "tensor cores"),
        (np.float16, 80, 400, "tensor cores + split keys"),
        (np.float16, 12, 70, "general"),
        (np.float32, 8, 400, "general + split keys"),
    ],
)
def test_the_paths_of_attention(tmp_path, dtype, size, keys, path):
    case = node("Attention", [np.ones((1, 1, n, size), dtype) for n in (1, keys, keys)], opset=23)
    assert paths(case, tmp_path) == [path]


@pytest.mark.parametrize(
    ("dtype", "rows", "depth", "columns", "path"),
    [
        (np.float16, 1, 64, 16, "block-quantised GEMV"),
        (np.float32, 20, 64, 16, "block-quantised GEMV"),
        (np.float16, 20, 64, 16, "block-quantised GEMM, split depth"),
        (np.float16, 65, 64, 390, "block-quantised GEMM"),
        (np.float32, 65, 64, 16, "decoding GEMM"),
        (np.float16, 1, 61, 16, "decoding GEMV"),
    ],
)
def test_the_paths_of_four_bit_weights(tmp_path, dtype, rows, depth, columns, path):
    weights = constant(np.ones((columns, 2, 16), np.uint8)), constant(np.ones((columns, 2), dtype))
    inputs, sizes = [np.ones((rows, depth), dtype), *weights], {"K": depth, "N": columns}
    case = node("com.microsoft.MatMulNBits", inputs, opset=1, block_size=32, **sizes)
    assert paths(case, tmp_path) == [path]


@pytest.mark.parametrize(
    ("channels", "groups", "path"),
    [(32, 2, "int8 GEMM"), (3, 1, "int8 GEMM, byte loads"), (4, 4, "int8 depthwise")],
)
def test_the_paths_of_integer_convolutions(tmp_path, channels, groups, path):
    x, w = np.ones((1, 5, channels), np.uint8), np.ones((4, channels // groups, 3), np.int8)
    case = node("tenon.ChannelLastConvInteger", [x, constant(w)], opset=1, group=groups)
    assert paths(case, tmp_path) == [path]


@pytest.mark.parametrize("count", [1, 3, 700, 2100])
@pytest.mark.parametrize("reduction", ["none", "add", "mul"])
def test_a_scatter_applies_the_updates_for_one_position_in_their_order(reduction, count):
    random = np.random.default_rng(count)
    data, indices = np.ones((5, 2), np.float32), random.integers(-4, 0, (count, 1))
    updates = random.uniform(0.9, 1.1, (count, 2)).astype(np.float32)
    combine = {"none": lambda _, update: update, "add": np.add, "mul": np.multiply}[reduction]
    expected = data.copy()
    for (index,), update in zip(indices, updates, strict=True):
        expected[index] = combine(expected[index], update)
    for op, positions in {"ScatterND": indices, "ScatterElements": indices.repeat(2, 1)}.items():
        case = node(
            op, [data, positions, updates], opset=18, shapes=[Shapes.FIXED], reduction=reduction
        )
        case.check(expected, rtol=0, atol=0)
