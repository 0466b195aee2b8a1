load("@rules_cc//cc:defs.bzl", "cc_library")
load("@tenon//tools/build:cc.bzl", "if_aarch64")
load("@tenon//tools/build:script.bzl", "script")
load("@tenon//tools/toolchain:stamp.bzl", "stamp")
load(":paths.bzl", "PREFIX")

package(default_visibility = ["//visibility:public"])

exports_files([
    "libtenon_re2.so",
    "notices/re2",
    "patchelf",
])

cc_library(
    name = "re2",
    hdrs = glob(["include/**"]),
    defines = [stamp(PREFIX)],
    includes = ["include"],
    linkopts = select({
        "@platforms//cpu:aarch64": [],
        # There is none for this, so there a model with RegexFullMatch does not link.
        "@platforms//cpu:wasm32": [],
        "//conditions:default": [
            "-L" + PREFIX + "/private/lib",
            "-Wl,--push-state,--as-needed,-ltenon_re2,--pop-state",
        ],
    }) + select({
        "@platforms//cpu:aarch64": [],
        "@tenon//tools/toolchain:minimal": [],
        "//conditions:default": ["-Wl,-rpath," + PREFIX + "/private/lib"],
    }),
    deps = if_aarch64(["@tenon_re2_source//:re2"]),
)

# A minimal program holds no path, not even that of this library.
script(
    name = "launcher",
    line = 'LD_LIBRARY_PATH="{}/private/lib" exec "$@"'.format(PREFIX),
)
