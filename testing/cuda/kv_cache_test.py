"""KV caches that grow in their own buffers, step by step, on the CPU and on the emulator."""

import importlib.util
import sys

import numpy as np
import onnx
import pytest

spec = importlib.util.spec_from_file_location("tenon._core", "testing/cuda/_core.so")
sys.modules[spec.name] = importlib.util.module_from_spec(spec)
spec.loader.exec_module(sys.modules[spec.name])

import tenon  # noqa: E402

PROVIDERS = {"cpu": "CPUExecutionProvider", "cuda": "CUDAExecutionProvider"}
SIZE = 8

GROUPED = """y, k2, v2 = com.microsoft.GroupQueryAttention<num_heads = 1, kv_num_heads = 1 %s>(
    q, k1, v1, k, v, last, total)"""
MULTI_HEAD = """y, k2, v2 = com.microsoft.MultiHeadAttention<num_heads = 1, unidirectional = 1>(
    q, k1, v1, , , , k, v, past)"""
STANDARD = """axis = Constant<value_ints = [1]>() start = Cast<to = 7>(past)
    one = Constant<value_ints = [1]>() end = Cast<to = 7>(last) count = Add(end, one)
    q4 = Unsqueeze(q, axis) k4 = Unsqueeze(k1, axis) v4 = Unsqueeze(v1, axis)
    k2 = TensorScatter(k, k4, start) v2 = TensorScatter(v, v4, start)
    y4 = Attention<is_causal = 1>(q4, k2, v2, , , , count) y = Squeeze(y4, axis)"""


def sliding(window):
    return GROUPED % f", sliding_window_cache = 1, local_window_size = {window}"


class Decoder:
    """One head, whose caches start out as NaN."""

    def __init__(self, nodes, device, room, dtype=np.float32):
        kind = "float" if dtype == np.float32 else "float16"
        fresh, cache = f"{kind}[1, n, {SIZE}]", f"{kind}[1, 1, room, {SIZE}]"
        model = onnx.parser.parse_model(f"""
            <ir_version: 10, opset_import: ["": 24, "com.microsoft": 1]>
            g ({fresh} q, {fresh} k1, {fresh} v1, {cache} k, {cache} v, int32[1] past,
               int32[1] last, int32 total) => (y, k2, v2) {{ {nodes} }}""")
        providers = [PROVIDERS[device]]
        self.session = tenon.InferenceSession(model.SerializeToString(), providers=providers)
        self.binding = self.session.io_binding()
        self.binding.bind_output("y")
        for name in "kv":
            empty = np.full((1, 1, room, SIZE), np.nan, dtype)
            self.cache = tenon.OrtValue.ortvalue_from_numpy(empty, device)
            self.binding.bind_ortvalue_input(name, self.cache)
            self.binding.bind_ortvalue_output(f"{name}2", self.cache)

    def step(self, qkv, past):
        total = past + qkv.shape[1]
        counts = {"past": [past], "last": [total - 1], "total": total}
        for name, count in counts.items():
            self.binding.bind_cpu_input(name, np.array(count, np.int32))
        for name, vectors in zip(("q", "k1", "v1"), qkv, strict=True):
            self.binding.bind_cpu_input(name, vectors[None])
        self.session.run_with_iobinding(self.binding)
        return self.binding.copy_outputs_to_cpu()[0][0]


def causal_attention(qkv, window):
    q, k, v = qkv.astype(np.float64)
    ages = np.arange(len(q))[:, None] - np.arange(len(q))
    weights = np.exp(q @ k.T / SIZE**0.5) * ((ages >= 0) & (ages < window))
    return weights @ v / weights.sum(1, keepdims=True)


@pytest.mark.parametrize("device", PROVIDERS)
@pytest.mark.parametrize(("dtype", "tolerance"), [(np.float32, 1e-5), (np.float16, 2e-3)])
@pytest.mark.parametrize(
    ("nodes", "room", "window"),
    [
        (GROUPED % "", 400, 400),
        (sliding(9), 9, 9),
        (sliding(9), 12, 9),
        (MULTI_HEAD, 400, 400),
        (STANDARD, 400, 400),
    ],
    ids=["grouped", "sliding", "sliding with slack", "multi-head", "standard"],
)
def test_a_cache_grows_in_its_buffer(nodes, room, window, dtype, tolerance, device):
    # The single tokens pass the counts of keys at which a GPU starts to split them.
    ends = np.cumsum([5, 1, 1, 1, 1, 1, 1, 1, 1, 177, *[1] * 5, 187, *[1] * 5])
    qkv = np.random.default_rng(0).uniform(-1, 1, (3, ends[-1], SIZE)).astype(dtype)
    decoder = Decoder(nodes, device, room, dtype)
    steps = zip([0, *ends[:-1]], ends, strict=True)
    actual = np.vstack([decoder.step(qkv[:, begin:end], begin) for begin, end in steps])
    np.testing.assert_allclose(actual, causal_attention(qkv, window), atol=tolerance)
    # The CPU widens float16, and so copies such a cache.
    if room > ends[-1] and (device == "cuda" or dtype == np.float32):
        np.testing.assert_array_equal(decoder.cache.numpy()[0, 0, : ends[-1]], qkv[2])
        assert np.isnan(decoder.cache.numpy()[0, 0, ends[-1] :]).all()


@pytest.mark.parametrize("device", PROVIDERS)
@pytest.mark.parametrize(
    ("nodes", "why"), [(MULTI_HEAD, "past_sequence_length.* does not suit"), (STANDARD, "not fit")]
)
@pytest.mark.parametrize("past", [-2, 4])
def test_a_token_outside_the_cache_fails_its_run_alone(nodes, why, past, device):
    decoder, qkv = Decoder(nodes, device, 4), np.ones((3, 1, SIZE), np.float32)
    for each in range(3):
        decoder.step(qkv, each)
    with pytest.raises(tenon.Error, match=why):
        decoder.step(qkv, past)
    np.testing.assert_allclose(decoder.step(qkv, 3), qkv[2])


@pytest.mark.parametrize("device", PROVIDERS)
@pytest.mark.parametrize("count", [-1, 5, 2**31 - 1])
def test_a_bad_seqlens_k_is_refused(count, device):
    decoder = Decoder(
        f"bad = Constant<value = int32[1] {{{count}}}>()" + GROUPED.replace("last", "bad") % "",
        device,
        4,
    )
    with pytest.raises(tenon.Error, match=r"seqlens_k.* does not suit"):
        decoder.step(np.ones((3, 1, SIZE), np.float32), 2)
