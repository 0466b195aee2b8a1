"""Writes the bundle that checks a GPU: pack.py OUT WHEEL PATH=FILE..."""

import sys
import tarfile
import tempfile
import zipfile
from pathlib import Path

from testing.conformance.suite import CANNOT_PASS_ROUNDED, FOLDERS
from testing.cuda import kernel_cases


def main() -> None:
    output, wheel, *entries = sys.argv[1:]
    with (
        tempfile.TemporaryDirectory() as scratch,
        tarfile.open(output, "w:gz", compresslevel=3, dereference=True) as archive,
        zipfile.ZipFile(wheel) as package,
    ):
        package.extractall(scratch)
        contents = {path: Path(file) for path, file in (entry.split("=", 1) for entry in entries)}
        contents["tenon"] = Path(scratch, "tenon")
        for module in kernel_cases.MODULES:
            folders = kernel_cases.lay_out(Path(scratch), module)
            contents |= {f"kernel/{each.name}": each for each in folders}
        contents |= {
            f"conformance/{each.name}": each
            for each in FOLDERS
            if each.name not in CANNOT_PASS_ROUNDED
        }
        for path, file in contents.items():
            archive.add(file, f"tenon-gpu-check/{path}")


if __name__ == "__main__":
    main()
