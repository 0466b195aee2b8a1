"""Has the tools of some sources write their files. A run that is stopped goes on from there."""

import gc
import hashlib
import importlib
import os
import shutil
import sys
import traceback
from collections.abc import Callable, Iterator
from contextlib import chdir
from functools import partial
from pathlib import Path

import torch

from testing.corpus.entries import Entry, is_complete, root, save
from testing.pytorch.isolation import in_child

MOST_SECONDS = 600


def _current_folder(source: str) -> Path:
    """It is emptied when the pinned packages, which name the prefix, or the recipes change."""
    names = (source, "entries", "networks", "rewrites")
    code = b"".join(Path(__file__).with_name(f"{name}.py").read_bytes() for name in names)
    recipe = f"{Path(sys.prefix).name} {hashlib.sha256(code).hexdigest()}"
    stamp = root() / source / "recipe.txt"
    if not stamp.exists() or stamp.read_text() != recipe:
        shutil.rmtree(stamp.parent, ignore_errors=True)
        stamp.parent.mkdir(parents=True)
        stamp.write_text(recipe)
    return stamp.parent


def _logged(group: Callable[[Path], Iterator[Entry]], folder: Path) -> list[Entry] | None:
    """The tools print much, also from C++, and leave files in the working folder."""
    with (folder / "log.txt").open("w") as log, chdir(folder):
        for stream in sys.stdout, sys.stderr:
            os.dup2(log.fileno(), stream.fileno())
        torch.manual_seed(0)
        try:
            return list(group(folder))
        except Exception:
            traceback.print_exc()
            return None


def make(source: str) -> bool:
    parent, is_whole = _current_folder(source), True
    groups = importlib.import_module(f"testing.corpus.{source}").groups()
    # Otherwise each child's collector visits, and so copies, all of PyTorch's objects.
    gc.freeze()
    for name, group in groups.items():
        if is_complete(folder := parent / name):
            continue
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir()
        entries = in_child(partial(_logged, group, folder), MOST_SECONDS)
        if entries is None:
            print(f"{source}/{name}: failed, see {folder}/log.txt", flush=True)
            is_whole = False
        else:
            save(folder, entries)
            print(f"{source}/{name}: {len(entries)} files", flush=True)
    return is_whole


if __name__ == "__main__":
    # Threads do not survive a fork.
    torch.set_num_threads(1)
    verdicts = [make(source) for source in sys.argv[1:]]
    sys.exit(not all(verdicts))
