"""Makes a list of conda-forge packages into a repository."""

def install_prefix(ctx, packages):
    """Installs a list of packages, unless that was done before.

    Args:
      ctx: A repository rule's context.
      packages: The path of the list.

    Returns:
      The prefix.
    """
    if not ctx.getenv("TENON_CACHE"):
        fail("TENON_CACHE is not set: run Bazel through Tenon's tools/bazel")
    installer = ctx.path(Label(":install.sh"))
    result = ctx.execute(["bash", "-c", 'source "$1" && tenon_prefix "$2"', "bash", installer, packages], timeout = 3600)
    if result.return_code:
        fail("cannot install {}:\n{}".format(packages, result.stderr))
    return result.stdout.strip()

def _prefix_repository(ctx):
    ctx.watch(ctx.attr.packages)
    ctx.watch(str(ctx.path(ctx.attr.packages)).removesuffix(".txt") + ".sh")
    prefix = install_prefix(ctx, ctx.path(ctx.attr.packages))
    for link, target in ctx.attr.links.items():
        ctx.symlink(prefix + "/" + target, link)
    ctx.symlink(ctx.attr.build_file, "BUILD.bazel")
    ctx.file("paths.bzl", "PREFIX = {}\n".format(repr(prefix)))

prefix_repository = repository_rule(
    implementation = _prefix_repository,
    doc = "Installs the packages when a target first needs them. paths.bzl says where.",
    attrs = {
        "build_file": attr.label(),
        "links": attr.string_dict(doc = "Paths in the repository, and what they are in the prefix."),
        "packages": attr.label(),
    },
)
