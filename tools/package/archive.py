"""Writes the same .tar.gz for the same files: archive.py OUT VERSION PATH=FILE...

A FILE that ends in .in has its @VERSION@ filled in.
"""

import gzip
import io
import sys
import tarfile
from pathlib import Path


def main() -> None:
    output, version, *entries = sys.argv[1:]
    with (
        gzip.GzipFile(output, "wb", compresslevel=6, mtime=0) as stream,
        tarfile.open(fileobj=stream, mode="w") as archive,
    ):
        for path, file in sorted(entry.split("=", 1) for entry in entries):
            contents = Path(file).read_bytes()
            if file.endswith(".in"):
                contents = contents.replace(b"@VERSION@", version.encode())
            member = tarfile.TarInfo(f"tenon-{version}/{path}")
            member.size = len(contents)
            member.mode = 0o755 if path.endswith(".so") else 0o644
            archive.addfile(member, io.BytesIO(contents))


if __name__ == "__main__":
    main()
