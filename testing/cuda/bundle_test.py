"""What can be seen of a real CUDA build on any machine."""

import ctypes.util
import subprocess
import sys
import tarfile
from pathlib import Path

import pytest

BUNDLE = Path("testing/cuda/tenon-gpu-check.tar.gz")
TENON = [sys.executable, "-m", "tenon"]


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    folder = tmp_path_factory.mktemp("bundle")
    with tarfile.open(BUNDLE) as archive:
        archive.extractall(folder, filter="data")
    return folder / "tenon-gpu-check"


def run(root, *command):
    return subprocess.run(command, capture_output=True, text=True, env={}, cwd=root)


def test_it_is_small_enough_to_carry():
    assert BUNDLE.stat().st_size < 60e6


def test_its_kernel_cases_pass_on_the_cpu(root):
    result = run(root, *TENON, "verify", *(root / "kernel").iterdir())
    assert result.returncode == 0, result.stdout + result.stderr


@pytest.mark.skipif(ctypes.util.find_library("cuda"), reason="this machine has a driver")
@pytest.mark.parametrize("compiled", [False, True])
def test_without_a_driver_it_says_so(root, compiled):
    command = (
        ["digits/digits_on_gpu_run"]
        if compiled
        else [*TENON, "run", "digits/digits.onnx", "--device=cuda", "--random"]
    )
    result = run(root, *command)
    assert result.returncode == 1
    assert "needs an NVIDIA GPU and a driver for CUDA 13" in result.stderr
