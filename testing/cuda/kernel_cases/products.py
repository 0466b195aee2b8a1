"""Matrix products, convolutions and pools."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from testing.cases import constant
from testing.cuda.kernel_cases.make import Entry, fixed, normal


def cases() -> Iterator[Entry]:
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
        activations: list[tuple[dict[str, Any], Any]] = [
            ({"activation": "clamp", "min": 0.0}, np.maximum(sums, 0)),
            ({"activation": "swish"}, sums / (1 + np.exp(-sums))),
        ]
        for activation, y in activations:
            case = fixed("tenon.Linear", x, constant(w), bias, residual, opset=1, **activation)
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
