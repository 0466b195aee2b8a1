"""The report of where a program's bytes come from."""

def _size_report(ctx):
    (link_map,) = ctx.attr.program[OutputGroupInfo].linkmap.to_list()
    report = ctx.actions.declare_file(ctx.label.name + ".txt")
    inputs = [ctx.executable.program, link_map, ctx.file.kernels]
    ctx.actions.run(
        executable = ctx.executable._tool,
        arguments = [file.path for file in inputs + [report]],
        inputs = inputs,
        outputs = [report],
        mnemonic = "TenonSize",
    )
    printer = ctx.actions.declare_file(ctx.label.name)
    ctx.actions.write(printer, '#!/bin/sh\nexec cat "$0.txt"\n', is_executable = True)
    return [DefaultInfo(files = depset([report]), runfiles = ctx.runfiles([report]), executable = printer)]

size_report = rule(
    implementation = _size_report,
    doc = "Building it writes NAME.txt, and running it prints that.",
    attrs = {
        "kernels": attr.label(allow_single_file = True),
        "program": attr.label(cfg = "target", executable = True, doc = "Linked with `generate_linkmap`."),
        "_tool": attr.label(default = ":size_report", cfg = "exec", executable = True),
    },
    executable = True,
)
