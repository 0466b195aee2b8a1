"""Writes where the bytes of a tenon_model's program come from."""

import sys
from collections import defaultdict
from collections.abc import Iterator, Mapping
from pathlib import Path

from tools.deploy import link_map
from tools.deploy.link_map import Kernel, LinkMap

_KERNELS = "Kernels, each with its operator's shape inference"
_SHARED = "Code that kernels share"
_REST = "The rest"


def _row(origin: str, program: str, kernels_of: Mapping[str, list[Kernel]]) -> tuple[str, str]:
    """The heading and the line that count the bytes of `origin`."""
    if kernels := kernels_of.get(origin.rpartition("_")[0]):
        return _KERNELS, f"{kernels[0].op} ({', '.join(each.element_type for each in kernels)})"
    if origin.endswith(f":{program.removesuffix('_run')}"):
        return _REST, "the model's steps"
    if origin.startswith("//runtime"):
        return _REST, "runtime"
    if origin.startswith("//tools/") or origin.endswith(f":{program}"):
        return _REST, "command line and .npy files"
    if origin == link_map.TOOLCHAIN:
        return _REST, "C++ library and start-up code"
    if origin == link_map.LINKER:
        return _REST, "messages, constants and the loader's tables"
    return _SHARED, origin


def report(program: Path, linked: LinkMap, kernels: list[Kernel]) -> Iterator[str]:
    kernels_of = defaultdict(list)
    for kernel in kernels:
        kernels_of[linked.kernels[kernel.symbol].rpartition("_")[0]].append(kernel)
    sections: dict[str, dict[str, int]] = {
        heading: defaultdict(int) for heading in (_KERNELS, _SHARED, _REST)
    }
    for origin, size in linked.file_bytes.items():
        if size and origin != link_map.WEIGHTS:
            heading, line = _row(origin, program.name, kernels_of)
            sections[heading][line] += size
    total = program.stat().st_size
    sections[_REST]["headers, padding and any symbols"] = total - linked.file_bytes.total()

    weights = linked.file_bytes[link_map.WEIGHTS]
    yield f"{total - weights:>11,}  bytes in {program.name}, weights apart"
    yield f"{weights:>11,}  bytes of embedded weights"
    for heading, lines in sections.items():
        yield f"\n{sum(lines.values()):>11,}  {heading}"
        for line, size in sorted(lines.items(), key=lambda item: -item[1]):
            yield f"{size:>11,}    {line}"


def main() -> None:
    program, map_file, kernel_list, output = map(Path, sys.argv[1:])
    linked, kernels = link_map.read_link_map(map_file), link_map.read_kernel_list(kernel_list)
    output.write_text("\n".join(report(program, linked, kernels)) + "\n")


if __name__ == "__main__":
    main()
