workspace(name = "tenon")

load("//tools:workspace.bzl", "tenon_workspace")

tenon_workspace()
