"""Makes a folder of a source distribution on PyPI into a repository."""

load(":repository.bzl", "install_prefix")

def _python(ctx, prefix, *arguments):
    # pip runs a package's setup.py, which may look for a compiler.
    path = "{}/bin:{}".format(prefix, ctx.os.environ["PATH"])
    result = ctx.execute([prefix + "/bin/python"] + list(arguments), environment = {"PATH": path})
    if result.return_code:
        fail("cannot fetch the sources of {}:\n{}".format(ctx.attr.package, result.stderr))
    return result.stdout.strip()

def _sdist_repository(ctx):
    ctx.watch(Label(":compiler.txt"))
    prefix = install_prefix(ctx, ctx.path(Label(":compiler.txt")))
    name = ctx.attr.package
    version = ctx.attr.version or _python(ctx, prefix, "-c", "import importlib.metadata as m; print(m.version('{}'))".format(name))
    _python(ctx, prefix, "-m", "pip", "download", "--no-deps", "--no-binary=" + name, name + "==" + version)
    stem = name + "-" + version
    ctx.extract(stem + ".tar.gz", stripPrefix = stem + "/" + ctx.attr.folder)
    ctx.delete(stem + ".tar.gz")
    ctx.symlink(ctx.attr.build_file, "BUILD.bazel")

sdist_repository = repository_rule(
    implementation = _sdist_repository,
    attrs = {
        "build_file": attr.label(),
        "folder": attr.string(doc = "By default, all of it."),
        "package": attr.string(),
        "version": attr.string(doc = "By default, that which the toolchain has."),
    },
)
