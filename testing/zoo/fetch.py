"""Downloads or exports the zoo's models, with inputs that mean something to each."""

import argparse
import importlib
import sys
import tempfile
from pathlib import Path

import numpy as np

from testing.zoo import wide
from testing.zoo.models import MODELS, Model, case_name

SETS = {"zoo": MODELS, "wide": wide.FULL, "tiny": wide.TINY}


def fill(model: Model, folder: Path) -> None:
    module, function = model.recipe.split(".")
    recipe = getattr(importlib.import_module(f"testing.zoo.recipes.{module}"), function)
    inputs = recipe(model, folder / model.path.name, *model.arguments)
    for case, feeds in zip(model.cases, inputs, strict=True):
        np.savez(folder / case_name(case), allow_pickle=False, **feeds)


def fetch(model: Model) -> None:
    """Makes the model's folder, whole or not at all, unless it is there and up to date."""
    recipe = model.folder / "recipe.txt"
    if recipe.exists() and recipe.read_text() == repr(model):
        return
    if model.original:
        fetch(MODELS[model.original])
    print(f"Fetching {model.name} into {model.folder}", file=sys.stderr)
    model.folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=model.folder.parent) as scratch:
        fresh = Path(scratch, "fresh")
        fresh.mkdir()
        fill(model, fresh)
        (fresh / recipe.name).write_text(repr(model))
        if model.folder.exists():
            model.folder.rename(Path(scratch, "stale"))
        fresh.rename(model.folder)


def main() -> None:
    parser = argparse.ArgumentParser(prog="testing/zoo/fetch", description=__doc__)
    known = {name: model for models in SETS.values() for name, model in models.items()}
    choice = parser.add_mutually_exclusive_group()
    choice.add_argument("--models", nargs="+", choices=known)
    choice.add_argument("--set", choices=SETS, default="zoo", help="wide.py has the last two")
    arguments = parser.parse_args()
    for name in arguments.models or SETS[arguments.set]:
        fetch(known[name])


if __name__ == "__main__":
    main()
