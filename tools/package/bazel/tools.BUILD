# The package of defs.bzl, which has the label that it has in Tenon's sources.
