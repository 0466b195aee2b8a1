"""Writes the same .tar.gz for the same files: archive.py OUT VERSION CPU PATH=FILE...

A FILE that ends in .in has each @NAME@ filled in. A folder stands for all that is in it.
"""

import gzip
import hashlib
import io
import sys
import tarfile
from pathlib import Path

# ISA is the TENON_ISA with which models are compiled, and PROCESSORS has CMake's names.
FACTS = {
    "aarch64": {"ISA": "neon", "PROCESSORS": "aarch64|arm64|ARM64|arm"},
    "x86_64": {"ISA": "avx2", "PROCESSORS": "x86_64|amd64|AMD64"},
}


def files_by_path(entries: list[str]) -> dict[Path, Path]:
    files = {}
    for entry in entries:
        path, source = map(Path, entry.split("=", 1))
        for file in source.rglob("*") if source.is_dir() else [source]:
            if file.is_file():
                files[path / file.relative_to(source)] = file
    return files


def contents_by_path(files: dict[Path, Path], facts: dict[str, str]) -> dict[Path, bytes]:
    contents = {path: file.read_bytes() for path, file in sorted(files.items())}
    build = hashlib.sha256(b"".join(contents.values())).hexdigest()[:16]
    for path in (path for path, file in files.items() if file.suffix == ".in"):
        for name, value in (facts | {"BUILD": build}).items():
            contents[path] = contents[path].replace(f"@{name}@".encode(), value.encode())
    # By its name, tenon_add_model notices that one archive has replaced another.
    return contents | {Path(f"lib/cmake/tenon/build-{build}"): b""}


def main() -> None:
    output, version, cpu, *entries = sys.argv[1:]
    facts = {"VERSION": version, "CPU": cpu, **FACTS[cpu]}
    with (
        gzip.GzipFile(output, "wb", compresslevel=6, mtime=0) as stream,
        tarfile.open(fileobj=stream, mode="w") as archive,
    ):
        for path, contents in contents_by_path(files_by_path(entries), facts).items():
            member = tarfile.TarInfo(f"tenon-{version}/{path}")
            member.size = len(contents)
            member.mode = 0o755 if path.suffix == ".so" or path.parent.name == "bin" else 0o644
            archive.addfile(member, io.BytesIO(contents))


if __name__ == "__main__":
    main()
