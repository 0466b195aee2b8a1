"""ResNet-50 and BERT-base: their results, the paths that they take, and their speed."""

import collections
import functools
from collections.abc import Callable
from typing import Any

import numpy as np
import torch

from testing.cuda.gpu_check import networks
from testing.cuda.gpu_check.graph import Graph
from testing.cuda.gpu_check.machine import Machine, agreement, bound_run, load
from testing.cuda.gpu_check.parts import Findings, Row, Wait

# Of the largest output.
_TOLERANCES = {"float32": 1e-4, "float16": 2e-2}
# Of PyTorch eager's time in float16, by batch.
_TARGETS = {1: 0.4, 64: 1.0}


def _network(machine: Machine, name: str, dtype: str) -> tuple[Callable[..., Any], Any]:
    """With its largest input."""
    random, small = np.random.default_rng(0), machine.rehearses
    if name == "resnet":
        x = random.standard_normal((2, 3, 32, 32) if small else (64, 3, 224, 224)).astype(dtype)
        return functools.partial(networks.resnet, blocks=(2, 1) if small else (3, 4, 6, 3)), x
    ids = random.integers(0, 30522, (2, 16) if small else (64, 128))
    return functools.partial(networks.bert, tokens=ids.shape[1], depth=1 if small else 12), ids


def paths(title: str, nodes: list[Any], expected: dict[str, str]) -> Row:
    """`expected` has a word of the path for some operators. All but the ends must be replayed."""
    wrong = [
        f"{each['op']} {each['shapes']} took '{each.get('path')}'"
        for each in nodes
        if expected.get(each["op"], "") not in each.get("path", "")
        or "fallback" in each.get("path", "")
    ]
    kernels = [each for each in nodes if each["on_device"] and each["op"] != "copy"]
    direct = [each for each in kernels if not each["replayed"]]
    if len(direct) > 2:
        wrong.append(f"{len(direct)} steps are not replayed")
    counts = collections.Counter(f"{each['op']} {each.get('path', '')}".strip() for each in nodes)
    listed = ", ".join(f"{count} {path}" for path, count in counts.items())
    return Row(f"{title}: paths", "; ".join(wrong[:3]) or listed, not wrong)


def encoder(machine: Machine, name: str, dtype: str) -> Findings:
    build, largest = _network(machine, name, dtype)
    graph = Graph()
    fed = graph.input("x", largest.dtype, ["batch", *largest.shape[1:]])
    model = graph.finish(build(networks.OnnxLayers(graph, dtype), fed))
    session, device = load(model), machine.torch_device
    exact = networks.TorchLayers(device, dtype, torch.float32)
    for batch in (1, len(largest)):
        # The first run is direct, the second is captured, and the third is a replay.
        inputs = [np.roll(largest[:batch], run) for run in range(3)]
        own = [session.run(None, {"x": x})[0] for x in inputs]
        tensors = (torch.from_numpy(x).to(device) for x in inputs)
        expected = [build(exact, x.float() if name == "resnet" else x).cpu() for x in tensors]
        title = f"{name}, {dtype}, batch {batch}: three runs against PyTorch's float32"
        yield agreement(title, own, np.stack(expected), _TOLERANCES[dtype])
    fast = {"tenon.ChannelLastConv": "cu", "tenon.Linear": "cuBLASLt"}
    if dtype == "float16":
        fast["tenon.PermutedAttention"] = "tensor cores"
    nodes = machine.profile(model, {"x": largest})
    yield paths(f"{name}, {dtype}", nodes, {} if machine.rehearses else fast)
    plain, tuned = (networks.TorchLayers(device, dtype, channels_last=on) for on in (False, True))
    yield Wait.FOR_QUIET
    torch.backends.cudnn.benchmark = True
    for batch in (1, len(largest)):
        title = f"{name}, {dtype}, batch {batch}"
        x = torch.from_numpy(largest[:batch]).to(device)
        run = bound_run(session, largest[:batch])
        eager = functools.partial(build, plain, x)
        graphed = machine.captured(functools.partial(build, tuned, tuned.arrange(x)))
        own_ms, eager_ms, graphed_ms = machine.wall_ms(run, eager, graphed)
        device_ms = machine.device_ms(title, run)
        machine.device_ms(f"{title}, PyTorch", graphed)
        target = _TARGETS.get(batch) if dtype == "float16" else None
        yield machine.speed(
            f"{title}: time",
            f"{own_ms:.2f} ms, with {device_ms:.2f} in kernels; {own_ms / eager_ms:.2f} of PyTorch"
            f" eager{f' (target {target})' if target else ''}; {own_ms / graphed_ms:.2f} of"
            " PyTorch with channels_last and a CUDA graph",
            target is None or own_ms <= target * eager_ms,
        )
