"""The most float32 operations a second that one core can do."""

import subprocess
from pathlib import Path


def measure_peak() -> tuple[float, float]:
    """That of bare FMAs, and that of a GEMM of 1024³."""
    probe = Path(__file__).parents[2] / "ops/cpu/gemm/peak"
    # A neighbour on the machine can only lower these.
    probes = [subprocess.check_output(probe).split() for _ in range(5)]
    fma, gemm = (max(map(float, rates)) for rates in zip(*probes, strict=True))
    return fma, gemm
