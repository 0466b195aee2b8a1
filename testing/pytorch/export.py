"""Exports samples from PyTorch, and stores those on which ONNX Runtime agrees with it.

A run that is stopped goes on from there the next time.
"""

import argparse
import ast
import gc
import hashlib
import importlib
import logging
import os
import shutil
import sys
import warnings
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path

import onnxruntime
import torch
from torch.onnx._internal.exporter._registration import ONNXRegistry

from testing.pytorch import exporters
from testing.pytorch.cases import SOURCES, Case, folder_of, save
from testing.pytorch.isolation import in_child

MOST_SECONDS = 600


def _recipe(source: str) -> str:
    """Changes with the pinned packages, which name the prefix, and with the code that exports."""
    files = (Path(__file__).with_name(f"{name}.py") for name in (source, "exporters", "cases"))
    code = "".join(ast.dump(ast.parse(each.read_text())) for each in files)
    return f"{Path(sys.prefix).name} {hashlib.sha256(code.encode()).hexdigest()}"


def _current_folder(source: str) -> Path:
    folder = folder_of(source)
    recipe = folder / "recipe.txt"
    if not recipe.exists() or recipe.read_text() != _recipe(source):
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
        recipe.write_text(_recipe(source))
    return folder


def _quietly(group: Callable[[], list[Case]]) -> list[Case]:
    """The exporters print whole graphs when they fail, also from C++."""
    silence = os.open(os.devnull, os.O_WRONLY)
    for stream in sys.stdout, sys.stderr:
        os.dup2(silence, stream.fileno())
    torch.manual_seed(0)
    return group()


def _prepare() -> None:
    """Does once the imports that each child would repeat, and checks that both exporters work."""
    warnings.simplefilter("ignore")
    logging.disable(logging.ERROR)
    onnxruntime.set_default_logger_severity(4)
    # Threads do not survive a fork.
    torch.set_num_threads(1)
    # Building this table, always the same, is half of the cost of a small export.
    ONNXRegistry.from_torchlib = staticmethod(cache(ONNXRegistry.from_torchlib))
    sample = exporters.Sample("relu", torch.relu, [torch.ones(2)])
    if not (exporters.by_script(sample, 17) and exporters.by_dynamo([sample], 18)):
        sys.exit("An exporter gives no case for torch.relu")


def main() -> None:
    parser = argparse.ArgumentParser(prog="testing/pytorch/export", description=__doc__)
    parser.add_argument("--sources", nargs="+", choices=SOURCES, default=list(SOURCES))
    sources = parser.parse_args().sources
    _prepare()
    for source in sources:
        folder = _current_folder(source)
        groups = importlib.import_module(f"testing.pytorch.{source}").groups()
        # Otherwise each child's collector visits, and so copies, all of PyTorch's objects.
        gc.freeze()
        for name, group in groups.items():
            path = folder / f"{name}.pickle"
            if path.exists():
                continue
            cases = in_child(partial(_quietly, group), MOST_SECONDS)
            save(path, cases or [])
            outcome = "crashed or hung" if cases is None else f"{len(cases)} cases"
            print(f"{source}/{name}: {outcome}", flush=True)


if __name__ == "__main__":
    main()
