"""C++ rules with Tenon's language level and warnings."""

load("@rules_cc//cc:defs.bzl", _cc_binary = "cc_binary", _cc_library = "cc_library", _cc_test = "cc_test")
load(":configurations.bzl", "not_minimal_on_arm")
load(":precompiled_header.bzl", "precompiled_header")

def if_aarch64(then, otherwise = []):
    return select({Label("@platforms//cpu:aarch64"): then, "//conditions:default": otherwise})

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
] + if_aarch64(["-fsigned-char"])

_COLD_COPTS = ["-Oz"]

_MINIMAL = Label("//tools/toolchain:minimal")

def if_minimal(then, otherwise = []):
    return select({_MINIMAL: then, "//conditions:default": otherwise})

def if_wasm(then, otherwise = []):
    return select({Label("@platforms//cpu:wasm32"): then, "//conditions:default": otherwise})

# Only a failed allocation unwinds: see runtime/base/allocation_failure.h.
_LEAN_COPTS = _COPTS + ["-fno-rtti"] + if_minimal(["-fno-exceptions", "-DTENON_MINIMAL"])

# Test code gains little from the optimiser, and compiles in half the time without.
TEST_COPTS = ["-O0", "-U_FORTIFY_SOURCE"]

_STANDARD_HEADERS = [
    "algorithm",
    "array",
    "bit",
    "cmath",
    "cstring",
    "limits",
    "memory",
    "numeric",
    "optional",
    "span",
    "string",
    "string_view",
    "variant",
    "vector",
]

def precompiled_headers(name, headers = [], exceptions = False, copts = [], **kwargs):
    """What a `cc_library` names as `precompiled`: the common standard headers, and then `headers`.

    Args:
      name: The target's name.
      headers: As an #include names them. An edit of one rebuilds every user.
      exceptions: As in its users.
      copts: More options of its users.
      **kwargs: Other attributes of precompiled_header, such as `deps`.
    """
    common = kwargs | {"headers": _STANDARD_HEADERS + headers, "tags": ["manual"]}
    copts = (_COPTS if exceptions else _LEAN_COPTS) + copts
    precompiled_header(name = name, copts = copts, **common)
    precompiled_header(name = name + "_cold", copts = copts + _COLD_COPTS, **common)

# Bazel makes a folder of `includes` a system one, and -MMD would then hide an edit of its headers.
# Each such header of Tenon's must start with one of these.
_OWN_INCLUDES = ["cuda_runtime.h", "tenon/"]

def _include(header):
    # -MMD overrules Bazel's own -MD: see precompiled_header.bzl.
    own = ["--no-system-header-prefix=" + each for each in _OWN_INCLUDES]
    return ["-MMD", "-Wno-unused-command-line-argument", "-include-pch", "$(execpath {})".format(header)] + own

def _is_in_tenon():
    return native.repository_name() == "@" + Label(":cc.bzl").workspace_name

def _copts(exceptions, extra):
    # Warnings stop Tenon's own build, never that of a workspace that uses it.
    strict = ["-Werror"] if _is_in_tenon() and native.repository_name() == "@" else []
    return (_COPTS if exceptions else _LEAN_COPTS) + strict + extra

def cc_library(name, cold = False, lto = False, exceptions = False, copts = [], code_copts = [], precompiled = None, additional_compiler_inputs = [], **kwargs):
    """A library.

    Args:
      name: The target's name.
      cold: Says that runs spend no time here, so that --config=minimal compiles it for size.
      lto: Has --config=minimal optimise it at link time too. That is for what every program
        holds: it slows each link, and the size report cannot tell such libraries apart.
      exceptions: Turns on RTTI, and exceptions in every configuration, for code that calls a library which needs them.
      copts: More options. With any, no precompiled headers are used.
      code_copts: More options, which leave the headers as they are, and so still use those.
      precompiled: A target of `precompiled_headers`. By default, the standard headers. Another
        repository uses none, since its own `includes` are not known.
      additional_compiler_inputs: As in the native rule.
      **kwargs: The native rule's other attributes.
    """
    if not copts and _is_in_tenon():
        usual = precompiled or Label(":exception_headers" if exceptions else ":standard_headers")
        minimal = str(usual) + "_cold" if cold else usual
        copts = if_minimal(_include(minimal), _include(usual))
        additional_compiler_inputs += if_minimal([minimal], [usual])
    _cc_library(
        name = name,
        copts = _copts(exceptions, copts) + code_copts + if_minimal((_COLD_COPTS if cold else []) + (["-flto"] if lto else [])),
        additional_compiler_inputs = additional_compiler_inputs,
        # WebAssembly has no shared libraries to build beside the static one.
        **({"linkstatic": if_wasm(True, False)} | kwargs)
    )

def _cc_bundle(ctx):
    return [
        DefaultInfo(
            files = depset(ctx.files.files, transitive = [each.files for each in ctx.attr.deps]),
            runfiles = ctx.runfiles().merge_all([each.default_runfiles for each in ctx.attr.deps]),
        ),
        cc_common.merge_cc_infos(direct_cc_infos = [each[CcInfo] for each in ctx.attr.deps]),
    ]

_FILES = attr.label_list(allow_files = True, doc = "More that building it makes.")

cc_bundle = rule(
    implementation = _cc_bundle,
    doc = "Several libraries as one, whose users may include the headers of all.",
    attrs = {"deps": attr.label_list(providers = [CcInfo]), "files": _FILES},
)

whole_engine = rule(
    implementation = _cc_bundle,
    doc = "As cc_bundle, for the engine as it ships: not minimal, though --config=aarch64 is.",
    attrs = {"deps": attr.label_list(providers = [CcInfo], cfg = not_minimal_on_arm), "files": _FILES},
)

def cc_binary(name, exceptions = False, copts = [], **kwargs):
    _cc_binary(name = name, copts = _copts(exceptions, copts), **kwargs)

def cc_test(name, srcs, deps = [], optimized = False, size = "medium", **kwargs):
    """A GoogleTest binary. `optimized` is for a test whose own loops take long."""
    shared = {key: kwargs[key] for key in ("tags", "target_compatible_with") if key in kwargs}

    # Only a library takes a precompiled header.
    cc_library(
        name = name + "_lib",
        testonly = True,
        srcs = srcs,
        code_copts = [] if optimized else TEST_COPTS,
        precompiled = None if optimized else Label(":test_headers"),
        visibility = ["//visibility:private"],
        deps = deps + [Label("@toolchain//:gtest")],
        alwayslink = True,
        **shared
    )
    _cc_test(name = name, size = size, deps = [name + "_lib"], **kwargs)

def cc_benchmark(name, deps = [], **kwargs):
    """A Google Benchmark binary."""
    cc_binary(name = name, testonly = True, deps = deps + [Label("@toolchain//:benchmark")], **kwargs)
