"""Attention over several tiles of queries and keys.

The emulator has so few multiprocessors that it takes tiles of 64 rows where a GPU takes 16.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np
from onnx import TensorProto, helper

from testing.cases import Case, reference_outputs
from testing.cuda.kernel_cases.make import Entry, fixed, normal

_BFLOAT16 = helper.tensor_dtype_to_np_dtype(TensorProto.BFLOAT16)


def _operands(dtype: Any, heads: int, queries: int, keys: int, *sizes: int) -> list[Any]:
    """With two heads of queries for each of `heads`."""
    shapes = [(2 * heads, queries, sizes[0]), (heads, keys, sizes[0]), (heads, keys, sizes[-1])]
    return [normal(1, *shape, dtype=dtype) for shape in shapes]


def _by_reference(*inputs: Any, **attributes: Any) -> Entry:
    case = fixed("Attention", *inputs, opset=25, **attributes)
    return case, reference_outputs(case)


def _tiles() -> Iterator[Entry]:
    for dtype, sizes in [
        (np.float32, (70, 66)),
        (np.float16, (12, 20)),
        (np.float16, (64,)),
        (np.float16, (72, 8)),
        (np.float16, (8, 136)),
        (_BFLOAT16, (24,)),
    ]:
        for heads, queries, keys in ((1, 11, 141), (2, 37, 70)):
            yield fixed("Attention", *_operands(dtype, heads, queries, keys, *sizes))
    yield fixed("Attention", *_operands(np.float64, 1, 11, 70, 66, 5))
    for dtype in (np.float32, np.float16):
        # So many rows that a GPU takes 64 at a time.
        yield fixed(
            "Attention",
            normal(1, 61, 71, 8, dtype=dtype),
            *normal(2, 1, 1, 70, 8, dtype=dtype),
            is_causal=1,
        )


def _masks() -> Iterator[Entry]:
    for dtype in (np.float32, np.float16):
        for queries in (9, 35):
            operands = _operands(dtype, 1, queries, 140, 8)
            late = np.arange(140) > np.arange(queries)[:, None] + 70
            yield fixed("Attention", *operands, normal(queries, 140, dtype=dtype), softcap=2.0)
            yield fixed("Attention", *operands, late)
            yield _by_reference(*operands, np.tri(queries, 140, -3, bool))
            yield _by_reference(*operands, normal(2, queries, 131, dtype=dtype))
            counts = [None] * 3 + [np.array([133])]
            yield _by_reference(*operands, *counts, left_window_size=70, right_window_size=2)
        for mode in (0, 3):
            operands = _operands(dtype, 1, 9, 70, 8)
            mask = normal(9, 70, dtype=dtype)
            yield _by_reference(*operands, mask, outputs=4, qk_matmul_output_mode=mode)


def _split_keys() -> Iterator[Entry]:
    for dtype, sizes in [
        (np.float32, (8, 66)),
        (np.float16, (16,)),
        (np.float16, (72, 8)),
        (_BFLOAT16, (136, 8)),
    ]:
        keys = 600 if sizes == (16,) else 270
        yield fixed("Attention", *_operands(dtype, 1, 2, keys, *sizes))
    for dtype in (np.float32, np.float16):
        # One sample has no keys, one too few to split, and one leaves a split idle.
        q, (k, v) = normal(3, 3, 1, 8, dtype=dtype), normal(2, 3, 1, 520, 8, dtype=dtype)
        yield _by_reference(q, k, v, None, None, None, np.array([0, 150, 400]), is_causal=1)
        yield fixed("Attention", q[:1], k[:1], v[:1], np.arange(520)[None] > 400)


def _contrib(op: str, *inputs: Any, **attributes: Any) -> Case:
    return fixed(f"com.microsoft.{op}", *inputs, opset=1, **attributes)


def _grouped(
    dtype: Any, length: int, tokens: list[int], room: int, size: int, *extra: Any, **options: Any
) -> Case:
    """Three heads of queries share one of keys and values, all in one tensor."""
    batch, angles = len(tokens), normal(max(tokens), size // 2)
    return _contrib(
        "GroupQueryAttention",
        *(normal(batch, length, 5 * size, dtype=dtype), None, None),
        *normal(2, batch, 1, room, size, dtype=dtype),
        *(np.array(tokens, np.int32) - 1, np.int32(max(tokens))),
        *(np.cos(angles).astype(dtype), np.sin(angles).astype(dtype), *extra),
        **{"outputs": 3, "num_heads": 3, "kv_num_heads": 1, "do_rotary": 1, **options},
    )


def _normalized_and_rotated(size: int, pairs: int) -> Entry:
    """A single token, whose output is its value. ONNX Runtime normalises only on a GPU."""
    qkv, gains = normal(1, 1, 3 * size, dtype=np.float16), normal(2, size, dtype=np.float16)
    _, k, v = np.float64(qkv).reshape(3, 1, 1, 1, size)
    cos, sin = normal(2, 1, pairs, dtype=np.float16)
    k = k / np.sqrt(np.mean(k**2) + 1e-6) * gains[1]
    a, b, rest = np.split(k, [pairs, 2 * pairs], 3)
    k = np.concatenate([a * cos - b * sin, a * sin + b * cos, rest], 3)
    inputs = qkv, *[None] * 4, np.array([0], np.int32), np.int32(1), cos, sin, *[None] * 5, *gains
    options = {"outputs": 3, "num_heads": 1, "kv_num_heads": 1, "do_rotary": 1}
    case = _contrib("GroupQueryAttention", *inputs, **options)
    return case, [np.float16(each) for each in (v[0], k, v)]


def _caches() -> Iterator[Entry]:
    for dtype in (np.float32, np.float16):
        yield _grouped(dtype, 35, [35, 17], 40, 16, rotary_interleaved=1)
        yield _grouped(dtype, 5, [75], 70, 32, None, normal(1, 3, 5, 75, dtype=dtype))
        sinks = None, None, normal(3, dtype=dtype)
        yield _grouped(dtype, 1, [390, 9], 400, 16, *sinks)
        yield _grouped(dtype, 3, [300], 40, 16, sliding_window_cache=1, local_window_size=40)
        qkv, bias = normal(3, 2, 37, 16, dtype=dtype), normal(48, dtype=dtype)
        yield _contrib("MultiHeadAttention", *qkv, bias, np.array([30, 9], np.int32), num_heads=2)
        past = *normal(2, 1, 2, 400, 8, dtype=dtype), np.array([390], np.int32)
        inputs = *normal(3, 1, 2, 16, dtype=dtype), None, None, None, *past
        yield _contrib("MultiHeadAttention", *inputs, outputs=3, num_heads=2, unidirectional=1)
    yield _grouped(_BFLOAT16, 1, [100], 99, 64, smooth_softmax=1)
    yield _normalized_and_rotated(24, 8)
    # Rows that are not whole chunks of 16 bytes.
    yield _normalized_and_rotated(7, 2)
    inputs = *normal(3, 1, 2, 6, dtype=np.float16), None, None, None
    caches = normal(2, 1, 2, 99, 3, dtype=np.float16)
    yield _contrib("MultiHeadAttention", *inputs, *caches, outputs=3, num_heads=2)


def _token_mixing() -> Iterator[Entry]:
    for mode, start in (("linear", 33), ("circular", -2)):
        for size in (8, 3):
            cache, update = (normal(2, 2, rows, size, dtype=np.float16) for rows in (70, 37))
            case = fixed("TensorScatter", cache, update, np.array([start, 0]), opset=24, mode=mode)
            yield case, reference_outputs(case)
    for dtype in (np.float32, np.float16):
        x, cos, sin = normal(2, 3, 9, 20, dtype=dtype), *normal(2, 9, 20, dtype=dtype)
        turned = np.concatenate([-x[..., 10:], x[..., :10]], -1)
        y = np.float64(x) * cos + np.float64(turned) * sin
        yield fixed("tenon.RotateHalves", x, cos, sin), [y.astype(dtype)]
        shapes = (2, 5, 70), (5, 1, 4), (5,), (2, 5, 3)
        inputs = [normal(*shape, dtype=dtype) for shape in shapes]
        case = fixed("CausalConvWithState", *inputs, opset=27, outputs=2, activation="silu")
        yield case, reference_outputs(case)
        # The larger state does not fit in shared memory.
        for size in (20, 260):
            q, k = (normal(1, 5, heads * size, dtype=dtype, scale=size**-0.5) for heads in (2, 1))
            v, state = normal(1, 5, 33, dtype=dtype), normal(1, 1, size, 33, dtype=dtype)
            gates = -abs(normal(1, 5, size, dtype=dtype)), abs(normal(1, 5, 1, dtype=dtype))
            options = {"opset": 27, "outputs": 2, "q_num_heads": 2, "kv_num_heads": 1}
            case = fixed("LinearAttention", q, k, v, state, *gates, **options)
            yield case, reference_outputs(case)


def cases() -> Iterator[Entry]:
    yield from _tiles()
    yield from _masks()
    yield from _split_keys()
    yield from _caches()
    yield from _token_mixing()
