"""The files that a session writes."""

import os
import re
from pathlib import Path
from typing import BinaryIO

from tenon._errors import FileError, UnsupportedError

# How protobuf stores the entry that every tensor with external data has.
_LOCATION = re.compile(rb"j[\x80-\xff]?[\0-\x7f]\n\x08location\x12")


def create_new(path: Path) -> BinaryIO:
    """Opens `path`, or if that exists the first of `stem-2.suffix` and on that does not."""
    candidate, number = path, 1
    while True:
        try:
            return candidate.open("xb")
        except FileExistsError:
            number += 1
            candidate = path.with_stem(f"{path.stem}-{number}")


def save_model(source: str | bytes, data_folder: str, target: Path) -> None:
    """Saves the model at a path, or in these bytes, so that it loads from `target`."""
    if target.suffix == ".ort":
        raise UnsupportedError("Tenon does not write .ort files; name an .onnx file")
    try:
        if isinstance(source, str):
            if target.exists() and target.samefile(source):
                return
            data_folder = data_folder or str(Path(source).parent)
            source = Path(source).read_bytes()
        if _LOCATION.search(source) and not target.parent.samefile(data_folder or target.parent):
            _save_with_data(source, data_folder, target)
        else:
            target.write_bytes(source)
    except OSError as error:
        raise FileError(f"cannot save the model as {target}: {error}") from None


def _save_with_data(source: bytes, data_folder: str, target: Path) -> None:
    try:
        import onnx
    except ImportError:
        raise UnsupportedError("saving a model with external data needs the package onnx") from None
    model = onnx.load_from_string(source)
    onnx.load_external_data_for_model(model, data_folder)
    name = f"{target.name}.data"
    # onnx would append to it.
    target.with_name(name).unlink(missing_ok=True)
    onnx.save(model, os.fspath(target), save_as_external_data=True, location=name)
