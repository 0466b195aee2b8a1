"""Random graphs give ONNX Runtime's outputs, element by element, in every way that they can run."""

import os
import subprocess
from pathlib import Path

import ml_dtypes
import numpy as np
import onnx
import pytest

from testing.cases.command import MODES
from testing.cases.isa import ISAS, use_isa
from testing.differential.graphs import joined, random_case
from testing.differential.oracle import expected_outputs

TENON = Path(os.environ["TENON"]).absolute()
LAUNCHER = Path(os.environ["LAUNCHER"]).absolute()
# Each compiled program holds the next so many graphs.
PROGRAMS = [Path(each).resolve() for each in os.environ["PROGRAMS"].split()]
BATCH = int(os.environ["BATCH"])


def saved_type(dtype):
    return np.float32 if dtype == ml_dtypes.bfloat16 else dtype


class Batch:
    """Some graphs as one model, with its inputs in a folder."""

    def __init__(self, index, folder):
        cases = [random_case(seed) for seed in range(index * BATCH, (index + 1) * BATCH)]
        self.program, self.folder = PROGRAMS[index], folder
        self.expected = [output for case in cases for output in expected_outputs(case)]
        whole = joined(cases)
        onnx.save(whole.model, folder / "model.onnx")
        for name, array in whole.feeds.items():
            np.save(folder / name, array.astype(saved_type(array.dtype)))
        self.inputs = [f"--input={name}={name}.npy" for name in whole.feeds]

    def check(self, command, results):
        """`command` takes inputs and saves outputs as `tenon run` does."""
        command = [*command, *self.inputs, "--output-dir", results]
        subprocess.run(command, cwd=self.folder, check=True, stdout=subprocess.DEVNULL)
        misses = []
        for expected in self.expected:
            actual = np.load(results / f"{expected.name}.npy")
            assert actual.dtype == saved_type(expected.dtype), expected.name
            misses += expected.misses(actual)
        assert not misses, "\n".join(misses)


@pytest.fixture(scope="module", params=range(len(PROGRAMS)))
def batch(request, tmp_path_factory):
    return Batch(request.param, tmp_path_factory.mktemp("batch"))


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("isa", ISAS)
def test_the_engine(batch, isa, mode, monkeypatch, tmp_path):
    use_isa(isa, monkeypatch)
    batch.check([TENON, "run", "model.onnx", *MODES[mode]], tmp_path)


def test_compiled_ahead_of_time(batch, tmp_path):
    batch.check([LAUNCHER, batch.program], tmp_path)


def test_every_fusion_applies(tmp_path):
    paths = [tmp_path / f"{seed}.onnx" for seed in range(len(PROGRAMS) * BATCH)]
    for seed, path in enumerate(paths):
        onnx.save(random_case(seed).model, path)
    models = "\n".join(map(str, paths))
    command = [LAUNCHER, os.environ["COUNT_REWRITES"]]
    lines = subprocess.check_output(command, input=models, text=True)
    print(lines)
    counts = {rule: int(count) for count, rule in (x.split(" ", 1) for x in lines.splitlines())}
    rare = {rule: count for rule, count in counts.items() if count < int(os.environ["FEWEST"])}
    assert counts and not rare
