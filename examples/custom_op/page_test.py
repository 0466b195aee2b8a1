"""docs/adding-an-op.md shows this example as it is."""

import os
import re
import subprocess
from pathlib import Path

import pytest

PAGE = Path("docs/adding-an-op.md").read_text()
FOLDER = Path("examples/custom_op")


def blocks(language):
    found = re.findall(rf"^```{language}\n(.*?)^```$", PAGE, re.MULTILINE | re.DOTALL)
    assert found
    return found


def test_the_yaml_blocks_make_up_the_spec():
    assert "".join(blocks("yaml")) == (FOLDER / "snake.yaml").read_text()


def test_the_cpp_block_is_the_kernel():
    assert blocks("cpp") == [(FOLDER / "snake_cpu.cc").read_text()]


@pytest.mark.parametrize("block", blocks("starlark"))
def test_a_starlark_block_is_in_the_build_file(block):
    assert block in (FOLDER / "BUILD.bazel").read_text()


def test_a_kernel_that_nobody_wrote_stops_the_build_as_shown(tmp_path):
    command = [os.environ["GENERATE"], "op", FOLDER / "snake.yaml", "--header=snake_op.h"]
    command += ["--output-prefix", tmp_path / "snake"]
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.returncode == 1
    assert result.stderr in blocks("text")
