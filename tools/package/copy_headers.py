"""Copies headers with all that they include: copy_headers.py OUT GENERATED HEADER...

A HEADER is named as in an #include, and lies in the working folder or in GENERATED. The copies
include each other as tenon/internal/HEADER, so that no header of a user's takes their place.
"""

import re
import sys
from pathlib import Path

INCLUDE = re.compile(r'^#include "(.+)"', re.MULTILINE)


def main() -> None:
    output, generated, *pending = sys.argv[1:]
    while pending:
        name = pending.pop()
        copy = Path(output, name)
        if copy.exists():
            continue
        text = (Path(name) if Path(name).exists() else Path(generated, name)).read_text()
        copy.parent.mkdir(parents=True, exist_ok=True)
        copy.write_text(INCLUDE.sub(r'#include "tenon/internal/\1"', text))
        pending += INCLUDE.findall(text)


if __name__ == "__main__":
    main()
