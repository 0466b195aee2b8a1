"""Writes the same wheel for the same files: wheel.py OUT PYPROJECT README PATH=FILE...

OUT has a wheel's name. A PATH that starts with licenses/ goes into the metadata folder.
"""

import base64
import hashlib
import sys
import tomllib
import zipfile
from pathlib import Path
from typing import Any


def metadata(project: dict[str, Any], version: str, readme: str) -> str:
    fields = [
        "Metadata-Version: 2.1",
        f"Name: {project['name']}",
        f"Version: {version}",
        f"Summary: {project['description']}",
        f"Requires-Python: {project['requires-python']}",
        *(f"Requires-Dist: {each}" for each in project["dependencies"]),
        "Description-Content-Type: text/markdown",
    ]
    return "\n".join([*fields, "", readme])


def record(path: str, contents: bytes) -> str:
    digest = base64.urlsafe_b64encode(hashlib.sha256(contents).digest()).rstrip(b"=")
    return f"{path},sha256={digest.decode()},{len(contents)}\n"


def main() -> None:
    output, pyproject, readme, *entries = sys.argv[1:]
    project = tomllib.loads(Path(pyproject).read_text())["project"]
    name, version, tag = Path(output).stem.split("-", 2)
    info = f"{name}-{version}.dist-info/"
    files = {
        info * path.startswith("licenses/") + path: Path(file).read_bytes()
        for path, file in sorted((entry.split("=", 1) for entry in entries), reverse=True)
    }
    scripts = "".join(f"{command} = {target}\n" for command, target in project["scripts"].items())
    texts = {
        "METADATA": metadata(project, version, Path(readme).read_text()),
        "WHEEL": f"Wheel-Version: 1.0\nGenerator: tenon\nRoot-Is-Purelib: false\nTag: {tag}\n",
        "entry_points.txt": f"[console_scripts]\n{scripts}",
    }
    files |= {info + path: text.encode() for path, text in texts.items()}
    listing = "".join(record(*each) for each in files.items()) + f"{info}RECORD,,\n"
    files[info + "RECORD"] = listing.encode()
    with zipfile.ZipFile(output, "w") as wheel:
        for path, contents in files.items():
            member = zipfile.ZipInfo(path)
            member.external_attr = (0o100755 if path.endswith(".so") else 0o100644) << 16
            wheel.writestr(member, contents, zipfile.ZIP_DEFLATED)


if __name__ == "__main__":
    main()
