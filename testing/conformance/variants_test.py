"""The suite again, with symbolic shapes, unknown ranks and constant inputs."""

import pytest

from testing.conformance.suite import CANNOT_PASS, CANNOT_PASS_ROUNDED, FOLDERS, verify
from testing.conformance.variants import EDITS, write_variant


@pytest.mark.parametrize("edit", EDITS)
def test_variant(edit, tmp_path):
    excluded = CANNOT_PASS_ROUNDED if edit == "constant" else CANNOT_PASS
    passable = [each for each in FOLDERS if each.name not in excluded]
    results = verify(write_variant(each, EDITS[edit], tmp_path) for each in passable)
    failures = [f"{folder.name}: {why}" for folder, why in results.items() if why]
    assert not failures, "\n".join(failures)
