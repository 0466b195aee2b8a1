"""Pack, Unpack and DequantizePacked, against ONNX's reference evaluator."""

import numpy as np
import pytest
from onnx import TensorProto
from onnx.reference.ops.op_dequantize_packed import GGUF_BLOCK_SIZES, GGUF_FORMATS

from testing.cases import constant, node, reference_outputs

u8 = np.uint8


@pytest.mark.parametrize("word", [TensorProto.UINT8, TensorProto.UINT32])
@pytest.mark.parametrize(
    "how",
    [
        *({"bits": bits} for bits in (1, 5, 8)),
        *({"radix": r, "group_size": g} for r, g in [(5, 1), (3, 39), (2, 62), (256, 7), (7, 22)]),
    ],
    ids=str,
)
def test_codes_straddle_words_and_come_back(how, word):
    radix = how.get("radix") or 2 ** how["bits"]
    for shape, axis in [((2, 131), -1), ((67, 3), 0), ((2, 0), 1)]:
        codes = np.random.default_rng(0).integers(0, radix, shape).astype(u8)
        packing = node("Pack", [codes], opset=29, axis=axis, output_type=word, **how)
        (words,) = reference_outputs(packing)
        packing.check(words)
        node("Unpack", [words, np.array(shape[axis])], opset=29, axis=axis, **how).check(codes)


def test_unpack_ignores_the_padding():
    node("Unpack", [u8([255]), constant(2)], opset=29, bits=3).check(u8([7, 7]))


@pytest.mark.parametrize(
    ("op", "inputs", "attributes", "error"),
    [
        ("Pack", [u8([8])], {"bits": 3}, "the code 8 is not below 8"),
        ("Pack", [u8([1])], {}, "either bits, or both"),
        ("Pack", [u8([1])], {"radix": 3}, "either bits, or both"),
        ("Pack", [u8([1])], {"bits": 2, "radix": 3, "group_size": 5}, "either bits, or both"),
        ("Pack", [u8([1])], {"radix": 2, "group_size": 63}, "does not fit int64"),
        ("Pack", [u8([1])], {"bits": 2, "output_type": TensorProto.STRING}, "string"),
        ("Unpack", [u8([243]), 5], {"radix": 3, "group_size": 5}, "not below 243"),
        ("Unpack", [u8([1]), 3], {"bits": 3}, "3 codes take 2 words, but a line has 1"),
        ("Unpack", [u8([]), -1], {"bits": 1}, "cannot hold -1 codes"),
        ("Unpack", [u8([]), 2**62], {"bits": 8}, "cannot hold"),
    ],
)
def test_bad_packings_are_refused(op, inputs, attributes, error):
    node(op, inputs, opset=29, **attributes).refused(error)


@pytest.mark.parametrize("name", GGUF_FORMATS)
def test_any_bytes_decode_exactly_in_each_gguf_format(name):
    elements, size = GGUF_BLOCK_SIZES[GGUF_FORMATS[name]]
    blocks = np.random.default_rng(0).integers(0, 256, (256, size), u8)
    # The first byte is a whole scale in some formats, whose ends are special.
    blocks[:, 0] = np.arange(256)
    case = node(
        "DequantizePacked", [blocks.ravel()], opset=29, format=name, shape=[128, 2 * elements]
    )
    with np.errstate(all="ignore"):
        case.check(*reference_outputs(case), rtol=0, atol=0)


@pytest.mark.parametrize(
    ("attributes", "error"),
    [
        ({"shape": [2, 16]}, "whole blocks of 32"),
        ({"shape": []}, "shape"),
        ({"shape": [-1, -32]}, "shape"),
        ({"shape": [64]}, "takes 36 bytes in this format, but x has 18"),
        ({"shape": [2**40, 2**40]}, "too large"),
        ({"format": "gguf:q9"}, "gguf:q9"),
        ({"output_dtype": TensorProto.INT8}, "int8"),
    ],
)
def test_bad_gguf_tensors_are_refused(attributes, error):
    attributes = {"format": "gguf:q4_0", "shape": [32]} | attributes
    node("DequantizePacked", [np.zeros(18, u8)], opset=29, **attributes).refused(error)
