"""What lld's map says a program holds, and what `tenon compile` says it should."""

import re
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

# Addresses, size and alignment, and then a name that is indented by its level.
_LINE = re.compile(r" *[0-9a-f]+ +[0-9a-f]+ +(?P<size>[0-9a-f]+) +\d+ (?P<indent> *)(?P<name>.*)")
_OUTPUT_SECTION, _INPUT_SECTION = 0, 8

_OBJECT = re.compile(r"/bin/(?:external/[^/]+/)?(?:(?P<package>.*)/)?_objs/(?P<target>.+)/[^/]+$")
KERNEL = re.compile(r"tenon::ops::((?:domain_\w+::)?k\w+(?:Cpu|Portable)\w*|k\w+View)")

WEIGHTS = "weights"
LINKER = "linker"
TOOLCHAIN = "toolchain"


@dataclass(frozen=True)
class Kernel:
    op: str
    element_type: str
    symbol: str


def read_kernel_list(path: Path) -> list[Kernel]:
    return [Kernel(*line.split("\t")) for line in path.read_text().splitlines()]


@dataclass(frozen=True)
class LinkMap:
    # By Bazel target, as in "//ops/math:add_cpu", or by one of the three constants above.
    file_bytes: Counter[str]
    # The target that defines each kernel in the program, by symbol.
    kernels: dict[str, str]


def _origin(input_section: str) -> str:
    file, _, section = input_section.rpartition(":(")
    if section.startswith(".rodata.tenon_weights"):
        return WEIGHTS
    if file.endswith(".lto.o"):  # Libraries with `lto = True` have become one object.
        return "//tools/cli" if "5tenon3cli" in section else "//runtime"
    if found := _OBJECT.search(file):
        return f"//{found['package'] or ''}:{found['target']}"
    return LINKER if file == "<internal>" else TOOLCHAIN


def read_link_map(path: Path) -> LinkMap:
    link_map = LinkMap(Counter(), {})
    in_file, origin = True, LINKER
    for line in path.read_text(errors="replace").splitlines():
        if not (fields := _LINE.fullmatch(line)):
            continue
        level, name = len(fields["indent"]), fields["name"]
        if level == _OUTPUT_SECTION:
            in_file = not name.endswith(("bss", "_padding"))
        elif level == _INPUT_SECTION:
            origin = _origin(name)
            link_map.file_bytes[origin] += int(fields["size"], 16) if in_file else 0
        elif kernel := KERNEL.fullmatch(name):
            link_map.kernels[kernel[1]] = origin
    return link_map
