"""The rules that Tenon's users load."""

load("//codegen:defs.bzl", _tenon_op = "tenon_op")
load("//tools/deploy:model.bzl", _tenon_model = "tenon_model")
load("//tools/deploy:runtime.bzl", _tenon_runtime = "tenon_runtime")

tenon_model = _tenon_model
tenon_op = _tenon_op
tenon_runtime = _tenon_runtime
