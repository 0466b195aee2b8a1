workspace(name = "tenon")

load("//tools:workspace.bzl", "tenon_workspace")

tenon_workspace()

load("//testing/zoo:repository.bzl", "zoo_repository")

zoo_repository(name = "zoo")

load("//testing/conformance:repository.bzl", "suite_repository")

suite_repository(name = "onnx_suite")
