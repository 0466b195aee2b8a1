"""A shell script of one line."""

def _script(ctx):
    ctx.actions.write(ctx.outputs.executable, "#!/bin/sh\n{}\n".format(ctx.attr.line), is_executable = True)

script = rule(implementation = _script, attrs = {"line": attr.string()}, executable = True)
