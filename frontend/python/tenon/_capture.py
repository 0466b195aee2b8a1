"""Saves the inputs of a run, for the command's `--inputs`."""

import sys
import zipfile
from pathlib import Path

import numpy as np

from tenon import _core, _values
from tenon._files import create_new
from tenon._gpu import GpuTensor

# It names the folder, so that workers inherit it.
VARIABLE = "TENON_CAPTURE"


def save(feeds: dict[str, _core.Value], model: str | None, folder: Path) -> None:
    path = folder / f"{Path(model or 'model').stem}.npz"
    left_out = []
    # np.savez would take an input named "file" for its own argument.
    with create_new(path) as file, zipfile.ZipFile(file, "w") as archive:
        for name, value in feeds.items():
            array = _values.from_core_in_place(value)
            if isinstance(array, GpuTensor):
                array = array.to_numpy()
            if isinstance(array, np.ndarray):
                with archive.open(f"{name}.npy", "w", force_zip64=True) as member:
                    np.save(member, array.astype(str) if array.dtype == object else array)
            elif array is not None:
                left_out.append(name)
    note = f"tenon: {file.name} has the inputs of {model or 'a model given as bytes'}"
    if left_out:
        note += f", without those that are not tensors: {', '.join(left_out)}"
    print(note, file=sys.stderr)
