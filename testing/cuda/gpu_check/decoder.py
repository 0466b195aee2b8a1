"""SmolLM2-135M with random weights, in the form that onnxruntime-genai's builder gives it."""

import functools
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch.nn import functional

from testing.cuda.gpu_check import networks
from testing.cuda.gpu_check.encoders import paths
from testing.cuda.gpu_check.graph import Graph
from testing.cuda.gpu_check.machine import Machine, agreement, load, on_gpu
from testing.cuda.gpu_check.parts import Findings, Wait

_HEADS, _KV_HEADS, _SIZE, _HIDDEN, _BLOCK, _EPSILON = 9, 3, 64, 1536, 32, 1e-5
_WIDTH, _KV_WIDTH = _HEADS * _SIZE, _KV_HEADS * _SIZE
# Of PyTorch eager's time.
_TARGET = 0.25


@dataclass(frozen=True)
class Config:
    layers: int
    words: int
    room: int
    int4: bool

    @functools.cache  # noqa: B019
    def codes(self, name: str, outputs: int, inputs: int) -> tuple[NDArray[Any], NDArray[Any]]:
        """From -8 to 7, with a scale for each block."""
        blocks = networks.weights(name, (outputs, inputs)).reshape(outputs, -1, _BLOCK)
        scales = (np.abs(blocks).max(2, keepdims=True) / 7).astype(np.float16)
        return np.rint(blocks / scales).astype(np.int8), scales

    def matrix(self, name: str, outputs: int, inputs: int) -> NDArray[Any]:
        if not self.int4:
            return networks.weights(name, (outputs, inputs)).astype(np.float16).astype(np.float32)
        codes, scales = self.codes(name, outputs, inputs)
        return np.reshape(codes * scales.astype(np.float32), (outputs, inputs))

    def table(self) -> NDArray[Any]:
        return networks.weights("words", (self.words, _WIDTH)).astype(np.float16)

    def gains(self, name: str) -> NDArray[Any]:
        return (1 + networks.weights(name, (_WIDTH,))).astype(np.float16)

    def turns(self) -> list[NDArray[Any]]:
        angles = np.outer(np.arange(self.room), 1e5 ** (-np.arange(0, _SIZE, 2) / _SIZE))
        return [each(angles).astype(np.float16) for each in (np.cos, np.sin)]

    def caches(self) -> list[str]:
        return [f"{layer}.{kind}" for layer in range(self.layers) for kind in ("key", "value")]


def _model(config: Config) -> bytes:
    graph = Graph()
    node, constant = graph.node, graph.constant

    def linear(x: str, name: str, outputs: int, inputs: int) -> str:
        if not config.int4:
            matrix = config.matrix(name, outputs, inputs).astype(np.float16)
            return node("MatMul", x, constant(matrix.T))
        codes, scales = config.codes(name, outputs, inputs)
        packed = (codes[..., ::2] + 8).astype(np.uint8) | (codes[..., 1::2] + 8).astype("u1") << 4
        operands = x, constant(packed), constant(scales[..., 0])
        return node("com.microsoft.MatMulNBits", *operands, K=inputs, N=outputs, block_size=_BLOCK)

    def add_and_norm(x: str, skip: str, name: str) -> tuple[str, str]:
        outputs = [graph.new_name(), "", "", graph.new_name("+")]
        operands = x, skip, constant(config.gains(name))
        op = "com.microsoft.SkipSimplifiedLayerNormalization"
        return node(op, *operands, outputs=outputs, epsilon=_EPSILON), outputs[3]

    ids = graph.input("input_ids", np.int64, ["batch", "length"])
    mask = graph.input("attention_mask", np.int64, ["batch", "total"])
    one = constant(np.array([1]))
    lengths = node("Cast", node("Sub", node("ReduceSum", mask, one), one), to=6)
    total = node("Cast", node("Gather", node("Shape", mask), constant(np.array(1))), to=6)
    turns = [constant(each) for each in config.turns()]
    x = node("Gather", constant(config.table()), ids)
    y = node("SimplifiedLayerNormalization", x, constant(config.gains("0")), epsilon=_EPSILON)
    for layer in range(config.layers):
        names = config.caches()[2 * layer : 2 * layer + 2]
        shape: list[int | str] = ["batch", _KV_HEADS, "room", _SIZE]
        pasts = [graph.input(f"past.{each}", np.float16, shape) for each in names]
        presents = [f"present.{each}" for each in names]
        qkv = linear(y, f"{layer}qkv", _WIDTH + 2 * _KV_WIDTH, _WIDTH)
        y = node(
            "com.microsoft.GroupQueryAttention",
            *(qkv, "", "", *pasts, lengths, total, *turns),
            outputs=[graph.new_name(), *presents],
            num_heads=_HEADS,
            kv_num_heads=_KV_HEADS,
            do_rotary=1,
        )
        for each in presents:
            graph.output(each)
        y, x = add_and_norm(x, linear(y, f"{layer}o", _WIDTH, _WIDTH), f"{layer}mlp")
        gate, up = (linear(y, f"{layer}{each}", _HIDDEN, _WIDTH) for each in ("gate", "up"))
        y = node("Mul", node("Mul", gate, node("Sigmoid", gate)), up)
        y, x = add_and_norm(x, linear(y, f"{layer}down", _WIDTH, _HIDDEN), str(layer + 1))
    return graph.finish(linear(y, "logits", config.words, _WIDTH))


class _TorchDecoder:
    """With a static cache and no module around the calls, so it is faster than transformers."""

    def __init__(self, config: Config, device: str, dtype: Any) -> None:
        def place(array: NDArray[Any]) -> Any:
            return torch.from_numpy(array).to(device, dtype)

        self._layers, self._words, self._table = config.layers, config.words, place(config.table())
        self._matrix = functools.cache(lambda *name: place(config.matrix(*name)))
        self._gains = functools.cache(lambda name: place(config.gains(name)))
        self._turns = [place(np.tile(each, 2)) for each in config.turns()]
        self._cache = place(np.zeros((config.layers, 2, 1, _KV_HEADS, config.room, _SIZE)))

    def _linear(self, x: Any, name: str, outputs: int) -> Any:
        return functional.linear(x, self._matrix(name, outputs, x.shape[-1]))

    def _norm(self, x: Any, name: str) -> Any:
        return functional.rms_norm(x, [_WIDTH], self._gains(name), _EPSILON)

    def run(self, ids: Any, past: int) -> Any:
        end, x = past + ids.shape[1], functional.embedding(ids, self._table)
        cos, sin = (each[past:end] for each in self._turns)
        for layer in range(self._layers):
            qkv = self._linear(self._norm(x, str(layer)), f"{layer}qkv", _WIDTH + 2 * _KV_WIDTH)
            qk, v = qkv.unflatten(2, (-1, _SIZE)).transpose(1, 2).split(_HEADS + _KV_HEADS, 1)
            first, second = qk.chunk(2, 3)
            q, k = (qk * cos + torch.cat((-second, first), 3) * sin).split(_HEADS, 1)
            keys, values = self._cache[layer, :, :, :, :end]
            keys[:, :, past:], values[:, :, past:] = k, v
            y = functional.scaled_dot_product_attention(
                q, keys, values, is_causal=past == 0, enable_gqa=True
            )
            x = x + self._linear(y.transpose(1, 2).flatten(2), f"{layer}o", _WIDTH)
            y = self._norm(x, f"{layer}mlp")
            gate, up = (self._linear(y, f"{layer}{each}", _HIDDEN) for each in ("gate", "up"))
            x = x + self._linear(functional.silu(gate) * up, f"{layer}down", _WIDTH)
        return self._linear(self._norm(x, str(self._layers)), "logits", self._words)


class _TenonDecoder:
    def __init__(self, config: Config, model: bytes) -> None:
        self._session = load(model)
        self._binding = self._session.io_binding()
        self._binding.bind_output("y", "cuda")
        for name in config.caches():
            cache = on_gpu(np.zeros((1, _KV_HEADS, config.room, _SIZE), np.float16))
            self._binding.bind_ortvalue_input(f"past.{name}", cache)
            self._binding.bind_ortvalue_output(f"present.{name}", cache)

    def run(self, ids: NDArray[Any], past: int) -> Any:
        self._binding.bind_cpu_input("input_ids", ids)
        self._binding.bind_cpu_input("attention_mask", np.ones((1, past + ids.size), np.int64))
        self._session.run_with_iobinding(self._binding)
        return self._binding.get_outputs()[0]


def decoder(machine: Machine, int4: bool) -> Findings:
    config = Config(2, 96, 64, int4) if machine.rehearses else Config(30, 49152, 2048, int4)
    title, prompt = f"SmolLM2-135M, {'int4' if int4 else 'float16'}", config.room // 8
    model, device = _model(config), machine.torch_device
    own, exact = _TenonDecoder(config, model), _TorchDecoder(config, device, torch.float32)
    ids = np.random.default_rng(0).integers(0, config.words, (1, config.room))
    tensor = torch.from_numpy(ids).to(device)
    steps = [(0, prompt), *((i, i + 1) for i in range(prompt, prompt + 16))]
    logits = np.hstack([own.run(ids[:, begin:end], begin).numpy() for begin, end in steps])
    expected = exact.run(tensor[:, : prompt + 16], 0).cpu()
    yield agreement(f"{title}: a prompt and 16 tokens against PyTorch", logits, expected, 2e-2)
    cache = np.zeros((1, _KV_HEADS, config.room, _SIZE), np.float16)
    feeds: dict[str, NDArray[Any]] = {f"past.{name}": cache for name in config.caches()}
    feeds |= {"input_ids": ids[:, :1], "attention_mask": np.ones((1, prompt), np.int64)}
    yield paths(title, machine.profile(model, feeds), {})
    peer = _TorchDecoder(config, device, torch.float16)
    yield Wait.FOR_QUIET
    # The cache grows at each call, as it does in use.
    own_pasts, peer_pasts = (iter(range(prompt, config.room)) for _ in range(2))

    def token() -> None:
        own.run(ids[:, :1], next(own_pasts))

    own_ms, eager_ms, graphed_ms = machine.wall_ms(
        token,
        lambda: peer.run(tensor[:, :1], next(peer_pasts)),
        machine.captured(lambda: peer.run(tensor[:, :1], prompt)),
    )
    yield machine.speed(
        f"{title}: a token after {prompt}",
        f"{own_ms:.2f} ms, with {machine.device_ms(f'{title}, token', token):.2f} in kernels;"
        f" {own_ms / eager_ms:.2f} of PyTorch eager in float16 (target {_TARGET});"
        f" {own_ms / graphed_ms:.2f} of PyTorch with a CUDA graph",
        own_ms <= _TARGET * eager_ms,
    )
    whole = functools.partial(own.run, ids[:, :prompt], 0)
    own_ms, eager_ms = machine.wall_ms(whole, lambda: peer.run(tensor[:, :prompt], 0))
    yield machine.speed(
        f"{title}: a prompt of {prompt}",
        f"{own_ms:.2f} ms, with {machine.device_ms(f'{title}, prompt', whole):.2f} in kernels;"
        f" {own_ms / eager_ms:.2f} of PyTorch eager in float16",
        True,
    )
