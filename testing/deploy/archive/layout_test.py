"""The user's compiler lays out Tenon's types as the one that built the kernels does."""

import re
import sys
from pathlib import Path

import pytest

from testing.deploy.archive.project import run, unpacked_archive

RECORD = re.compile(
    r"^ +0 \| (?:struct|class) (?P<type>tenon::[^\n(]+?)(?: \(empty\))?\n"
    r"(?P<members>(?:.*\|  .*\n)*)"
    r" +\| \[sizeof=(?P<size>\d+), dsize=\d+, align=(?P<align>\d+)",
    re.MULTILINE,
)
# A direct member that is neither a reference, a bit-field nor a base.
FIELD = re.compile(r"^ +(\d+) \|   \S.*[^&] (\w+)$", re.MULTILINE)


@pytest.fixture(scope="module")
def options(tmp_path_factory):
    """They compile a file that includes every header."""
    headers = unpacked_archive() / "include/tenon/internal"
    source = tmp_path_factory.mktemp("layout") / "headers.h"
    source.write_text("".join(f'#include "{file}"\n' for file in sorted(headers.rglob("*.h"))))
    return ["-std=c++20", "-fsyntax-only", f"-I{headers.parents[1]}", "-include", source, "-xc++"]


@pytest.fixture(scope="module")
def assertions(options):
    dump = ["-Xclang", "-fdump-record-layouts-complete"]
    lines = []
    for record in RECORD.finditer(run(Path(sys.prefix, "bin/clang"), *dump, *options, "/dev/null")):
        alias = f"T{len(lines)}"
        lines.append(f"using {alias} = {record['type']};")
        facts = [f"sizeof({alias}) == {record['size']}", f"alignof({alias}) == {record['align']}"]
        facts += [
            f"offsetof({alias}, {name}) == {at}" for at, name in FIELD.findall(record["members"])
        ]
        lines += [f'static_assert({fact}, "{record["type"]}");' for fact in facts]
    return "\n".join(lines).replace("_Bool", "bool")


@pytest.mark.parametrize("compiler", ["g++", "clang++"])
def test_sizes_and_offsets(compiler, options, assertions, tmp_path):
    assert all(f"= tenon::{name};" in assertions for name in ["Tensor", "Value", "ops::ConvOp"])
    print(assertions.count("using"), "types,", assertions.count("offsetof"), "offsets")
    (tmp_path / "check.cc").write_text(assertions)
    run(compiler, "-fno-access-control", "-Wno-invalid-offsetof", *options, tmp_path / "check.cc")
