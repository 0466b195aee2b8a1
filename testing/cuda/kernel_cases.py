"""Cases that are large enough to take each CUDA kernel past one tile, block or part."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import ml_dtypes
import numpy as np
from numpy.typing import NDArray
from onnx import numpy_helper

from testing.cases import Case, Shapes, constant, node, onnxruntime_outputs, reference_outputs

# Relative and absolute. Sums have up to thousands of terms of about 1.
_TOLERANCES = {"float16": 2**-8, "bfloat16": 2**-5, "float32": 1e-4, "float64": 1e-9}
_RANDOM = np.random.default_rng(0)


def _normal(*shape: int, dtype: Any = np.float32, scale: float = 1) -> NDArray[Any]:
    return (_RANDOM.standard_normal(shape) * scale).astype(dtype)


def _node(op: str, *inputs: Any, opset: int = 23, **attributes: Any) -> Case:
    return node(op, inputs, opset=opset, shapes=[Shapes.FIXED], **attributes)


def _elementwise() -> Iterator[Case]:
    for dtype in (np.float32, np.float16, ml_dtypes.bfloat16):
        for other in ((3, 40, 24), (24,), (40, 1), (1,)):
            yield _node("Add", _normal(3, 40, 24, dtype=dtype), _normal(*other, dtype=dtype))
        yield _node("Mul", _normal(5, 7, 9, dtype=dtype), _normal(5, 1, 9, dtype=dtype))
        yield _node("Gelu", _normal(2051, dtype=dtype))
    yield _node("Where", _normal(33, 1) > 0, _normal(33, 64), _normal(64))
    yield _node("Cast", _normal(2051), to=10)


def _copies() -> Iterator[Case]:
    for dtype in (np.int8, np.float16, np.float32, np.int64):
        x = _normal(3, 37, 2, 70, dtype=dtype, scale=30)
        for perm in ((0, 3, 2, 1), (3, 0, 1, 2), (0, 2, 1, 3)):
            yield _node("Transpose", x, perm=perm)
        yield _node("Concat", x, x[..., :58].copy(), axis=3)
        yield _node("Gather", x, _RANDOM.integers(-37, 37, (5, 9)), axis=1)
    x = _normal(4, 50, 32)
    yield _node("Slice", x, *map(constant, ([49, 4], [0, 28], [1, 2], [-3, 1])))
    for mode in ("constant", "reflect", "edge", "wrap"):
        yield _node("Pad", x, constant([0, 7, 3, 0, 2, 20]), mode=mode)
    indices = _RANDOM.integers(0, 4, (300, 50, 1))
    for reduction in ("add", "max"):
        updates = _normal(300, 50, 1)
        yield _node("ScatterElements", x, indices, updates, reduction=reduction)
    yield _node(
        "Resize", _normal(1, 3, 20, 30), None, constant([1, 1, 2.5, 0.75], np.float32), mode="cubic"
    )


def _along_axes() -> Iterator[Case]:
    for shape, axis in [
        ((70, 5), 1),
        ((19, 200), 1),
        ((3, 5001), 1),
        ((2, 4096), 1),
        ((40, 100), 0),
        ((3, 300, 5), 1),
        ((70001,), 0),
        ((9000, 3), 0),
    ]:
        x = _normal(*shape)
        yield _node("Softmax", x, axis=axis)
        yield _node("ReduceMean", x, constant([axis]))
        yield _node("ArgMax", x.round(), axis=axis, select_last_index=1)
        yield _node(
            "TopK", x.round(1), constant([min(shape[axis], 700) // 2]), axis=axis, outputs=2
        )
        yield _node("CumSum", (x * 100).astype(np.int32), constant(axis), exclusive=1, reverse=1)
    yield _node("CumSum", _normal(300, 70, dtype=np.float64), constant(1))
    yield _node("CumSum", np.ones(400_000, np.int32), constant(0))
    yield _node("ReduceMax", _normal(6, 50, 7, 33), constant([0, 2]))
    for dtype in (np.float32, np.float16):
        for columns in (7, 200, 768, 2304):
            x, scale = _normal(11, columns, dtype=dtype), constant(_normal(columns, dtype=dtype))
            yield _node("LayerNormalization", x, scale, scale)
            yield _node("RMSNormalization", x, scale)
            yield _node("LogSoftmax", x)
    yield _node("InstanceNormalization", _normal(2, 3, 70, 70), _normal(3), _normal(3))


def _products() -> Iterator[Case]:
    for dtype in (np.float32, np.float16, np.float64):

        def small(*shape: int, dtype: Any = dtype) -> NDArray[Any]:
            return _normal(*shape, dtype=dtype, scale=0.1)

        yield _node("MatMul", small(70, 37), small(37, 130))
        yield _node("MatMul", small(3, 70, 80), small(3, 80, 66))
        yield _node("MatMul", small(2, 1, 70, 80), small(3, 80, 66))
        yield _node("MatMul", small(2, 70, 80), constant(small(80, 100)))
        for trans_a, trans_b in ((0, 1), (1, 0), (1, 1)):
            a, b = small(*(130, 90)[:: 1 - 2 * trans_a]), small(*(90, 100)[:: 1 - 2 * trans_b])
            yield _node("Gemm", a, b, small(100), alpha=2.0, transA=trans_a, transB=trans_b)
        x, residual = small(130, 90), small(130, 100)
        x[7, 7] = np.nan  # No activation may lose it.
        for activation in ({"activation": "clamp", "min": 0.0}, {"activation": "swish"}):
            yield _node(
                "tenon.Linear",
                x,
                constant(small(90, 100)),
                small(100),
                residual,
                opset=1,
                **activation,
            )
        image = small(2, 16, 15, 14)
        layers: list[tuple[tuple[int, ...], dict[str, Any]]] = [
            ((24, 16, 3, 3), {"pads": [1, 1, 1, 1]}),
            ((70, 16, 3, 3), {"pads": [0, 2, 1, 1], "strides": [1, 2]}),
            ((48, 8, 3, 3), {"pads": [2, 2, 2, 2], "dilations": [2, 2], "group": 2}),
            ((160, 16, 1, 1), {}),
            ((32, 1, 3, 3), {"pads": [1, 1, 1, 1], "group": 16}),
        ]
        for filters, attributes in layers:
            yield _node("Conv", image, constant(small(*filters)), small(filters[0]), **attributes)
        yield _node("Conv", image, small(24, 16, 3, 3), pads=[1, 1, 1, 1])
    yield _node(
        "ConvTranspose", _normal(1, 20, 9, 9), _normal(20, 35, 3, 2), group=2, strides=[2, 3]
    )
    yield _node("MaxPool", _normal(2, 5, 17, 19), kernel_shape=[3, 3], pads=[1] * 4, outputs=2)
    yield _node("AveragePool", _normal(2, 3, 5, 6, 7), kernel_shape=[3, 2, 3], pads=[1] * 6)
    yield _node("Conv", _normal(2, 3, 5, 6, 7), _normal(3, 1, 3, 2, 3), group=3, pads=[1] * 6)
    large = np.array([[200, 200]], np.float16)
    yield _node("Gemm", large, large, np.array([-20000], np.float16), beta=2.0, transB=1)
    for rows in (1, 3, 20):
        codes, scales = (
            _RANDOM.integers(0, 256, (70, 25, 16), np.uint8),
            _normal(70, 25, scale=0.01),
        )
        yield _node(
            "com.microsoft.MatMulNBits",
            _normal(rows, 790),
            constant(codes),
            constant(scales),
            opset=1,
            K=790,
            N=70,
            block_size=32,
        )


def _attention() -> Iterator[Case]:
    for dtype in (np.float32, np.float16):
        for size, value_size in ((16, 16), (40, 150)):
            q, k = _normal(2, 4, 37, size, dtype=dtype), _normal(2, 2, 70, size, dtype=dtype)
            v = _normal(2, 2, 70, value_size, dtype=dtype)
            yield _node("Attention", q, k, v, is_causal=1)
            yield _node("Attention", q, k, v, _normal(37, 70, dtype=dtype))
            yield _node("Attention", q, k, v, np.tri(37, 70, -3, bool))
    mask = np.arange(70) > np.arange(37)[:, None] + 20
    yield _node("Attention", _normal(1, 1, 37, 8), _normal(1, 1, 70, 8), _normal(1, 1, 70, 8), mask)


def _expected(case: Case) -> list[Any]:
    (only,) = case.model.graph.node
    if only.op_type == "Linear":
        w = numpy_helper.to_array(case.model.graph.initializer[0]).astype(np.float64)
        x, bias, residual = case.feeds.values()
        sums = np.asarray(x) @ w + bias + residual
        is_relu = any(each.name == "min" for each in only.attribute)
        activated = np.maximum(sums, 0) if is_relu else sums / (1 + np.exp(-sums))
        return [activated.astype(np.asarray(x).dtype)]
    # ONNX Runtime has no convolution in float64.
    is_double = np.asarray(case.feeds["x0"]).dtype == np.float64
    return (reference_outputs if is_double else onnxruntime_outputs)(case)


def lay_out(root: Path) -> list[Path]:
    """Writes them as folders for `tenon verify`."""
    folders = []
    cases = [*_elementwise(), *_copies(), *_along_axes(), *_products(), *_attention()]
    for number, case in enumerate(cases):
        outputs = _expected(case)
        name = f"{number:03}_{case.model.graph.node[0].op_type}_{outputs[0].dtype}"
        folders.append(case.lay_out(root / name, Shapes.FIXED, outputs))
        tolerance = _TOLERANCES.get(outputs[0].dtype.name, 0)
        (root / name / "data.json").write_text(json.dumps({"rtol": tolerance, "atol": tolerance}))
    return folders
