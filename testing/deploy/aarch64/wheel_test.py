"""The wheel for Arm, installed by pip for an emulated interpreter."""

import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import onnxruntime
import pytest

from testing.deploy import elf
from testing.zoo.models import MODELS, assert_close

(WHEEL,) = Path("tools/package").glob("*.whl")
PYTHON = [os.environ["LAUNCHER"], Path(os.environ["PYTHON"]).resolve()]


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("packages")
    options = ["--no-index", "--no-deps", "--platform=manylinux_2_28_aarch64", f"--target={folder}"]
    subprocess.run([sys.executable, "-m", "pip", "install", *options, WHEEL], check=True)
    return folder


def python(installed, *arguments):
    environment = {"PATH": os.environ["PATH"], "PYTHONPATH": installed}
    return subprocess.check_output([*PYTHON, *arguments], env=environment, text=True)


def test_it_needs_only_the_glibc_of_its_tag(installed):
    (core,) = installed.glob("tenon/*.so")
    assert elf.needed_libraries(core) <= elf.GLIBC
    assert elf.newest_version("GLIBC", core) <= (2, 28)
    assert elf.exported_symbols(core) == {"PyInit__core", "TenonMain"}
    assert elf.search_path(core) == elf.build_paths(core) == []


def test_it_runs_minilm(installed, tmp_path):
    model = MODELS["minilm"]
    script = """if True:
        import platform, sys, numpy, tenon
        model, feeds, output = sys.argv[1:]
        numpy.save(output, tenon.InferenceSession(model).run(None, dict(numpy.load(feeds)))[0])
        print(platform.machine())"""
    arguments = [model.path, model.folder / "3x33.npz", tmp_path / "y.npy"]
    assert python(installed, "-c", script, *arguments) == "aarch64\n"
    (expected,) = onnxruntime.InferenceSession(model.path).run(None, model.feeds((3, 33)))
    assert_close("last_hidden_state", np.load(tmp_path / "y.npy"), expected)


def test_an_error_reaches_python(installed):
    script = """if True:
        import tenon
        try:
            tenon.InferenceSession(b"no model")
        except Exception as error:
            print(error)"""
    assert "not an ONNX model" in python(installed, "-c", script)


def test_the_command(installed):
    assert "Hardmax" in python(installed, "-m", "tenon", "op", "Hardmax")
