"""Places real models on the GPU, and holds the smaller ones, on the host launcher, to the CPU."""

import collections
import json
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import numpy as np

from testing.zoo.models import MODELS, TOLERANCE, Case, Model

PROGRAM = Path(__file__).with_name("tenon_on_host")
# With the case to run, unless the launcher would take too long.
CHECKED: dict[str, Case | None] = {
    "resnet50": None,
    "vit": None,
    "bert": None,
    "resnet18": (1,),
    "mobilenetv2": (1,),
    "minilm": (3, 33),
    "minilm_q4": (1, 7),
    "smollm2": (2, 5),
}


def tenon(*arguments: object) -> str:
    command = [str(PROGRAM), *map(str, arguments)]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def outputs(model: Model, case: Case, device: str) -> list[Any]:
    with tempfile.TemporaryDirectory() as scratch:
        inputs = []
        for number, (name, array) in enumerate(model.feeds(case).items()):
            np.save(f"{scratch}/{number}.npy", array)
            inputs.append(f"--input={name}={scratch}/{number}.npy")
        tenon("run", model.path, *inputs, f"--device={device}", f"--output-dir={scratch}/out")
        return [np.load(each) for each in sorted(Path(scratch, "out").iterdir())]


def main() -> None:
    agree = True
    for model in (MODELS[name] for name in CHECKED):
        steps = json.loads(tenon("inspect", model.path, "--device=cuda", "--json"))["placement"]
        print(model.name, dict(collections.Counter(each["place"] for each in steps)), flush=True)
        if case := CHECKED[model.name]:
            pairs = zip(outputs(model, case, "cuda"), outputs(model, case, "cpu"), strict=True)
            error = np.max([np.abs(own - cpu).max() / np.abs(cpu).max() for own, cpu in pairs])
            print(f"  on the launcher, {error:.1e} of the largest value from the CPU", flush=True)
            agree &= error <= TOLERANCE
    sys.exit(0 if agree else 1)


if __name__ == "__main__":
    main()
