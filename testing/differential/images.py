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
    gate = gate.op(graph.pick("Sigmoid", "HardSigmoid"))
    return x * (gate.op("Expand", x.op("Shape")) if graph.chance(0.3) else gate), shape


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


def normalize_groups(x: Term, shape: Shape) -> tuple[Term, Shape]:
    graph = x.graph
    y, result = _convolve(x, shape, 12, 3)
    if graph.chance(0.3):
        return activate(y.op("InstanceNormalization", graph.weights(12), graph.weights(12))), result
    groups = graph.pick(1, 3)
    ones, zeros = graph.constant(np.ones(groups)), graph.constant(np.zeros(groups))
    y = y.reshape(0, groups, -1).op("InstanceNormalization", ones, zeros).reshape(0, *result[1:])
    return activate(y * graph.weights(12, 1, 1) + graph.weights(12, 1, 1)), result


def rearrange(x: Term, shape: Shape) -> tuple[Term, Shape]:
    graph = x.graph
    y, (batch, _, height, width) = _convolve(x, shape, 12)
    result: Shape = (batch, 12, height, width)
    match graph.pick("tokens", "shuffle", "blocks", "pad"):
        case "tokens":
            tokens = activate(y.reshape(0, 12, -1)).transpose(0, 2, 1)
            y = (tokens @ graph.weights(12, 12)).transpose(0, 2, 1).reshape(0, *result[1:])
        case "shuffle":
            y = y.reshape(0, 3, 4, height, width).transpose(0, 2, 1, 3, 4).reshape(0, *result[1:])
        case "blocks":
            y, result = _convolve(y, result, 32)
            y = y.op("DepthToSpace", blocksize=2, mode=graph.pick("DCR", "CRD", "CRD"))
            y = y.op("SpaceToDepth", blocksize=2)
        case "pad":
            y, result = y.op("Pad", [0, 0, 0, 1, 0, 0, 2, 0]), (batch, 12, height + 2, width + 1)
    return _convolve(y, result, 8, graph.pick(1, 3))


def dense(x: Term, shape: Shape) -> tuple[Term, Shape]:
    """A layer of a DenseNet."""
    graph = x.graph
    channels = shape[1] + 8
    y = graph.op("Concat", x, _convolve(x, shape, 8, 3)[0], axis=1)
    scale, bias, mean = (graph.weights(channels) for _ in range(3))
    variance = graph.constant(graph.uniform([channels], 0.5, 2))
    y = activate(y.op("BatchNormalization", scale, bias, mean, variance))
    return _convolve(y, (shape[0], channels, *shape[2:]), 8)


def enlarge(x: Term, shape: Shape) -> tuple[Term, Shape]:
    """A level of a feature pyramid."""
    graph = x.graph
    y, (batch, _, height, width) = _convolve(x, shape, 8)
    scales = graph.constant([1, 1, 2, 2], np.float32)
    y = y.op("Resize", None, scales, mode="nearest")
    if graph.chance(0.3):
        return _convolve(y, (batch, 8, 2 * height, 2 * width), 8)
    lateral = graph.input(graph.uniform((batch, 3, 2 * height, 2 * width)))
    y = graph.op("Concat", *graph.shuffled(y, lateral), axis=1)
    return _convolve(y, (batch, 11, 2 * height, 2 * width), 8)


def assign(x: Term, shape: Shape) -> tuple[Term, Shape]:
    """x[:, :2] = x[:, -2:, :, ::-1], as PyTorch exports it."""
    graph = x.graph
    grid = [shape[0], 2]
    coordinates = (np.arange(shape[0]).reshape(-1, 1), np.arange(2))
    columns = [
        graph.input(each).reshape(*each.shape).op("Expand", grid).op("Unsqueeze", [-1])
        for each in coordinates
    ]
    updates = x.op("Slice", [-2], [999], [1]).op("Slice", [-1], [-999], [3], [-1])
    # The exporter computes the slice that is assigned to, only to measure it.
    graph.output(x.op("Slice", [0], [2], [1]).op("Shape").cast(np.float32))
    return x.op("ScatterND", graph.op("Concat", *columns, axis=-1), updates), shape


def sample(x: Term, shape: Shape) -> tuple[Term, Shape]:
    """Deformable attention, and regions that are collected into the rows of a larger batch."""
    graph = x.graph
    y, (batch, *_) = _convolve(x, shape, 8)
    # ONNX Runtime multiplies an infinity by a weight of zero, and has no such kernel for halves.
    if graph.has_infinities or graph.dtype != np.float32:
        return y, (batch, 8, *shape[2:])
    grids = [graph.constant(graph.uniform((batch, 3, 5, 2), -1.2, 1.2)) for _ in range(3)]
    y, *levels = (y.op("GridSample", each) for each in grids)
    weighted = graph.op("Concat", *levels, axis=3) * graph.weights(batch, 1, 3, 10)
    graph.output(weighted.op("ReduceSum", [-1], keepdims=0))
    rows = graph.input(np.arange(batch)[::-1].reshape(-1, 1, 1, 1))
    indices = rows.reshape(batch, 1, 1, 1).op("Expand", [batch, 8, 3, 5])
    zeros = graph.constant(np.zeros((batch + 1, 8, 3, 5)))
    return zeros.op("ScatterElements", indices, y), (batch + 1, 8, 3, 5)


BLOCKS = (
    *(layer, layer, wide, bottleneck, bottleneck, excite, branches, resample, normalize_channels),
    *(normalize_groups, rearrange, rearrange, dense, enlarge, assign, sample),
)
