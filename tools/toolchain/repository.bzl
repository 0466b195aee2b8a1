"""Makes the prefix that tools/bazel installed into the repository @toolchain."""

_SITE_PACKAGES = "lib/python3.11/site-packages/"

_LINKS = {
    "bin": "bin",
    "nanobind": _SITE_PACKAGES + "nanobind",
    "onnx/onnx-data.proto": _SITE_PACKAGES + "onnx/onnx-data.proto",
    "onnx/onnx-ml.proto": _SITE_PACKAGES + "onnx/onnx-ml.proto",
    "python_include": "include/python3.11",
}

def _toolchain_repository(ctx):
    prefix = ctx.os.environ.get("TENON_TOOLCHAIN")
    if not prefix:
        fail("TENON_TOOLCHAIN is not set: run Bazel through tools/bazel")
    for link, target in _LINKS.items():
        ctx.symlink(prefix + "/" + target, link)
    ctx.symlink(Label(":prefix.BUILD"), "BUILD.bazel")
    ctx.file("paths.bzl", "PREFIX = {}\nONNX_TEST_DATA = {}\n".format(
        repr(prefix),
        repr(prefix + "/" + _SITE_PACKAGES + "onnx/backend/test/data"),
    ))

toolchain_repository = repository_rule(
    implementation = _toolchain_repository,
    environ = ["TENON_TOOLCHAIN"],
)
