load("@rules_cc//cc:defs.bzl", "cc_library")
load("@tenon//tools/toolchain:stamp.bzl", "stamp")
load(":paths.bzl", "PREFIX")

package(default_visibility = ["//visibility:public"])

exports_files([
    "g++",
    "nvcc",
])

# Static, so that a program starts on a machine that has no CUDA.
cc_library(
    name = "runtime",
    hdrs = glob([
        "include/*.h",
        "include/*.hpp",
        "include/crt/*",
        "include/nv/**",
    ]),
    includes = ["include"],
    linkopts = [
        PREFIX + "/targets/x86_64-linux/lib/libcudart_static.a",
        "-ldl",
        "-lrt",
        "-pthread",
    ],
)

cc_library(
    name = "cudnn_headers",
    hdrs = glob(["other_include/cudnn*.h"]),
    defines = [stamp(PREFIX)],
    includes = ["other_include"],
    deps = [":runtime"],
)

# For a test that opens the libraries.
cc_library(
    name = "prefix",
    defines = ['TENON_CUDA_PREFIX=\\"{}\\"'.format(PREFIX)],
)
