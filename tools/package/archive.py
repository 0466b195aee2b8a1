"""Writes the same .tar.gz for the same files: archive.py OUT VERSION PATH=FILE...

A FILE that ends in .in has its @VERSION@ filled in. A folder stands for all that is in it.
"""

import gzip
import io
import sys
import tarfile
from pathlib import Path


def files_by_path(entries: list[str]) -> dict[Path, Path]:
    files = {}
    for entry in entries:
        path, source = map(Path, entry.split("=", 1))
        for file in source.rglob("*") if source.is_dir() else [source]:
            if file.is_file():
                files[path / file.relative_to(source)] = file
    return files


def main() -> None:
    output, version, *entries = sys.argv[1:]
    with (
        gzip.GzipFile(output, "wb", compresslevel=6, mtime=0) as stream,
        tarfile.open(fileobj=stream, mode="w") as archive,
    ):
        for path, file in sorted(files_by_path(entries).items()):
            contents = file.read_bytes()
            if file.suffix == ".in":
                contents = contents.replace(b"@VERSION@", version.encode())
            member = tarfile.TarInfo(f"tenon-{version}/{path}")
            member.size = len(contents)
            member.mode = 0o755 if path.suffix == ".so" or path.parent.name == "bin" else 0o644
            archive.addfile(member, io.BytesIO(contents))


if __name__ == "__main__":
    main()
