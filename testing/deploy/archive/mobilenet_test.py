"""MobileNetV2 from the archive and g++, beside Bazel's program under --config=minimal."""

import os
import re
import shutil
from pathlib import Path

import numpy as np
import pytest

from testing.deploy import elf
from testing.deploy.archive.project import Project, run
from tools.deploy.link_map import KERNEL, read_kernel_list

# Bazel's programs, and their dimensions.
DIMS = {"mobilenetv2_run": "", "mobilenetv2_fixed_run": "DIMS batch=1"}


def build(folder, bazels, *options):
    project = Project(folder)
    shutil.copyfile(os.environ["MODEL"], folder / "model.onnx")
    call = f"tenon_add_model(net MODEL model.onnx {DIMS[bazels.name]})"
    project.configure(call, "-DCMAKE_CXX_COMPILER=g++", *options)
    project.build()
    return project.binary


@pytest.fixture(scope="module", params=DIMS)
def bazels(request):
    return Path("testing/deploy/zoo", request.param)


@pytest.fixture(scope="module")
def binary(tmp_path_factory, bazels):
    return build(tmp_path_factory.mktemp("project"), bazels)


def test_it_gives_the_same_bits(binary, bazels, tmp_path):
    name = re.search(r"Inputs:\n +(\w+):", run(bazels, "--help"))[1]
    np.save(tmp_path / "x", np.random.default_rng(0).normal(size=(1, 3, 224, 224)).astype("f"))
    for program in (bazels, binary / "net_run"):
        run(program, f"--input={name}={tmp_path}/x.npy", f"--output-dir={tmp_path / program.name}")
    expected, actual = (np.load(file) for file in tmp_path.glob("*_run/*.npy"))
    np.testing.assert_array_equal(actual, expected, strict=True)


def test_its_code_is_at_most_a_quarter_larger(binary, bazels):
    weights = (binary / "net.tenon/net.weights").stat().st_size
    ours, theirs = (program.stat().st_size - weights for program in (binary / "net_run", bazels))
    print(f"{ours} bytes with CMake, and {theirs} with Bazel")
    assert 0 < ours <= 1.25 * theirs


def test_no_file_of_the_build_names_the_toolchain(binary):
    for file in (each for each in binary.rglob("*") if each.is_file()):
        assert elf.build_paths(file) == [], file


def test_it_has_only_the_model_s_kernels(bazels, tmp_path):
    binary = build(tmp_path, bazels, "-DCMAKE_BUILD_TYPE=Debug")
    names = run("nm", "--demangle", "--format=just-symbols", binary / "net_run").splitlines()
    linked = {found[1] for name in names if (found := KERNEL.fullmatch(name))}
    assert linked == {
        kernel.symbol for kernel in read_kernel_list(binary / "net.tenon/net.kernels")
    }
