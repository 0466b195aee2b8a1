"""Each case passes on an engine that holds only what its model needs."""

import json
import os
import subprocess

import pytest

from testing.deploy.sweep import folder_of

PROGRAMS = json.loads(os.environ["PROGRAMS"])


@pytest.mark.parametrize("options", [[], ["--no-optimize"]], ids=["optimized", "unoptimized"])
@pytest.mark.parametrize("case", PROGRAMS)
def test_case(case, options, tmp_path):
    command = [os.environ["LAUNCHER"], PROGRAMS[case], "verify", folder_of(case, tmp_path)]
    result = subprocess.run(command + options, capture_output=True, text=True)
    assert result.stdout.endswith("1 passed, 0 failed\n"), result.stdout + result.stderr
