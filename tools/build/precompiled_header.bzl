"""Precompiles the standard headers that nearly every library includes.

Parsing them is three quarters of the time that an operator's file takes to compile.
"""

load("@bazel_tools//tools/cpp:toolchain_utils.bzl", "find_cpp_toolchain", "use_cpp_toolchain")

PRECOMPILE_ATTRS = {
    "copts": attr.string_list(doc = "Those of the libraries that will use it."),
    "headers": attr.string_list(doc = "System headers, by name."),
    "_cc_toolchain": attr.label(default = "@bazel_tools//tools/cpp:current_cc_toolchain"),
}

def precompile(ctx, compiler, flags, inputs):
    """Runs `compiler` for a rule with PRECOMPILE_ATTRS.

    Args:
      ctx: The rule's context.
      compiler: Its path.
      flags: Those of the files that will use the result.
      inputs: The compiler's files.

    Returns:
      The rule's providers.
    """
    output = ctx.actions.declare_file(ctx.label.name + ".pch")
    arguments = ctx.actions.args().add_all(flags).add_all(ctx.attr.headers, before_each = "-include")

    # With no main file and no times in it, the result is valid in any sandbox or cache.
    arguments.add_all(["-Xclang", "-fno-pch-timestamp", "-fpch-instantiate-templates"])
    arguments.add_all(["-c", "-x", "c++-header", "-", "-o", output])
    ctx.actions.run_shell(
        command = '"$@" </dev/null',
        arguments = [compiler, arguments],
        inputs = inputs,
        outputs = [output],
        mnemonic = "PrecompileHeader",
    )
    return [DefaultInfo(files = depset([output]))]

def _precompiled_header(ctx):
    toolchain = find_cpp_toolchain(ctx)
    features = cc_common.configure_features(ctx = ctx, cc_toolchain = toolchain)
    variables = cc_common.create_compile_variables(
        cc_toolchain = toolchain,
        feature_configuration = features,
        user_compile_flags = ctx.fragments.cpp.copts + ctx.fragments.cpp.cxxopts + ctx.attr.copts,
        use_pic = True,
    )
    compile = {"action_name": "c++-compile", "feature_configuration": features}
    flags = list(cc_common.get_memory_inefficient_command_line(variables = variables, **compile))

    # Clang insists on the language options of the libraries that will use it.
    requested = cc_common.configure_features(ctx = ctx, cc_toolchain = toolchain, requested_features = ctx.features)
    if cc_common.is_enabled(feature_configuration = requested, feature_name = "layering_check"):
        flags += ["-Xclang", "-fno-cxx-modules", "-fmodules-strict-decluse"]
    return precompile(ctx, cc_common.get_tool_for_action(**compile), flags, toolchain.all_files)

precompiled_header = rule(
    implementation = _precompiled_header,
    attrs = PRECOMPILE_ATTRS,
    fragments = ["cpp"],
    toolchains = use_cpp_toolchain(),
)
