"""Rebuilds what includes a library's headers when another version takes their place."""

def stamp(prefix):
    """A macro for `defines`. The headers are the system's, which -MMD hides from Bazel.

    Args:
      prefix: A path whose last part differs between versions.
    """
    return "TENON_WITH_" + prefix.rpartition("/")[2].upper().replace("-", "_").replace(".", "_")
