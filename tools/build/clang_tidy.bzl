"""clang-tidy as an aspect, so that Bazel lints a file again only when its inputs change.

Headers are linted as part of the files that include them. Precompiled headers count as the system's,
and so are linted only where they are not precompiled. An operator's hand-written files are linted
without the generated ones: in a target tagged `lint_batch` if theirs is tagged `linted_in_batch`.

`--define=tidy_checks=...` amends the list in .clang-tidy. It also gives up what saves time: the
precompiled headers and the batches, which hide a missing #include, and kernel templates without
their instances.
"""

load("@bazel_tools//tools/cpp:toolchain_utils.bzl", "use_cpp_toolchain")
load("@toolchain//:paths.bzl", "PREFIX")
load(":batch.bzl", "includes")
load(":precompiled_header.bzl", "compile_flags", "context_of", "precompile")

# clang-tidy has a prefix of its own, and takes the system's headers from the compiler's.
_NATIVE_FLAGS = [
    "--config=" + PREFIX + "/bin/x86_64-conda-linux-gnu-clang.cfg",
    "--gcc-toolchain=" + PREFIX,
]

_EXTRA_FLAGS = [
    # One instruction set shows all of a Highway file's code, in a third of the time.
    "-DHWY_COMPILE_ONLY_STATIC",
    # Warnings are the compiler's job.
    "-w",
    # Otherwise each file reports how many findings in system headers were dropped.
    "-fno-caret-diagnostics",
]

def _is_ours(file):
    return file.is_source and not file.owner.workspace_name

_PrecompiledInfo = provider("A precompiled header for the Clang that clang-tidy is from.", fields = ["file"])

def _flags(ctx, context, defines = []):
    # A precompiled header serves one release of Clang, at one level of optimisation.
    copts = [each for each in ctx.rule.attr.copts if not each.startswith(("-MMD", "--no-system-header-prefix", "-include-pch", "$(execpath", "-O"))]
    flags = compile_flags(ctx, copts, context, defines)[1]
    return flags + ([] if "--no-default-config" in flags else _NATIVE_FLAGS) + _EXTRA_FLAGS

def _precompile(ctx):
    context = context_of(ctx.rule.attr.deps)

    # Clang finds its own headers from where it really is.
    flags = _flags(ctx, context) + ["-canonical-prefixes"]
    inputs = depset([ctx.file._clang], transitive = [context.headers])
    return [_PrecompiledInfo(file = precompile(ctx, "_tidy/" + ctx.label.name, ctx.rule.attr.headers, ctx.file._clang.path, flags, inputs))]

def _including(ctx, name, files):
    unit = ctx.actions.declare_file("_tidy/{}/{}".format(ctx.label.name, name))
    ctx.actions.write(unit, includes(files))
    return unit

def _translation_units(ctx, is_thorough):
    sources = [file for file in ctx.rule.files.srcs if file.extension in ("cc", "cu")]
    units = [file for file in sources if _is_ours(file)]
    included = [file for file in getattr(ctx.rule.files, "textual_hdrs", []) if _is_ours(file) and file.extension in ("cc", "cu") and file not in sources]
    if "lint_batch" in ctx.rule.attr.tags:
        return [_including(ctx, "batch.cc", included)] if included and not is_thorough else [], included
    if not is_thorough or not included:
        return [] if "linted_in_batch" in ctx.rule.attr.tags else units + included, []

    # clang-tidy always reports on the main file. Included, generated code is filtered out.
    generated = [file for file in sources if not file.is_source]
    return units + included + [_including(ctx, file.basename, [file]) for file in generated], generated

def _clang_tidy(target, ctx):
    if ctx.rule.kind == "precompiled_header":
        return _precompile(ctx)
    if ctx.rule.kind not in ("cc_binary", "cc_library"):
        return []

    context = context_of([target] + getattr(ctx.rule.attr, "implementation_deps", []))
    flags = _flags(ctx, context, [word for each in ctx.rule.attr.local_defines for word in ctx.tokenize(each)])
    checks = ["--checks=" + ctx.var["tidy_checks"]] if "tidy_checks" in ctx.var else []
    units, generated = _translation_units(ctx, is_thorough = bool(checks))
    precompiled = []
    for each in [] if checks else getattr(ctx.rule.attr, "additional_compiler_inputs", []):
        if _PrecompiledInfo in each:
            precompiled = [each[_PrecompiledInfo].file]
            flags += ["-include-pch", precompiled[0].path]
    stamps = []
    for unit in units:
        stamp = ctx.actions.declare_file("_tidy/{}/{}.passed".format(ctx.label.name, unit.short_path))
        ctx.actions.run_shell(
            command = '"${@:2}" && touch "$1"',
            arguments = [stamp.path, ctx.file._tool.path, "--quiet", "--config-file=" + ctx.file._config.path, unit.path] + checks + ["--"] + flags,
            inputs = depset([unit, ctx.file._config, ctx.file._tool] + generated + precompiled, transitive = [context.headers]),
            outputs = [stamp],
            mnemonic = "ClangTidy",
            progress_message = "Linting " + unit.short_path,
        )
        stamps.append(stamp)
    return [OutputGroupInfo(tidy = depset(stamps))]

clang_tidy = aspect(
    implementation = _clang_tidy,
    attr_aspects = ["additional_compiler_inputs"],
    attrs = {
        "_cc_toolchain": attr.label(default = "@bazel_tools//tools/cpp:current_cc_toolchain"),
        "_config": attr.label(default = "//:.clang-tidy", allow_single_file = True),
        "_clang": attr.label(default = "@tenon_linter//:clang", allow_single_file = True),
        "_tool": attr.label(default = "@tenon_linter//:clang-tidy", allow_single_file = True),
    },
    fragments = ["cpp"],
    toolchains = use_cpp_toolchain(),
)
