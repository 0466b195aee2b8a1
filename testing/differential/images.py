"""The blocks of convolutional networks. Each takes and gives an image, with its shape."""

import numpy as np

from testing.differential.activations import ACTIVATIONS, activate
from testing.differential.builder import Shape, Term
from testing.differential.sequences import normalize

CHANNELS = (2, 3, 8, 16, 19, 32, 40)


def _convolve(
    x: Term, shape: Shape, filters: int, size: int = 1, stride: int = 1, groups: int = 1
) -> tuple[Term, Shape]:
    graph = x.graph
    batch, channels, *extents = shape
    dilation = 2 if graph.spoils() else 1
    depth = channels // groups
    y = x.op(
        "Conv",
        graph.weights(filters, depth, size, size, depth=depth * size * size),
        graph.weights(filters) if graph.chance(0.7) else None,
        pads=[size // 2 * dilation] * 4,
        strides=[stride] * 2,
        dilations=[dilation] * 2,
        group=groups,
    )
    return y, (batch, filters, *((each - 1) // stride + 1 for each in extents))


def layer(x: Term, shape: Shape) -> tuple[Term, Shape]:
    graph = x.graph
    filters = graph.pick(shape[1], *CHANNELS)
    groups = 2 if shape[1] % 2 == filters % 2 == 0 and graph.chance(0.2) else 1
    y, result = _convolve(x, shape, filters, graph.pick(1, 3, 3), graph.pick(1, 1, 2), groups)
    if graph.chance(0.3):
        scale, bias, mean = (graph.weights(filters) for _ in range(3))
        variance = graph.constant(graph.uniform([filters], 0.5, 2))
        y = y.op("BatchNormalization", scale, bias, mean, variance)
    if graph.chance(0.2):
        y = y * graph.weights(*graph.pick((filters, 1, 1), (result[3],)))
    if result == shape:
        y = y + x
    return activate(y), result


def wide(x: Term, shape: Shape) -> tuple[Term, Shape]:
    """With enough channels for Winograd's method."""
    y, result = _convolve(x, shape, x.graph.pick(32, 48))
    return _convolve(y.op("Relu") if x.graph.chance(0.5) else y, result, 32, 3)


def bottleneck(x: Term, shape: Shape) -> tuple[Term, Shape]:
    graph = x.graph
    activation = graph.pick(*ACTIVATIONS)
    y, result = x, shape
    if graph.chance(0.7):
        y, result = _convolve(y, result, shape[1] * graph.pick(2, 3))
        y = activation(y)
    wide = result[1]
    y, result = _convolve(y, result, wide, graph.pick(3, 5), graph.pick(1, 1, 2), wide)
    y = activate(y) if graph.spoils() else activation(y)
    if graph.chance(0.4):
        y, result = excite(y, result)
    y, result = _convolve(y, result, graph.pick(shape[1], 8))
    return y + x if result == shape else y, result


def excite(x: Term, shape: Shape) -> tuple[Term, Shape]:
    graph = x.graph
    mean = x.op("GlobalAveragePool") if graph.chance(0.5) else x.op("ReduceMean", [2, 3])
    narrow, squeezed = _convolve(mean, (*shape[:2], 1, 1), 4)
    gate, _ = _convolve(narrow.op("Relu"), squeezed, 1 if graph.spoils() else shape[1])
    return x * gate.op(graph.pick("Sigmoid", "HardSigmoid")), shape


def branches(x: Term, shape: Shape) -> tuple[Term, Shape]:
    graph = x.graph
    axis = graph.pick(1, 1, 1, 2, 0)
    third = graph.pick(2, 16)
    parts = [activate(_convolve(x, shape, 3 * third, size)[0]) for size in (1, 3)]
    first, second = graph.op_with_outputs("Split", 2, parts[0], [third, 2 * third], axis=1)
    parts[0] = graph.op("Concat", second, first.op("Tanh"), axis=1)
    result = [shape[0], 3 * third, *shape[2:]]
    result[axis] *= 2
    return _convolve(graph.op("Concat", *parts, axis=axis), tuple(result), 8, graph.pick(1, 1, 3))


def resample(x: Term, shape: Shape) -> tuple[Term, Shape]:
    graph = x.graph
    batch, channels, height, width = shape
    match graph.pick("pool", "pad", "slice", "resize"):
        case "pool":
            # ONNX Runtime's MaxPool loses NaNs, and PyTorch's keeps them.
            pool = "MaxPool" if graph.chance(0.5) and not graph.has_infinities else "AveragePool"
            return x.op(pool, kernel_shape=[3, 3], pads=[1] * 4), shape
        case "pad":
            return x.op("Pad", [0, 0, 1, 0, 0, 0, 0, 2]), (batch, channels, height + 1, width + 2)
        case "slice":
            return x.op("Slice", [-1], [-999], [graph.pick(1, 2, 3)], [-1]), shape
    scales = graph.constant([1, 1, 2, 1], np.float32)
    y = x.op("Resize", None, scales, mode=graph.pick("nearest", "linear"))
    return y, (batch, channels, 2 * height, width)


def normalize_channels(x: Term, shape: Shape) -> tuple[Term, Shape]:
    y, result = _convolve(x, shape, 16)
    y, _ = normalize(y.transpose(0, 2, 3, 1), (result[0], *result[2:], 16))
    return y.transpose(0, 3, 1, 2), result


BLOCKS = (layer, layer, wide, bottleneck, excite, branches, resample, normalize_channels)
