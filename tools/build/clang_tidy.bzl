"""clang-tidy as an aspect, so that Bazel lints a file again only when its inputs change.

Headers and textually included sources are linted as part of the files that include them.
`--define=tidy_checks=...` amends the list in .clang-tidy.
"""

load("@bazel_tools//tools/cpp:toolchain_utils.bzl", "find_cpp_toolchain", "use_cpp_toolchain")
load("@toolchain//:paths.bzl", "PREFIX")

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

def _without_precompiled_header(copts):
    # It would hide a missing #include.
    return [each for each in copts if each != "-include-pch" and not each.startswith("$(execpath")]

def _compile_command(ctx, context):
    toolchain = find_cpp_toolchain(ctx)
    features = cc_common.configure_features(ctx = ctx, cc_toolchain = toolchain)
    local_defines = [word for each in ctx.rule.attr.local_defines for word in ctx.tokenize(each)]
    variables = cc_common.create_compile_variables(
        cc_toolchain = toolchain,
        feature_configuration = features,
        user_compile_flags = ctx.fragments.cpp.copts + ctx.fragments.cpp.cxxopts + _without_precompiled_header(ctx.rule.attr.copts),
        include_directories = context.includes,
        quote_include_directories = context.quote_includes,
        system_include_directories = context.system_includes,
        preprocessor_defines = depset(local_defines, transitive = [context.defines]),
    )
    return cc_common.get_memory_inefficient_command_line(
        feature_configuration = features,
        action_name = "c++-compile",
        variables = variables,
    )

def _clang_tidy(target, ctx):
    if ctx.rule.kind not in ("cc_binary", "cc_library", "cc_test"):
        return []
    context = cc_common.merge_compilation_contexts(compilation_contexts = [
        each[CcInfo].compilation_context
        for each in [target] + getattr(ctx.rule.attr, "implementation_deps", [])
    ])
    flags = _compile_command(ctx, context) + _EXTRA_FLAGS
    units, sources = _translation_units(ctx)
    generated = [file for file in sources if not file.is_source]
    checks = ["--checks=" + ctx.var["tidy_checks"]] if "tidy_checks" in ctx.var else []
    stamps = []
    for unit in units:
        stamp = ctx.actions.declare_file("_tidy/{}/{}.passed".format(ctx.label.name, unit.short_path))
        ctx.actions.run_shell(
            command = '"${@:2}" && touch "$1"',
            arguments = [stamp.path, ctx.file._tool.path, "--quiet", "--config-file=" + ctx.file._config.path, unit.path] + checks + ["--"] + flags,
            inputs = depset([unit, ctx.file._config, ctx.file._tool] + generated, transitive = [context.headers]),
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
        "_tool": attr.label(default = "@tenon_linter//:clang-tidy", allow_single_file = True),
    },
    fragments = ["cpp"],
    toolchains = use_cpp_toolchain(),
)
