"""The README's first command."""

import numpy as np
import onnx

from testing.cases import Case, onnxruntime_outputs, tenon

MODEL = "examples/digits/digits.onnx"
SEVEN = "examples/digits/seven.npy"


def test_reads_a_seven():
    lines = tenon("run", MODEL, "--input", f"image={SEVEN}", "--top", 3).stdout.splitlines()
    assert len(lines) == 4
    assert lines[1].split()[0] == "[0,7]"


def test_agrees_with_onnx_runtime_on_a_batch():
    images = np.random.default_rng(0).random((5, 1, 8, 8), np.float32)
    case = Case({"digits": onnx.load(MODEL)}, {"image": images})
    case.check(*onnxruntime_outputs(case), rtol=1e-4)
    assert not {"BatchNormalization", "Relu", "Mul", "Add"} & set(case.optimized_ops())
