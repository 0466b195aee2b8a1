"""NAME_test of a tenon_model: its program against the full engine."""

import json
import os
import subprocess
from pathlib import Path

import numpy as np
import pytest

from tools.deploy.link_map import read_kernel_list, read_link_map

PLAN = json.loads(os.environ["TENON_MODEL_TEST"])
GIVEN = [f"--input={name}={path}" for name, path in PLAN["inputs"].items()]
FIXED = [f"--dim={name}={size}" for name, size in PLAN["dims"].items()]
NEWER = ["--allow-newer-opsets"] if PLAN["allow_newer_opsets"] else []

# Another CPU rounds otherwise. This is a share of an output's largest value.
TOLERANCE = 1e-4


def run(*command, env=None):
    return subprocess.run(
        list(map(str, command)), env=env, capture_output=True, text=True, errors="replace"
    )


def engine(command, *options):
    return run(Path(PLAN["compiler"]).absolute(), command, PLAN["model"], *FIXED, *NEWER, *options)


def succeed(result):
    assert result.returncode == 0, result.stderr
    return result.stdout


def made_up_inputs(folder):
    """The options for each set of inputs that the full engine accepts."""
    inputs = json.loads(succeed(engine("inspect", "--json")))["inputs"]
    missing = [each for each in inputs if each["name"] not in PLAN["inputs"]]
    dims = {dim for each in missing for dim in each["shape"] or [] if isinstance(dim, str)}
    wanted = {each["name"] for each in missing if not each["type"].startswith("optional")}
    accepted = []
    # The last is for a model that needs room, as for a chain of convolutions.
    for size in (1, 3, 64) if dims and not GIVEN else (1,):
        if size == 64 and accepted:
            break
        options = [f"--dim={dim}={size}" for dim in dims if not GIVEN]
        options += [f"--output={name}" for name in wanted]
        options += ["--random", "--json", f"--output-dir={folder}/{size}"]
        result = engine("run", *GIVEN, *options)
        if result.returncode == 0:
            saved = [
                each for each in json.loads(result.stdout)["outputs"] if each["name"] in wanted
            ]
            made = [f"--input={each['name']}={file}" for each in saved for file in each["files"]]
            accepted.append(GIVEN + made)
    if not accepted:
        pytest.fail(f"{result.stderr}Give inputs that suit the model, in `test_inputs`.")
    return accepted


def outputs(result, folder):
    succeed(result)
    return {path.name: np.load(path) for path in folder.iterdir()}


def assert_same(name, actual, expected):
    if expected.dtype.kind in "fc":
        share = max(TOLERANCE, float(np.finfo(expected.dtype).eps))
        bound = share * float(np.abs(expected[np.isfinite(expected)]).max(initial=0))
        np.testing.assert_allclose(actual, expected, rtol=0, atol=bound, err_msg=name)
    else:
        np.testing.assert_array_equal(actual, expected, err_msg=name)


def test_it_gives_the_outputs_of_the_full_engine(tmp_path):
    program = [Path(PLAN[key]).absolute() for key in ("launcher", "program")]
    # The cap makes the engine like a minimal program, which must not need it itself.
    uncapped = {name: value for name, value in os.environ.items() if name != "TENON_ISA"}
    for index, inputs in enumerate(made_up_inputs(tmp_path)):
        first, second, own = (tmp_path / f"{name}_{index}" for name in ("first", "second", "own"))
        expected = outputs(engine("run", *inputs, "--output-dir", first), first)
        again = outputs(engine("run", *inputs, "--output-dir", second), second)
        actual = outputs(run(*program, *inputs, "--output-dir", own, env=uncapped), own)

        assert actual.keys() == expected.keys()
        for name, array in expected.items():
            assert (actual[name].dtype, actual[name].shape) == (array.dtype, array.shape), name
            is_random = array.tobytes() != again[name].tobytes()
            if not is_random:
                assert_same(name, actual[name], array)


@pytest.mark.skipif(
    "link_map" not in PLAN, reason="a module is optimised as a whole, names and all"
)
def test_it_holds_only_the_kernels_that_it_needs():
    needed = {kernel.symbol for kernel in read_kernel_list(Path(PLAN["kernels"]))}
    assert set(read_link_map(Path(PLAN["link_map"])).kernels) == needed
