"""Turns Bazel's compile actions, as JSON on standard input, into compile_commands.json."""

import json
import re
import sys
from pathlib import Path

# The flags that name what exists only during a build: module maps and the precompiled header.
BUILD_ONLY = re.compile(r"-Xclang$|-f(no-)?(cxx-|implicit-)?module|.*[-.]pch$")


def entry(arguments: list[str], output_base: str) -> dict[str, object]:
    """The same command, made to run in the checkout, which has no link to `external`."""
    arguments = [
        re.sub(r"^(-I|-iquote|-isystem)?external/", rf"\1{output_base}/external/", argument)
        for argument in arguments
        if not BUILD_ONLY.match(argument)
    ]
    source = arguments[arguments.index("-c") + 1]
    return {"directory": str(Path.cwd()), "file": source, "arguments": arguments}


def main(output_base: str) -> None:
    entries = [entry(each["arguments"], output_base) for each in json.load(sys.stdin)["actions"]]
    Path("compile_commands.json").write_text(json.dumps(entries, indent=2))


if __name__ == "__main__":
    main(*sys.argv[1:])
