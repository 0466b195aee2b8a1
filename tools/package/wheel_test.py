"""The wheel, installed by pip into a new virtual environment."""

import itertools
import subprocess
import sys
from pathlib import Path

import numpy as np
import onnx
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
    assert len(list(venv.glob("lib/*/site-packages/tenon_onnx-*/licenses/*.txt"))) == 11


def test_it_keeps_the_promise_of_its_tag(venv):
    assert "manylinux_2_28" in WHEEL.name
    for library in venv.glob("lib/*/site-packages/tenon/*.so"):
        assert elf.newest_version("GLIBC", library) <= (2, 28)
        assert elf.newest_version("GLIBCXX", library) <= (3, 4, 24)


def test_the_drop_in(venv, tmp_path):
    (tmp_path / "app.py").write_text(f"""if True:
        import importlib.metadata, numpy, onnxruntime
        session = onnxruntime.InferenceSession("{DIGITS}/digits.onnx")
        session.run(None, {{"image": numpy.load("{DIGITS}/seven.npy")}})
        print(importlib.metadata.version("onnxruntime"))""")
    command = [venv / "bin/python", "-m", "tenon.drop_in", "--capture", tmp_path]
    assert run(*command, tmp_path / "app.py") == "1.32.0\n"
    arguments = [DIGITS / "digits.onnx", "--inputs", tmp_path / "digits.npz"]
    assert "[0,7]" in run(venv / "bin/tenon", "run", *arguments, "--top=1")
    assert ": agrees" in run(venv / "bin/tenon", "compare", *arguments, "--against=onnxruntime")


def test_compare_names_the_node_that_onnxruntime_computes_otherwise(venv, tmp_path):
    # It truncates where it interpolates integers.
    model = onnx.parser.parse_model("""<ir_version: 9, opset_import: ["": 19]>
        g (float[1, 1, 1, 2] x) => (float[1, 1, 1, 4] y) <float[4] scales = {1, 1, 1, 2}> {
            codes = Cast<to = 2>(x) wider = Resize<mode = "linear">(codes, "", scales)
            narrow = Cast<to = 16>(wider) floats = Cast<to = 1>(narrow) y = Neg(floats) }""")
    onnx.save(model, tmp_path / "m.onnx")
    np.savez(tmp_path / "m.npz", x=np.float32([[[[0, 3]]]]))
    arguments = [tmp_path / "m.onnx", "--inputs", tmp_path / "m.npz", "--against=onnxruntime"]
    with pytest.raises(subprocess.CalledProcessError, match="status 1") as failure:
        run(venv / "bin/tenon", "compare", *arguments)
    assert 'first difference: node "wider" (Resize)' in failure.value.output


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
