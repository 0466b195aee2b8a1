"""GroupQueryAttention on long prompts and long caches, against PyTorch's attention."""

import functools
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch.nn import functional

from testing.cuda.gpu_check.graph import Graph
from testing.cuda.gpu_check.machine import Machine, Work, agreement, load, on_gpu
from testing.cuda.gpu_check.parts import Findings, Wait

# Of the largest output.
_TOLERANCES = {"float32": 1e-5, "float16": 2e-3}


class Step(NamedTuple):
    dtype: str
    batch: int
    heads: int
    kv_heads: int
    size: int
    queries: int
    keys: int


_STEPS = [
    Step("float16", 8, 16, 16, 64, 1000, 1000),
    Step("float16", 1, 32, 8, 128, 2000, 2000),
    Step("float16", 1, 8, 4, 256, 1000, 1000),
    Step("float32", 4, 12, 12, 64, 1000, 1000),
    Step("float16", 1, 9, 3, 64, 1, 2000),
    Step("float16", 1, 32, 8, 128, 1, 8000),
    Step("float16", 16, 32, 8, 128, 1, 1000),
    Step("float32", 1, 9, 3, 64, 1, 2000),
]


def _bind(step: Step, qkv: NDArray[Any], caches: NDArray[Any]) -> tuple[Work, Any]:
    """A run with the caches in place, and its binding."""
    graph = Graph()
    feeds = {"qkv": qkv, "k": caches[0], "v": caches[1]}
    x, *pasts = (graph.input(name, each.dtype, each.shape) for name, each in feeds.items())
    counts = np.full(step.batch, step.keys - 1, np.int32), np.array(step.keys, np.int32)
    y = graph.node(
        "com.microsoft.GroupQueryAttention",
        *(x, "", "", *pasts, *map(graph.constant, counts)),
        outputs=[graph.new_name(), "present.k", "present.v"],
        num_heads=step.heads,
        kv_num_heads=step.kv_heads,
    )
    for name in pasts:
        graph.output(f"present.{name}")
    session = load(graph.finish(y))
    binding = session.io_binding()
    binding.bind_output("y", "cuda")
    for name, array in feeds.items():
        binding.bind_ortvalue_input(name, value := on_gpu(array))
        if name in pasts:
            binding.bind_ortvalue_output(f"present.{name}", value)
    return functools.partial(session.run_with_iobinding, binding), binding


def _heads(step: Step, qkv: NDArray[Any], caches: NDArray[Any], device: str) -> list[Any]:
    """PyTorch's queries, keys and values."""
    packed = torch.from_numpy(qkv).to(device).unflatten(2, (-1, step.size)).transpose(1, 2)
    q, *fresh = packed.split([step.heads, step.kv_heads, step.kv_heads], 1)
    pasts = torch.from_numpy(caches).to(device)[:, :, :, : step.keys - step.queries]
    return [q, *(torch.cat(pair, 2) for pair in zip(pasts, fresh, strict=True))]


def attention(machine: Machine) -> Findings:
    numbers, works = np.random.default_rng(0).standard_normal(1_000_003), {}
    for whole in _STEPS:
        small = whole._replace(batch=1, heads=2, kv_heads=1, queries=min(whole.queries, 9), keys=9)
        step = small if machine.rehearses else whole
        own, width = numbers.astype(step.dtype), (step.heads + 2 * step.kv_heads) * step.size
        qkv = np.resize(own[::-1], (step.batch, step.queries, width))
        caches = np.resize(own, (2, step.batch, step.kv_heads, step.keys, step.size))
        run, binding = _bind(step, qkv, caches)
        heads = _heads(step, qkv, caches, machine.torch_device)
        attend = functools.partial(
            functional.scaled_dot_product_attention,
            is_causal=step.queries > 1,
            enable_gqa=step.heads > step.kv_heads,
        )
        expected = attend(*(each.float() for each in heads)).transpose(1, 2).flatten(2).cpu()
        title = (
            f"attention, {step.dtype}, batch {step.batch}, {step.heads}/{step.kv_heads} heads of"
            f" {step.size}, {step.queries} queries, {step.keys} keys"
        )
        run()
        yield agreement(title, binding.get_outputs()[0].numpy(), expected, _TOLERANCES[step.dtype])
        works[title] = run, functools.partial(attend, *heads)
    yield Wait.FOR_QUIET
    for title, (run, peer) in works.items():
        peer()
        own_ms, peer_ms = (
            machine.device_ms(title, run),
            machine.device_ms(f"{title}, PyTorch", peer),
        )
        result = (
            f"{1000 * own_ms:.1f} us with the cache's update; PyTorch {1000 * peer_ms:.1f} without"
        )
        yield machine.speed(f"{title}: time", result, True)
