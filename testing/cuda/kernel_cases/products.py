"""Matrix products, convolutions and pools."""

import itertools
from collections.abc import Iterator
from typing import Any

import ml_dtypes
import numpy as np
from numpy.typing import NDArray

from testing.cases import Case, constant, onnxruntime_outputs, parse
from testing.cuda.kernel_cases.make import Entry, fixed, normal

_TYPE_NAMES = {"float32": "float", "float64": "double"}


def cases() -> Iterator[Entry]:
    yield from _convolutions()
    yield from _dense_layers()
    for dtype in (np.float32, np.float16, np.float64):

        def small(*shape: int, dtype: Any = dtype) -> NDArray[Any]:
            return normal(*shape, dtype=dtype, scale=0.1)

        yield fixed("MatMul", small(70, 37), small(37, 130))
        yield fixed("MatMul", small(3, 70, 80), small(3, 80, 66))
        yield fixed("MatMul", small(2, 1, 70, 80), small(3, 80, 66))
        yield fixed("MatMul", small(2, 70, 80), constant(small(80, 100)))
        for trans_a, trans_b in ((0, 1), (1, 0), (1, 1)):
            a, b = small(*(130, 90)[:: 1 - 2 * trans_a]), small(*(90, 100)[:: 1 - 2 * trans_b])
            yield fixed("Gemm", a, b, small(100), alpha=2.0, transA=trans_a, transB=trans_b)
        x, residual = small(130, 90), small(130, 100)
        x[7, 7] = np.nan  # No activation may lose it.
        w, bias = small(90, 100), small(100)
        sums = x.astype(np.float64) @ w + bias + residual
        for tail, y in [("Relu", np.maximum(sums, 0)), ("Swish", sums / (1 + np.exp(-sums)))]:
            body = f"p = Gemm(x, w, b) s = Add(p, r) y = {tail}(s)"
            case = _fused(body, x=x, w=constant(w), b=constant(bias), r=residual)
            yield case, [y.astype(dtype)]
        image = small(2, 16, 15, 14)
        layers: list[tuple[tuple[int, ...], dict[str, Any]]] = [
            ((24, 16, 3, 3), {"pads": [1, 1, 1, 1]}),
            ((70, 16, 3, 3), {"pads": [0, 2, 1, 1], "strides": [1, 2]}),
            ((48, 8, 3, 3), {"pads": [2, 2, 2, 2], "dilations": [2, 2], "group": 2}),
            ((160, 16, 1, 1), {}),
            ((32, 1, 3, 3), {"pads": [1, 1, 1, 1], "group": 16}),
        ]
        for filters, attributes in layers:
            yield fixed("Conv", image, constant(small(*filters)), small(filters[0]), **attributes)
        yield fixed("Conv", image, small(24, 16, 3, 3), pads=[1, 1, 1, 1])
    yield fixed("ConvTranspose", normal(1, 20, 9, 9), normal(20, 35, 3, 2), group=2, strides=[2, 3])
    yield fixed("MaxPool", normal(2, 5, 17, 19), kernel_shape=[3, 3], pads=[1] * 4, outputs=2)
    yield fixed("AveragePool", normal(2, 3, 5, 6, 7), kernel_shape=[3, 2, 3], pads=[1] * 6)
    yield fixed("Conv", normal(2, 3, 5, 6, 7), normal(3, 1, 3, 2, 3), group=3, pads=[1] * 6)
    large = np.array([[200, 200]], np.float16)
    yield fixed("Gemm", large, large, np.array([-20000], np.float16), beta=2.0, transB=1)


def _rounded(dtype: Any, *shape: int) -> NDArray[Any]:
    return normal(*shape, dtype=dtype, scale=0.1)


def _in_float32(op: str, x: NDArray[Any], *weights: NDArray[Any], **attributes: Any) -> Entry:
    """With constant weights. The oracle has the same numbers, widened."""
    wide = fixed(op, *(each.astype(np.float32) for each in (x, *weights)), **attributes)
    outputs = [each.astype(x.dtype) for each in onnxruntime_outputs(wide)]
    return fixed(op, x, *map(constant, weights), **attributes), outputs


def _convolutions() -> Iterator[Entry]:
    """Of each kind that cuDNN is offered."""
    layers: list[tuple[str, tuple[int, ...], tuple[int, ...], dict[str, Any]]] = [
        ("Conv", (1, 16, 5, 6, 7), (24, 16, 3, 2, 3), {"pads": [1, 0, 1, 0, 1, 2]}),
        ("Conv", (2, 32, 75), (40, 32, 7), {"pads": [6, 0], "strides": [2]}),
        ("Conv", (2, 3, 32, 32), (16, 3, 7, 7), {"pads": [3] * 4, "strides": [2, 2]}),
        ("Conv", (1, 32, 12, 12), (32, 32, 3, 3), {"auto_pad": "SAME_UPPER", "strides": [2, 2]}),
        ("Conv", (1, 24, 32, 32), (24, 1, 7, 7), {"pads": [3] * 4, "group": 24}),
        ("ConvTranspose", (1, 32, 7, 6), (32, 24, 4, 4), {"pads": [1] * 4, "strides": [2, 2]}),
        (
            "ConvTranspose",
            (2, 32, 7, 6),
            (32, 8, 3, 3),
            {"pads": [1, 0, 1, 2], "strides": [2, 3], "output_padding": [1, 2], "group": 2},
        ),
        ("ConvTranspose", (1, 24, 3, 4, 5), (24, 8, 2, 2, 2), {"strides": [2, 2, 2]}),
        ("ConvTranspose", (1, 48, 30), (48, 16, 8), {"pads": [2, 2], "strides": [4]}),
        ("ConvTranspose", (1, 144, 5, 5), (144, 24, 1, 1), {}),
    ]
    for dtype in (np.float32, np.float16, ml_dtypes.bfloat16):
        for op, image, filters, attributes in layers:
            outputs = filters[0] if op == "Conv" else filters[1] * attributes.get("group", 1)
            arrays = (_rounded(dtype, *shape) for shape in (image, filters, (outputs,)))
            yield _in_float32(op, *arrays, **attributes)
        # No fused ReLU may lose a NaN.
        for side in (1, 3):
            x, residual = _rounded(dtype, 2, 12, 12, 64), _rounded(dtype, 2, 12, 12, 64)
            w, bias = _rounded(dtype, 64, 64, side, side), _rounded(dtype, 64)
            x[1, 5, 5, 7], pads = np.nan, [side // 2] * 4
            planar = (each.astype(np.float32) for each in (x.transpose(0, 3, 1, 2), w, bias))
            (sums,) = onnxruntime_outputs(fixed("Conv", *planar, pads=pads))
            for added in ([], [residual]):
                operands = (x, constant(w), constant(bias), *added)
                case = fixed("tenon.ChannelLastConv", *operands, opset=1, pads=pads, min=0.0)
                y = sums.transpose(0, 2, 3, 1) + sum(each.astype(np.float32) for each in added)
                yield case, [np.maximum(y, 0).astype(dtype)]


def _fused(body: str, **inputs: Any) -> Case:
    """For the activations of a dense layer, which only the passes can set."""
    declared = ", ".join(
        f"{_TYPE_NAMES.get(each.dtype.name, each.dtype.name)}{list(each.shape)} {name}"
        for name, each in inputs.items()
        if isinstance(each, np.ndarray)
    )
    return parse(f"g ({declared}) => (y) {{ {body} }}", opset=24, **inputs)


def _dense_layers() -> Iterator[Entry]:
    for dtype, rows, depth, widths in [
        (np.float32, 5, 40, (24, 7, 13)),
        (np.float16, 33, 144, (64, 32, 32)),
        (ml_dtypes.bfloat16, 1, 256, (96, 96)),
        (np.float16, 1400, 8, (504, 256)),
    ]:
        x = _rounded(dtype, rows, depth)
        weights = [_rounded(dtype, depth, width) for width in widths]
        biases = [_rounded(dtype, width) for width in widths]
        ys = [x.astype(float) @ w.astype(float) + b for w, b in zip(weights, biases, strict=True)]
        first, *others = zip(map(constant, weights), biases, strict=True)
        operands = (x, *first, None, *itertools.chain(*others))
        case = fixed("tenon.Linear", *operands, opset=1, outputs=len(widths))
        yield case, [y.astype(dtype) for y in ys]
        if rows < 100:
            w, bias = _rounded(dtype, widths[0], depth), _rounded(dtype, widths[0])
            case = _fused(
                "p = Gemm<transB = 1>(x, u, a) s = Swish(p) q = Gemm<transB = 1>(x, v, b) "
                "y = Mul(s, q)",
                x=x,
                u=constant(weights[0].T.copy()),
                v=constant(w),
                a=constant(biases[0]),
                b=constant(bias),
            )
            y = ys[0] / (1 + np.exp(-ys[0])) * (x.astype(float) @ w.astype(float).T + bias)
            yield case, [y.astype(dtype)]
    # The batch's axes do not merge, so the library is called for each step of one.
    a, b = _rounded(np.float16, 2, 1, 64, 1024), _rounded(np.float16, 3, 1024, 48)
    yield _in_float32("MatMul", a, b)
