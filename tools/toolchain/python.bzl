"""nanobind, on the headers of the Python that the extension is built for."""

load(":repository.bzl", "install_prefix")

_NANOBIND = "/lib/python3.11/site-packages/nanobind"

def _python_repository(ctx):
    ctx.watch(Label(":compiler.txt"))
    toolchain = install_prefix(ctx, ctx.path(Label(":compiler.txt")))
    version = ctx.getenv("TENON_PYTHON", "3.11")
    prefix = toolchain
    if version != "3.11":
        # Every build of one version has the same ABI, and the user's own may lack its headers.
        ctx.file("python.txt", "python={}\npython_abi=*=*_cp{}\n".format(version, version.replace(".", "")))
        prefix = install_prefix(ctx, ctx.path("python.txt"))
    ctx.symlink(toolchain + _NANOBIND, "nanobind")

    # They serve Arm too, where the public ABI is the same.
    ctx.symlink("{}/include/python{}".format(prefix, version), "python_include")
    ctx.symlink(Label(":python.BUILD"), "BUILD.bazel")
    ctx.file("version.bzl", "PYTHON = {}\n".format(repr(version)))

python_repository = repository_rule(
    implementation = _python_repository,
    doc = "For the version in TENON_PYTHON, such as 3.13, or else for the toolchain's own.",
)
