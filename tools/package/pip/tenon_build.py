"""The build backend that pip calls, and the command that builds a release.

python tools/package/pip/tenon_build.py FOLDER [3.N]...
"""

import io
import re
import shutil
import subprocess
import sys
import sysconfig
import tarfile
import tempfile
from collections.abc import Iterable
from pathlib import Path

_ROOT = Path(__file__).resolve().parents[3]
_PYTHONS = ("3.10", "3.11", "3.12", "3.13", "3.14")


def build_wheel(
    wheel_directory: str, config_settings: object = None, metadata_directory: object = None
) -> str:
    """Builds //:wheel for the interpreter that is running."""
    version = f"{sys.version_info.major}.{sys.version_info.minor}"
    if sysconfig.get_config_var("SOABI") != f"cpython-{version.replace('.', '')}-x86_64-linux-gnu":
        sys.exit("error: Tenon's wheel is for the usual build of CPython, on Linux and x86-64")
    (name,) = _build_wheels(Path(wheel_directory), [version])
    return name


def build_sdist(sdist_directory: str, config_settings: object = None) -> str:
    (version,) = re.findall(r'VERSION = "(.*)"', (_ROOT / "tools/build/version.bzl").read_text())
    stem = f"tenon_onnx-{version}"
    info = f"Metadata-Version: 2.1\nName: tenon-onnx\nVersion: {version}\n".encode()
    with tarfile.open(Path(sdist_directory, f"{stem}.tar.gz"), "w:gz") as archive:
        for path in _sources():
            archive.add(_ROOT / path, f"{stem}/{path}", recursive=False, filter=_without_owner)
        member = tarfile.TarInfo(f"{stem}/PKG-INFO")
        member.size = len(info)
        archive.addfile(member, io.BytesIO(info))
    return f"{stem}.tar.gz"


def _sources() -> list[str]:
    if not (_ROOT / ".git").exists():
        sys.exit("error: the source distribution is built from a checkout of git")
    listed = subprocess.check_output(["git", "ls-files", "-z"], cwd=_ROOT, text=True)
    return [each for each in listed.split("\0") if (_ROOT / each).is_file()]


def _without_owner(member: tarfile.TarInfo) -> tarfile.TarInfo:
    member.uid = member.gid = 0
    member.uname = member.gname = ""
    return member


def _build_wheels(folder: Path, versions: Iterable[str]) -> list[str]:
    names = []
    # A server of its own leaves a developer's alone, and the disk cache still serves it.
    with tempfile.TemporaryDirectory() as scratch:
        bazel = [str(_ROOT / "tools/bazel"), f"--output_base={scratch}/bazel"]
        try:
            for version in versions:
                options = [f"--repo_env=TENON_PYTHON={version}", f"--symlink_prefix={scratch}/out-"]
                subprocess.run([*bazel, "build", *options, "//:wheel"], cwd=_ROOT, check=True)
                pattern = f"*-cp{version.replace('.', '')}-*.whl"
                (wheel,) = Path(scratch, "out-bin/tools/package").glob(pattern)
                shutil.copyfile(wheel, folder / wheel.name)
                names.append(wheel.name)
        finally:
            subprocess.run([*bazel, "clean", "--expunge", "--symlink_prefix=/"], cwd=_ROOT)
    return names


if __name__ == "__main__":
    if len(sys.argv) < 2 or sys.argv[1].startswith("-") or set(sys.argv[2:]) - set(_PYTHONS):
        sys.exit(f"usage: {sys.argv[0]} FOLDER [VERSION]..., of {', '.join(_PYTHONS)}")
    Path(sys.argv[1]).mkdir(parents=True, exist_ok=True)
    built = [build_sdist(sys.argv[1]), *_build_wheels(Path(sys.argv[1]), sys.argv[2:] or _PYTHONS)]
    print(*(Path(sys.argv[1], name) for name in built), sep="\n")
