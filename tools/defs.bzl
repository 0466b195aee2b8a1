"""The rules that Tenon's users load."""

load("//codegen:defs.bzl", _tenon_op = "tenon_op")

tenon_op = _tenon_op
