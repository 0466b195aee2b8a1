"""The archive with the default build's kernels, unpacked and used as its users would.

//testing/deploy/archive has the tests of the release archive, with the system's compilers.
"""

import os
import re
import shlex
import subprocess
import sys
import tarfile
from pathlib import Path

import pytest

from testing.deploy import elf

TOOLS = Path(os.environ["CMAKE"]).resolve().parent
# No search path of the toolchain's gets into a program from this compiler.
CC = [Path(sys.prefix, "bin/clang"), "--no-default-config", "-fuse-ld=lld"]
CC += [f"--gcc-toolchain={sys.prefix}", f"--sysroot={sys.prefix}/x86_64-conda-linux-gnu/sysroot"]
GXX = Path(sys.prefix, "bin/g++")
EXAMPLE = Path("examples/c").absolute()


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    folder = tmp_path_factory.mktemp("unpacked")
    with tarfile.open("tools/package/quick.tar.gz") as opened:
        opened.extractall(folder, filter="data")
    (prefix,) = folder.iterdir()
    return prefix


def build_with_cmake(project, folder, prefix, **variables):
    environment = variables | {"PATH": f"{TOOLS}:{os.environ['PATH']}"}
    configure = ["-S", project, "-B", folder, "-GNinja", f"-DCMAKE_PREFIX_PATH={prefix}"]
    for arguments in (configure, ["--build", folder]):
        subprocess.run([TOOLS / "cmake", *arguments], env=environment, check=True)


def assert_reads_a_seven(program):
    printed = subprocess.check_output([program, "examples/digits/digits.onnx"], text=True, env={})
    assert printed.startswith("7, with probability 0.9")


def test_it_exports_the_header_s_functions_and_nothing_else(prefix):
    declared = set(re.findall(r"(tenon_\w+)\(", (prefix / "include/tenon/tenon_c.h").read_text()))
    assert elf.exported_symbols(prefix / "lib/libtenon.so") == declared
    assert elf.global_symbols(prefix / "lib/libtenon.a") == declared


@pytest.mark.parametrize(
    ("name", "search_path"), [("lib/libtenon.so", "$ORIGIN"), ("bin/tenon", "$ORIGIN/../lib")]
)
def test_it_needs_only_glibc_and_its_own_re2(prefix, name, search_path):
    assert elf.needed_libraries(prefix / name) - elf.GLIBC == {"libtenon_re2.so"}
    assert elf.search_path(prefix / name) == [search_path]
    assert elf.newest_version("GLIBC", prefix / name) <= (2, 28)


def test_it_names_no_folder_of_the_build_machine(prefix):
    files = [file for file in prefix.rglob("*") if file.is_file()]
    assert [path for file in files for path in elf.build_paths(file)] == []


def test_it_has_the_notices(prefix):
    notices = {file.stem: file.read_text() for file in prefix.glob("share/doc/tenon/notices/*")}
    libraries = {"gcc-runtime", "gguf", "highway", "onnx", "protobuf", "re2"}
    assert notices.keys() == libraries | {"cli11", "fmt", "nlohmann_json", "zlib"}
    assert all("Copyright" in text for text in notices.values())


def test_with_pkg_config(prefix, tmp_path):
    command = [TOOLS / "pkg-config", "--cflags", "--libs", "tenon >= 0.1"]
    environment = os.environ | {"PKG_CONFIG_PATH": prefix / "lib/pkgconfig"}
    flags = shlex.split(subprocess.check_output(command, env=environment, text=True))
    flags += ["-std=c99", "-pedantic", "-Wall", "-Wextra", "-Werror", f"-Wl,-rpath,{prefix}/lib"]
    subprocess.run([*CC, EXAMPLE / "classify.c", *flags, "-o", tmp_path / "classify"], check=True)
    assert_reads_a_seven(tmp_path / "classify")


def test_with_cmake(prefix, tmp_path):
    build_with_cmake(EXAMPLE, tmp_path, prefix, CC=shlex.join(map(str, CC)))
    assert_reads_a_seven(tmp_path / "classify")
    assert_reads_a_seven(tmp_path / "classify_static")
    assert elf.needed_libraries(tmp_path / "classify_static") <= elf.GLIBC | {"libgcc_s.so.1"}


def test_a_compiled_model_with_gcc(prefix, tmp_path):
    variables = {"CXX": str(GXX), "CXXFLAGS": "-Wall -Wextra -Werror"}
    build_with_cmake("examples/cmake", tmp_path, prefix, **variables)
    assert subprocess.check_output(tmp_path / "read_digit", text=True) == "1\n"
    command = [tmp_path / "digits_run", "--input=image=examples/digits/seven.npy", "--top=1"]
    engine = [prefix / "bin/tenon", "run", "examples/digits/digits.onnx", *command[1:]]
    assert subprocess.check_output(command) == subprocess.check_output(engine)


def test_gcc_compiles_every_header(prefix):
    folder = prefix / "include"
    source = "".join(f'#include "{file.relative_to(folder)}"\n' for file in folder.rglob("*.h"))
    assert "ops/math/cum_sum_op.h" in source
    warnings = ["-Wall", "-Wextra", "-Wpedantic", "-Wno-unused-parameter", "-Werror"]
    command = [GXX, "-std=c++20", *warnings, f"-I{folder}", "-fsyntax-only", "-xc++", "-"]
    subprocess.run(command, input=source, text=True, cwd=prefix, check=True)
