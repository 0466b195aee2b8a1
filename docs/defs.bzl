"""The rule for the operator reference."""

load("//codegen:defs.bzl", "OpsInfo")

def _op_reference(ctx):
    specs = [spec.file for spec in ctx.attr.ops[OpsInfo].specs.to_list()]
    pages = ctx.actions.declare_directory(ctx.label.name)
    ctx.actions.run(
        executable = ctx.executable._renderer,
        arguments = [file.path for file in [ctx.outputs.table, pages] + specs],
        inputs = specs,
        outputs = [ctx.outputs.table, pages],
        mnemonic = "TenonReference",
    )
    return [DefaultInfo(files = depset([pages]))]

op_reference = rule(
    implementation = _op_reference,
    doc = "A folder with a page for each operator, and one table of them all.",
    attrs = {
        "ops": attr.label(providers = [OpsInfo]),
        "table": attr.output(),
        "_renderer": attr.label(default = "//codegen:reference", executable = True, cfg = "exec"),
    },
)
