"""Every folder of the suite, or with ONLY_SPEC set, those that use that operator."""

import functools
import os
from collections import Counter
from pathlib import Path

import pytest

from codegen import loader
from testing.cases.command import MODES
from testing.conformance.suite import (
    CANNOT_PASS,
    FOLDERS,
    PASS_BY_CHANCE,
    load_model,
    operators,
    verify,
)

SELECTED = FOLDERS
if spec := os.environ.get("ONLY_SPEC"):
    op = loader.load(Path(spec)).name
    SELECTED = [each for each in FOLDERS if op in operators(load_model(each).graph)]


@functools.cache
def failures(mode):
    return verify(SELECTED, *MODES[mode])


@pytest.mark.parametrize("folder", SELECTED, ids=lambda folder: folder.name)
def test_case(folder):
    if folder.name in PASS_BY_CHANCE:
        pytest.skip("it compares unseeded draws")
    for mode in MODES:
        why = failures(mode)[folder]
        if folder.name in CANNOT_PASS:
            assert why, f"it passes {mode}, so it must leave cannot_pass.txt"
        else:
            assert why is None, f"{mode}: {why}"


def test_the_suite_is_whole_and_holds_every_listed_case():
    assert Counter(folder.parent.name for folder in FOLDERS) == {
        "node": 2228,
        "simple": 23,
        "pytorch-converted": 82,
        "pytorch-operator": 35,
    }
    assert {folder.name for folder in FOLDERS} >= CANNOT_PASS
