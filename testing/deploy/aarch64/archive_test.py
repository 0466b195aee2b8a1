"""The release archive for Arm, with Debian's g++-aarch64-linux-gnu."""

import shutil

import numpy as np
import onnx
import pytest

from testing.deploy import elf
from testing.deploy.archive.project import Project, run, unpacked_archive

EMULATOR = ["qemu-aarch64", "-L", "/usr/aarch64-linux-gnu"]
CROSS = [
    "-GNinja",
    "-DCMAKE_SYSTEM_NAME=Linux",
    "-DCMAKE_SYSTEM_PROCESSOR=aarch64",
    "-DCMAKE_C_COMPILER=aarch64-linux-gnu-gcc",
    "-DCMAKE_CXX_COMPILER=aarch64-linux-gnu-g++",
    f"-DCMAKE_CROSSCOMPILING_EMULATOR={';'.join(EMULATOR)}",
]


@pytest.fixture
def project(tmp_path):
    for file in ["c/classify.c", "cmake/read_digit.cc", "digits/digits.onnx"]:
        shutil.copy(f"examples/{file}", tmp_path)
    return Project(tmp_path)


@pytest.mark.parametrize("name", ["lib/libtenon.so", "bin/tenon"])
def test_it_needs_only_glibc(name):
    file = unpacked_archive() / name
    assert elf.needed_libraries(file) <= elf.GLIBC
    assert elf.newest_version("GLIBC", file) <= (2, 28)
    assert elf.search_path(file) == elf.build_paths(file) == []


def test_both_libraries_export_only_the_c_api():
    exported = elf.exported_symbols(unpacked_archive() / "lib/libtenon.so")
    assert exported and all(name.startswith("tenon_") for name in exported)
    assert elf.global_symbols(unpacked_archive() / "lib/libtenon.a") == exported


@pytest.mark.parametrize("library", ["tenon::tenon", "tenon::static"])
def test_the_c_api(project, library):
    project.configure(f"add_executable(c classify.c)\ntarget_link_libraries(c {library})", *CROSS)
    project.build()
    assert run(*EMULATOR, project.binary / "c", project.source / "digits.onnx").startswith("7, ")


def test_compiled_models(project):
    model = onnx.parser.parse_model(
        """<ir_version: 10, opset_import: ["": 21]>
        g (string[2] text) => (bool[2] y) { y = RegexFullMatch<pattern = "7+">(text) }"""
    )
    onnx.save(model, project.source / "regex.onnx")
    project.configure(
        """
        tenon_add_model(regex MODEL regex.onnx)
        tenon_add_model(digits MODEL digits.onnx DIMS batch=1)
        add_executable(read_digit read_digit.cc)
        target_link_libraries(read_digit digits)
        """,
        *CROSS,
    )
    project.build()
    assert run(*EMULATOR, project.binary / "read_digit") == "1\n"
    np.save(project.source / "text.npy", np.array(["77", "78"]))
    options = [f"--input=text={project.source}/text.npy", f"--output-dir={project.source}"]
    run(*EMULATOR, project.binary / "regex_run", *options)
    assert np.load(project.source / "y.npy").tolist() == [True, False]


def test_a_project_for_another_processor_passes_it_over(project):
    assert "(for aarch64)" in project.configure("", succeeds=False)
