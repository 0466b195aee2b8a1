"""ONNX's backend suite as folders, which are written when a target first needs them."""

load("@toolchain//:paths.bzl", "PREFIX")
load("//tools/toolchain:repository.bzl", "install_prefix")

_BUILD = """load("@tenon//tools/build:python.bzl", "py_library")

py_library(
    name = "onnx_suite",
    srcs = ["onnx_suite.py"],
    visibility = ["//visibility:public"],
)
"""

def _suite_repository(ctx):
    writer, packages = Label(":write_suite.py"), Label("//tools/toolchain:standard.txt")
    for file in [writer, packages, Label("//tools/toolchain:standard.sh")]:
        ctx.watch(file)
    result = ctx.execute(
        [PREFIX + "/bin/python", "-BPs", ctx.path(writer), "data", PREFIX + "/lib/python3.11/site-packages/onnx/backend/test/data"],
        environment = {"PYTHONPATH": install_prefix(ctx, ctx.path(packages)) + "/packages"},
    )
    if result.return_code:
        fail("cannot write ONNX's suite:\n" + result.stderr)

    # Tests find the folders by this path. As runfiles, they would be 12,000 links for each test.
    ctx.file("onnx_suite.py", "PATH = {}\n".format(repr(str(ctx.path("data")))))
    ctx.file("BUILD.bazel", _BUILD)

suite_repository = repository_rule(implementation = _suite_repository)
