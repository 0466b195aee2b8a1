"""The CUDA kernels, through the host launcher."""

from testing.cases.command import verify_on_host_launcher
from testing.conformance.suite import CANNOT_PASS, FOLDERS
from testing.cuda import kernel_cases


def test_every_conformance_case_that_has_kernels_passes():
    passed = verify_on_host_launcher([each for each in FOLDERS if each.name not in CANNOT_PASS])
    print(passed, "cases have CUDA kernels")
    assert passed >= 1000


def test_large_cases(tmp_path):
    folders = kernel_cases.lay_out(tmp_path)
    assert verify_on_host_launcher(folders) == len(folders)
