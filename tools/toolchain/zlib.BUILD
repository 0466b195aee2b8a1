load("@rules_cc//cc:defs.bzl", "cc_library")
load("@tenon//tools/build:cc.bzl", "if_aarch64")
load("@tenon//tools/toolchain:stamp.bzl", "stamp")
load(":paths.bzl", "PREFIX")

package(default_visibility = ["//visibility:public"])

exports_files(["notices/zlib"])

cc_library(
    name = "zlib",
    hdrs = glob(["include/*.h"]),
    defines = [stamp(PREFIX)],
    includes = ["include"],
    linkopts = if_aarch64(
        [],
        [PREFIX + "/lib/libz.a"],
    ),
    deps = if_aarch64(["@tenon_aarch64_zlib//:zlib"]),
)
