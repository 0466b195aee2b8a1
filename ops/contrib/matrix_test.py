import math

import numpy as np
from onnx import helper

from testing.cases import constant, node, onnxruntime_outputs
from testing.matrix import SHAPES, Matrix

matrix = Matrix(__file__)
ROWS = (2, 3, 8)


def erf(x):
    return np.vectorize(math.erf, otypes=[float])(x)


def exactly(cell, name, values):
    return [np.asarray(values).astype(cell.dtype(name))]


@matrix.recipe("Gelu", "BiasGelu", "FastGelu")
def gelu(cell):
    inputs = [cell.tensor("T", ROWS)] + [cell.tensor("T", [8], -1, 1)] * (cell.op != "Gelu")
    x = sum(each.astype(float) for each in inputs)
    if cell.op == "FastGelu":
        y = x / 2 * (1 + np.tanh(np.sqrt(2 / np.pi) * (x + 0.044715 * x**3)))
    else:
        y = x / 2 * (1 + erf(x / np.sqrt(2)))
    yield cell.node(inputs, expected=exactly(cell, "T", y))


@matrix.recipe("FusedMatMul")
def fused_mat_mul(cell):
    def matrices(*shapes):
        return [cell.tensor("T", shape, -1, 1) for shape in shapes]

    yield cell.node(matrices((2, 3, 4), (5, 4)), transB=1, alpha=0.5)
    yield cell.node(matrices((4, 2, 3), (4, 2, 5)), transA=1, transBatchA=1, transBatchB=1)
    yield cell.node(matrices((3, 4), (4,)))


@matrix.recipe("SimplifiedLayerNormalization")
def simplified(cell):
    x, scale = cell.tensor("T", ROWS), cell.tensor("V", [8], -1, 1)
    wide = x.astype(float)
    y = wide / np.sqrt((wide**2).mean(-1, keepdims=True) + 0.25) * scale.astype(float)
    yield cell.node([x, scale], epsilon=0.25, expected=exactly(cell, "V", y))
    inverse = ((wide**2).mean((1, 2), keepdims=True) + 0.25) ** -0.5
    expected = [*exactly(cell, "V", wide * inverse * scale.astype(float)), np.float32(inverse)]
    yield cell.node([x, scale], outputs=2, axis=-2, epsilon=0.25, expected=expected)


@matrix.recipe("SkipLayerNormalization", "SkipSimplifiedLayerNormalization")
def skip(cell):
    vectors = [cell.tensor("T", [8], -1, 1) for _ in range(2 if "Simplified" in cell.op else 3)]
    for shape in (ROWS, (1, 3, 8), (3, 8)):
        yield cell.node([cell.tensor("T", ROWS), cell.tensor("T", shape), *vectors], epsilon=0.1)


@matrix.recipe("EmbedLayerNormalization")
def embed(cell):
    ids, segments, positions = (cell.tensor("int32", (2, 3), 0, most) for most in (8, 1, 4))
    words, places, kinds = (cell.tensor("T", (rows, 8)) for rows in (9, 5, 2))
    norm = [cell.tensor("T", [8], -1, 1) for _ in range(2)]
    mask = np.int32([[1, 1, 0], [1, 0, 0]])
    yield cell.node([ids, segments, words, places, kinds, *norm, mask], outputs=3)
    yield cell.node([ids, None, words, places, None, *norm, None, positions], outputs=2)


def quantized(cell, shape, scale, name="T"):
    """A tensor with its scale and zero point. No result falls on a tie with these scales."""
    return [cell.tensor(name, shape, -99, 99), *parameters(cell, scale, name)]


def parameters(cell, scale, name="T"):
    return [np.float32(scale), cell.tensor(name, (), -9, 9)]


@matrix.recipe("QLinearAdd", "QLinearMul")
def arithmetic(cell):
    for shape in SHAPES[:2]:
        operands = quantized(cell, shape, 0.03) + quantized(cell, shape[-1:], 0.02)
        yield cell.node(operands + parameters(cell, 0.0517))


@matrix.recipe("QLinearSigmoid", "QLinearLeakyRelu", "QLinearSoftmax")
def activation(cell):
    inputs = quantized(cell, ROWS, 0.031)
    if cell.op != "QLinearSoftmax":
        yield cell.node(inputs + parameters(cell, 0.0117))
        return
    zero = np.array(np.iinfo(cell.dtype("T")).min, cell.dtype("T"))
    for opset, axes in ((11, (1, 2)), (13, 1)):
        powers = np.exp(inputs[0] * 0.031)
        y = np.rint(256 * powers / powers.sum(axes, keepdims=True)).clip(0, 255) + zero
        trial = cell.node(
            [*inputs, np.float32(1 / 256), zero], axis=1, expected=exactly(cell, "T", y)
        )
        # `opset` is a word of cell.node's own.
        trial.case.model.graph.node[0].attribute.append(helper.make_attribute("opset", opset))
        yield trial


@matrix.recipe("QLinearAveragePool", "QLinearGlobalAveragePool")
def pool(cell):
    window = {"kernel_shape": [3, 2], "pads": [1, 0, 0, 1], "strides": [2, 1]}
    for last in (0, 1):
        inputs = quantized(cell, (2, 3, 5, 4), 0.031) + parameters(cell, 0.0173)
        yield cell.node(inputs, channels_last=last, **window if cell.has("pads") else {})


@matrix.recipe("QLinearWhere")
def where(cell):
    choices = quantized(cell, ROWS, 0.031) + quantized(cell, [8], 0.023)
    yield cell.node([cell.tensor("bool", ROWS), *choices, *parameters(cell, 0.0417)])


@matrix.recipe("QLinearConcat")
def concat(cell):
    parts = quantized(cell, ROWS, 0.031) + quantized(cell, (2, 1, 8), 0.023)
    yield cell.node(parameters(cell, 0.0417) + parts, axis=-2)


@matrix.recipe("QGemm")
def gemm(cell):
    a = quantized(cell, (4, 3), 0.031, "TA")
    b = [cell.tensor("TB", (5, 4), -60, 60), cell.tensor("float32", [5], 0.01, 0.03)]
    inputs = [*a, *b, cell.tensor("TB", [5], -9, 9), cell.tensor("int32", [5], -99, 99)]
    y = (a[0].T.astype(int) - a[2]) @ (b[0].T.astype(int) - inputs[5]) + inputs[6]
    y = y * (0.5 * a[1] * b[1])
    options = {"transA": 1, "transB": 1, "alpha": 0.5}
    yield cell.node(inputs, expected=[y.astype(np.float32)], **options)
    for dtype in (np.int8, np.uint8):
        limits = np.iinfo(dtype)
        rounded = (np.rint(y / 0.0517) + 3).clip(limits.min, limits.max).astype(dtype)
        yield cell.node([*inputs, np.float32(0.0517), dtype(3)], expected=[rounded], **options)


@matrix.recipe("QuantizeLinear")
def quantize(cell):
    codes, scale = cell.tensor("T2", (2, 3), 0, 5), np.array([1, 2, 4], cell.dtype("T1"))
    x = (codes.astype(float) - 1) * scale
    yield cell.node([x.astype(scale.dtype), scale, np.ones(3, codes.dtype)], expected=[codes])


@matrix.recipe("DequantizeLinear")
def dequantize(cell):
    codes, scale = cell.tensor("T1", (2, 3), 0, 5), np.array([1, 2, 4], cell.dtype("T2"))
    y = (codes.astype(float) - 1) * scale
    yield cell.node([codes, scale, np.ones(3, codes.dtype)], expected=exactly(cell, "T2", y))


@matrix.recipe("DynamicQuantizeLSTM")
def lstm(cell):
    x, bias = cell.tensor("float32", (4, 2, 5), -1, 1), cell.tensor("float32", (2, 24), -1, 1)
    codes = [cell.tensor("T", (2, rows, 12), -50, 50) for rows in (5, 3)]
    scales = [cell.tensor("float32", shape, 0.01, 0.02) for shape in ((2, 12), (2,))]
    zeros = [cell.tensor("T", each.shape) for each in scales]
    weights = [
        (each.swapaxes(1, 2).astype(np.float32) - zero.reshape(2, -1, 1)) * scale.reshape(2, -1, 1)
        for each, scale, zero in zip(codes, scales, zeros, strict=True)
    ]
    options = {"outputs": 3, "hidden_size": 3, "direction": "bidirectional"}
    expected = onnxruntime_outputs(node("LSTM", [x, *weights, bias], opset=14, **options))
    inputs = [x, *codes, bias, *[None] * 4, scales[0], zeros[0], scales[1], zeros[1]]
    yield cell.node(inputs, expected=expected, **options)


@matrix.recipe("MatMulNBits")
def nbits(cell):
    a, scales = cell.tensor("T", (2, 40), -1, 1), cell.tensor("T", (5, 3), 0.01, 0.1)
    zeros = cell.tensor("Z", (5, 2) if cell.element("Z") == "uint8" else (5, 3), 0, 15)
    codes = cell.tensor("uint8", (5, 3, 8), 0, 255)
    yield cell.node([a, codes, scales, zeros], K=40, N=5, block_size=16)


@matrix.recipe("MoE", "QMoE")
def experts(cell):
    inputs = [cell.tensor("T", ROWS, -1, 1), cell.tensor("T", (6, 3))]
    for outputs, depth in ((12, 8), (8, 6)):
        if cell.op == "MoE":
            inputs.append(cell.tensor("W", (3, outputs, depth), -1, 1))
        else:
            inputs.append(cell.tensor("uint8", (3, outputs, depth // 2), 0, 255))
            inputs.append(cell.tensor("S", (3, outputs), 0.01, 0.1))
        inputs.append(cell.tensor("T", (3, outputs), -1, 1))
    yield cell.node(inputs, k=2, activation_type="swiglu", swiglu_fusion=1)


@matrix.recipe("MatMulBnb4")
def bnb4(cell):
    for table in (0, 1):
        inputs = [cell.tensor("T", (2, 41), -1, 1), cell.tensor("uint8", [103], 0, 255)]
        scales = cell.tensor("T", [13], 0.1, 1)
        yield cell.node([*inputs, scales], K=41, N=5, block_size=16, quant_type=table)


@matrix.recipe("GatherBlockQuantized")
def gather_blocks(cell):
    data, scales = cell.tensor("T1", (5, 20), 0, 6), cell.tensor("T2", (5, 2), 0.1, 1)
    indices, is_packed = cell.tensor("Tind", (2, 3), -5, 4), cell.element("T1") == "uint8"
    values = (data.astype(float) - 128 * is_packed) * scales.astype(float).repeat(16, 1)[:, :20]
    expected = exactly(cell, "T2", values[indices])
    yield cell.node(
        [data, indices, scales], bits=4 + 4 * is_packed, block_size=16, expected=expected
    )


@matrix.recipe("RotaryEmbedding")
def rotary(cell):
    caches = [cell.tensor("T", (9, 2), -1, 1) for _ in range(2)]
    positions = cell.tensor("int64", (2, 3), 0, 8)
    yield cell.node([cell.tensor("T", ROWS), positions, *caches])
    yield cell.node([cell.tensor("T", (2, 5, 3, 4)), np.array([4]), *caches], interleaved=1)
    yield cell.node(
        [cell.tensor("T", ROWS), positions, *caches], num_heads=1, rotary_embedding_dim=4
    )


@matrix.recipe("GroupQueryAttention")
def grouped(cell):
    q, k, v = (cell.tensor("T", (2, 1, width), -1, 1) for width in (32, 16, 16))
    past = [cell.tensor("T", (2, 2, 4, 8), -1, 1) for _ in range(2)]
    inputs = [q, k, v, *past, np.int32([4, 2]), np.int32(5)]
    yield cell.node(inputs, outputs=3, num_heads=4, kv_num_heads=2)


@matrix.recipe("MultiHeadAttention")
def multi_head(cell):
    inputs = [cell.tensor("T", shape, -1, 1) for shape in (ROWS, (2, 5, 8), (2, 5, 6), [22])]
    yield cell.node(inputs, num_heads=2)


@matrix.recipe("Attention")
def attention(cell):
    inputs = [cell.tensor("T", shape, -0.5, 0.5) for shape in (ROWS, (8, 24), [24])]
    yield cell.node([*inputs, np.int32([3, 1])], num_heads=2)
    past = cell.tensor("T", (2, 2, 2, 4, 4), -1, 1)
    yield cell.node([*inputs, None, past], outputs=2, num_heads=2, unidirectional=1)


def in_float32(cell, inputs, names, **attributes):
    """For an operator that ONNX Runtime has only in float32. `names` are the outputs' types."""
    wide = [each if each.dtype == np.int64 else each.astype(np.float32) for each in inputs]
    attributes["outputs"] = len(names)
    outputs = onnxruntime_outputs(node(f"com.microsoft.{cell.op}", wide, opset=1, **attributes))
    expected = [each.astype(cell.dtype(name)) for each, name in zip(outputs, names, strict=True)]
    return cell.node(inputs, expected=expected, **attributes)


@matrix.recipe("CausalConvWithState")
def causal_conv(cell):
    inputs = [cell.tensor("T", shape, -1, 1) for shape in (ROWS, (3, 1, 3), [3], (2, 3, 4))]
    yield in_float32(cell, inputs, "TT", activation="silu", dilation=2, ndim=1, state_window=0)
    yield in_float32(cell, inputs[:2], "TT")


@matrix.recipe("LinearAttention")
def linear_attention(cell):
    for queries, keys, values in ((4, 2, 2), (2, 2, 4)):
        qkv = [cell.tensor("T", (2, 3, 4 * heads), -0.5, 0.5) for heads in (queries, keys, values)]
        gates = [cell.tensor("T", (2, 3, values), *bounds) for bounds in ((-1, 0), (0, 1))]
        inputs = [*qkv, cell.tensor("S", (2, values, 4, 4), -1, 1), *gates]
        heads = {"q_num_heads": queries, "kv_num_heads": values}
        yield in_float32(cell, inputs, "TS", **heads)
        yield in_float32(cell, inputs[:5], "TS", update_rule="gated", scale=0.3, **heads)


@matrix.recipe("LinearAttentionGate")
def linear_attention_gate(cell):
    inputs = [cell.tensor("T", ROWS), *(cell.tensor("float32", [8], -1, 1) for _ in range(2))]
    yield in_float32(cell, inputs, "T")
    yield in_float32(cell, [*inputs, cell.tensor("T", ROWS)], "TT")


@matrix.recipe("GatedAdd")
def gated_add(cell):
    x, y = (cell.tensor("T", ROWS, 0, 4) for _ in range(2))
    yield in_float32(cell, [x, y, cell.tensor("T", (2, 3, 1), 0, 1)], "T")
    # ONNX Runtime projects the gate only on a GPU.
    rows, weights = cell.tensor("T", (2, 3, 5), -1, 1), cell.tensor("T", (5, 1), -1, 1)
    gated = y.astype(float) / (1 + np.exp(-rows.astype(float) @ weights.astype(float)))
    yield cell.node([x, y, rows, weights], expected=exactly(cell, "T", x.astype(float) + gated))


@matrix.recipe("GatedRMSNorm")
def gated_norm(cell):
    inputs = [cell.tensor("T", shape) for shape in (ROWS, [4], ROWS)]
    for activation in ("silu", "sigmoid"):
        yield in_float32(cell, inputs, "T", activation=activation, epsilon=0.25)


@matrix.recipe("MRotaryEmbedding")
def multimodal_rotary(cell):
    rest = [cell.tensor("int64", (3, 2, 3), 0, 8)]
    rest += [cell.tensor("T", (9, 7), -1, 1) for _ in range(2)]
    for shape, options in [
        ((2, 3, 28), {"num_heads": 2}),
        ((2, 2, 3, 14), {"interleaved": 1, "scale": 2.0}),
        ((2, 3, 32), {"mrope_layout": 1, "num_heads": 2, "rotary_embedding_dim": 14}),
    ]:
        inputs = [cell.tensor("T", shape), *rest]
        yield in_float32(cell, inputs, "T", mrope_section=[4, 2, 1], **options)


@matrix.recipe("QuickGelu")
def quick_gelu(cell):
    x = cell.tensor("T", ROWS)
    y = x.astype(float) / (1 + np.exp(-float(np.float32(1.702)) * x.astype(float)))
    yield cell.node([x], expected=exactly(cell, "T", y))


@matrix.recipe("TransposeMatMul")
def transpose_mat_mul(cell):
    yield cell.node([cell.tensor("T", each, -1, 1) for each in (ROWS, (5, 8))], transB=1, alpha=0.5)


@matrix.recipe("FusedConv")
def fused_conv(cell):
    shapes = [(2, 4, 5, 5), (6, 2, 3, 3), [6], (2, 6, 3, 4)]
    inputs = [cell.tensor("T", shape, -0.5, 0.5) for shape in shapes]
    options = {"group": 2, "pads": [0, 1, 0, 0]}
    yield cell.node(inputs, activation="LeakyRelu", activation_params=[0.25], **options)


@matrix.recipe("FusedGemm")
def fused_gemm(cell):
    inputs = [cell.tensor("T", shape, -1, 1) for shape in ((4, 3), (5, 4), [5])]
    yield cell.node(inputs, transA=1, transB=1, alpha=0.5, beta=2.0, activation="Tanh")


@matrix.recipe("MatMulIntegerToFloat")
def integer_to_float(cell):
    a, b = cell.tensor("T1", ROWS, -60, 60), cell.tensor("T2", (8, 5), -60, 60)
    scales = [cell.tensor("T3", shape, 0.01, 0.02) for shape in ((), [5])]
    zeros, bias = [cell.tensor("T1", ()), cell.tensor("T2", [5])], cell.tensor("T3", [5], -1, 1)
    y = (a.astype(int) - zeros[0]) @ (b.astype(int) - zeros[1])
    y = y * scales[0].astype(float) * scales[1].astype(float) + bias
    yield cell.node([a, b, *scales, *zeros, bias], expected=exactly(cell, "T3", y))


@matrix.recipe("DynamicQuantizeMatMul")
def dynamic_mat_mul(cell):
    inputs = [cell.tensor("float32", ROWS), cell.tensor("T", (8, 5), -60, 60)]
    scales, bias = (cell.tensor("float32", [5], 0.01, 0.02) for _ in range(2))
    yield cell.node([*inputs, scales, cell.tensor("T", [5]), bias])
    yield cell.node([*inputs, scales[0]])


@matrix.recipe("QAttention")
def quantized_attention(cell):
    x, w = cell.tensor("T1", ROWS, -30, 30), cell.tensor("T2", (8, 24), -30, 30)
    scales = [np.array(each, cell.dtype("T3")) for each in (2**-5, [2**-6, 2**-7] * 12)]
    zeros = [cell.tensor("T1", ()), cell.tensor("T2", [24])]
    bias, past = (cell.tensor("T3", shape, -1, 1) for shape in ([24], (2, 2, 2, 4, 4)))
    plain = [
        (each.astype(np.float32) - zero) * scale.astype(np.float32)
        for each, zero, scale in zip((x, w), zeros, scales, strict=True)
    ]
    mask, options = np.int32([7, 5]), {"outputs": 2, "num_heads": 2, "unidirectional": 1}
    plain += [np.float32(bias), mask, np.float32(past)]
    outputs = onnxruntime_outputs(node("com.microsoft.Attention", plain, opset=1, **options))
    expected = [each.astype(cell.dtype("T3")) for each in outputs]
    yield cell.node([x, w, bias, *scales, mask, *zeros, past], expected=expected, **options)


@matrix.recipe("QEmbedLayerNormalization")
def quantized_embed(cell):
    ids, segments = (cell.tensor("int32", (2, 3), 0, most) for most in (8, 1))
    shapes = (9, 8), (5, 8), (2, 8), [8], [8]
    tables = [constant(cell.tensor("T", shape, -99, 99)) for shape in shapes]
    scales = list(cell.tensor("float32", [5], 0.01, 0.03))
    rest = [np.int32([[1, 1, 0], [1, 0, 0]]), *scales, *cell.tensor("T", [5])]
    inputs = [ids, segments, *tables, *rest]
    yield cell.node(inputs, outputs=2)
    without_segments = [None if i in (1, 4, 10, 15) else each for i, each in enumerate(inputs)]
    yield cell.node(without_segments, outputs=2)


@matrix.recipe("NhwcMaxPool")
def channel_last_pool(cell):
    x = cell.tensor("T", (2, 6, 5, 3), -99, 99)
    yield cell.node([x], kernel_shape=[3, 2], strides=[2, 2], pads=[1, 0, 0, 0], ceil_mode=1)


@matrix.recipe("QLinearConv")
def quantized_conv(cell):
    x, w = quantized(cell, (2, 4, 5, 5), 0.031, "T1"), quantized(cell, (3, 4, 2, 2), 0.0023, "T2")
    w[2] = np.zeros_like(w[2])
    scale, zero = parameters(cell, 0.0517, "T3")
    operands = [x[0].astype(np.float32) - x[2], w[0].astype(np.float32)]
    (sums,) = onnxruntime_outputs(node("Conv", operands, opset=11, strides=[2, 1]))
    limits = np.iinfo(zero.dtype)
    y = (np.rint(sums * (x[1] * w[1] / scale)) + zero).clip(limits.min, limits.max)
    for last, axes in enumerate([(0, 1, 2, 3), (0, 2, 3, 1)]):
        inputs = [x[0].transpose(axes), *x[1:], *w, scale, zero]
        expected = exactly(cell, "T3", y.transpose(axes))
        yield cell.node(inputs, channels_last=last, strides=[2, 1], expected=expected)


@matrix.recipe("Trilu")
def trilu(cell):
    x = cell.tensor("T", ROWS)
    yield cell.node([x, np.int64(1)], upper=0, expected=[np.tril(x, 1)])


@matrix.recipe("GridSample")
def grid_sample(cell):
    inputs = [cell.tensor("T", (2, 3, 4, 5), -1, 1), cell.tensor("T", (2, 3, 2, 2), -1.2, 1.2)]
    yield cell.node(inputs, mode="bicubic", padding_mode="reflection", align_corners=1)
    yield cell.node(inputs, mode="nearest", padding_mode="border")


@matrix.recipe("Inverse")
def inverse(cell):
    # The first pivot is zero.
    x = cell.tensor("T", (2, 4, 4), -1, 1) + 4 * np.eye(4, dtype=cell.dtype("T"))[::-1]
    x[:, 0, 0] = 0
    yield cell.node([x], expected=exactly(cell, "T", np.linalg.inv(x.astype(float))))


@matrix.recipe("CDist")
def distances(cell):
    a, b = (cell.tensor("T", (rows, 19)) for rows in (3, 5))
    yield cell.node([a, b], metric="sqeuclidean")
    a += 1000
    near = np.linalg.norm(a[:, None].astype(float) - a, axis=-1)
    yield cell.node([a, a], metric="euclidean", expected=exactly(cell, "T", near))


@matrix.recipe("MurmurHash3")
def murmur_hash(cell):
    for positive in (0, 1):
        yield cell.node([cell.tensor("T1", ROWS)], seed=7, positive=positive)


@matrix.recipe("UnfoldTensor")
def unfold(cell):
    x = cell.tensor("T", (2, 7, 3))
    windows = np.lib.stride_tricks.sliding_window_view(x, 3, 1)[:, ::2].copy()
    for dim in 1, -2:
        yield cell.node([x], dim=dim, size=3, step=2, expected=[windows])


@matrix.recipe("DynamicTimeWarping")
def time_warping(cell):
    yield cell.node([cell.tensor("float32", (1, 6, 11))])
    # Whole numbers make ties.
    yield cell.node([np.rint(cell.tensor("float32", (9, 5), 0, 2))])


test_matrix = matrix.test()
