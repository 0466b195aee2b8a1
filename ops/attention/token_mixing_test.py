"""RotaryEmbedding, LinearAttention and CausalConvWithState."""

import numpy as np
import pytest

from testing.cases import node, reference_outputs

RANDOM = np.random.default_rng(0)


def uniform(*shape, low=-1, high=1):
    return RANDOM.uniform(low, high, shape).astype(np.float32)


def check(op, inputs, **attributes):
    case = node(op, inputs, opset=27, outputs=1 if op == "RotaryEmbedding" else 2, **attributes)
    case.check(*reference_outputs(case), atol=1e-5)


@pytest.mark.parametrize("interleaved", [0, 1])
@pytest.mark.parametrize(
    ("x", "cache", "positions", "attributes"),
    [
        ((2, 3, 4, 6), (5, 3), [[4, 0, -1, -5]], {}),
        ((2, 3, 4, 6), (5, 3), [[1], [3]], {"num_heads": 0}),
        ((2, 3, 4, 6), (1, 4, 3), None, {}),
        ((2, 4, 21), (2, 1, 2), None, {"num_heads": 3, "rotary_embedding_dim": 4}),
        ((2, 3, 200, 74), (2, 200, 37), None, {}),
    ],
)
def test_rotary_embedding(x, cache, positions, attributes, interleaved):
    inputs = [uniform(*x), uniform(*cache), uniform(*cache), positions]
    check("RotaryEmbedding", inputs, interleaved=interleaved, **attributes)


@pytest.mark.parametrize(
    ("shapes", "positions", "attributes", "message"),
    [
        ([(1, 2, 8), (5, 2), (5, 2)], [[0, 1]], {}, "needs a positive num_heads"),
        ([(1, 2, 8), (5, 2), (5, 2)], [[0, 1]], {"num_heads": 3}, "divide into 3 heads"),
        ([(1, 1, 2, 5), (5, 2), (5, 2)], [[0, 1]], {}, "5 elements cannot be rotated"),
        ([(1, 1, 2, 4), (5, 3), (5, 3)], [[0, 1]], {"rotary_embedding_dim": 6}, "has only 4"),
        ([(1, 1, 2, 4), (5, 4), (5, 4)], [[0, 1]], {}, "cos_cache must have shape"),
        ([(1, 1, 2, 4), (5, 2), (4, 2)], [[0, 1]], {}, "sin_cache must have shape"),
        ([(1, 1, 2, 4), (5, 2), (5, 2)], None, {}, "cos_cache must have rank 3"),
        ([(1, 1, 2, 4), (1, 3, 2), (1, 3, 2)], None, {}, "cos_cache: cannot broadcast"),
        ([(1, 1, 2, 4), (5, 2), (5, 2)], [[0, 1, 2]], {}, "position_ids: cannot broadcast"),
        ([(1, 1, 2, 4), (5, 2), (5, 2)], [[0, 5]], {}, "position 5 is out of range"),
        ([(1, 1, 2, 4), (5, 2), (5, 2)], [[-6, 0]], {}, "position -6 is out of range"),
    ],
)
def test_rotary_embedding_refusals(shapes, positions, attributes, message):
    inputs = [*(uniform(*shape) for shape in shapes), positions]
    node("RotaryEmbedding", inputs, opset=23, **attributes).refused(message)


def linear_inputs(length=5, key_size=3, value_size=4, decays=2, rates=2):
    """For four query heads and two key heads."""
    return [
        uniform(2, length, 4 * key_size),
        uniform(2, length, 2 * key_size) / key_size**0.5,
        uniform(2, length, 2 * value_size),
        uniform(2, 2, key_size, value_size),
        uniform(2, length, decays, high=0) if decays else None,
        uniform(2, length, rates, low=0) if rates else None,
    ]


HEADS = {"q_num_heads": 4, "kv_num_heads": 2}


@pytest.mark.parametrize(
    ("rule", "sizes"),
    [
        ("linear", {"decays": 0, "rates": 0}),
        ("gated", {"decays": 6, "rates": 0}),
        ("delta", {"decays": 0, "rates": 1}),
        ("gated_delta", {"key_size": 1}),
        ("gated_delta", {"length": 0}),
        ("gated_delta", {"length": 40, "key_size": 131, "value_size": 83, "decays": 262}),
    ],
)
def test_linear_attention(rule, sizes):
    check("LinearAttention", linear_inputs(**sizes), update_rule=rule, **HEADS)


@pytest.mark.parametrize(("length", "decays", "rates"), [(5, 6, 6), (5, 18, 1), (0, 6, 6)])
def test_linear_attention_with_more_value_heads_and_every_state(length, decays, rates):
    inputs = [uniform(2, length, width) for width in (2 * 3, 2 * 3, 6 * 4)]
    inputs += [uniform(2, 6, 3, 4), uniform(2, length, decays, high=0), uniform(2, length, rates)]
    heads = {"q_num_heads": 2, "kv_num_heads": 2, "v_num_heads": 6}
    case = node("LinearAttention", inputs, opset=29, outputs=3, **heads)
    case.check(*reference_outputs(case), atol=1e-5)


def test_linear_attention_starts_a_state_in_the_type_of_the_query():
    query, key, value = (each.astype(np.float16) for each in linear_inputs()[:3])
    case = node(
        "LinearAttention", [query, key, value], opset=27, outputs=2, update_rule="linear", **HEADS
    )
    case.check(*reference_outputs(case), rtol=1e-3, atol=1e-6)


def test_linear_attention_keeps_a_wider_state():
    narrow = [each.astype(np.float16) for each in linear_inputs()]
    wide = [each.astype(np.float32) for each in narrow]
    narrow[3] = wide[3]
    y, state = reference_outputs(node("LinearAttention", wide, opset=27, outputs=2, **HEADS))
    case = node("LinearAttention", narrow, opset=27, outputs=2, **HEADS)
    case.check(y.astype(np.float16), state, rtol=1e-3, atol=1e-6)


@pytest.mark.parametrize(
    ("position", "shape", "attributes", "message"),
    [
        (4, None, {}, "needs the input decay"),
        (5, None, {}, "needs the input beta"),
        (5, None, {"update_rule": "linear"}, "does not take the input decay"),
        (4, None, {"update_rule": "linear"}, "does not take the input beta"),
        (0, (2, 5, 9), {"q_num_heads": 3}, "3 query heads cannot share 2"),
        (0, (2, 5, 12), {"v_num_heads": 4}, "v_num_heads needs"),
        (0, (2, 5, 6), {"q_num_heads": 2, "v_num_heads": 1}, "v_num_heads needs"),
        (0, (2, 4, 12), {}, "4 queries for 5 keys"),
        (2, (2, 5, 7), {}, "divide into 2 heads"),
        (3, (2, 2, 4, 3), {}, "past_state must have shape"),
        (4, (2, 5, 1), {}, "decay must be 2 or 6, not 1"),
        (4, (1, 5, 2), {}, "decay must have shape"),
        (5, (2, 5, 4), {}, "beta must be 1 or 2, not 4"),
    ],
)
def test_linear_attention_refusals(position, shape, attributes, message):
    inputs = linear_inputs()
    inputs[position] = uniform(*shape) if shape else None
    node("LinearAttention", inputs, opset=29, outputs=2, **HEADS | attributes).refused(message)


@pytest.mark.parametrize("dilation", [1, 3])
@pytest.mark.parametrize("has_past", [False, True])
@pytest.mark.parametrize(("length", "taps"), [(0, 3), (1, 4), (2, 6), (5, 1), (7000, 4)])
def test_causal_conv(length, taps, has_past, dilation):
    x, weight, bias = uniform(2, 3, length), uniform(3, 1, taps), uniform(3)
    past = uniform(2, 3, (taps - 1) * dilation) * has_past
    whole = np.concatenate([past, x], 2)
    terms = (weight[..., i] * whole[..., i * dilation :][..., :length] for i in range(taps))
    y = bias[:, None] + sum(terms)
    inputs = [x, weight, bias, past if has_past else None]
    attributes = {"activation": "silu", "dilation": dilation}
    case = node("CausalConvWithState", inputs, opset=29, outputs=2, **attributes)
    case.check(y / (1 + np.exp(-y)), whole[..., length:], atol=1e-6)


@pytest.mark.parametrize(
    ("shapes", "message"),
    [
        ([(3, 1, 0)], "at least one tap"),
        ([(2, 1, 2)], "weight must have shape"),
        ([(3, 2, 2)], "weight must have shape"),
        ([(3, 1, 2), (1,)], "bias must have shape"),
        ([(3, 1, 2), (3,), (2, 3, 2)], "past_state must have shape"),
    ],
)
def test_causal_conv_refusals(shapes, message):
    inputs = [uniform(*shape) for shape in [(2, 3, 4), *shapes]]
    node("CausalConvWithState", inputs, opset=27, outputs=2).refused(message)


def test_causal_conv_refuses_a_history_beyond_64_bits():
    inputs = [uniform(1, 1, 4), uniform(1, 1, 3)]
    node("CausalConvWithState", inputs, opset=29, outputs=2, dilation=2**62).refused("too large")
