"""What listing each operator's target brings into a tenon_runtime."""

load("//codegen:defs.bzl", "OpsInfo")

_LinesInfo = provider("A line of JSON for each operator.", fields = ["lines"])

def _lines(target, ctx):
    own = []
    if ctx.rule.attr.spec:
        info = target[OpsInfo]
        headers = info.definitions.compilation_context.headers.to_list()
        own.append(json.encode({
            "brings": [spec.file.short_path for spec in info.specs.to_list()],
            "includes": [file.short_path for file in headers if not file.is_source and file.path.endswith("_op.h")],
            "spec": ctx.rule.file.spec.short_path,
        }))
    return [_LinesInfo(lines = depset(own, transitive = [op[_LinesInfo].lines for op in ctx.rule.attr.ops]))]

_each_op = aspect(implementation = _lines, attr_aspects = ["ops"])

def _closures(ctx):
    file = ctx.actions.declare_file(ctx.label.name + ".jsonl")
    ctx.actions.write(file, "\n".join(ctx.attr.ops[_LinesInfo].lines.to_list()))
    runfiles = ctx.runfiles([file]).merge(ctx.attr.ops.default_runfiles)
    return [DefaultInfo(files = depset([file]), runfiles = runfiles)]

closures = rule(implementation = _closures, attrs = {"ops": attr.label(aspects = [_each_op])})
