"""clang-tidy as an aspect, so that Bazel lints a file again only when its inputs change.

Headers and textually included sources are linted as part of the files that include them.
`--define=tidy_checks=...` amends the list in .clang-tidy. It also does without the precompiled
standard headers, which save time but hide a missing #include.
"""

load("@bazel_tools//tools/cpp:toolchain_utils.bzl", "find_cpp_toolchain", "use_cpp_toolchain")
load("@toolchain//:paths.bzl", "PREFIX")
load(":precompiled_header.bzl", "PRECOMPILE_ATTRS", "precompile")

_EXTRA_FLAGS = [
    # clang-tidy has a prefix of its own, and takes the system's headers from the compiler's.
    "--config=" + PREFIX + "/bin/x86_64-conda-linux-gnu-clang.cfg",
    "--gcc-toolchain=" + PREFIX,
    # One instruction set shows all of a Highway file's code, in a third of the time.
    "-DHWY_COMPILE_ONLY_STATIC",
    # Warnings are the compiler's job.
    "-w",
    # Otherwise each file reports how many findings in system headers were dropped.
    "-fno-caret-diagnostics",
]

def _is_ours(file):
    return file.is_source and not file.owner.workspace_name

def _translation_units(ctx):
    sources = [file for file in ctx.rule.files.srcs if file.extension in ("cc", "cu")]
    units = [file for file in sources if _is_ours(file)]
    included = getattr(ctx.rule.files, "textual_hdrs", [])
    if any([_is_ours(file) and file not in sources for file in included]):
        # clang-tidy always reports on the main file. Included, generated code is filtered out.
        for source in [file for file in sources if not file.is_source]:
            wrapper = ctx.actions.declare_file("_tidy/{}/{}".format(ctx.label.name, source.basename))
            ctx.actions.write(wrapper, '#include "{}"\n'.format(source.path))
            units.append(wrapper)
    return units, sources

def _compile_command(ctx, copts, local_defines = [], context = cc_common.create_compilation_context()):
    toolchain = find_cpp_toolchain(ctx)
    features = cc_common.configure_features(ctx = ctx, cc_toolchain = toolchain)
    variables = cc_common.create_compile_variables(
        cc_toolchain = toolchain,
        feature_configuration = features,
        user_compile_flags = ctx.fragments.cpp.copts + ctx.fragments.cpp.cxxopts + copts,
        include_directories = context.includes,
        quote_include_directories = context.quote_includes,
        system_include_directories = context.system_includes,
        preprocessor_defines = depset(local_defines, transitive = [context.defines]),
    )
    return cc_common.get_memory_inefficient_command_line(
        feature_configuration = features,
        action_name = "c++-compile",
        variables = variables,
    ) + _EXTRA_FLAGS

def _tidy_precompiled_header(ctx):
    # Clang finds its own headers from where it really is.
    flags = _compile_command(ctx, ctx.attr.copts) + ["-canonical-prefixes"]
    return precompile(ctx, ctx.file._clang.path, flags, [ctx.file._clang])

tidy_precompiled_header = rule(
    implementation = _tidy_precompiled_header,
    doc = "As precompiled_header, by the release of Clang that clang-tidy is from.",
    attrs = PRECOMPILE_ATTRS | {"_clang": attr.label(default = "@tenon_linter//:clang", allow_single_file = True)},
    fragments = ["cpp"],
    toolchains = use_cpp_toolchain(),
)

def _clang_tidy(target, ctx):
    if ctx.rule.kind not in ("cc_binary", "cc_library", "cc_test"):
        return []
    context = cc_common.merge_compilation_contexts(compilation_contexts = [
        each[CcInfo].compilation_context
        for each in [target] + getattr(ctx.rule.attr, "implementation_deps", [])
    ])

    # A precompiled header serves one release of Clang, at one level of optimisation.
    copts = [each for each in ctx.rule.attr.copts if not each.startswith(("-include-pch", "$(execpath", "-O"))]
    local_defines = [word for each in ctx.rule.attr.local_defines for word in ctx.tokenize(each)]
    flags = _compile_command(ctx, copts, local_defines, context)
    units, sources = _translation_units(ctx)
    generated = [file for file in sources if not file.is_source]
    checks = ["--checks=" + ctx.var["tidy_checks"]] if "tidy_checks" in ctx.var else []
    precompiled = []
    if "-include-pch" in ctx.rule.attr.copts and not checks:
        precompiled = [ctx.file._standard_headers]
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
    attrs = {
        "_cc_toolchain": attr.label(default = "@bazel_tools//tools/cpp:current_cc_toolchain"),
        "_config": attr.label(default = "//:.clang-tidy", allow_single_file = True),
        "_standard_headers": attr.label(default = "//tools/build:tidy_standard_headers", allow_single_file = True),
        "_tool": attr.label(default = "@tenon_linter//:clang-tidy", allow_single_file = True),
    },
    fragments = ["cpp"],
    toolchains = use_cpp_toolchain(),
)
