"""Random graphs give the same outputs in every way that they can be run.

Each way is held to ONNX Runtime within half of 1e-4 of an output's largest value, so any two agree
within 1e-4. Integers must be equal.
"""

import json
import os
import subprocess
from pathlib import Path

import numpy as np
import pytest

from testing.cases import tenon
from testing.cases.command import MODES
from testing.cases.oracles import load_onnxruntime
from testing.differential.graphs import random_case

TENON = Path(os.environ["TENON"]).absolute()
# Each compiled program holds the next so many graphs.
PROGRAMS = [Path(each).resolve() for each in os.environ["PROGRAMS"].split()]
BATCH = int(os.environ["BATCH"])
SEEDS = range(len(PROGRAMS) * BATCH)


def expected_outputs(case):
    return load_onnxruntime(case.model).run(None, case.feeds)


def tolerance(output):
    return 0.5e-4 * float(np.abs(output).max()) if output.dtype.kind == "f" else 0


@pytest.fixture(scope="module")
def folders(tmp_path_factory):
    root = tmp_path_factory.mktemp("graphs")
    for seed in SEEDS:
        case = random_case(seed)
        outputs = expected_outputs(case)
        folder = case.lay_out(root / str(seed), "random", outputs)
        # A folder has one tolerance, so it is that of the smallest output. A case that
        # misses it is then held to each output's own.
        least = min(filter(None, map(tolerance, outputs)), default=0)
        (folder / "data.json").write_text(json.dumps({"rtol": 0, "atol": least}))
    return [root / str(seed) for seed in SEEDS]


def check_outputs(command, seeds, folder):
    """`command` takes inputs and saves outputs as `tenon run` does."""
    cases = list(map(random_case, seeds))
    command = [*command, "--output-dir", "out"]
    for case in cases:
        for name, array in case.feeds.items():
            np.save(folder / name, array)
            command += ["--input", f"{name}={name}.npy"]
    subprocess.run(command, cwd=folder, check=True, stdout=subprocess.DEVNULL)
    for case in cases:
        for output, expected in zip(case.model.graph.output, expected_outputs(case), strict=True):
            actual = np.load(folder / f"out/{output.name}.npy")
            np.testing.assert_allclose(
                actual, expected, rtol=0, atol=tolerance(expected), err_msg=output.name, strict=True
            )


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("isa", ["sse2", "avx2", "avx512"])
def test_the_engine(folders, isa, mode, monkeypatch, tmp_path):
    monkeypatch.setenv("TENON_ISA", isa)
    for first in SEEDS[::BATCH]:
        done = tenon("verify", "--json", *folders[first : first + BATCH], *MODES[mode], status=None)
        for seed, report in enumerate(json.loads(done.stdout)["cases"], first):
            if not report["passed"]:
                command = [TENON, "run", folders[seed] / "model.onnx", *MODES[mode]]
                check_outputs(command, [seed], tmp_path)


@pytest.mark.parametrize("batch", range(len(PROGRAMS)))
def test_compiled_ahead_of_time(batch, tmp_path):
    check_outputs([PROGRAMS[batch]], SEEDS[batch * BATCH :][:BATCH], tmp_path)


def test_every_fusion_applies(folders):
    models = "\n".join(str(each / "model.onnx") for each in folders)
    lines = subprocess.check_output([os.environ["COUNT_REWRITES"]], input=models, text=True)
    print(lines)
    counts = {rule: int(count) for count, rule in (x.split(" ", 1) for x in lines.splitlines())}
    rare = {rule: count for rule, count in counts.items() if count < int(os.environ["FEWEST"])}
    assert counts and not rare
