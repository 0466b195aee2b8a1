"""A shell script of one line."""

def _script(ctx):
    line = ctx.expand_location(ctx.attr.line, ctx.attr.data)
    ctx.actions.write(ctx.outputs.executable, "#!/bin/sh\n{}\n".format(line), is_executable = True)
    return [DefaultInfo(runfiles = ctx.runfiles().merge_all([each.default_runfiles for each in ctx.attr.data]))]

script = rule(
    implementation = _script,
    attrs = {
        "data": attr.label_list(doc = "Programs that it runs."),
        "line": attr.string(doc = "It may hold their `$(rootpath)`."),
    },
    executable = True,
)
