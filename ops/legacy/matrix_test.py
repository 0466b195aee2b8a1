"""Each operator against ONNX Runtime, and in the main domain, where files have it."""

import numpy as np
import pytest

from testing.cases import constant, node, onnxruntime_outputs
from testing.matrix import Matrix

matrix = Matrix(__file__)
IMAGES = (2, 3, 5, 6)
OPSET = 9
ATTRIBUTES = {
    "Affine": [{}, {"alpha": 0.5, "beta": -2.0}],
    "Crop": [{"border": [1, 2, 0, 1]}, {"border": [2, 0, 1, 0], "scale": [4, 3]}],
    "ImageScaler": [{"scale": 0.5, "bias": [1.0, -2.0, 0.25]}],
    "ParametricSoftplus": [{"alpha": 2.0, "beta": 0.5}],
    "Scale": [{"scale": 0.25}],
    "ScaledTanh": [{"alpha": 2.0, "beta": 0.5}],
    "ThresholdedRelu": [{}, {"alpha": -0.5}],
}


def trial(cell, inputs, names="T", **attributes):
    """ONNX Runtime has most of these only in float32. `names` are the outputs' types."""
    wide = [each.astype(np.float32) if each.dtype == cell.dtype("T") else each for each in inputs]
    attributes["outputs"] = len(names)
    outputs = onnxruntime_outputs(node(cell.op, wide, opset=OPSET, **attributes))
    expected = [each.astype(cell.dtype(name)) for each, name in zip(outputs, names, strict=True)]
    return cell.node(inputs, expected=expected, **attributes)


def exact(cell, shape):
    """Quarters, which every float holds."""
    return (cell.random.integers(-12, 13, shape) / 4).astype(cell.dtype("T"))


@matrix.recipe("Affine", "Crop", "ImageScaler", "Scale", "ThresholdedRelu")
def linear(cell):
    for attributes in ATTRIBUTES[cell.op]:
        yield trial(cell, [exact(cell, IMAGES)], **attributes)


@matrix.recipe("ParametricSoftplus", "ScaledTanh")
def curved(cell):
    x = cell.tensor("T", IMAGES)
    inner = x.astype(float) / 2
    y = 2 * (np.tanh(inner) if cell.op == "ScaledTanh" else np.logaddexp(0, inner))
    yield cell.node([x], expected=[y.astype(x.dtype)], **ATTRIBUTES[cell.op][0])


@matrix.recipe("DynamicSlice")
def dynamic_slice(cell):
    data = cell.tensor("T", IMAGES)
    bounds = [np.array(each, cell.dtype("Tind")) for each in ([1, -4], [9, -1], [1, 3])]
    yield cell.node([data, *bounds], expected=[data[:, 1:, :, -4:-1]])


@matrix.recipe("LayerNormalization")
def layer_normalization(cell):
    inputs = [cell.tensor("T", shape) for shape in (IMAGES, (5, 6), (5, 6))]
    x, scale, bias = (each.astype(float) for each in inputs)
    mean = x.mean((2, 3), keepdims=True)
    inverse = (x.var((2, 3), keepdims=True) + 0.25) ** -0.5
    y = ((x - mean) * inverse * scale + bias).astype(cell.dtype("T"))
    expected = [y, mean.astype(np.float32), inverse.astype(np.float32)]
    yield cell.node(inputs, outputs=3, expected=expected, axis=2, epsilon=0.25)


test_matrix = matrix.test()
X = np.random.default_rng(0).normal(size=IMAGES).astype(np.float32)


@pytest.mark.parametrize("op", ATTRIBUTES)
def test_in_the_main_domain(op):
    case = node(op, [X], opset=OPSET, **ATTRIBUTES[op][-1])
    case.check(*onnxruntime_outputs(case), atol=1e-6)


@pytest.mark.parametrize("opset", [11, 16])
def test_layer_normalization_before_the_standard_had_it(opset):
    case = node("LayerNormalization", [X, constant(X[0, 0, 0]), constant(X[1, 0, 0])], opset=opset)
    case.check(*onnxruntime_outputs(case), atol=1e-6)
    assert case.optimized_ops() == ["LayerNormalization"]


def test_what_does_not_fit_is_refused():
    node("Crop", [X], opset=OPSET, border=[0, 3, 0, 3]).refused("does not fit")
    node("Crop", [X], opset=OPSET, border=[0, 3, 0, 0], scale=[3, 3]).refused("does not fit")
    node("Crop", [X], opset=OPSET, border=[1]).refused("four values")
    node("ImageScaler", [X], opset=OPSET, bias=[1.0, 2.0]).refused("2 values for 3 channels")
