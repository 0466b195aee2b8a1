load("@tenon//tools/build:script.bzl", "script")
load("@tenon//tools/toolchain:minimal.bzl", "minimal_toolchain")
load(":paths.bzl", "PREFIX")

minimal_toolchain(
    name = "minimal",
    architecture = "armv8-a",
    cpu = "aarch64",
    prefix = PREFIX,
)

script(
    name = "launcher",
    line = 'exec qemu-aarch64 -L "{}/aarch64-conda-linux-gnu/sysroot" "$@"'.format(PREFIX),
    visibility = ["//visibility:public"],
)
