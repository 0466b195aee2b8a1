"""The files of the corpus, and where they are kept. Reading takes only NumPy."""

import os
import pickle
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from numpy.typing import NDArray

Feeds = dict[str, NDArray[Any]]


@dataclass(frozen=True)
class Entry:
    name: str  # The architecture, and then each tool that has worked on it.
    model: Path  # From `root`.
    feeds: Feeds
    # The file before its numbers lost bits, if they have.
    original: Path | None = None


def root() -> Path:
    return Path(os.environ["TENON_CACHE"], "corpus")


def save(folder: Path, entries: list[Entry]) -> None:
    """The folder is complete once it has this file."""
    partial = folder / "entries.partial"
    partial.write_bytes(pickle.dumps(entries))
    partial.rename(folder / "entries.pickle")


def is_complete(folder: Path) -> bool:
    return (folder / "entries.pickle").exists()


def load() -> list[Entry]:
    lists = sorted(root().glob("*/*/entries.pickle"))
    return [entry for each in lists for entry in pickle.loads(each.read_bytes())]
