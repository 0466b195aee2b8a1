"""The cases of sweep_cases.bzl. As a program, it writes one's model: sweep.py CASE FILE."""

import shutil
import sys
import tempfile
from pathlib import Path

from testing.conformance.suite import DATA
from testing.conformance.variants import EDITS, write_variant


def folder_of(case: str, scratch: Path) -> Path:
    name, _, edit = case.partition(":")
    return write_variant(DATA / name, EDITS[edit], scratch) if edit else DATA / name


def main() -> None:
    case, file = sys.argv[1:]
    with tempfile.TemporaryDirectory() as scratch:
        shutil.copyfile(folder_of(case, Path(scratch)) / "model.onnx", file)


if __name__ == "__main__":
    main()
