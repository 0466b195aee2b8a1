"""The options of the larger operators, against ONNX Runtime, which defines them."""

import numpy as np
import pytest
from onnx import TensorProto, helper

from testing.cases import Shapes, constant, node, onnxruntime_outputs, parse
from testing.cases.isa import ISAS, use_isa

RANDOM = np.random.default_rng(0)
BFLOAT16 = helper.tensor_dtype_to_np_dtype(TensorProto.BFLOAT16)
LOWEST = float(np.finfo(np.float32).min)


def floats(*shape):
    return RANDOM.uniform(-1, 1, shape).astype(np.float32)


def codes(*shape):
    return RANDOM.integers(0, 256, shape, np.uint8)


def contrib(op, inputs, **attributes):
    return node(f"com.microsoft.{op}", inputs, opset=1, **attributes)


def agree(case):
    expected = onnxruntime_outputs(case)
    largest = max(np.nanmax(np.abs(each), initial=1) for each in expected)
    case.check(*expected, rtol=0, atol=1e-5 * largest)


@pytest.mark.parametrize("isa", ISAS)
@pytest.mark.parametrize("rows", [1, 3, 250])
@pytest.mark.parametrize(
    ("bits", "block", "zeros"), [(4, 32, None), (4, 16, "codes"), (8, 64, "codes"), (2, 32, None)]
)
def test_few_bit_weights(bits, block, zeros, rows, isa, monkeypatch):
    use_isa(isa, monkeypatch)
    depth, columns = 150, 83
    blocks = -(-depth // block)
    weights = [codes(columns, blocks, block * bits // 8), floats(columns * blocks)]
    weights += [codes(columns * -(-blocks * bits // 8))] if zeros else []
    inputs = [floats(rows, depth), *map(constant, weights), *[None] * (4 - len(weights))]
    options = {"K": depth, "N": columns, "bits": bits, "block_size": block}
    agree(contrib("MatMulNBits", [*inputs, floats(columns)], **options))


@pytest.mark.parametrize("table", [0, 1])
@pytest.mark.parametrize(("rows", "depth"), [(1, 128), (9, 96), (0, 64)])
def test_bitsandbytes_weights(table, rows, depth):
    weights = [constant(codes(depth * 17)), constant(floats(depth * 34 // 64))]
    options = {"K": depth, "N": 34, "block_size": 64, "quant_type": table}
    agree(contrib("MatMulBnb4", [floats(2, rows, depth), *weights], **options))


def test_one_weight_serves_two_widths():
    options = "K = 1, block_size = 16, quant_type = 1"
    graph = f"""g (float[2, 1] x) => (float[2, 17] y, float[2, 18] z) {{
        y = com.microsoft.MatMulBnb4 <N = 17, {options}> (x, b, scales)
        z = com.microsoft.MatMulBnb4 <N = 18, {options}> (x, b, scales) }}"""
    weights = {"b": constant(np.full(9, 0xFF, np.uint8)), "scales": constant(np.float32([2, 3]))}
    # The last code of NF4 is 1.
    row = np.float32([[2] * 16 + [3] * 2] * 2)
    parse(graph, opset=1, x=np.ones((2, 1), np.float32), **weights).check(row[:, :17], row)


def test_weights_of_the_wrong_size_are_refused():
    inputs = [floats(1, 32), codes(4, 1, 8), floats(4)]
    contrib("MatMulNBits", inputs, K=32, N=4, block_size=32).refused("B must have 64 elements")


def grouped(length, past, room=None, packed=False, extra=(), batch=1, **options):
    qkv = [floats(batch, length, heads * 16) for heads in (4, 2, 2)]
    inputs = [np.concatenate(qkv, -1), None, None] if packed else qkv
    inputs += [floats(batch, 2, past if room is None else room, 16) for _ in range(2)]
    inputs += [np.full(batch, past + length - 1, np.int32), np.int32(past + length), *extra]
    options = {"outputs": 3, "num_heads": 4, "kv_num_heads": 2} | options
    return contrib("GroupQueryAttention", inputs, **options)


CACHES = [floats(40, 8), floats(40, 8)]


@pytest.mark.parametrize(("length", "past"), [(20, 0), (1, 12), (5, 7)])
@pytest.mark.parametrize(
    "options",
    [
        {},
        {"room": 30},
        {"packed": True, "extra": CACHES, "do_rotary": 1},
        {"extra": CACHES, "do_rotary": 1, "rotary_interleaved": 1},
        {"local_window_size": 3},
        {"local_window_size": 0},
        {"softcap": -0.5},
        {"softcap": 0.5, "scale": 0.7},
        {"smooth_softmax": 1},
        {"causal": 0},
        {"extra": [None] * 4 + [floats(4)]},
    ],
    ids="-".join,
)
def test_grouped_attention(length, past, options):
    agree(grouped(length, past, **options))


@pytest.mark.parametrize(("length", "past"), [(20, 0), (1, 12), (5, 7)])
@pytest.mark.parametrize(("dtype", "step"), [(np.float16, 2**-10), (BFLOAT16, 2**-7)])
def test_grouped_attention_with_a_cache_of_16_bits(dtype, step, length, past):
    extra = [*CACHES, None, floats(1, 4, length, past + length), floats(4)]
    case = grouped(length, past, room=30, extra=extra, do_rotary=1)
    narrow = [
        each.astype(dtype) if each.dtype == np.float32 else each for each in case.feeds.values()
    ]
    wide = [each.astype(np.float32) if each.dtype == dtype else each for each in narrow]
    narrow.insert(9, None)
    wide.insert(9, None)
    options = {"outputs": 3, "num_heads": 4, "kv_num_heads": 2, "do_rotary": 1}
    expected = onnxruntime_outputs(contrib("GroupQueryAttention", wide, **options))
    case = contrib("GroupQueryAttention", narrow, **options)
    case.check(*(each.astype(dtype) for each in expected), rtol=step, atol=step)


@pytest.mark.parametrize(("length", "past"), [(20, 0), (1, 12), (5, 7)])
def test_grouped_attention_without_a_present(length, past):
    whole = grouped(length, past, extra=CACHES, do_rotary=1)
    options = {"num_heads": 4, "kv_num_heads": 2, "do_rotary": 1}
    case = contrib("GroupQueryAttention", list(whole.feeds.values()), **options)
    case.check(onnxruntime_outputs(whole)[0], atol=1e-5)


@pytest.mark.parametrize(("length", "past"), [(20, 0), (1, 12), (5, 7)])
@pytest.mark.parametrize("qk_output", [1, 2])
@pytest.mark.parametrize(
    "options",
    [
        {},
        {"room": 30, "softcap": 0.5},
        {"local_window_size": 3},
        {"causal": 0},
        {"smooth_softmax": 1},
    ],
    ids="-".join,
)
def test_scores_of_grouped_attention(length, past, qk_output, options):
    extra = [None] * 3 + [floats(1, 1, length, past + length)]
    agree(grouped(length, past, extra=extra, outputs=4, qk_output=qk_output, **options))


@pytest.mark.parametrize(("length", "past"), [(20, 0), (1, 31), (10, 13)])
def test_scores_of_a_sliding_cache_go_by_position(length, past):
    options = {
        "outputs": 4,
        "qk_output": 1,
        "num_heads": 1,
        "kv_num_heads": 1,
        "local_window_size": 6,
    }
    qkv, whole = floats(3, 1, length, 16), floats(2, 1, 1, past, 16)
    counts = [np.int32([past + length - 1]), np.int32(past + length)]
    output, *_, scores = onnxruntime_outputs(
        contrib("GroupQueryAttention", [*qkv, *whole, *counts], **options)
    )
    latest = whole[..., -6:, :].copy() if past else floats(2, 1, 1, 6, 16)
    case = contrib(
        "GroupQueryAttention", [*qkv, *latest, *counts], sliding_window_cache=1, **options
    )
    presents = [
        np.concatenate([old, new[None]], 2)[:, :, -6:]
        for old, new in zip(whole, qkv[1:], strict=True)
    ]
    case.check(output, *presents, scores, atol=1e-5)


def test_grouped_attention_with_a_bias_and_positions():
    extra = [*CACHES, np.array([[9], [3]]), floats(2, 1, 1, 6)]
    agree(grouped(1, 5, batch=2, extra=extra, do_rotary=1))


@pytest.mark.parametrize(("batch", "past"), [(2, 0), (1, 4)])
def test_a_prompt_counts_up_from_the_first_position(batch, past):
    positions = np.array([[5, 9, 2], [1, 4, 4]])[:batch]
    agree(grouped(3, past, batch=batch, extra=[*CACHES, positions], do_rotary=1))


@pytest.mark.parametrize(
    ("dtype", "hiding", "softcap"),
    [(np.float16, -np.inf, 0.0), (np.float32, -np.inf, 2.0), (np.float32, LOWEST, 2.0)],
)
def test_grouped_attention_with_every_key_hidden(dtype, hiding, softcap):
    q, k, v = floats(3, 1, 2, 16).astype(dtype)
    bias = np.full((1, 1, 2, 2), hiding, dtype)
    inputs = [q, k, v, None, None, np.int32([1]), np.int32(2), None, None, None, bias]
    options = {"num_heads": 1, "kv_num_heads": 1, "softcap": softcap}
    case = contrib("GroupQueryAttention", inputs, outputs=3, **options)
    case.check(np.zeros_like(q), k[None], v[None])


@pytest.mark.parametrize("hiding", [-np.inf, LOWEST, -1e30])
@pytest.mark.parametrize("sink", [None, floats(4)], ids=["plain", "sink"])
@pytest.mark.parametrize("length", [3, 20])
def test_grouped_attention_with_left_padding(length, sink, hiding):
    bias = floats(2, 1, length, length)
    bias[1, ..., :2] = hiding
    agree(grouped(length, 0, batch=2, extra=[None] * 3 + [bias, sink]))


def test_padding_beyond_the_window_gives_zeros():
    inputs = [*floats(3, 1, 6, 16), None, None, np.int32([1]), np.int32(6)]
    options = {"num_heads": 1, "kv_num_heads": 1, "local_window_size": 2}
    agree(contrib("GroupQueryAttention", inputs, outputs=3, **options))


@pytest.mark.parametrize("length", [1, 9])
def test_grouped_attention_never_reads_the_free_part_of_its_cache(length):
    inputs = [floats(1, length, 16) for _ in range(3)] + [*floats(2, 1, 1, 20, 16)]
    inputs += [np.int32([3 + length]), np.int32(4 + length)]
    options = {"outputs": 3, "num_heads": 1, "kv_num_heads": 1}
    expected = onnxruntime_outputs(contrib("GroupQueryAttention", inputs, **options))
    inputs[3][:, :, 4:] = inputs[4][:, :, 4:] = np.nan
    contrib("GroupQueryAttention", inputs, **options).check(*expected, atol=1e-5)


@pytest.mark.parametrize("outputs", [1, 3])
@pytest.mark.parametrize(("length", "tokens"), [(1, [7, 4]), (3, [3, 2]), (3, [8])])
def test_grouped_attention_to_the_cache_of_another_layer(length, tokens, outputs):
    batch = len(tokens)
    inputs = [floats(batch, length, 32), *floats(2, batch, 0, 16), *floats(2, batch, 1, 8, 16)]
    inputs += [np.int32(tokens) - 1, np.int32(max(tokens)), *CACHES]
    options = {"outputs": outputs, "num_heads": 2, "kv_num_heads": 1, "do_rotary": 1}
    agree(contrib("GroupQueryAttention", inputs, **options))


@pytest.mark.parametrize("room", [6, 8])
@pytest.mark.parametrize(("length", "past"), [(3, 0), (20, 0), (1, 7), (1, 8), (1, 31), (10, 13)])
def test_a_sliding_cache(length, past, room):
    window, total = 6, past + length
    extra = [*CACHES, None, floats(1, 1, length, total)]
    options = {"sliding_window_cache": 1, "local_window_size": window, "do_rotary": 1}
    case = grouped(length, past, room, extra=extra, **options)
    output, *presents = onnxruntime_outputs(case)
    # ONNX Runtime leaves the free rows unspecified.
    gap = room - window + 1
    for present in presents:
        present[:, :, total + min((room - total) // gap, 0) * gap :] = 0
    case.check(output, *presents, atol=1e-5)


@pytest.mark.parametrize("rotates", [0, 1])
@pytest.mark.parametrize(
    ("options", "epsilons"),
    [({}, [1e-6, 1e-6]), ({"qk_norm_epsilon": 0.5, "k_norm_epsilon": 0.25}, [0.5, 0.25])],
)
def test_grouped_attention_normalises_queries_and_keys(options, epsilons, rotates):
    # ONNX Runtime does so only on a GPU.
    def normalized(x, gains, epsilon):
        heads = x.reshape(1, 3, -1, 16)
        return (heads / np.sqrt((heads**2).mean(3, keepdims=True) + epsilon) * gains).reshape(
            x.shape
        )

    qk, gains = [floats(1, 3, 32), floats(1, 3, 16)], floats(2, 16)
    rest = [floats(1, 3, 16), *floats(2, 1, 1, 4, 16), np.int32([6]), np.int32(7), *CACHES]
    common = {"outputs": 3, "num_heads": 2, "kv_num_heads": 1, "do_rotary": rotates}
    plain = contrib("GroupQueryAttention", [*map(normalized, qk, gains, epsilons), *rest], **common)
    fused = contrib("GroupQueryAttention", [*qk, *rest, *[None] * 5, *gains], **common, **options)
    fused.check(*onnxruntime_outputs(plain), atol=1e-5)


@pytest.mark.parametrize(
    ("options", "why"),
    [
        ({"past": 9, "room": 4}, "does not suit 1 new tokens, a past of 4"),
        ({"past": 40, "extra": CACHES, "do_rotary": 1}, "position 40 is out of range"),
        ({"outputs": 4}, "needs a qk_output of 1 or 2"),
        ({"causal": 0, "local_window_size": 2}, "needs causal attention"),
        ({"sliding_window_cache": 1}, "from 1 to the past's 4, not -1"),
        ({"sliding_window_cache": 1, "local_window_size": 5}, "from 1 to the past's 4, not 5"),
        ({"extra": [None] * 5 + [floats(1)]}, "quantised KV cache"),
        ({"extra": [None] * 7 + [floats(16)]}, "must be given together"),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_what_grouped_attention_refuses(options, why):
    grouped(1, **({"past": 4} | options)).refused(why)


MASKS = {
    "none": None,
    "ends": np.int32([7, 2]),
    "keys": np.int32([[1, 1, 0, 1, 1, 1, 1], [0, 1, 1, 1, 0, 0, 1]]),
    "scores": (floats(2, 3, 7) < 0.8).astype(np.int32),
}


@pytest.mark.parametrize("mask", MASKS)
@pytest.mark.parametrize("bias", [None, (1, 2, 3, 7), (2, 1, 3, 7)], ids=str)
def test_multi_head_attention_with_a_past(mask, bias):
    inputs = [floats(2, 3, 8) for _ in range(3)] + [floats(24), MASKS[mask], bias and floats(*bias)]
    inputs += [floats(2, 2, 4, 4), floats(2, 2, 4, 4)]
    agree(contrib("MultiHeadAttention", inputs, outputs=3, num_heads=2, unidirectional=1))


@pytest.mark.parametrize("unidirectional", [0, 1])
@pytest.mark.parametrize(("mask", "bias"), [("none", None), ("keys", None), ("ends", (1, 2, 3, 7))])
def test_scores_of_multi_head_attention(mask, bias, unidirectional):
    inputs = [
        *floats(3, 2, 3, 8),
        floats(24),
        MASKS[mask],
        bias and floats(*bias),
        *floats(2, 2, 2, 4, 4),
    ]
    case = contrib(
        "MultiHeadAttention", inputs, outputs=4, num_heads=2, unidirectional=unidirectional
    )
    # ONNX Runtime does not infer this type.
    case.model.graph.output[3].type.tensor_type.elem_type = TensorProto.FLOAT
    case.check(*onnxruntime_outputs(case), rtol=1e-6, atol=1e-5)


def test_scores_with_a_shared_buffer_are_refused():
    inputs = [*floats(3, 2, 3, 8), None, None, None, *floats(2, 2, 2, 9, 4), np.int32(4)]
    contrib("MultiHeadAttention", inputs, outputs=4, num_heads=2).refused("qk cannot be given")


@pytest.mark.parametrize("outputs", [1, 3])
@pytest.mark.parametrize(("mask", "bias"), [("none", None), ("keys", None), ("ends", (1, 2, 3, 7))])
def test_multi_head_attention_with_a_shared_buffer(mask, bias, outputs):
    inputs = [*floats(3, 2, 3, 8), floats(24), MASKS[mask], bias and floats(*bias)]
    inputs += [*floats(2, 2, 2, 9, 4), np.int32([4])]
    options = {"num_heads": 2, "unidirectional": 1}
    expected = onnxruntime_outputs(contrib("MultiHeadAttention", inputs, outputs=3, **options))
    case = contrib("MultiHeadAttention", inputs, outputs=outputs, **options)
    case.check(*expected[:outputs], atol=1e-5)


@pytest.mark.parametrize(("past", "mask"), [(-1, "none"), (7, "none"), (3, "keys")])
def test_a_past_sequence_length_must_fit(past, mask):
    inputs = [*floats(3, 2, 3, 8), None, MASKS[mask], None, *floats(2, 2, 2, 9, 4), np.int32(past)]
    contrib("MultiHeadAttention", inputs, num_heads=2).refused(f"of {past} does not suit 3 new")


def test_a_mask_of_lengths_and_starts():
    inputs = [*floats(3, 2, 5, 8), None, np.int32([5, 2, 0, 5, 10, 0, 5, 10])]
    agree(contrib("MultiHeadAttention", inputs, num_heads=2))


@pytest.mark.parametrize(("queries", "keys"), [(1, 4), (2, 4), (4, 2), (12, 20)])
def test_unidirectional_attention_to_another_number_of_keys(queries, keys):
    inputs = [floats(2, length, 8) for length in (queries, keys, keys)]
    agree(contrib("MultiHeadAttention", inputs, num_heads=2, unidirectional=1))


@pytest.mark.parametrize("unidirectional", [0, 1])
@pytest.mark.parametrize("hiding", [-2.0, -1e30, LOWEST, -np.inf])
@pytest.mark.parametrize("by_bias", [False, True])
@pytest.mark.parametrize("op", ["MultiHeadAttention", "Attention"])
def test_rows_that_padding_hides_whole(op, by_bias, hiding, unidirectional):
    mask = np.int32([[0, 0, 1, 1, 1], [0] * 5])
    bias = np.float32(np.where(mask, 0, hiding))[:, None, None].repeat(5, 2)
    mask, bias = (None, bias) if by_bias else (mask, None)
    inputs = [floats(2, 5, 8), constant(floats(8, 24)), floats(24), mask, None, bias]
    if op == "MultiHeadAttention":
        inputs = [*floats(3, 2, 5, 8), None, mask, bias]
    options = {"num_heads": 2, "unidirectional": unidirectional, "mask_filter_value": hiding}
    agree(contrib(op, inputs, **options))


def test_multi_head_attention_on_keys_that_are_already_heads():
    inputs = [floats(2, 3, 8), floats(2, 2, 5, 4), floats(2, 2, 5, 4)]
    agree(contrib("MultiHeadAttention", inputs, num_heads=2, scale=0.3))


def test_attention_with_left_padding_and_narrow_values():
    inputs = [floats(2, 5, 6), constant(floats(6, 20)), floats(20), np.int32([5, 4, 0, 2])]
    agree(contrib("Attention", inputs, num_heads=2, qkv_hidden_sizes=[8, 8, 4]))


@pytest.mark.parametrize("op", ["SkipLayerNormalization", "SkipSimplifiedLayerNormalization"])
def test_the_sum_is_the_fourth_output(op):
    graph = f"""g (float[1,2,4] x, float[1,2,4] skip) => (float[1,2,4] y, float[1,2,4] sum) {{
        y, , , sum = com.microsoft.{op}(x, skip, gamma) }}"""
    agree(parse(graph, opset=1, x=floats(1, 2, 4), skip=floats(1, 2, 4), gamma=constant(floats(4))))


def test_a_position_past_the_caches_is_refused():
    inputs = [floats(1, 3, 16), np.array([38]), *CACHES]
    contrib("RotaryEmbedding", inputs).refused("position 40 is out of range")


def test_rotation_reads_a_wide_cache_by_its_rows():
    x, positions = floats(1, 3, 16), np.array([[4, 0, 7]])
    options = {"num_heads": 1, "rotary_embedding_dim": 6}
    narrow = [each[:, :3] for each in CACHES]
    expected = onnxruntime_outputs(contrib("RotaryEmbedding", [x, positions, *narrow], **options))
    contrib("RotaryEmbedding", [x, positions, *CACHES], **options).check(*expected, atol=1e-6)


@pytest.mark.parametrize("trans_b", [0, 1])
def test_a_transposed_matrix_times_a_vector(trans_b):
    a, b = floats(3, 2), floats(3)
    case = contrib("FusedMatMul", [a, b], transA=1, transB=trans_b, shapes=[Shapes.SYMBOLIC])
    case.check(a.T @ b, atol=1e-6)


def test_a_quantised_mean_does_not_count_what_overhangs_the_padding():
    x, unit = np.uint8([[[30, 60, 90, 120, 150]]]), [np.float32(1), np.uint8(0)]
    window = {"kernel_shape": [3], "strides": [2], "pads": [1, 0], "ceil_mode": 1}
    window["count_include_pad"] = 1
    (means,) = onnxruntime_outputs(node("AveragePool", [np.float32(x)], opset=22, **window))
    contrib("QLinearAveragePool", [x, *unit, *unit], **window).check(np.uint8(means))


@pytest.mark.parametrize("position", [1, 3])
@pytest.mark.parametrize("op", ["QLinearSigmoid", "QLinearGlobalAveragePool"])
def test_a_scale_for_each_channel_is_refused(op, position):
    inputs = [codes(1, 2, 3), *[np.float32(1), np.uint8(0)] * 2]
    inputs[position : position + 2] = np.float32([1, 2]), codes(2)
    contrib(op, inputs).refused("scale must have one element")


def test_concat_refuses_a_scale_for_each_channel():
    inputs = [np.float32(1), np.uint8(0), codes(2, 2), np.float32([1, 2]), codes(2)]
    contrib("QLinearConcat", inputs, axis=0).refused("scale must have one element")


@pytest.mark.parametrize("outputs", [2, 3, 4])
@pytest.mark.parametrize("rows", [(3,), (2, 3)])
def test_the_statistics_of_a_simplified_skip_norm(rows, outputs):
    inputs = [floats(*rows, 4), floats(*rows, 4), floats(4), floats(4)]
    agree(contrib("SkipSimplifiedLayerNormalization", inputs, outputs=outputs, epsilon=0.1))


@pytest.mark.parametrize(
    ("position", "why"),
    [(1, "`Y_zero_point`"), (2, "`Y_zero_point`"), (3, "must be float32"), (4, "`Y_zero_point`")],
)
def test_the_types_of_what_concat_joins(position, why):
    inputs = [np.float32(1), np.uint8(0), np.uint8([1, 2]), np.float32(1), np.uint8(0)]
    inputs[position] = inputs[position].astype(np.int8)
    contrib("QLinearConcat", inputs, axis=0).refused(why)


def test_attention_needs_three_equal_parts():
    inputs = [floats(1, 2, 4), floats(4, 10)]
    contrib("Attention", inputs, num_heads=1).refused("cannot split 10")


def test_qgemm_takes_one_scale_for_a():
    zero, one = np.array(0, np.uint8), np.array(1, np.float32)
    inputs = [codes(2, 2), floats(2), zero, codes(2, 2), one, zero]
    contrib("QGemm", inputs).refused("a_scale must have one element|cannot reshape")


TURNS = [floats(1, 2, 6), np.zeros((3, 1, 2), np.int64), floats(4, 3), floats(4, 3)]


@pytest.mark.parametrize(
    ("op", "inputs", "attributes", "why"),
    [
        ("MRotaryEmbedding", TURNS, {"mrope_section": [2, 1]}, "three values"),
        ("MRotaryEmbedding", TURNS, {"mrope_section": [1, 1, 0], "num_heads": 1}, "cos_cache"),
        ("GatedAdd", [floats(2, 6), floats(2, 6), floats(3, 1)], {}, "gate must have shape"),
        ("GatedRMSNorm", [floats(2, 6), floats(4), floats(2, 6)], {}, "not whole runs"),
        ("LinearAttentionGate", [floats(1, 2, 3), *floats(2, 3)], {"outputs": 2}, "the input b"),
        ("CausalConvWithState", [*floats(2, 1, 1, 2)], {"outputs": 2, "ndim": 2}, "ndim"),
    ],
)
def test_what_the_operators_of_hybrid_decoders_refuse(op, inputs, attributes, why):
    contrib(op, inputs, **attributes).refused(why)


@pytest.mark.parametrize(
    ("name", "parameters"),
    [("Relu", None), ("Sigmoid", None), ("Clip", [-0.5, 1.0]), ("HardSigmoid", [0.3, 0.4])],
)
def test_a_fused_convolution_stays_one_step(name, parameters):
    inputs = [floats(1, 3, 6, 6), constant(floats(4, 3, 3, 3)), constant(floats(4))]
    case = contrib("FusedConv", inputs, activation=name, activation_params=parameters)
    agree(case)
    assert ("Relu" in case.optimized_ops(), "Clip" in case.optimized_ops()) == (False, False)


@pytest.mark.parametrize(
    ("name", "parameters"),
    [
        *((name, "") for name in ("Relu", "Sigmoid", "Softplus", "Softsign", "Tanh")),
        *((name, "alpha") for name in ("Elu", "LeakyRelu", "ThresholdedRelu")),
        *((name, "alpha beta") for name in ("HardSigmoid", "ParametricSoftplus", "ScaledTanh")),
        ("Selu", "alpha gamma"),
    ],
)
def test_activations_of_a_fused_gemm(name, parameters):
    given = {f"activation_{each}": 0.3 + i for i, each in enumerate(parameters.split())}
    agree(contrib("FusedGemm", [floats(3, 7), constant(floats(7, 5))], activation=name, **given))


def test_an_unknown_activation_is_refused():
    case = contrib("FusedGemm", [floats(3, 7), floats(7, 5)], activation="Mish")
    case.refused('no activation "Mish"')


def test_a_dynamically_quantised_gemm_is_a_dense_layer():
    weights = [codes(8, 5) // 2, floats(5), codes(5) // 2, floats(5)]
    case = contrib("DynamicQuantizeMatMul", [floats(2, 3, 8), *map(constant, weights)])
    agree(case)
    assert case.optimized_ops() == ["DynamicQuantizeLinear", "tenon.Linear"]


@pytest.mark.parametrize("mask", [[[1], [0]], [[0]]])
def test_a_mask_of_one_column_hides_no_key(mask):
    inputs = [floats(2, 3, 8), constant(floats(8, 24)), constant(floats(24)), np.int32(mask)]
    agree(contrib("Attention", inputs, num_heads=2))


def test_a_quantised_softmax_divides_by_its_scale():
    x, scale = np.uint8([[200, 0, 0], [9, 9, 9]]), np.float32(1 / 255)
    case = contrib("QLinearSoftmax", [x, np.float32(1), np.uint8(0), scale, np.uint8(0)], axis=-1)
    for model in case.forms.values():
        model.graph.node[0].attribute.append(helper.make_attribute("opset", 13))
    case.check(np.uint8([[255, 0, 0], [85, 85, 85]]))


def test_a_window_that_does_not_fit_is_not_unfolded():
    agree(contrib("UnfoldTensor", [floats(2, 3)], size=3))
    contrib("UnfoldTensor", [floats(2, 3)], size=4).refused("does not fit")
