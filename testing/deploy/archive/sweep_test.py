"""The cases of sweep_cases.bzl, each built by tenon_add_model with g++."""

import json
import os
import shutil
import subprocess
import sys

from testing.deploy.archive.project import Project, unpacked_archive
from testing.deploy.sweep import folder_of


def test_each_program_gives_the_suite_s_outputs(tmp_path):
    project = Project(tmp_path)
    names = {case: f"case_{number}" for number, case in enumerate(os.environ["CASES"].split())}
    for case, name in names.items():
        (tmp_path / name).mkdir()
        shutil.copyfile(folder_of(case, tmp_path / name) / "model.onnx", tmp_path / f"{name}.onnx")
    calls = "".join(f"tenon_add_model({name} MODEL {name}.onnx)\n" for name in names.values())
    project.configure(calls, "-GNinja", "-DCMAKE_CXX_COMPILER=g++")
    project.build(f"--parallel={os.cpu_count()}")

    programs = {case: str(project.binary / f"{name}_run") for case, name in names.items()}
    environment = os.environ | {
        "LAUNCHER": "env",
        "LD_LIBRARY_PATH": str(unpacked_archive() / "lib"),
        "PROGRAMS": json.dumps(programs),
    }
    pytest = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider"]
    subprocess.run([*pytest, "testing/deploy/model_sweep_test.py"], env=environment, check=True)
