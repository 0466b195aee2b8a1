"""C++ rules with Tenon's language level and warnings."""

load("@rules_cc//cc:defs.bzl", _cc_binary = "cc_binary", _cc_library = "cc_library", _cc_test = "cc_test")

_COPTS = [
    "-std=c++20",
    "-Wall",
    "-Wextra",
    "-Wno-missing-field-initializers",
    "-Wno-unused-parameter",
    # Only an explicit MulAdd is fused, so results do not depend on what a build targets.
    "-ffp-contract=off",
    "-fno-math-errno",
    "-fvisibility=hidden",
]

COLD_COPTS = ["-Oz"]

_MINIMAL = Label("//tools/toolchain:minimal")

def if_minimal(then, otherwise = []):
    return select({_MINIMAL: then, "//conditions:default": otherwise})

# Only a failed allocation unwinds: see runtime/base/allocation_failure.h.
LEAN_COPTS = _COPTS + ["-fno-rtti"] + if_minimal(["-fno-exceptions"])

def _include(header):
    return ["-include-pch", "$(execpath {})".format(header)]

def _copts(exceptions, extra):
    # Warnings stop Tenon's own build, never that of a workspace that uses it.
    strict = ["-Werror"] if native.repository_name() == "@" and Label(":cc.bzl").workspace_name == "" else []
    return (_COPTS if exceptions else LEAN_COPTS) + strict + extra

def cc_library(name, cold = False, lto = False, exceptions = False, copts = [], code_copts = [], additional_compiler_inputs = [], **kwargs):
    """A library.

    Args:
      name: The target's name.
      cold: Says that runs spend no time here, so that --config=minimal compiles it for size.
      lto: Has --config=minimal optimise it at link time too. That is for what every program
        holds: it slows each link, and the size report cannot tell such libraries apart.
      exceptions: Turns on RTTI, and exceptions in every configuration, for code that calls a library which needs them.
      copts: More options. With any, the precompiled standard headers are not used.
      code_copts: More options, which leave the headers as they are, and so still use those.
      additional_compiler_inputs: As in the native rule.
      **kwargs: The native rule's other attributes.
    """
    if not exceptions and not copts:
        usual = Label(":standard_headers")
        minimal = Label(":cold_standard_headers") if cold else usual
        copts = if_minimal(_include(minimal), _include(usual))
        additional_compiler_inputs += if_minimal([minimal], [usual])
    _cc_library(
        name = name,
        copts = _copts(exceptions, copts) + code_copts + if_minimal((COLD_COPTS if cold else []) + (["-flto"] if lto else [])),
        additional_compiler_inputs = additional_compiler_inputs,
        **kwargs
    )

def _cc_bundle(ctx):
    return [
        DefaultInfo(
            files = depset(ctx.files.files, transitive = [each.files for each in ctx.attr.deps]),
            runfiles = ctx.runfiles().merge_all([each.default_runfiles for each in ctx.attr.deps]),
        ),
        cc_common.merge_cc_infos(direct_cc_infos = [each[CcInfo] for each in ctx.attr.deps]),
    ]

cc_bundle = rule(
    implementation = _cc_bundle,
    doc = "Several libraries as one, whose users may include the headers of all.",
    attrs = {
        "deps": attr.label_list(providers = [CcInfo]),
        "files": attr.label_list(allow_files = True, doc = "More that building it makes."),
    },
)

def cc_binary(name, exceptions = False, copts = [], **kwargs):
    _cc_binary(name = name, copts = _copts(exceptions, copts), **kwargs)

def cc_test(name, deps = [], copts = [], size = "medium", **kwargs):
    """A GoogleTest binary."""
    _cc_test(
        name = name,
        size = size,
        # Test code gains nothing from the optimiser, and compiles in half the time without.
        copts = _copts(False, ["-O0", "-U_FORTIFY_SOURCE"] + copts),
        deps = deps + [Label("@toolchain//:gtest")],
        **kwargs
    )

def cc_benchmark(name, deps = [], **kwargs):
    """A Google Benchmark binary."""
    cc_binary(name = name, testonly = True, deps = deps + [Label("@toolchain//:benchmark")], **kwargs)
