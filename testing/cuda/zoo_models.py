"""Places the zoo and the wide set on the GPU, and holds the smaller models to the CPU.

Those run on the emulator. With names as arguments, it checks only those models.
"""

import collections
import json
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import numpy as np

from testing.zoo import wide
from testing.zoo.models import MODELS, TOLERANCE, Case, Model, input_options, largest_error

PROGRAM = Path(__file__).with_name("tenon_on_host")
# The operators of ai.onnx.ml have no CUDA kernels.
PLACED = {
    name: each for name, each in MODELS.items() if not name.startswith("sklearn_")
} | wide.TINY
# The case to run, where the emulator does not take too long.
RUN: dict[str, Case] = {
    "resnet18": (1,),
    "mobilenetv2": (1,),
    "minilm": (3, 33),
    "minilm_q4": (1, 7),
    "minilm_bnb4": (1, 7),
    "minilm_int8": (1, 7),
    "resnet18_qdq": (1,),
    "resnet18_qoperator": (1,),
    "resnet18_dynamic": (1,),
    "smollm2": (2, 5),
    "silero_vad": (3, 8000),
} | {name: model.cases[0] for name, model in wide.TINY.items()}


def tenon(*arguments: object) -> str:
    command = [str(PROGRAM), *map(str, arguments)]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def outputs(model: Model, case: Case, device: str) -> list[Any]:
    with tempfile.TemporaryDirectory() as scratch:
        inputs = input_options(model.feeds(case), scratch)
        tenon("run", model.path, *inputs, f"--device={device}", f"--output-dir={scratch}/out")
        return [np.load(each) for each in sorted(Path(scratch, "out").iterdir())]


def check(model: Model) -> bool:
    # Without fallback, this fails unless every node has a kernel.
    steps = json.loads(tenon("inspect", model.path, "--device=cuda", "--json"))["placement"]
    print(model.name, dict(collections.Counter(each["place"] for each in steps)), flush=True)
    if model.name not in RUN:
        return True
    own, cpu = (outputs(model, RUN[model.name], device) for device in ("cuda", "cpu"))
    for ours, theirs in zip(own, cpu, strict=True):
        is_exact = theirs.dtype.kind != "f"
        if ours.shape != theirs.shape or ours.size == 0 or (is_exact and (ours != theirs).any()):
            print("  on the emulator, an output is empty, or differs in its shape or its integers")
            return False
    error = largest_error(own, cpu)
    print(f"  on the emulator, {error:.1e} of the largest value from the CPU", flush=True)
    return error <= TOLERANCE


def main() -> None:
    failed = []
    for name in sys.argv[1:] or PLACED:
        try:
            if not check(PLACED[name]):
                failed.append(name)
        except subprocess.CalledProcessError as error:
            print(f"{name}: status {error.returncode}\n{error.stderr}", flush=True)
            failed.append(name)
    sys.exit(f"failed: {', '.join(failed)}" if failed else 0)


if __name__ == "__main__":
    main()
