"""What `pip install .` calls: builds //:wheel for the interpreter that is running."""

import shutil
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path

_ROOT = Path(__file__).resolve().parents[3]


def build_wheel(
    wheel_directory: str, config_settings: object = None, metadata_directory: object = None
) -> str:
    version = f"{sys.version_info.major}.{sys.version_info.minor}"
    if sysconfig.get_config_var("SOABI") != f"cpython-{version.replace('.', '')}-x86_64-linux-gnu":
        sys.exit("error: Tenon's wheel is for the usual build of CPython, on Linux and x86-64")
    # A server of its own leaves a developer's alone, and the disk cache still serves it.
    with tempfile.TemporaryDirectory() as scratch:
        bazel = [str(_ROOT / "tools/bazel"), f"--output_base={scratch}/bazel"]
        options = [f"--repo_env=TENON_PYTHON={version}", f"--symlink_prefix={scratch}/out-"]
        try:
            subprocess.run([*bazel, "build", *options, "//:wheel"], cwd=_ROOT, check=True)
            (wheel,) = Path(scratch, "out-bin/tools/package").glob("*.whl")
            shutil.copyfile(wheel, Path(wheel_directory, wheel.name))
        finally:
            subprocess.run([*bazel, "clean", "--expunge", "--symlink_prefix=/"], cwd=_ROOT)
    return wheel.name
