"""What --config=minimal promises of a program."""

import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest

from testing.deploy import elf

FOLDER = Path("testing/deploy/zoo")
MOST_BYTES = {
    "add_fixed": 72_000,
    "mobilenetv2_fixed": 190_000,
    "minilm_fixed": 230_000,
    "relu": 110_000,
    "add": 119_000,
    "mobilenetv2": 289_000,
    "minilm": 302_000,
}


@pytest.mark.parametrize("name", MOST_BYTES)
def test_size_without_weights(name):
    program, weights = (FOLDER / f"{name}{suffix}" for suffix in ("_run", ".weights"))
    assert 0 < program.stat().st_size - weights.stat().st_size <= MOST_BYTES[name]


@pytest.mark.parametrize("name", MOST_BYTES)
def test_it_needs_only_glibc_and_names_no_folder(name):
    program = FOLDER / f"{name}_run"
    assert "libc.so.6" in elf.needed_libraries(program) <= elf.GLIBC
    assert elf.newest_version("GLIBC", program) <= (2, 28)
    assert elf.search_path(program) == []
    assert elf.is_stripped(program)
    assert elf.build_paths(program) == []


def test_it_runs_alone_in_another_folder(tmp_path):
    shutil.copy(FOLDER / "relu_run", tmp_path)
    np.save(tmp_path / "x", np.float32([[[-1, 2]]]))
    command = ["./relu_run", "--input", "x=x.npy", "--output-dir", "."]
    subprocess.run(command, cwd=tmp_path, env={}, check=True)
    assert np.load(tmp_path / "y.npy").tolist() == [[[0, 2]]]


def test_an_older_cpu_gets_a_message():
    command = ["qemu-x86_64", "-cpu", "Nehalem", FOLDER / "relu_run"]
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.returncode == 1
    assert "needs a CPU with AVX2" in result.stderr
