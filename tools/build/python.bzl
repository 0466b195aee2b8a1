"""Python rules on the toolchain's interpreter, since rules_python would need a download.

Modules are imported by their path from the repository root, as in
`from codegen import loader`. A library may add roots with `imports`.
"""

load("@toolchain//:paths.bzl", "PREFIX")

_ImportsInfo = provider("Folders for PYTHONPATH.", fields = ["roots"])

_LAUNCHER = """#!/usr/bin/env bash
runfiles="$0.runfiles"
[[ -d "$runfiles" ]] || runfiles="${{RUNFILES_DIR:-$TEST_SRCDIR}}"
runfiles=$(cd "$runfiles" && pwd)
export PYTHONPATH="{path}" PYTHONSAFEPATH=1 PYTHONNOUSERSITE=1 PYTHONDONTWRITEBYTECODE=1
export ORT_DISABLE_TELEMETRY=1
cd "${{BUILD_WORKING_DIRECTORY:-.}}"
exec "{python}" {arguments} "$@"
"""

def _repository(ctx, label):
    return label.workspace_name or ctx.workspace_name

def _collect(ctx):
    runfiles = ctx.runfiles(ctx.files.srcs + ctx.files.data).merge_all(
        [target[DefaultInfo].default_runfiles for target in ctx.attr.deps + ctx.attr.data],
    )
    repository = "$runfiles/" + _repository(ctx, ctx.label)
    roots = depset(
        [repository] + [root if root.startswith("/") else "/".join([repository, ctx.label.package, root]) for root in ctx.attr.imports],
        transitive = [target[_ImportsInfo].roots for target in ctx.attr.deps],
    )
    return runfiles, roots

def _py_library(ctx):
    runfiles, roots = _collect(ctx)
    return [DefaultInfo(files = depset(ctx.files.srcs), runfiles = runfiles), _ImportsInfo(roots = roots)]

def _launch(ctx, arguments):
    runfiles, roots = _collect(ctx)
    launcher = ctx.actions.declare_file(ctx.label.name)
    ctx.actions.write(launcher, is_executable = True, content = _LAUNCHER.format(
        path = ":".join(roots.to_list()),
        python = PREFIX + "/bin/python",
        arguments = " ".join(arguments),
    ))
    return [DefaultInfo(executable = launcher, runfiles = runfiles)]

def _in_runfiles(ctx, file):
    return '"$runfiles/{}/{}"'.format(ctx.workspace_name, file.short_path)

def _py_binary(ctx):
    return _launch(ctx, [_in_runfiles(ctx, file) for file in ctx.files.srcs[:1]])

def _py_test(ctx):
    options = ["-m pytest -q -p no:cacheprovider --import-mode=importlib", '--junitxml="$XML_OUTPUT_FILE"']
    environment = {name: ctx.expand_location(value, ctx.attr.data) for name, value in ctx.attr.env.items()}
    return _launch(ctx, options + [file.short_path for file in ctx.files.srcs]) + [RunEnvironmentInfo(environment)]

_ATTRIBUTES = {
    "data": attr.label_list(allow_files = True),
    "deps": attr.label_list(providers = [_ImportsInfo]),
    "imports": attr.string_list(doc = "Import roots, absolute or relative to the package."),
    "srcs": attr.label_list(allow_files = [".py", ".pyi"]),
}

py_library = rule(implementation = _py_library, attrs = _ATTRIBUTES)

py_binary = rule(
    implementation = _py_binary,
    attrs = _ATTRIBUTES,
    executable = True,
    doc = "Runs the first of `srcs` in the user's folder; with no `srcs`, the interpreter.",
)

py_test = rule(
    implementation = _py_test,
    attrs = _ATTRIBUTES | {"env": attr.string_dict(doc = "Variables, which may hold `$(rootpath)` of `data`.")},
    test = True,
    doc = "Runs pytest on `srcs`, from the repository root.",
)
