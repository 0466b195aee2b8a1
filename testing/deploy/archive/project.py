"""A user's CMake project, which sees the release archive and the system's tools, and no more."""

import subprocess
import tarfile
import tempfile
from dataclasses import dataclass
from functools import cache
from pathlib import Path

_PREAMBLE = """\
cmake_minimum_required(VERSION 3.16)
project(user C CXX)
find_package(tenon REQUIRED)
"""


@cache
def unpacked_archive() -> Path:
    folder = Path(tempfile.mkdtemp(prefix="unpacked archive "))
    (archive,) = Path("tools/package").glob("tenon-*.tar.gz")
    with tarfile.open(archive) as opened:
        opened.extractall(folder, filter="data")
    (prefix,) = folder.iterdir()
    return prefix


def run(*command: str | Path, succeeds: bool = True, **variables: str) -> str:
    """What it prints, in an environment of only `variables` and a plain PATH."""
    result = subprocess.run(
        command,
        env={"PATH": "/usr/bin:/bin"} | variables,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )
    assert result.returncode >= 0 and (result.returncode == 0) == succeeds, result.stdout
    return result.stdout


@dataclass(frozen=True)
class Project:
    source: Path

    @property
    def binary(self) -> Path:
        return self.source / "build folder"

    def configure(self, commands: str, *options: str, succeeds: bool = True) -> str:
        (self.source / "CMakeLists.txt").write_text(_PREAMBLE + commands)
        options += (f"-DCMAKE_PREFIX_PATH={unpacked_archive()}",)
        return run("cmake", "-S", self.source, "-B", self.binary, *options, succeeds=succeeds)

    def build(self, *options: str, succeeds: bool = True) -> str:
        return run("cmake", "--build", self.binary, *options, succeeds=succeeds)
