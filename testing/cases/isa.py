"""Runs the engine with a narrower instruction set."""

import os
from pathlib import Path

import pytest

# Under --config=qemu, the command is for Arm, on a CPU that has all three.
_IS_EMULATED = "TENON_EMULATED" in os.environ
# From the plainest to the best.
ISAS = ["neon", "dotprod", "i8mm"] if _IS_EMULATED else ["sse2", "avx2", "avx512"]

# Enough of each set's flags to tell it from the one before.
_FLAGS = {"sse2": {"sse2"}, "avx2": {"avx2", "fma"}, "avx512": {"avx512bw", "avx512dq", "avx512vl"}}


def use_isa(isa: str, monkeypatch: pytest.MonkeyPatch) -> None:
    """Skips the test if the machine lacks it, since TENON_ISA is only a cap."""
    if not _IS_EMULATED and not _FLAGS[isa] <= set(Path("/proc/cpuinfo").read_text().split()):
        pytest.skip(f"this machine lacks {isa}")
    monkeypatch.setenv("TENON_ISA", isa)
