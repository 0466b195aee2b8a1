workspace(name = "tenon")

load("//tools/toolchain:repository.bzl", "toolchain_repository")

local_repository(
    name = "rules_cc",
    path = "tools/toolchain/rules_cc",
)

toolchain_repository(name = "toolchain")
