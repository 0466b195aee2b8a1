"""Networks of the wide set, exported on this machine and held to PyTorch."""

import functools
import tempfile
import traceback
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch

import tenon
from testing.cuda.gpu_check.machine import Machine, agreement, load, on_gpu
from testing.cuda.gpu_check.parts import Findings, Part, Row, Wait
from testing.zoo.recipes.export import arrays
from testing.zoo.recipes.wide import Untrained
from testing.zoo.wide import ARCHITECTURES

_SHARDS = 4
# These are quick to export at full size, where they reach the libraries and are timed.
_FULL = [("lstm", "gru", "regnety", "lraspp", "r3d"), ("segformer", "encodec", "hifigan")]
_TOLERANCE = 1e-3
# Their exports do not compute what PyTorch does, on ONNX Runtime either. The CPU is their oracle.
_MISEXPORTED = {"longformer"}


def _check(machine: Machine, names: Sequence[str], tiny: bool) -> Findings:
    torch.set_num_threads(2)
    timed = {}
    for name in names:
        architecture, title = ARCHITECTURES[name], f"{name}, {'tiny' if tiny else 'full size'}"
        try:
            size = architecture.tiny if tiny else architecture.full
            network = Untrained(architecture.library, architecture.network, size)
            sample = network.inputs(1)
            with tempfile.TemporaryDirectory() as scratch:
                network.export(Path(scratch, "model.onnx"), sample)
                model = Path(scratch, "model.onnx").read_bytes()
            session = load(model)
            expected: Sequence[Any] = (
                tenon.InferenceSession(model).run(None, arrays(sample))
                if name in _MISEXPORTED
                else network(*sample.values())
            )
            # The first run is direct, the second is captured, and the third is a replay.
            runs = [session.run(None, arrays(sample)) for _ in range(3)]
            rows = [
                agreement(title, own, np.stack([theirs] * len(runs)), _TOLERANCE)
                for *own, theirs in zip(*runs, expected, strict=True)
            ]
            yield min(rows, key=lambda row: row.is_good)
            timed[title] = session, network, sample
        except Exception as error:
            traceback.print_exc()
            yield Row(title, f"{type(error).__name__}: {error}"[:500], False)
    if tiny:
        return
    yield Wait.FOR_QUIET
    for title, (session, network, sample) in timed.items():
        binding = session.io_binding()
        for name, array in arrays(sample).items():
            binding.bind_ortvalue_input(name, on_gpu(array))
        binding.bind_output("y0", "cuda")
        run = functools.partial(session.run_with_iobinding, binding)
        network.network.to(machine.torch_device)
        eager = functools.partial(network, *(x.to(machine.torch_device) for x in sample.values()))
        own_ms, eager_ms = machine.wall_ms(run, eager)
        device_ms = machine.device_ms(title, run)
        result = f"{own_ms:.2f} ms, with {device_ms:.2f} in kernels; "
        result += f"{own_ms / eager_ms:.2f} of PyTorch eager"
        yield machine.speed(f"{title}: time", result, True)


def architectures(machine: Machine) -> dict[str, Part]:
    names = list(ARCHITECTURES)
    parts: dict[str, Part] = {
        f"wide-tiny-{shard}": functools.partial(_check, machine, names[shard::_SHARDS], True)
        for shard in range(_SHARDS)
    }
    for shard, chosen in enumerate([] if machine.rehearses else _FULL):
        parts[f"wide-full-{shard}"] = functools.partial(_check, machine, chosen, False)
    return parts
