"""Checks Tenon's CUDA backend on this machine's GPU. Exits with 1 if anything fails or is slow."""

import argparse
import fnmatch
import os
import sys
import time
from functools import partial
from pathlib import Path

import torch

from testing.cuda.gpu_check import cases, parts, sessions
from testing.cuda.gpu_check.architectures import architectures
from testing.cuda.gpu_check.attention import attention
from testing.cuda.gpu_check.bandwidth import bandwidth
from testing.cuda.gpu_check.decoder import decoder
from testing.cuda.gpu_check.encoders import encoder
from testing.cuda.gpu_check.machine import Machine
from testing.cuda.gpu_check.memory_bound import memory_bound
from testing.cuda.gpu_check.quantized import eight_bits, four_bits


def _parts(machine: Machine, pattern: str) -> dict[str, parts.Part]:
    listed: dict[str, parts.Part] = {
        "machine": machine.describe,
        "conformance": partial(cases.verify, machine, "conformance", pattern),
        "kernels": partial(cases.verify, machine, "kernel", pattern),
        "precisions": partial(sessions.precisions, machine),
        "threads": partial(sessions.threads, machine),
        "attention": partial(attention, machine),
        "decoder-float16": partial(decoder, machine, int4=False),
        "decoder-int4": partial(decoder, machine, int4=True),
        "int4": partial(four_bits, machine),
        "int8": partial(eight_bits, machine),
        "memory-bound": partial(memory_bound, machine),
    }
    for dtype in ("float16", "float32"):
        listed[f"bandwidth-{dtype}"] = partial(bandwidth, machine, dtype)
        for name in ("resnet", "bert"):
            listed[f"{name}-{dtype}"] = partial(encoder, machine, name, dtype)
    if not machine.rehearses:
        listed["dlpack"] = partial(sessions.dlpack, machine)
        listed["compiled"] = partial(sessions.compiled_model, machine)
        for tool in ("memcheck", "racecheck", "synccheck"):
            listed[f"sanitizer-{tool}"] = partial(cases.sanitize, machine, tool, pattern)
    return listed | architectures(machine)


def _arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--out", type=Path, default=Path("results"), help="the folder for report.md and the logs")
    add("--only", nargs="+", default=["*"], metavar="PART", help="such as kernels or 'bert-*'")
    add("--cases", default="*", metavar="GLOB", help="the case folders to run, such as '*Conv*'")
    add("--seconds", type=float, default=300, help="stop a part that runs for so long")
    add("--rehearse", type=Path, metavar="TENON_ON_HOST", help="small models, on the emulator")
    return parser.parse_args()


def main() -> None:
    arguments = _arguments()
    listed = _parts(Machine(Path(__file__).parents[3], arguments.rehearse), arguments.cases)
    names = {"machine"}
    for pattern in arguments.only:
        if not (matches := fnmatch.filter(listed, pattern)):
            sys.exit(f"error: no part is called {pattern}; there are {', '.join(listed)}")
        names.update(matches)
    # PyTorch's wheels bring cuBLASLt and cuDNN, which the `tenon` command must find too.
    folders = [*Path(torch.__file__).parents[1].glob("nvidia/*/lib"), os.getenv("LD_LIBRARY_PATH")]
    os.environ["LD_LIBRARY_PATH"] = ":".join(str(each) for each in folders if each)
    logs = arguments.out.resolve() / "logs"
    logs.mkdir(parents=True, exist_ok=True)
    start, all_good = time.monotonic(), True
    with (arguments.out / "report.md").open("w") as report:

        def write(line: str) -> None:
            print(line, flush=True)
            print(line, file=report, flush=True)

        write("| s | check | result | |\n| --- | --- | --- | --- |")
        chosen = {name: part for name, part in listed.items() if name in names}
        for check, result, is_good in parts.run(chosen, logs, arguments.seconds):
            verdict, seconds = "ok" if is_good else "FAILED", time.monotonic() - start
            write(f"| {seconds:.0f} | {check} | {' '.join(result.split())} | {verdict} |")
            all_good &= is_good
    sys.exit(0 if all_good else 1)


if __name__ == "__main__":
    main()
