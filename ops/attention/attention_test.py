"""Attention and FlexAttention."""

import numpy as np
import onnx
import pytest

from testing.cases import Shapes, node, onnxruntime_outputs, parse, reference_outputs
from testing.cases.isa import ISAS, use_isa

RANDOM = np.random.default_rng(0)


def normal(*shape, dtype=np.float32):
    return RANDOM.normal(size=shape).astype(dtype)


def qkv(queries=3, keys=5, *, heads=(4, 2), sizes=(6, 7), batch=2, dtype=np.float32):
    return [
        normal(batch, heads[0], queries, sizes[0], dtype=dtype),
        normal(batch, heads[1], keys, sizes[0], dtype=dtype),
        normal(batch, heads[1], keys, sizes[1], dtype=dtype),
    ]


def merged(x):
    """The form of rank 3."""
    return x.swapaxes(1, 2).reshape(x.shape[0], x.shape[2], -1)


def attention(inputs, **attributes):
    return node("Attention", inputs, opset=25, **attributes)


def formula(q, k, v, bias=0, softcap=0):
    """Y, and the scores of each mode."""
    k, v = (np.repeat(each, q.shape[1] // each.shape[1], 1).astype(np.float64) for each in (k, v))
    scaled = q @ k.swapaxes(2, 3) / np.sqrt(q.shape[3])
    capped = softcap * np.tanh(scaled / softcap) if softcap else scaled
    weights = np.exp(capped + bias)
    sums = weights.sum(3, keepdims=True)
    weights /= np.where(sums == 0, 1, sums)
    stages = [each.astype(q.dtype) for each in (scaled, capped, capped + bias, weights)]
    return (weights @ v).astype(q.dtype), stages


def hide_unless(allowed):
    return np.where(allowed, 0, -np.inf)


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize("is_causal", [0, 1])
@pytest.mark.parametrize(("queries", "keys", "past"), [(1, 1, 300), (70, 70, 0), (60, 9, 530)])
def test_long_sequences(queries, keys, past, is_causal, dtype):
    q, k, v = qkv(queries, past + keys, sizes=(21, 83), batch=1, dtype=dtype)
    inputs = [*map(merged, [q, k[:, :, past:], v[:, :, past:]]), None, k[:, :, :past]]
    inputs.append(v[:, :, :past])
    y, _ = formula(q, k, v, hide_unless(np.tri(queries, past + keys, past)) if is_causal else 0)
    attributes = {"q_num_heads": 4, "kv_num_heads": 2, "is_causal": is_causal}
    tolerance = 100 * np.finfo(dtype).eps
    for outputs in [[merged(y)], [merged(y), k, v]]:
        case = attention(inputs, outputs=len(outputs), shapes=[Shapes.SYMBOLIC], **attributes)
        case.check(*outputs, rtol=tolerance, atol=tolerance)


@pytest.mark.parametrize("isa", ISAS[:-1])
@pytest.mark.parametrize("queries", [1, 60])
def test_narrower_vectors(queries, isa, monkeypatch):
    use_isa(isa, monkeypatch)
    inputs = qkv(queries, 150, sizes=(21, 83))
    mask = normal(queries, 141)
    y, _ = formula(*inputs, np.pad(mask, [(0, 0), (0, 9)], constant_values=-np.inf))
    attention([*inputs, mask], shapes=[Shapes.FIXED]).check(y, atol=1e-5)


@pytest.mark.parametrize("mode", range(4))
@pytest.mark.parametrize("queries", [2, 30])
def test_scores_include_those_of_hidden_keys(queries, mode):
    q, k, v = qkv(queries, 90)
    mask, counts = normal(4, queries, 80), np.array([75, 1])
    bias = np.pad(mask, [(0, 0), (0, 0), (0, 10)], constant_values=-np.inf)
    bias = bias + hide_unless([[np.tri(queries, 90, count - queries)] for count in counts])
    y, stages = formula(q, k, v, bias, softcap=1.5)
    attributes = {"is_causal": 1, "softcap": 1.5, "qk_matmul_output_mode": mode}
    case = attention([q, k, v, mask, None, None, counts], outputs=4, **attributes)
    case.check(y, k, v, stages[mode], atol=1e-5)


@pytest.mark.parametrize("shape", [(), (5,), (3, 1), (1, 5), (4, 1, 5), (2, 1, 1, 5), (2, 4, 3, 5)])
@pytest.mark.parametrize("dtype", [np.float32, np.float64, np.int8])
def test_masks_broadcast(shape, dtype):
    inputs, mask = qkv(), np.array(2 * normal(*shape), dtype)
    y, stages = formula(*inputs, mask)
    case = attention([*inputs, mask], outputs=4, qk_matmul_output_mode=2, shapes=[Shapes.SYMBOLIC])
    case.check(y, *inputs[1:], stages[2], atol=1e-5)


def test_a_boolean_mask_with_is_causal():
    inputs, mask = qkv(), np.array([True, False, True, True, True])
    y, _ = formula(*inputs, hide_unless(mask * np.tri(3, 5)))
    attention([*inputs, mask], is_causal=1).check(y, atol=1e-5)


@pytest.mark.parametrize("is_causal", [0, 1])
@pytest.mark.parametrize("queries", [1, 30])
def test_padding_is_never_read(queries, is_causal):
    q, k, v = qkv(queries, 40)
    inputs = [q, k, v, None, None, None, np.array([40, 17])]
    expected = onnxruntime_outputs(attention(inputs, is_causal=is_causal))
    k[1, :, 17:] = v[1, :, 17:] = np.nan
    attention(inputs, is_causal=is_causal).check(*expected, atol=1e-5)


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize("queries", [2, 30])
@pytest.mark.parametrize("hidden_by", ["bools", "floats", "one column", "padding", "causality"])
def test_a_query_that_sees_no_key_gives_zeros(hidden_by, queries, dtype):
    q, k, v = qkv(queries, dtype=dtype)
    q[0, :, 0] = np.nan
    allowed = np.tri(queries, 5, -1, bool)
    mask, counts = {
        "bools": (allowed, None),
        "floats": (hide_unless(allowed).astype(dtype), None),
        "one column": (hide_unless(allowed[:, :1]).astype(dtype), [1, 1]),
        "padding": (None, [0, 4]),
        "causality": (None, [1, 5]),
    }[hidden_by]
    inputs = [q, k, v, mask, None, None, counts]
    attributes = {"is_causal": int(hidden_by == "causality"), "qk_matmul_output_mode": 3}
    case = attention(inputs, outputs=4, shapes=[Shapes.SYMBOLIC], **attributes)
    expected = reference_outputs(case)
    assert not expected[0][0, :, 0].any()
    case.check(*expected, atol=1e-5)
    attention(inputs, shapes=[Shapes.SYMBOLIC], **attributes).check(expected[0], atol=1e-5)


@pytest.mark.parametrize("queries", [2, 30])
def test_a_nan_that_a_query_sees_is_not_taken_for_a_mask(queries):
    q, k, v = qkv(queries, 32)
    q[0, 0, 0] = k[1, 0, 0] = np.nan
    mask = np.float32(hide_unless(np.tri(queries, 32)))
    case = attention([q, k, v, mask])
    case.check(*reference_outputs(case), atol=1e-5)


def test_the_lowest_float_is_only_added():
    inputs = qkv(heads=(1, 1))
    mask = np.full((3, 5), np.finfo(np.float32).min)
    attention([*inputs, mask]).check(inputs[2].mean(2, keepdims=True).repeat(3, 2), atol=1e-6)


@pytest.mark.parametrize("cache", ["none", "past", "static"])
@pytest.mark.parametrize(
    ("queries", "left", "right", "is_causal"),
    [(1, 70, -1, 1), (130, 0, 0, 0), (130, 75, -1, 1), (130, 3, 40, 0), (5, -1, 2, 0)],
)
def test_sliding_windows(queries, left, right, is_causal, cache):
    q, k, v = qkv(queries, 200 + queries, sizes=(6, 83))
    mask = normal(queries, 200 + queries)
    inputs = {
        "none": [q, k, v, mask],
        "past": [q, k[:, :, 200:], v[:, :, 200:], mask, k[:, :, :200], v[:, :, :200]],
        "static": [q, k, v, mask, None, None, np.array([199 + queries, 90])],
    }[cache]
    attributes = {"left_window_size": left, "right_window_size": right, "is_causal": is_causal}
    case = attention(inputs, shapes=[Shapes.SYMBOLIC], **attributes)
    case.check(*reference_outputs(case), atol=1e-5)


@pytest.mark.parametrize("mode", range(4))
def test_scores_outside_a_window(mode):
    q, k, v = qkv(60, 150)
    attributes = {"left_window_size": 4, "right_window_size": 2**63 - 1}
    case = attention(
        [q, k, v, None, None, None, [150, 140]], outputs=4, qk_matmul_output_mode=mode, **attributes
    )
    case.check(*reference_outputs(case), atol=1e-5)


@pytest.mark.parametrize("queries", [1, 9])
def test_the_error_does_not_grow_with_the_keys(queries):
    q, k, v = qkv(queries, 100_000, heads=(1, 1), sizes=(1, 2), batch=1)
    q[:], v[:] = 0, 0.1
    case = attention([q, k, v], shapes=[Shapes.FIXED])
    case.check(np.full((1, 1, queries, 2), 0.1, np.float32), rtol=1e-5)


def test_one_query_after_a_past_sees_only_the_first_new_key():
    q, k, v = qkv(1)
    case = attention([q, k[:, :, 2:], v[:, :, 2:], None, k[:, :, :2], v[:, :, :2]], is_causal=1)
    case.check(formula(q, k[:, :, :3], v[:, :, :3])[0], atol=1e-5)


@pytest.mark.parametrize("queries", [2, 30])
def test_empty_extents(queries):
    q, k, v = qkv(queries, 0)
    attention([q, k, v]).check(np.zeros((2, 4, queries, 7), np.float32))
    q, k, v = qkv(queries, sizes=(0, 7), heads=(1, 1))
    attention([q, k, v]).check(v.mean(2, keepdims=True).repeat(queries, 2), atol=1e-6)
    q, k, v = qkv(0, queries)
    attention([q, k, v], outputs=3).check(np.zeros((2, 4, 0, 7), np.float32), k, v)


def test_values_of_another_type():
    q, k, _ = qkv()
    v = normal(2, 2, 5, 7, dtype=np.float64)
    inputs = [q, k[:, :, 2:], v[:, :, 2:], None, k[:, :, :2], v[:, :, :2]]
    attention(inputs, outputs=3).check(formula(q, k, v)[0], k, v, atol=1e-5)


def test_a_negative_scale():
    q, k, v = qkv(sizes=(4, 3))
    attention([q, k, v], scale=-0.5).check(formula(-q, k, v)[0], atol=1e-5)


Q, K, V = qkv()


@pytest.mark.parametrize(
    ("inputs", "attributes", "message"),
    [
        ([merged(Q), K, V], {}, "must have one rank"),
        (map(merged, [Q, K, V]), {"q_num_heads": 4}, "needs a positive kv_num_heads"),
        (map(merged, [Q, K, V]), {"q_num_heads": 5, "kv_num_heads": 1}, "divide into 5 heads"),
        ([Q[:1], K, V], {}, "queries and keys differ in batch"),
        ([Q[..., 1:], K, V], {}, "queries and keys differ in size"),
        ([Q, K, V[:1]], {}, "keys and values differ in batch"),
        ([Q, K, V[:, :1]], {}, "keys and values differ in heads"),
        ([Q, K, V[:, :, 1:]], {}, "keys and values differ in length"),
        ([Q[:, :3], K, V], {}, "3 query heads cannot share 2"),
        ([Q, K[:, :0], V[:, :0]], {}, "4 query heads cannot share 0"),
        ([Q, K, V, normal(3, 6)], {}, "attn_mask: cannot broadcast"),
        ([Q, K, V, normal(2, 3, 5)], {}, "attn_mask: cannot broadcast"),
        ([Q, K, V, None, K], {}, "must be given together"),
        ([Q, K, V, None, V, V], {}, "past_key must have shape"),
        ([Q, K, V, None, K, V[:, :, 1:]], {}, "past_value must have shape"),
        ([Q, K, V, None, K, V, [1, 1]], {}, "cannot be given with past_key"),
        ([Q, K, V, None, None, None, [1]], {}, "nonpad_kv_seqlen must have shape"),
        ([Q, K, V, None, None, None, [1, 6]], {}, "6 is not from 0 to 5"),
        ([Q, K, V, None, None, None, [-1, 1]], {}, "-1 is not from 0 to 5"),
        ([Q, K, V], {"left_window_size": -2}, "-2 is below -1"),
        ([Q, K, V], {"qk_matmul_output_mode": 4}, "4 is above 3"),
        ([Q, K, V], {"softmax_precision": onnx.TensorProto.INT32}, "must be a float"),
    ],
)
def test_refusals(inputs, attributes, message):
    attention(list(inputs), **attributes).refused(message)


def flex(inputs, **attributes):
    for name in attributes.keys() & {"score_mod", "prob_mod"}:
        attributes[name] = onnx.parser.parse_graph(f"{name} {attributes[name]}")
    return node("ai.onnx.preview.FlexAttention", inputs, opset=1, **attributes)


def modifier(statements, element="float"):
    return f"({element}[b,h,l,s] x) => ({element}[b,h,l,s] y) {{ {statements} }}"


@pytest.mark.parametrize(
    "attributes",
    [
        {"score_mod": modifier("y = Identity(x)")},
        {"score_mod": modifier("y = Tanh(x)"), "prob_mod": modifier("y = Mul(x, x)"), "scale": 2.0},
        {"prob_mod": modifier("y = Sqrt(x)", "double"), "softmax_precision": 11},
    ],
)
def test_flex_modifiers(attributes):
    case = flex(qkv(), **attributes)
    case.check(*reference_outputs(case), atol=1e-5)


def test_flex_modifier_in_half_precision():
    inputs = qkv()
    case = flex(inputs, score_mod=modifier("y = Neg(x)", "float16"), softmax_precision=10)
    case.check(formula(-inputs[0], *inputs[1:])[0], atol=4e-3)


def test_flex_modifier_reads_the_outer_graph():
    bias = normal(4, 3, 5)
    graph = f"""g (float[2,4,3,6] q, float[2,2,5,6] k, float[2,2,5,7] v, float[4,3,5] bias)
            => (float[2,4,3,7] out) {{
        out = ai.onnx.preview.FlexAttention <score_mod = f {modifier("y = Add(x, bias)")}> (q, k, v)
    }}"""
    parse(graph, opset=1, q=Q, k=K, v=V, bias=bias).check(formula(Q, K, V, bias)[0], atol=1e-5)


def test_flex_without_keys():
    case = flex(qkv(3, 0), score_mod=modifier("y = Neg(x)"))
    case.check(np.zeros((2, 4, 3, 7), np.float32))


@pytest.mark.parametrize(
    ("body", "message"),
    [
        (modifier("y = Transpose(x)"), "must keep the shape"),
        ("(float[b,h,l,s] x) => (bool[b,h,l,s] y) { y = IsNaN(x) }", "must give float32, not bool"),
        ("(x) => (y, z) { y = Neg(x) z = Neg(x) }", "must have one output"),
        ("(x, z) => (y) { y = Add(x, z) }", "input"),
    ],
)
def test_flex_refusals(body, message):
    flex([Q, K, V], score_mod=body).refused(message)
