"""A session that saves its first inputs, for the command's `--inputs`."""

import os
import sys
import zipfile
from pathlib import Path
from typing import Any

import numpy as np

from tenon import _core, _values
from tenon._files import create_new
from tenon._gpu import GpuTensor
from tenon._session import InferenceSession

# It names the folder, so that workers inherit it.
VARIABLE = "TENON_CAPTURE"


class CapturingSession(InferenceSession):
    # The child of a fork saves its own.
    _captured_by: int | None = None

    def _run(self, feeds: dict[str, _core.Value], *others: Any, **keywords: Any) -> list[Any]:
        if self._captured_by != os.getpid():
            self._captured_by = os.getpid()
            _save(feeds, self._model_path)
        return super()._run(feeds, *others, **keywords)


def _save(feeds: dict[str, _core.Value], model: str | None) -> None:
    path = Path(os.environ[VARIABLE], f"{Path(model or 'model').stem}.npz")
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
