"""Holds the builder's dense decoders to ONNX Runtime, on the emulator and on the CPU.

No node may fall back to the CPU, so a decoder that passes is also placed whole.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import onnx
from onnx import numpy_helper

from testing.decoders import models, oracle
from testing.decoders.loop import Arrays, Loop, dtype_of

# By precision and provider: the relative and absolute tolerance. Outputs are of about 1.
_BUILDS = {
    ("fp32", "cpu"): 1e-4,
    ("int4", "cpu"): 1e-4,
    ("fp16", "cuda"): 2**-6,
    ("int4", "cuda"): 2**-6,
    ("bf16", "cuda"): 2**-3,
}
# The tokens of each run: a prompt, and then one at a time.
_STEPS = (11, 1, 1)


def _generate(folder: Path) -> list[Arrays]:
    """The inputs and outputs of each step."""
    loop, random = Loop(oracle.session(folder), folder), np.random.default_rng(0)
    return [loop.run(random.integers(0, models.WORDS, length).tolist()) for length in _STEPS]


def _write_case(folder: Path, steps: list[Arrays], tolerance: float) -> None:
    graph = onnx.load(folder / "model.onnx", load_external_data=False).graph
    (folder / "data.json").write_text(json.dumps({"rtol": tolerance, "atol": tolerance}))
    for number, arrays in enumerate(steps):
        (data := folder / f"test_data_set_{number}").mkdir()
        for kind, values in (("input", graph.input), ("output", graph.output)):
            for index, value in enumerate(values):
                array = arrays[value.name].astype(dtype_of(value))
                onnx.save_tensor(numpy_helper.from_array(array), data / f"{kind}_{index}.pb")


def _cases(family: str, root: Path) -> Iterator[tuple[str, Path]]:
    """Each folder, with a device to run it on."""
    models.save_checkpoint(family, root / family)
    steps = {}
    for (precision, provider), tolerance in _BUILDS.items():
        folder = root / f"{family}-{precision}-{provider}"
        models.build(root / family, precision, provider, folder)
        # The CPU rounds activations to int8 where a file allows it, which the tolerance does not.
        exact = oracle.exact_copy(folder)
        # On the CPU, ONNX Runtime lacks bfloat16 and some of what the builder writes for CUDA.
        if provider == "cpu":
            steps[precision] = _generate(exact)
        for device, case in ("cuda", folder), ("cpu", exact):
            _write_case(case, steps["int4" if precision == "int4" else "fp32"], tolerance)
            yield device, case


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--tenon", required=True, help="the command, built for the emulator")
    add("--only", nargs="+", choices=models.DENSE, default=models.DENSE)
    add("--keep", type=Path, help="a new folder for the cases, which `tenon verify` runs anywhere")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        root = arguments.keep or Path(scratch)
        folders: dict[str, list[str]] = {"cuda": [], "cpu": []}
        for family in arguments.only:
            for device, folder in _cases(family, root):
                folders[device].append(str(folder))
        statuses = [
            subprocess.run([arguments.tenon, "verify", f"--device={device}", *cases]).returncode
            for device, cases in folders.items()
        ]
    sys.exit(1 if any(statuses) else 0)


if __name__ == "__main__":
    main()
