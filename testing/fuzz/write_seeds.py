"""Writes the fuzzers' seeds: write_seeds.py FOLDER

It adds the conformance suite and some random graphs to the models in $SEEDS, which the tests of
operators and passes have left there, and writes .npy files to FOLDER.
"""

import itertools
import sys
from pathlib import Path

import ml_dtypes
import numpy as np

from testing.cases.seeds import keep_seed
from testing.conformance import suite
from testing.differential.graphs import random_case


def write_models() -> None:
    for folder in suite.FOLDERS:
        model = suite.load_model(folder)
        feeds = {
            each.name: suite.read_value(folder / f"test_data_set_0/input_{i}.pb", each)
            for i, each in enumerate(suite.fed_inputs(model))
        }
        keep_seed(model, feeds)
    for case in map(random_case, range(1000)):
        keep_seed(case.model, case.feeds)


def write_arrays(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    dtypes = [*"?bBhHiIqQefdFD", ">i4", ">c8", "S3", "<U2", ">U2", ml_dtypes.bfloat16]
    variants = itertools.product(
        dtypes, [(), (0,), (2, 3)], [False, True], [(1, 0), (2, 0), (3, 0)]
    )
    for number, (dtype, shape, fortran, version) in enumerate(variants):
        with (folder / f"{number}.npy").open("wb") as file:
            array = np.ones(shape, dtype, "F" if fortran else "C")
            np.lib.format.write_array(file, array, version)


if __name__ == "__main__":
    write_models()
    write_arrays(Path(sys.argv[1]))
