"""Holds Tenon, with and without optimisation, to the cases that testing/pytorch/export stored."""

import argparse
import sys
from collections import Counter
from collections.abc import Iterator
from functools import partial

import tenon
from testing.pytorch.cases import SOURCES, Case, folder_of, load
from testing.pytorch.isolation import in_child

MOST_SECONDS = 120
# A sample that fails to export leaves no case, so a broken exporter shows only in these counts.
FEWEST_CASES = {
    "architectures": {"script": 16, "dynamo": 48},
    "operators": {"script": 9000, "dynamo": 3600},
    "resizes": {"script": 2100, "dynamo": 380},
}
LEVELS = {
    "optimised": tenon.GraphOptimizationLevel.ORT_ENABLE_ALL,
    "as written": tenon.GraphOptimizationLevel.ORT_DISABLE_ALL,
}


def _faults(case: Case) -> Iterator[str]:
    for name, level in LEVELS.items():
        options = tenon.SessionOptions(graph_optimization_level=level, intra_op_num_threads=1)
        try:
            outputs = tenon.InferenceSession(case.model, options).run(None, case.feeds)
        except tenon.Error as error:
            yield f"{name}: {error}"
        else:
            if difference := case.difference(outputs):
                yield f"{name}: {difference}"


def _misses(cases: list[Case]) -> list[str]:
    return [
        f"{case.name}, by {case.exporter} at opset {case.opset}, {fault}"
        for case in cases
        if (fault := next(_faults(case), None))
    ]


def judge(source: str) -> bool:
    counts: Counter[str] = Counter()
    missed = 0
    for path in sorted(folder_of(source).glob("*.pickle")):
        cases = load(path)
        counts.update(each.exporter for each in cases)
        misses = in_child(partial(_misses, cases), MOST_SECONDS)
        for miss in [f"{path.stem}: crashed or hung"] if misses is None else misses:
            print(miss, flush=True)
            missed += 1
    print(f"{source}: {missed} misses in {counts.total()} cases, {dict(counts)}", flush=True)
    if lacking := Counter(FEWEST_CASES[source]) - counts:
        print(f"{source}: too few cases, by {dict(lacking)}", flush=True)
    return not (missed or lacking)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sources", nargs="+", choices=SOURCES, default=list(SOURCES))
    tenon.set_default_logger_severity(3)
    verdicts = [judge(source) for source in parser.parse_args().sources]
    sys.exit(not all(verdicts))


if __name__ == "__main__":
    main()
