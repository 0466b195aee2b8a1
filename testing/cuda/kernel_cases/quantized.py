"""Quantised weights and integer products."""

from collections.abc import Iterator
from typing import Any

import ml_dtypes
import numpy as np
from numpy.typing import NDArray

from testing.cases import constant
from testing.cuda.kernel_cases.make import RANDOM, Entry, fixed, normal


def _packed(codes: NDArray[Any], bits: int) -> NDArray[Any]:
    """Along the last axis, from the lowest bit up."""
    planes = np.unpackbits(codes[..., None], axis=-1, count=bits, bitorder="little")
    return np.packbits(planes.reshape(*codes.shape[:-1], -1), axis=-1, bitorder="little")


def _nbits(dtype: Any, shape: tuple[int, int, int], bits: int, block: int, zeros: str) -> Entry:
    rows, depth, columns = shape
    blocks = -(-depth // block)
    codes = RANDOM.integers(0, 1 << bits, (columns, blocks, block), np.uint8)
    scales = normal(columns, blocks, dtype=dtype, scale=2**-bits / depth**0.5)
    whole = RANDOM.integers(0, 1 << bits, scales.shape, np.uint8)
    floats = (whole + normal(*scales.shape)).astype(dtype)
    given, zero = {
        "default": (None, np.full(scales.shape, 1 << bits - 1)),
        "codes": (_packed(whole, bits), whole),
        "floats": (floats, floats),
    }[zeros]
    weights = (codes - zero[..., None].astype(float)) * scales[..., None].astype(float)
    a, bias = normal(rows, depth, dtype=dtype), normal(columns, dtype=dtype)
    if rows > 1:
        a[1, 0] = np.nan  # It must stay in its row.
    y = a.astype(float) @ weights.reshape(columns, -1)[:, :depth].T + bias.astype(float)
    inputs = a, constant(_packed(codes, bits)), constant(scales), given, None, bias
    sizes: dict[str, Any] = {"K": depth, "N": columns, "bits": bits, "block_size": block}
    return fixed("com.microsoft.MatMulNBits", *inputs, opset=1, **sizes), [y.astype(dtype)]


def _block_quantized_products() -> Iterator[Entry]:
    for dtype in (np.float16, ml_dtypes.bfloat16, np.float32):
        for shape, bits, block, zeros in [
            ((1, 2200, 19), 4, 32, "default"),
            ((3, 328, 35), 4, 128, "codes"),
            ((8, 104, 17), 4, 16, "codes"),
            ((2, 200, 17), 8, 32, "codes"),
            ((1, 200, 17), 2, 16, "codes"),
            ((2, 136, 17), 4, 32, "floats"),
            ((35, 600, 37), 4, 32, "codes"),
            ((9, 72, 33), 8, 16, "floats"),
            ((9, 72, 33), 2, 32, "default"),
            # These fill the emulator with wide tiles. gpu_check has larger ones for a GPU.
            ((65, 72, 390), 4, 64, "default"),
            ((65, 24, 390), 8, 16, "codes"),
            # Neither can be read in runs.
            ((3, 75, 9), 4, 16, "codes"),
            ((9, 104, 9), 8, 48, "floats"),
        ]:
            yield _nbits(dtype, shape, bits, block, zeros)


def cases() -> Iterator[Entry]:
    yield from _block_quantized_products()
