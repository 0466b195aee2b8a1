"""Precompiles the headers that many files include.

Parsing them is most of the time that an operator's file takes to compile or to lint.
"""

load("@bazel_tools//tools/cpp:toolchain_utils.bzl", "find_cpp_toolchain", "use_cpp_toolchain")

def compile_flags(ctx, copts, context, defines = []):
    """The options with which Bazel would compile a file, less those that name it.

    Args:
      ctx: The context of a rule or an aspect that has the C++ toolchain.
      copts: The file's own options.
      context: A CompilationContext.
      defines: More macros.

    Returns:
      The compiler's path, and the options.
    """
    toolchain = find_cpp_toolchain(ctx)
    configuration = cc_common.configure_features(ctx = ctx, cc_toolchain = toolchain)
    variables = cc_common.create_compile_variables(
        cc_toolchain = toolchain,
        feature_configuration = configuration,
        user_compile_flags = ctx.fragments.cpp.copts + ctx.fragments.cpp.cxxopts + copts,
        include_directories = context.includes,
        quote_include_directories = context.quote_includes,
        system_include_directories = context.system_includes,
        preprocessor_defines = depset(defines, transitive = [context.defines]),
        use_pic = True,
    )
    compile = {"action_name": "c++-compile", "feature_configuration": configuration}
    flags = cc_common.get_memory_inefficient_command_line(variables = variables, **compile)
    return cc_common.get_tool_for_action(**compile), list(flags)

def context_of(targets):
    return cc_common.merge_compilation_contexts(compilation_contexts = [each[CcInfo].compilation_context for each in targets])

def precompile(ctx, name, headers, compiler, flags, inputs):
    """Makes NAME.pch.

    The headers count as the system's in it. That keeps clang-tidy out of them, and with -MMD it
    keeps their absolute paths out of the list of dependencies, where Bazel would refuse those.

    Args:
      ctx: The context of a rule or an aspect.
      name: The result's stem.
      headers: As an #include names them.
      compiler: Its path.
      flags: Those of the files that will use the result.
      inputs: A depset of the compiler's files and the headers.

    Returns:
      The file.
    """
    output = ctx.actions.declare_file(name + ".pch")
    source = "".join(["#include <{}>\n".format(each) for each in headers])
    arguments = ctx.actions.args().add_all(["-isystem" if each == "-iquote" else each for each in flags])

    # With no main file, no times and no sandbox's path in it, the result is valid in any other.
    arguments.add_all(["-Xclang", "-fno-pch-timestamp", "-c", "-x", "c++-header", "-", "-o", output])
    ctx.actions.run_shell(
        command = 'PWD=/proc/self/cwd "${@:2}" <<<"$1"',
        arguments = [source, compiler, arguments],
        inputs = inputs,
        outputs = [output],
        mnemonic = "PrecompileHeader",
    )
    return output

def _precompiled_header(ctx):
    context = context_of(ctx.attr.deps)
    compiler, flags = compile_flags(ctx, ctx.attr.copts, context)

    # Clang insists on the language options of the libraries that will use it.
    configuration = cc_common.configure_features(ctx = ctx, cc_toolchain = find_cpp_toolchain(ctx), requested_features = ctx.features)
    if cc_common.is_enabled(feature_configuration = configuration, feature_name = "layering_check"):
        flags += ["-Xclang", "-fno-cxx-modules", "-fmodules-strict-decluse"]
    flags.append("-fpch-instantiate-templates")
    inputs = depset(transitive = [find_cpp_toolchain(ctx).all_files, context.headers])
    return [DefaultInfo(files = depset([precompile(ctx, ctx.label.name, ctx.attr.headers, compiler, flags, inputs)]))]

precompiled_header = rule(
    implementation = _precompiled_header,
    attrs = {
        "copts": attr.string_list(doc = "Those of the libraries that will use it."),
        "deps": attr.label_list(providers = [CcInfo], doc = "What has the headers. Its users depend on these too."),
        "headers": attr.string_list(doc = "As an #include names them."),
        "_cc_toolchain": attr.label(default = "@bazel_tools//tools/cpp:current_cc_toolchain"),
    },
    fragments = ["cpp"],
    toolchains = use_cpp_toolchain(),
)
