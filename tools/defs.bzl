"""The rules that Tenon's users load."""

load("//codegen:defs.bzl", _op_table = "op_table", _tenon_op = "tenon_op")

op_table = _op_table
tenon_op = _tenon_op
