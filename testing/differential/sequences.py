"""The blocks of transformers. Each takes and gives [batch, length, width], with its shape."""

import numpy as np

from testing.differential.activations import activate
from testing.differential.builder import Shape, Term

WIDTHS = (8, 12, 16, 33, 64)


def _project(x: Term, depth: int, width: int) -> Term:
    y = x @ x.graph.weights(depth, width, depth=depth)
    return y + x.graph.weights(width) if x.graph.chance(0.7) else y


def layer(x: Term, shape: Shape) -> tuple[Term, Shape]:
    graph = x.graph
    batch, length, depth = shape
    width = graph.pick(depth, *WIDTHS)
    if graph.chance(0.3):
        flipped = graph.chance(0.5)
        weights = graph.weights(*((width, depth) if flipped else (depth, width)), depth=depth)
        rows = x.reshape(-1, depth)
        alpha = 0.5 if graph.spoils() else 1.0
        y = rows.op("Gemm", weights, graph.weights(width), transB=int(flipped), alpha=alpha)
        y = activate(y).reshape(-1, length, width)
    else:
        y = _project(x, depth, width)
        if graph.chance(0.3):
            y = y * graph.weights(*graph.pick((width,), (width,), (length, 1)))
        y = activate(y + x if width == depth else y)
    return y, (batch, length, width)


def gated(x: Term, shape: Shape) -> tuple[Term, Shape]:
    graph = x.graph
    depth, width = shape[2], graph.pick(*WIDTHS)
    gate, up = (x @ graph.weights(depth, width, depth=depth) for _ in range(2))
    gate = gate * gate.op("Sigmoid") if graph.chance(0.7) else activate(gate)
    return _project(gate * up, width, depth) + x, shape


def normalize(x: Term, shape: Shape) -> tuple[Term, Shape]:
    graph = x.graph
    width = shape[-1]
    # A row of equal values would turn rounding errors into the whole result.
    x = x + graph.input(graph.uniform(shape))

    def mean(value: Term) -> Term:
        return value.op("ReduceMean", [-2, -1] if graph.spoils() else [-1])

    def square(value: Term) -> Term:
        return value.op("Pow", graph.constant(2)) if graph.chance(0.5) else value * value

    scale = graph.weights(width)
    match graph.pick("whole", "layer", "root"):
        case "whole":
            return x.op("LayerNormalization", scale, graph.weights(width)), shape
        case "layer":
            centered = x - mean(x)
            y = centered / (mean(square(centered)) + 1e-5).op("Sqrt") * scale
            return y + graph.weights(width) if graph.chance(0.7) else y, shape
    root = (mean(square(x)) + 1e-6).op("Sqrt")
    return scale * (x / root if graph.chance(0.5) else x * root.op("Reciprocal")), shape


def log_softmax(x: Term, shape: Shape) -> tuple[Term, Shape]:
    # ONNX Runtime's ReduceMax loses some NaNs, and PyTorch's keeps them.
    if x.graph.has_infinities:
        return layer(x, shape)
    axis = x.graph.pick(-1, 1, 2)
    shifted = x - x.op("ReduceMax", [axis])
    total = shifted.op("Exp").op("ReduceSum", [-2 if x.graph.spoils() and shape[1] > 1 else axis])
    return shifted - total.op("Log"), shape


def _rotate(x: Term, length: int, size: int) -> Term:
    graph = x.graph
    angles = graph.uniform([1, 1, length, size], 0, 6)
    cut = size // 2 - graph.spoils()
    low, high = x.op("Slice", [0], [cut], [-1]), x.op("Slice", [cut], [2**62], [3])
    halves = (low.op("Neg"), high) if graph.spoils() else (high.op("Neg"), low)
    turned = graph.op("Concat", *halves, axis=-1)
    cosine, sine = (
        graph.input(each) if graph.chance(0.5) else graph.constant(each)
        for each in (np.cos(angles), np.sin(angles))
    )
    return x * cosine + turned * sine


def _repeat(x: Term, axis: int, repeats: int, heads: int) -> Term:
    target = x.graph.op("Concat", x.op("Shape", end=1), [heads], x.op("Shape", start=2), axis=0)
    copies = [repeats if i == axis else 1 for i in range(5)]
    return x.op("Unsqueeze", [axis]).op("Expand", copies).op("Reshape", target)


def attend(x: Term, shape: Shape) -> tuple[Term, Shape]:
    graph = x.graph
    batch, length, depth = shape
    shared, repeats, size = graph.pick(1, 2), graph.pick(1, 1, 2), graph.pick(4, 8, 16)
    heads = shared * repeats
    q, k, v = (
        _project(x, depth, count * size).reshape(0, 0, count, size).transpose(0, 2, 1, 3)
        for count in (heads, shared, shared)
    )
    if graph.chance(0.4):
        q, k = _rotate(q, length, size), _rotate(k, length, size)
    is_cut = repeats > 1 and graph.chance(0.7)
    if is_cut:
        # This leaves the length open, where the inputs' first extents are.
        end = graph.input(graph.uniform([length])).op("Shape")
        k, v = (each.op("Slice", [0], end, [2]) for each in (k, v))
    if repeats > 1:
        axis = 1 if graph.spoils() else 2
        k, v = (_repeat(each, axis, repeats, heads) for each in (k, v))
    if graph.chance(0.3):
        keys = k.reshape(-1, length, size).transpose(0, 2, 1).reshape(-1, heads, size, length)
        # Otherwise transpose sinking passes the second Reshape, before the fusion sees it.
        if graph.chance(0.3):
            graph.output(keys)
    else:
        keys = k.transpose(0, 1, 3, 2)
    scores = (q * size**-0.25) @ (keys * size**-0.25) if graph.chance(0.5) else q @ keys / size**0.5
    if is_cut or graph.chance(0.6):
        extents = graph.pick((batch, 1, 1, length), (length, length))
        mask = graph.input(np.float32(-8) * (graph.uniform(extents) > 0.5))
        if is_cut:
            mask = mask.op("Slice", [0], k.op("Shape", start=2, end=3), [-1])
        scores = scores + mask
    weights = scores.op("Softmax", axis=2 if graph.spoils() else -1)
    if graph.chance(0.3):
        weights = graph.op("Where", weights.op("IsNaN"), 0.0, weights)
    y = (weights @ v).transpose(0, 2, 1, 3).reshape(0, 0, -1)
    return _project(y, heads * size, depth) + x, shape


BLOCKS = (layer, layer, gated, normalize, attend, log_softmax)
