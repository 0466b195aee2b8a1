"""The `tenon` command as a tool of the build, and the rules that run it."""

load("//codegen:defs.bzl", "include_path", "linked_ops", "op_set")
load("//tools/build:cc.bzl", "cc_binary")
load("//tools/build:configurations.bzl", "for_this_machine")

def _build_tool(ctx):
    link = ctx.actions.declare_file(ctx.label.name)
    ctx.actions.symlink(output = link, target_file = ctx.executable.binary, is_executable = True)
    return [DefaultInfo(executable = link)]

build_tool = rule(
    implementation = _build_tool,
    doc = "A program for the machine that builds, whatever the build is for.",
    attrs = {"binary": attr.label(cfg = for_this_machine, executable = True)},
    executable = True,
)

def bundled(name, ops, **kwargs):
    """`ops` as a list of at most one new label, which so repeats none that is added to it."""
    if ops:
        op_set(name = name, ops = ops, **kwargs)
    return [name] if ops else []

def compiler_for(name, ops, **kwargs):
    """A `tenon` command that has `ops` as well as every built-in operator.

    Args:
      name: The name to give it, if there are any `ops`.
      ops: Operator targets.
      **kwargs: Attributes that all rules have.

    Returns:
      Its label.
    """
    if not ops:
        return Label(":compiler")

    # A wildcard would build these for the target's CPU too.
    kwargs = kwargs | {"tags": kwargs.get("tags", []) + ["manual"]}
    linked_ops(name + "_kernels", ops + [Label("//ops:all_ops")], **kwargs)
    cc_binary(name = name + "_binary", deps = [name + "_kernels", Label("//tools/cli:main")], **kwargs)
    build_tool(name = name, binary = name + "_binary", **kwargs)
    return name

def _run(ctx, arguments, outputs, **kwargs):
    if ctx.attr.allow_newer_opsets:
        arguments.add("--allow-newer-opsets")
    ctx.actions.run(
        executable = ctx.executable.compiler,
        arguments = [arguments],
        inputs = ctx.files.models + ctx.files.data,
        outputs = outputs,
        # Constants are then folded to the same bits on nearly any machine.
        env = {"TENON_ISA": "avx2"},
        **kwargs
    )

_COMMON = {
    "allow_newer_opsets": attr.bool(),
    "compiler": attr.label(cfg = "target", executable = True),
    "data": attr.label_list(allow_files = True),
    "models": attr.label_list(allow_files = True),
}

def _compiled_sources(ctx):
    header = ctx.outputs.outs[0]
    arguments = ctx.actions.args().add("compile").add_all(ctx.files.models)
    arguments.add("--out", header.dirname)
    arguments.add(header.basename.removesuffix(".h"), format = "--name=%s")
    arguments.add("--include-prefix", include_path(header).removesuffix(header.basename))
    arguments.add("--weights", ctx.attr.weights).add("--device", ctx.attr.device)
    if ctx.attr.cpu_fallback:
        arguments.add("--cpu-fallback")
    arguments.add_all(["--dim={}={}".format(*dim) for dim in ctx.attr.dims.items()])
    _run(ctx, arguments, ctx.outputs.outs, mnemonic = "TenonCompile", progress_message = "Compiling %{input}")

compiled_sources = rule(
    implementation = _compiled_sources,
    doc = "The files of `tenon compile`, of which the header is the first in `outs`.",
    attrs = _COMMON | {
        "cpu_fallback": attr.bool(),
        "device": attr.string(default = "cpu", values = ["cpu", "cuda"]),
        "dims": attr.string_dict(),
        "outs": attr.output_list(),
        "weights": attr.string(values = ["embed", "file"]),
    },
)

def _model_needs(ctx):
    needs = ctx.actions.declare_file(ctx.label.name + ".txt")
    arguments = ctx.actions.args().add("needs").add_all(ctx.files.models).add("--out", needs)
    _run(ctx, arguments, [needs], mnemonic = "TenonNeeds", progress_message = "Selecting kernels for %{label}")
    return [DefaultInfo(files = depset([needs]))]

model_needs = rule(
    implementation = _model_needs,
    doc = "The list of the operators and kernels that some models need.",
    attrs = _COMMON,
)
