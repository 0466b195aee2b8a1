"""libtenon's archive, unpacked and used as its users would."""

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
EXAMPLE = Path("examples/c").absolute()


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    folder = tmp_path_factory.mktemp("unpacked")
    (archive,) = Path("tools/package").glob("tenon-*.tar.gz")
    with tarfile.open(archive) as opened:
        opened.extractall(folder, filter="data")
    (prefix,) = folder.iterdir()
    return prefix


def assert_reads_a_seven(program):
    printed = subprocess.check_output([program, "examples/digits/digits.onnx"], text=True, env={})
    assert printed.startswith("7, with probability 0.9")


def test_it_exports_the_header_s_functions_and_nothing_else(prefix):
    declared = set(re.findall(r"(tenon_\w+)\(", (prefix / "include/tenon/tenon_c.h").read_text()))
    assert elf.exported_symbols(prefix / "lib/libtenon.so") == declared


def test_it_needs_nothing_of_the_build_machine(prefix):
    library = prefix / "lib/libtenon.so"
    assert elf.needed_libraries(library) - elf.GLIBC == {"libtenon_re2.so"}
    assert elf.search_path(library) == ["$ORIGIN"]
    assert elf.newest_version("GLIBC", library) <= (2, 28)
    assert [path for file in prefix.rglob("*.so") for path in elf.build_paths(file)] == []


def test_it_has_the_notices(prefix):
    notices = {file.stem: file.read_text() for file in prefix.glob("share/doc/tenon/notices/*")}
    assert notices.keys() == {"gcc-runtime", "gguf", "highway", "onnx", "protobuf", "re2"}
    assert all("Copyright" in text for text in notices.values())


def test_with_pkg_config(prefix, tmp_path):
    command = [TOOLS / "pkg-config", "--cflags", "--libs", "tenon >= 0.1"]
    environment = os.environ | {"PKG_CONFIG_PATH": prefix / "lib/pkgconfig"}
    flags = shlex.split(subprocess.check_output(command, env=environment, text=True))
    flags += ["-std=c99", "-pedantic", "-Wall", "-Wextra", "-Werror", f"-Wl,-rpath,{prefix}/lib"]
    subprocess.run([*CC, EXAMPLE / "classify.c", *flags, "-o", tmp_path / "classify"], check=True)
    assert_reads_a_seven(tmp_path / "classify")


def test_with_cmake(prefix, tmp_path):
    environment = {"CC": shlex.join(map(str, CC)), "PATH": f"{TOOLS}:{os.environ['PATH']}"}
    configure = ["-S", EXAMPLE, "-B", tmp_path, "-GNinja", f"-DCMAKE_PREFIX_PATH={prefix}"]
    for arguments in (configure, ["--build", tmp_path]):
        subprocess.run([TOOLS / "cmake", *arguments], env=environment, check=True)
    assert_reads_a_seven(tmp_path / "classify")
