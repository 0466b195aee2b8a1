"""Turns Bazel's compile actions, as JSON on standard input, into compile_commands.json."""

import json
import re
import sys
from collections.abc import Iterator
from pathlib import Path

# The flags that name what exists only during a build: module maps and the precompiled header.
BUILD_ONLY = re.compile(r"-Xclang$|-f(no-)?(cxx-|implicit-)?module|.*[-.]pch$")
# What an operator's generated source includes of its hand-written ones.
HAND_WRITTEN = re.compile(r'^#include "(.*\.c[cu])"$', re.MULTILINE)


def entries(arguments: list[str], output_base: str) -> Iterator[dict[str, object]]:
    """The same command, made to run in the checkout, which has no link to `external`.

    An operator's hand-written files get the command of the generated one that includes them.
    """
    arguments = [
        re.sub(r"^(-I|-iquote|-isystem)?external/", rf"\1{output_base}/external/", argument)
        for argument in arguments
        if not BUILD_ONLY.match(argument)
    ]
    position = arguments.index("-c") + 1
    sources = [arguments[position]]
    if sources[0].endswith(("_op.cc", "_stubs.cc")) and (generated := Path(sources[0])).exists():
        sources += HAND_WRITTEN.findall(generated.read_text(encoding="utf-8"))
    for source in sources:
        command = [*arguments[:position], source, *arguments[position + 1 :]]
        yield {"directory": str(Path.cwd()), "file": source, "arguments": command}


def main(output_base: str) -> None:
    actions = json.load(sys.stdin)["actions"]
    commands = [entry for each in actions for entry in entries(each["arguments"], output_base)]
    Path("compile_commands.json").write_text(json.dumps(commands, indent=2))


if __name__ == "__main__":
    main(*sys.argv[1:])
