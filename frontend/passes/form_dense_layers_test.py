import ml_dtypes
import numpy as np
import pytest

from testing.cases import constant, parse


@pytest.mark.parametrize(
    ("name", "dtype"), [("float16", np.float16), ("bfloat16", ml_dtypes.bfloat16)]
)
def test_a_product_keeps_its_weights(name, dtype):
    random = np.random.default_rng(0)
    x, w, bias = (random.integers(-3, 4, each).astype(dtype) for each in [(3, 5), (70, 5), (70,)])
    graph = f"g ({name}[3, 5] x) => (y) {{ p = Gemm<transB = 1>(x, w, bias) y = Relu(p) }}"
    case = parse(graph, opset=18, x=x, w=constant(w), bias=constant(bias))
    assert case.optimized_ops() == ["Cast", "tenon.Linear", "Cast"]
    case.check(np.maximum(np.float32(x) @ np.float32(w).T + np.float32(bias), 0).astype(dtype))
