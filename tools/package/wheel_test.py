"""The wheel, installed by pip into a new virtual environment."""

import itertools
import subprocess
import sys
from pathlib import Path

import pytest

from testing.deploy import elf

(WHEEL,) = Path("tools/package").absolute().glob("*.whl")
DIGITS = Path("examples/digits").absolute()


@pytest.fixture(scope="module")
def venv(tmp_path_factory):
    folder = tmp_path_factory.mktemp("venv")
    run(sys.executable, "-m", "venv", "--system-site-packages", "--without-pip", folder)
    run(folder / "bin/python", "-m", "pip", "install", "--no-index", WHEEL)
    return folder


def run(*command):
    return subprocess.check_output(command, env={}, cwd="/", text=True)


def test_it_is_small_and_needs_nothing_of_the_build_machine(venv):
    assert WHEEL.stat().st_size <= 8_000_000
    (core,) = venv.glob("lib/*/site-packages/tenon/_core.so")
    assert elf.needed_libraries(core) - elf.GLIBC == {"libtenon_re2.so"}
    assert elf.exported_symbols(core) == {"PyInit__core", "TenonMain"}
    assert elf.search_path(core) == ["$ORIGIN"]
    assert elf.build_paths(core) == []
    assert core.with_name("py.typed").exists()
    assert len(list(venv.glob("lib/*/site-packages/tenon_onnx-*/licenses/*.txt"))) == 10


def test_the_command(venv):
    arguments = ["run", DIGITS / "digits.onnx", f"--input=image={DIGITS}/seven.npy", "--top=1"]
    assert "[0,7]" in run(venv / "bin/tenon", *arguments)
    with pytest.raises(subprocess.CalledProcessError, match="status 2"):
        run(venv / "bin/tenon", "run")


@pytest.mark.parametrize(
    "order", itertools.permutations(["tenon", "onnx", "onnxruntime"]), ids="-".join
)
def test_python_beside_other_libraries(venv, order):
    script = f"""if True:
        import {", ".join(order)}, numpy
        model = onnx.load("{DIGITS}/digits.onnx").SerializeToString()
        for engine in tenon, onnxruntime:
            feed = {{"image": numpy.load("{DIGITS}/seven.npy")}}
            print(engine.InferenceSession(model).run(None, feed)[0].argmax())"""
    assert run(venv / "bin/python", "-c", script) == "7\n7\n"
