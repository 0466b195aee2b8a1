"""Transitions between the configurations of tools/toolchain/bazelrc."""

_SUFFIX = "//command_line_option:platform_suffix"
_PLATFORMS = "//command_line_option:platforms"

def _is_for_arm(settings):
    return Label("//tools/toolchain:aarch64") in settings[_PLATFORMS]

_PLAIN = {
    "//command_line_option:copt": [],
    "//command_line_option:cxxopt": [],
    "//command_line_option:linkopt": [],
    _PLATFORMS: ["@local_config_platform//:host"],
    _SUFFIX: None,
}

def _for_this_machine(settings, _):
    return _PLAIN if settings[_SUFFIX] == "minimal" or _is_for_arm(settings) else settings

# Bazel's `exec` configuration would compile the whole engine once more. This one is that of
# the default build, whose files are there or in the cache.
for_this_machine = transition(implementation = _for_this_machine, inputs = _PLAIN.keys(), outputs = _PLAIN.keys())

def _minimal(_settings, _attributes):
    return {_SUFFIX: "minimal"}

minimal = transition(implementation = _minimal, inputs = [], outputs = [_SUFFIX])

def _not_minimal_on_arm(settings, _):
    return {_SUFFIX: None if _is_for_arm(settings) else settings[_SUFFIX]}

# Minimal code ends the process where an allocation fails, and loads a model more slowly.
not_minimal_on_arm = transition(implementation = _not_minimal_on_arm, inputs = [_PLATFORMS, _SUFFIX], outputs = [_SUFFIX])
