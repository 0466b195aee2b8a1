"""The rule for a family's version and type matrix."""

load("//testing/cases:defs.bzl", "case_test")

def matrix_test(name, data = [], deps = []):
    """Runs matrix_test.py, which sees the package's specs and those of the operators in `data`."""
    case_test(
        name = name,
        srcs = ["matrix_test.py"],
        data = data + native.glob(["*.yaml"]),
        deps = deps + ["//testing/matrix"],
    )
