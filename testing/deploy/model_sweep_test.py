"""Each case's compiled program gives the suite's outputs."""

import json
import os
import subprocess

import numpy as np
import pytest

from testing.conformance.suite import fed_inputs, load_model, read_value
from testing.conformance.variants import DATA_SET
from testing.deploy.sweep import folder_of

PROGRAMS = json.loads(os.environ["PROGRAMS"])


def as_saved(array):
    """What a .npy file holds for a type that NumPy lacks."""
    name = array.dtype.name
    if array.dtype == object:
        return array.astype(str)
    if array.dtype.isbuiltin == 1:
        return array
    return array.astype({"u": np.uint8, "i": np.int8}.get(name[0], np.float32))


def arrays(folder, side, declared):
    """For each tensor: the value's name, the stem of its file, and its contents."""
    for position, each in enumerate(declared):
        value = read_value(folder / DATA_SET / f"{side}_{position}.pb", each)
        if isinstance(value, list):
            for index, item in enumerate(value):
                yield each.name, f"{each.name}@{index}", as_saved(item)
        elif value is not None:
            yield each.name, each.name, as_saved(value)


@pytest.mark.parametrize("case", PROGRAMS)
def test_case(case, tmp_path):
    folder = folder_of(case, tmp_path)
    model = load_model(folder)
    command = [os.environ["LAUNCHER"], PROGRAMS[case], "--output-dir", tmp_path / "outputs"]
    for name, stem, array in arrays(folder, "input", fed_inputs(model)):
        np.save(tmp_path / f"{stem}.npy", array)
        command.append(f"--input={name}={tmp_path / stem}.npy")
    for position, each in enumerate(fed_inputs(model)):
        value = read_value(folder / DATA_SET / f"input_{position}.pb", each)
        command += [f"--input={each.name}="] * (isinstance(value, list) and not value)
    subprocess.run(command, check=True)

    actual = {file.stem: np.load(file) for file in tmp_path.glob("outputs/*.npy")}
    expected = {stem: array for _, stem, array in arrays(folder, "output", model.graph.output)}
    assert actual.keys() == expected.keys()
    for stem, array in expected.items():
        if array.dtype.kind == "f":
            np.testing.assert_allclose(actual[stem], array, rtol=1e-3, atol=1e-7, strict=True)
        elif array.dtype.kind == "U":
            assert actual[stem].tolist() == array.tolist()
        else:
            np.testing.assert_array_equal(actual[stem], array, strict=True)
