"""Recurrent layers, Einsum, sampling, selection, transforms and random numbers."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.random import RandomState

from testing.cases import constant, reference_outputs
from testing.cuda.kernel_cases.make import RANDOM, Entry, fixed, normal


def _layer(op: str, batch: int, hidden: int, direction: str, **attributes: Any) -> Entry:
    steps, inputs, count = 3, 5, 2 if direction == "bidirectional" else 1
    width = {"RNN": 1, "GRU": 3, "LSTM": 4}[op] * hidden
    # Few distinct weights let the bundle compress them.
    r = (RANDOM.integers(-1, 2, (count, width, hidden)) / 8).astype(np.float32)
    lengths = RANDOM.integers(1, steps + 1, batch, np.int32)
    operands = [normal(steps, batch, inputs), constant(normal(count, width, inputs)), constant(r)]
    operands += [normal(count, 2 * width), lengths, normal(count, batch, hidden)]
    if op == "LSTM":
        operands += [normal(count, batch, hidden), normal(count, 3 * hidden)]
    attributes |= {"outputs": 3 if op == "LSTM" else 2, "direction": direction}
    return fixed(op, *operands, opset=14, hidden_size=hidden, **attributes)


def _recurrent() -> Iterator[Entry]:
    # R in shared memory, a kernel a step, and a GEMM a step.
    yield _layer("LSTM", 2, 70, "bidirectional", clip=1.5)
    yield _layer("LSTM", 5, 81, "bidirectional")
    yield _layer("LSTM", 41, 81, "reverse", input_forget=1)
    yield _layer("GRU", 2, 45, "bidirectional")
    yield _layer("GRU", 1, 93, "forward", linear_before_reset=1)
    yield _layer("GRU", 6, 93, "reverse")
    yield _layer("GRU", 33, 93, "bidirectional")
    yield _layer("RNN", 2, 161, "forward")


def _einsum() -> Iterator[Entry]:
    for equation, *shapes in [
        ("bqc,bchw->bqhw", (2, 70, 33), (2, 33, 9, 11)),
        ("bihd,bjhd->bhij", (2, 67, 3, 8), (2, 5, 3, 8)),
        ("ij,ij->i", (3, 1100), (3, 1100)),
        ("ii,ij,k->kj", (20, 20), (20, 30), (13,)),
    ]:
        for dtype in (np.float32, np.float16):
            operands = [normal(*shape, dtype=dtype) for shape in shapes]
            exact = np.einsum(equation, *(each.astype(np.float64) for each in operands))
            yield fixed("Einsum", *operands, equation=equation), [exact.astype(dtype)]


def _sampling() -> Iterator[Entry]:
    x, grid = normal(2, 11, 6, 7), normal(2, 13, 15, 2)
    for mode, padding in [("linear", "zeros"), ("cubic", "zeros"), ("nearest", "reflection")]:
        yield fixed("GridSample", x, grid, opset=20, mode=mode, padding_mode=padding)
    yield fixed("GridSample", normal(1, 9, 3, 4, 5), normal(1, 5, 6, 7, 3), opset=20)
    yield fixed("AffineGrid", normal(2, 3, 4), constant([2, 1, 3, 7, 9]), opset=20)
    corners = np.sort(RANDOM.uniform(-3, 12, (9, 2, 2)), axis=1).reshape(9, 4).astype(np.float32)
    images = RANDOM.integers(0, 2, 9)
    for mode, ratio in [("avg", 0), ("avg", 2), ("max", 2)]:
        bins = {"output_height": 5, "output_width": 4, "sampling_ratio": ratio}
        yield fixed("RoiAlign", x, corners, images, opset=16, mode=mode, **bins)
    rois = np.column_stack([images, corners]).astype(np.float32)
    yield fixed("MaxRoiPool", x, rois, opset=16, pooled_shape=[3, 2])
    operands = [normal(1, 20, 6, 6), normal(6, 10, 2, 2), normal(1, 16, 5, 5), normal(6)]
    case = fixed("DeformConv", *operands, normal(1, 8, 5, 5), opset=19, group=2, offset_group=2)
    yield case, reference_outputs(case)


def _suppression() -> Iterator[Entry]:
    for images, classes, count, most, least in [(1, 1, 700, 999, -9), (2, 3, 600, 70, 0.1)]:
        boxes = RANDOM.uniform((0, 0, 1, 1), (30, 30, 6, 6), (images, count, 4)).astype(np.float32)
        scores = normal(images, classes, count).round(1)
        limits = [constant([most]), constant([0.3], np.float32), constant([least], np.float32)]
        yield fixed("NonMaxSuppression", boxes, scores, *limits, center_point_box=1)


def _selection() -> Iterator[Entry]:
    yield fixed("NonZero", normal(3, 50, 31).round())
    # So long that a warp's part grows.
    yield fixed("NonZero", RANDOM.random(1_060_000) < 1e-3)
    yield fixed("Compress", normal(2, 2300, 3), RANDOM.random(2200) < 0.5, axis=1)
    for is_sorted in (0, 1):
        yield fixed("Unique", RANDOM.integers(-400, 400, 1100), outputs=4, sorted=is_sorted)
    yield fixed("Unique", normal(2, 600, 2).round() + 0, outputs=4, axis=1)
    yield fixed("OneHot", RANDOM.integers(-12, 12, (9, 7)), constant(10), normal(2), axis=1)
    yield fixed("EyeLike", normal(20, 30), k=-3, opset=9)
    yield fixed("ReverseSequence", normal(40, 9, 3), RANDOM.integers(1, 41, 9))
    blocks: dict[str, Any] = {"strides": [2, 1], "pads": [1, 0, 1, 0]}
    yield fixed("Col2Im", normal(2, 18, 50), constant([9, 11]), constant([3, 2]), **blocks)
    x, places = normal(1, 3, 10, 10), RANDOM.integers(0, 200, (1, 3, 10, 10))
    yield fixed("MaxUnpool", x, places, opset=11, kernel_shape=[2, 2], strides=[2, 2])


def _parts(numbers: Any) -> Any:
    return np.stack([numbers.real, numbers.imag], -1).astype(np.float32)


def _transforms() -> Iterator[Entry]:
    # Small factors, the largest radix, and a prime beyond that.
    for length in (400, 122, 331):
        x = normal(2, length, 3, 2)
        spectrum = np.fft.fft(x[..., 0].astype(np.float64) + 1j * x[..., 1], axis=1)
        yield fixed("DFT", x, None, constant(1)), [_parts(spectrum)]
    x, window = normal(2, 1000), normal(134)
    frames = np.lib.stride_tricks.sliding_window_view(x.astype(np.float64), 134, 1)[:, ::50]
    yield fixed("STFT", x, constant(50), window), [_parts(np.fft.rfft(frames * window))]


def _random() -> Iterator[Entry]:
    count = 33001
    case = fixed("RandomNormal", shape=[count], seed=3.0, mean=1.0, scale=2.0)
    yield case, [np.float32(1 + 2 * RandomState(3).randn(count))]
    yield fixed("RandomUniform", shape=[700], seed=4.0), [np.float32(RandomState(4).rand(700))]
    logits = normal(2, 700)
    sums = np.exp(logits.astype(np.float64)).cumsum(1)
    points = RandomState(5).rand(2, 150) * sums[:, -1:]
    drawn = (sums[:, None] <= points[..., None]).sum(-1, np.int32)
    yield fixed("Multinomial", logits, sample_size=150, seed=5.0), [drawn]


def cases() -> Iterator[Entry]:
    for family in (_recurrent, _einsum, _sampling, _suppression, _selection, _transforms, _random):
        yield from family()
