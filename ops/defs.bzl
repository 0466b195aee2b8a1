"""The rule for a folder of operators."""

load("//codegen:defs.bzl", "op_set")
load("//testing/cases:defs.bzl", "case_test")
load("//tools/build:cc.bzl", "cc_bundle")

def op_family(name):
    """All the operators that the package has declared so far, as one target, and their tests.

    `matrix_test` runs the recipes in matrix_test.py. `NAME_conformance` runs one operator's
    recipe and its cases of ONNX's suite. `cuda_on_host` has the CUDA kernels, for the emulator.

    Args:
      name: The name of the target that has all the operators.
    """
    ops = [target["name"] for target in native.existing_rules().values() if target["kind"] == "op_set"]
    op_set(name = name, ops = ops)
    on_host = [op + "_cuda_on_host" for op in ops if native.existing_rule(op + "_cuda_on_host")]
    if on_host:
        cc_bundle(name = "cuda_on_host", testonly = True, visibility = ["//testing/cuda:__pkg__"], deps = on_host)

    specs = native.glob(["*.yaml"])
    case_test(name = "matrix_test", srcs = ["matrix_test.py"], data = specs, deps = ["//testing/matrix"], cuda = True)
    for op in ops:
        case_test(
            name = op + "_conformance",
            srcs = ["matrix_test.py", "//testing/conformance:suite_test.py"],
            data = specs,
            env = {"ONLY_SPEC": "$(rootpath {}.yaml)".format(op)},
            # The whole suite and the whole matrix already cover it.
            tags = ["manual"],
            deps = ["//testing/conformance:suite", "//testing/matrix"],
        )
