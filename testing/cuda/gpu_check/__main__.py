"""Checks Tenon's CUDA backend on this machine's GPU, and writes report.md.

It exits with 1 if anything fails or misses its target.
"""

import argparse
import functools
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch

from testing.cuda.gpu_check import networks
from testing.cuda.gpu_check.onnx_writer import Graph, tensor_proto

# What was checked, what was found, and whether that is good enough.
Row = tuple[str, str, bool]

# A command is stopped when the whole check, or one tool of the sanitizer, has taken so long.
_SECONDS, _SANITIZER_SECONDS = 460, 70
# Of the largest output.
_TOLERANCES = {"float32": 1e-4, "float16": 2e-2}


@dataclass(frozen=True)
class Check:
    root: Path
    program: Path
    scratch: Path
    rehearses: bool
    deadline: float

    @property
    def torch_device(self) -> str:
        return "cpu" if self.rehearses else "cuda"

    def tenon(
        self, *arguments: object, under: Sequence[str] = (), seconds: int = _SECONDS
    ) -> subprocess.CompletedProcess[str]:
        # PyTorch's wheels bring cuBLASLt and cuDNN.
        folders = [
            *map(str, Path(torch.__file__).parents[1].glob("nvidia/*/lib")),
            os.environ.get("LD_LIBRARY_PATH", ""),
        ]
        environment = os.environ | {"LD_LIBRARY_PATH": ":".join(filter(None, folders))}
        command = [*under, str(self.program), *map(str, arguments)]
        return subprocess.run(
            command,
            capture_output=True,
            text=True,
            env=environment,
            timeout=max(min(seconds, self.deadline - time.monotonic()), 0),
        )

    def report_of(self, *arguments: object) -> Any:
        result = self.tenon(*arguments, "--json")
        if not result.stdout:
            raise RuntimeError(result.stderr or f"status {result.returncode}")
        return json.loads(result.stdout)

    def median_ms(self, work: Callable[[], object]) -> float:
        times = []
        for _ in range(2 if self.rehearses else 30):
            start = time.perf_counter()
            work()
            if not self.rehearses:
                torch.cuda.synchronize()
            times.append(time.perf_counter() - start)
        return statistics.median(times[len(times) // 3 :]) * 1000

    def cases(self, kind: str) -> Iterator[Row]:
        folders = sorted((self.root / kind).iterdir())
        cases = self.report_of("verify", "--device=cuda", *folders)["cases"]
        cases = [each for each in cases if "no cuda kernel for" not in each.get("why", "")]
        failed = [each for each in cases if "why" in each]
        yield (
            f"{kind} cases with CUDA kernels",
            f"{len(cases) - len(failed)} of {len(cases)} pass",
            not failed,
        )
        yield from ((each["name"], each["why"], False) for each in failed[:20])

    def sanitizer(self, tool: str) -> Iterator[Row]:
        if self.rehearses:
            return
        command = [
            shutil.which("compute-sanitizer") or "/usr/local/cuda/bin/compute-sanitizer",
            f"--tool={tool}",
            "--error-exitcode=9",
            "--kernel-name=kns=tenon",
        ]
        folders = sorted((self.root / "kernel").iterdir())
        result = self.tenon(
            "verify", "--device=cuda", *folders, under=command, seconds=_SANITIZER_SECONDS
        )
        findings = [line for line in result.stdout.splitlines() if line.startswith("=====")]
        yield f"compute-sanitizer {tool}", " ".join(findings[1:8]), result.returncode == 0

    def network(self, name: str, dtype: str, batch: int) -> Iterator[Row]:
        random = np.random.default_rng(0)
        build: Callable[..., Any]
        if name == "ResNet-50":
            side = 32 if self.rehearses else 224
            x: Any = random.standard_normal((batch, 3, side, side)).astype(dtype)
            build = (
                functools.partial(networks.resnet, blocks=(2, 1))
                if self.rehearses
                else networks.resnet
            )
        else:
            x = random.integers(0, 30522, (batch, 4 if self.rehearses else 128))
            build = functools.partial(
                networks.bert, tokens=x.shape[1], depth=1 if self.rehearses else 12
            )
        graph, model = Graph(x.shape, x.dtype), self.scratch / "model.onnx"
        graph.save(build(networks.OnnxLayers(graph, dtype), "x"), model)
        np.save(self.scratch / "x.npy", x)
        arguments = (model, f"--input=x={self.scratch}/x.npy")
        layers = networks.TorchLayers(self.torch_device, dtype)

        def eager(given: Any = x) -> Any:
            return build(layers, torch.from_numpy(given).to(self.torch_device)).cpu().numpy()

        def on_cpu(given: Any) -> Any:
            np.save(self.scratch / "x.npy", given)
            self.report_of("run", *arguments, f"--output-dir={self.scratch}")
            return np.load(self.scratch / "y.npy")

        # The first run is direct, the second is captured, and the third is a replay.
        label = f"{name}, {dtype}, batch {batch}"
        peer, expect = ("the CPU backend", on_cpu) if batch == 1 else ("PyTorch", eager)
        for run in range(3):
            given, folder = np.roll(x, run), self.scratch / f"test_data_set_{run}"
            y = expect(given)
            folder.mkdir(exist_ok=True)
            (folder / "input_0.pb").write_bytes(tensor_proto(given, "x"))
            (folder / "output_0.pb").write_bytes(tensor_proto(y, "y"))
        limits = ("--rtol=0", f"--atol={_TOLERANCES[dtype] * float(np.abs(y).max())}")
        (case,) = self.report_of("verify", "--device=cuda", *limits, self.scratch)["cases"]
        yield (
            f"{label}: three runs against {peer}",
            case.get("why", "they agree"),
            "why" not in case,
        )
        runs = 2 if self.rehearses else 30
        own = self.report_of("bench", *arguments, "--device=cuda", f"--runs={runs}")["median_ms"]
        ratio, target = own / self.median_ms(eager), 0.5 if batch == 1 else 1.0
        yield self.speed(
            f"{label}: time, host to host",
            f"{own:.2f} ms, {ratio:.2f} of PyTorch eager (target {target})",
            ratio <= target,
        )

    def bandwidth(self) -> Iterator[Row]:
        shape = (8 if self.rehearses else 65536, 2048)
        source = torch.zeros(shape, device=self.torch_device)
        copy_ms = self.median_ms(functools.partial(torch.empty_like(source).copy_, source))
        row = np.ones(shape[1], np.float32)
        for op, constants in [
            ("Add", [row]),
            ("Softmax", []),
            ("LayerNormalization", [row, row]),
            ("CumSum", [np.array(1)]),
        ]:
            graph, model = Graph(shape, np.float32), self.scratch / "model.onnx"
            graph.save(graph.node(op, "x", *map(graph.constant, constants)), model)
            costs = self.report_of("profile", model, "--device=cuda", "--runs=5")["operators"]
            share = copy_ms / next(each["ms"] for each in costs if each["op"] == op)
            yield self.speed(
                f"{op} on float32{list(shape)}",
                f"{share:.0%} of the copy bandwidth (target 80%)",
                share >= 0.8,
            )

    def speed(self, what: str, found: str, is_met: bool) -> Row:
        return (
            (what, "ran; a rehearsal gives no figure", True)
            if self.rehearses
            else (what, found, is_met)
        )

    def parts(self) -> Iterator[Callable[[], Iterator[Row]]]:
        yield from (functools.partial(self.cases, kind) for kind in ("conformance", "kernel"))
        for name in ("ResNet-50", "BERT-base"):
            for dtype in _TOLERANCES:
                for batch in (1, 2 if self.rehearses else 64):
                    yield functools.partial(self.network, name, dtype, batch)
        yield self.bandwidth
        yield from (
            functools.partial(self.sanitizer, tool)
            for tool in ("memcheck", "racecheck", "synccheck")
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--report", type=Path, default=Path("report.md"))
    parser.add_argument(
        "--rehearse",
        type=Path,
        metavar="TENON_ON_HOST",
        help="without a GPU: small models, through the host launcher",
    )
    arguments = parser.parse_args()
    root, rehearses = Path(__file__).parents[3], arguments.rehearse is not None
    if not rehearses and not torch.cuda.is_available():
        sys.exit("error: PyTorch sees no GPU")
    torch.set_grad_enabled(False)
    torch.backends.cudnn.allow_tf32 = torch.backends.cuda.matmul.allow_tf32 = False
    torch.backends.cudnn.benchmark = True
    place = "the host launcher, not on a GPU" if rehearses else torch.cuda.get_device_name()
    start, all_good = time.monotonic(), True
    with tempfile.TemporaryDirectory() as scratch, arguments.report.open("w") as report:

        def write(line: str) -> None:
            print(line, flush=True)
            print(line, file=report, flush=True)

        write(f"# Tenon on {place}, with PyTorch {torch.__version__}\n")
        write("| check | result | |\n| --- | --- | --- |")
        for part in Check(
            root, arguments.rehearse or root / "tenon", Path(scratch), rehearses, start + _SECONDS
        ).parts():
            try:
                rows = list(part())
            except (OSError, RuntimeError, subprocess.TimeoutExpired) as error:
                rows = [(str(getattr(part, "args", "bandwidth")), str(error)[-500:], False)]
            for what, found, is_good in rows:
                write(f"| {what} | {' '.join(found.split())} | {'ok' if is_good else 'FAILED'} |")
                all_good &= is_good
        write(f"\nIt took {time.monotonic() - start:.0f} s.")
    sys.exit(0 if all_good else 1)


if __name__ == "__main__":
    main()
