"""MatMulNBits on the CPU, against ONNX Runtime's exact and int8 kernels."""

import numpy as np
import pytest

from testing.cases import constant, node, onnxruntime_outputs


@pytest.mark.parametrize("source", [constant, np.asarray])
@pytest.mark.parametrize("level", [0, 3, 4])
@pytest.mark.parametrize(("rows", "block"), [(1, 32), (9, 32), (2, 128)])
def test_only_level_4_rounds_the_input(rows, block, level, source):
    random = np.random.default_rng(0)
    x, scales = (np.float32(random.uniform(-1, 1, n)) for n in [(rows, 256), (40, 256 // block)])
    codes = random.integers(0, 256, (40, 256 // block, block // 2), np.uint8)

    def case(level, source=constant):
        inputs = [x, source(codes), source(scales)]
        options = {"K": 256, "N": 40, "block_size": block, "weight_prepacked": 0}
        return node("com.microsoft.MatMulNBits", inputs, opset=1, accuracy_level=level, **options)

    [exact], [rounded] = onnxruntime_outputs(case(0)), onnxruntime_outputs(case(4))
    assert np.abs(exact - rounded).max() > 1e-2
    case(level, source).check(rounded if level == 4 else exact, rtol=0, atol=2e-4)
