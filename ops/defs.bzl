"""The rules for a folder of operators."""

load("//codegen:defs.bzl", "op_set", _tenon_op = "tenon_op")
load("//testing/cases:defs.bzl", "case_test")
load("//tools/build:cc.bzl", "cc_bundle", "cc_library")
load("//tools/build:cuda.bzl", "cuda_batch")

# So many operators share a translation unit of nvcc or clang-tidy (//tools/build:batch.bzl). Their
# files' own names must therefore differ, also in anonymous namespaces.
_BATCH_SIZE = 16

def _declared_ops():
    return [target["name"] for target in native.existing_rules().values() if target["kind"] == "op_set"]

def tenon_op(name, tags = [], **kwargs):
    """The public `tenon_op`, for an operator that `op_family` follows."""
    _tenon_op(name, cuda_batch = ":cuda_batch_{}".format(len(_declared_ops()) // _BATCH_SIZE), tags = tags + ["linted_in_batch"], **kwargs)

def _batch(index, ops):
    cuda_batch(name = "cuda_batch_{}".format(index), libraries = [op + "_cuda" for op in ops])
    for kind in ("def", "cpu", "portable", "cuda_on_host"):
        libraries = [each for each in [native.existing_rule(op + "_" + kind) for op in ops] if each]
        if libraries:
            cc_library(
                name = "lint_{}_{}".format(kind, index),
                testonly = True,
                precompiled = "//ops/core:{}_headers".format("definition" if kind == "def" else "kernel"),
                tags = ["lint_batch"],
                textual_hdrs = depset([file for each in libraries for file in each.get("textual_hdrs", [])]).to_list(),
                visibility = ["//visibility:private"],
                deps = [each["name"] for each in libraries],
            )

def op_family(name):
    """All the operators that the package has declared so far, as one target, and their tests.

    `matrix_test` runs the recipes in matrix_test.py. `NAME_conformance` runs one operator's
    recipe and its cases of ONNX's suite. `cuda_on_host` has the CUDA kernels, for the emulator.

    Args:
      name: The name of the target that has all the operators.
    """
    ops = _declared_ops()
    op_set(name = name, ops = ops)
    for first in range(0, len(ops), _BATCH_SIZE):
        _batch(first // _BATCH_SIZE, ops[first:first + _BATCH_SIZE])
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
