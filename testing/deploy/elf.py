"""What a file that ships asks of the machine that it is copied to."""

import re
import subprocess
import sys
from pathlib import Path

GLIBC = {
    "libc.so.6",
    "libm.so.6",
    "libpthread.so.0",
    "libdl.so.2",
}
GLIBC |= {"ld-linux-x86-64.so.2", "ld-linux-aarch64.so.1"}

# The tests' Python is the toolchain's.
_PREFIX = Path(sys.prefix)


def _readelf(option: str, file: Path) -> str:
    command = [str(_PREFIX / "bin/x86_64-conda-linux-gnu-readelf"), "--wide", option, str(file)]
    return subprocess.check_output(command, text=True)


def needed_libraries(file: Path) -> set[str]:
    return set(re.findall(r"\(NEEDED\).*\[(.*)\]", _readelf("--dynamic", file)))


def search_path(file: Path) -> list[str]:
    return re.findall(r"\(R(?:UN)?PATH\).*\[(.*)\]", _readelf("--dynamic", file))


def newest_version(library: str, file: Path) -> tuple[int, ...]:
    """Of the symbols that it needs of a library such as GLIBC. Empty if it needs none."""
    versions = re.findall(rf"{library}_([\d.]+)", _readelf("--version-info", file))
    return max((tuple(map(int, version.split("."))) for version in versions), default=())


def exported_symbols(file: Path) -> set[str]:
    rows = (line.split() for line in _readelf("--dyn-syms", file).splitlines())
    return {row[7] for row in rows if len(row) > 7 and row[6].isdigit()}


def global_symbols(file: Path) -> set[str]:
    """Those that an object or a static library defines for others."""
    rows = (line.split() for line in _readelf("--syms", file).splitlines())
    return {row[7] for row in rows if len(row) > 7 and row[4] != "LOCAL" and row[6].isdigit()}


def is_stripped(file: Path) -> bool:
    return not re.search(r"\.symtab|\.debug_", _readelf("--sections", file))


def build_paths(file: Path) -> list[bytes]:
    """The strings in it that name the toolchain's or Bazel's folders."""
    marks = [str(_PREFIX.parent).encode(), b"bazel-out/", b"/execroot/"]
    contents = file.read_bytes()
    return [contents[at : at + 120] for mark in marks if (at := contents.find(mark)) >= 0]
