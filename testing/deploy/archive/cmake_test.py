"""tenon_add_model and tenon::static, as a user's project calls them."""

import os
import shutil
import sys
from pathlib import Path

import numpy as np
import onnx
import pytest

from testing.deploy import elf
from testing.deploy.archive.project import Project, run, unpacked_archive

MODELS = Path("testing/deploy/macros")
GENERATORS = ["Unix Makefiles", "Ninja"]


@pytest.fixture
def project(tmp_path):
    source = tmp_path / "größe (2)"
    source.mkdir()
    for file in [*MODELS.glob("*.onnx"), *MODELS.glob("*.data")]:
        shutil.copyfile(file, source / file.name)
    shutil.copyfile("examples/digits/digits.onnx", source / "digits.onnx")
    shutil.copyfile("examples/cmake/read_digit.cc", source / "read_digit.cc")
    shutil.copyfile("examples/c/classify.c", source / "classify.c")
    return Project(source)


def factor_of(program):
    """For a model that multiplies its input by a number."""
    np.save(program.with_name("x.npy"), np.ones((1, 64), np.float32))
    run(program, f"--input=x={program.with_name('x.npy')}", f"--output-dir={program.parent}")
    (factor,) = np.unique(np.load(program.with_name("y.npy")))
    return factor


@pytest.mark.parametrize(
    ("compiler", "generator", "flags"),
    [
        ("g++", "Unix Makefiles", ""),
        ("g++", "Ninja", "-O2 -flto -fuse-ld=gold"),
        ("g++", "Ninja", "-fsanitize=address,undefined -fno-sanitize=vptr"),
        ("g++", "Ninja", "-static"),
        ("clang++", "Unix Makefiles", "-O2"),
        ("clang++", "Ninja", "-fuse-ld=lld -Wno-unused-command-line-argument"),
    ],
)
def test_compilers_and_linkers(project, compiler, generator, flags):
    project.configure(
        """
        add_compile_options(-Wall -Wextra -Wpedantic -Werror)
        tenon_add_model(digits MODEL digits.onnx DIMS batch=1)
        add_executable(read_digit read_digit.cc)
        target_link_libraries(read_digit digits)
        """,
        f"-G{generator}",
        f"-DCMAKE_CXX_COMPILER={compiler}",
        f"-DCMAKE_CXX_FLAGS={flags}",
    )
    assert "warning" not in project.build()
    assert run(project.binary / "read_digit") == "1\n"
    assert "image: float32[1,1,8,8]" in run(project.binary / "digits_run", "--help")


@pytest.mark.parametrize("generator", GENERATORS)
def test_it_rebuilds_after_each_change_and_only_then(project, generator):
    model = project.source / "my model.onnx"
    product = onnx.load(project.source / "twice.onnx")
    onnx.save(product, model, save_as_external_data=True, location="my weights.data")
    project.configure('tenon_add_model(product MODEL "my model.onnx")', f"-G{generator}")
    project.build()
    assert factor_of(project.binary / "product_run") == 2
    assert "Compiling" not in project.build()

    (5 * np.eye(64, dtype=np.float32)).tofile(project.source / "my weights.data")
    project.build()
    assert factor_of(project.binary / "product_run") == 5

    shutil.copyfile(project.source / "triple.onnx", model)
    (project.source / "my weights.data").unlink()
    project.build()
    assert factor_of(project.binary / "product_run") == 3


@pytest.mark.parametrize("generator", GENERATORS)
def test_it_rebuilds_when_another_archive_takes_the_place_of_the_first(project, generator):
    prefix = shutil.copytree(unpacked_archive(), project.source / "archive")
    scripts = prefix / "lib/cmake/tenon"
    call = "tenon_add_model(twice MODEL twice.onnx)"
    project.configure(call, f"-G{generator}", f"-Dtenon_DIR={scripts}")
    project.build()

    (mark,) = scripts.glob("build-*")
    script = scripts / "tenon-add-model.cmake"
    script.write_text(script.read_text().replace(mark.name.removeprefix("build-"), "other"))
    for file in [script, mark.rename(scripts / "build-other")]:
        os.utime(file, (0, 0))
    assert "Compiling the model" in project.build()


def test_no_header_takes_the_place_of_another(project):
    (project.source / "runtime").mkdir()
    (project.source / "runtime/tensor.h").write_text("constexpr int kOwn = 0;")
    (project.source / "main.cc").write_text(
        """
        #include "features.h"
        #include "runtime/tensor.h"
        int main() { return kOwn + !tenon::models::features::Model::Load().ok(); }
        """
    )
    project.configure(
        """
        include_directories(.)
        tenon_add_model(features MODEL twice.onnx)
        add_executable(main main.cc)
        target_link_libraries(main features)
        """
    )
    project.build()
    run(project.binary / "main")


def test_weights_in_a_file_lie_beside_the_program(project):
    folder = "set(CMAKE_RUNTIME_OUTPUT_DIRECTORY bin)\n"
    project.configure(folder + "tenon_add_model(twice MODEL twice.onnx WEIGHTS file)", "-GNinja")
    project.build()
    assert factor_of(project.binary / "bin/twice_run") == 2
    (project.binary / "bin/twice.weights").unlink()
    assert "twice.weights" in run(project.binary / "bin/twice_run", succeeds=False)


def test_a_newer_opset_needs_its_option(project):
    project.configure("tenon_add_model(newer MODEL newer.onnx)")
    assert "opset 99" in project.build(succeeds=False)
    project.configure("tenon_add_model(newer MODEL newer.onnx ALLOW_NEWER_OPSETS)")
    project.build()
    assert factor_of(project.binary / "newer_run") == 4


def test_models_of_a_subfolder_link_into_one_shared_library(project):
    (project.source / "models").mkdir()
    names = ["awkward", "labels", "six_bits"]
    calls = "".join(f"tenon_add_model({name} MODEL ../{name}.onnx)\n" for name in names)
    (project.source / "models/CMakeLists.txt").write_text(calls)
    includes = "".join(f'#include "{name}.h"\n' for name in names)
    loads = " + ".join(f"tenon::models::{name}::Model::Load().ok()" for name in names)
    (project.source / "load.cc").write_text(f"{includes}int Load() {{ return {loads}; }}")
    (project.source / "main.cc").write_text("int Load(); int main() { return Load() != 3; }")
    project.configure(
        f"""
        add_subdirectory(models EXCLUDE_FROM_ALL)
        add_library(load SHARED load.cc)
        target_link_libraries(load PRIVATE {" ".join(names)})
        add_executable(main main.cc)
        target_link_libraries(main load)
        """
    )
    project.build()
    run(project.binary / "main")
    exported = elf.exported_symbols(project.binary / "libload.so")
    assert "_Z4Loadv" in exported and not [name for name in exported if name.endswith(".tenon")]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("", "MODEL must name an .onnx file"),
        ("MODEL digits.onnx OPS swirl", "unknown arguments: OPS;swirl"),
        ("MODEL digits.onnx DIMS batch", "DIMS takes NAME=SIZE, not batch"),
        ("MODEL digits.onnx WEIGHTS apart", "WEIGHTS is embed or file, not apart"),
    ],
)
def test_wrong_arguments(project, arguments, message):
    printed = project.configure(f"tenon_add_model(digits {arguments})", succeeds=False)
    assert message in " ".join(printed.split())


@pytest.mark.parametrize("macro", ["_GLIBCXX_DEBUG", "_GLIBCXX_USE_CXX11_ABI=0"])
def test_another_abi_is_refused(project, macro):
    project.configure(f"add_compile_definitions({macro})\ntenon_add_model(a MODEL digits.onnx)")
    assert f"Tenon's kernels do not work with {macro}" in project.build(succeeds=False)


def test_an_enum_may_come_with_any_bits_above_it(project):
    """As GCC passes one, unlike clang."""
    (project.source / "main.cc").write_text(
        """
        #include "triple.h"
        using namespace tenon;
        int main() {
          const auto allocate = reinterpret_cast<
              Result<Tensor> (*)(unsigned, const Shape&, const Device&)>(&Tensor::Allocate);
          const auto checked_bytes =
              reinterpret_cast<Result<size_t> (*)(unsigned, const Shape&)>(&CheckedBytes);
          const unsigned type = 0xABCDEF00 | static_cast<unsigned>(ElementType::kFloat64);
          return allocate(type, {3}, Host())->bytes() != 24 || *checked_bytes(type, {3}) != 24;
        }
        """
    )
    project.configure(
        """
        tenon_add_model(triple MODEL triple.onnx)
        add_executable(main main.cc)
        target_link_libraries(main triple)
        """
    )
    project.build("--target", "main")
    run(project.binary / "main")


def test_a_host_keeps_its_own_libraries(project):
    """All of upb and zlib is linked, so any symbol that Tenon shared would be defined twice."""
    re2, zlib = os.environ["RE2_PREFIX"], os.environ["ZLIB_PREFIX"]
    shutil.copyfile("testing/deploy/archive/host.cc", project.source / "host.cc")
    project.configure(
        f"""
        tenon_add_model(triple MODEL triple.onnx)
        add_executable(host host.cc)
        target_include_directories(host SYSTEM PRIVATE {re2}/include {zlib}/include)
        target_compile_options(host PRIVATE -idirafter{sys.prefix}/include)
        target_link_libraries(host triple tenon::static {re2}/lib/libre2.so
          -Wl,--whole-archive {sys.prefix}/lib/libupb.a {zlib}/lib/libz.a -Wl,--no-whole-archive)
        """
    )
    project.build("--target", "host")
    assert run(project.binary / "host", project.source / "digits.onnx") == "image\n3\ncaught\n"


def test_libtenon_a_needs_re2_only_for_a_regular_expression(project):
    model = onnx.parser.parse_model(
        """<ir_version: 10, opset_import: ["": 21]>
        g (string[1] text) => (bool[1] y) { y = RegexFullMatch<pattern = "7+">(text) }"""
    )
    onnx.save(model, project.source / "regex.onnx")
    project.configure("add_executable(c classify.c)\ntarget_link_libraries(c tenon::static)")
    project.build()
    program = project.binary / "c"
    assert elf.needed_libraries(program) <= elf.GLIBC | {"libgcc_s.so.1"}
    assert run(program, project.source / "digits.onnx").startswith("7, ")

    command = [program, project.source / "regex.onnx"]
    error = run(*command, succeeds=False)
    assert "put libtenon_re2.so on the library path" in error and "syntax" not in error
    # The model then loads, and the run is refused.
    path = str(unpacked_archive() / "lib")
    assert '"image"' in run(*command, succeeds=False, LD_LIBRARY_PATH=path)
