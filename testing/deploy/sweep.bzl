"""Conformance cases, each built into programs of its own."""

load("//tools:defs.bzl", "tenon_model", "tenon_runtime")
load("//tools/build:python.bzl", "py_test")

def _target(case):
    return case.rpartition("/")[2].replace(":", "_")

def _test(name, cases, native_only, suffix, wasm_suffixes, **kwargs):
    """The first of `wasm_suffixes` names the program under --config=wasm, which needs the others."""

    def for_cpu(value_of):
        return select({
            "@platforms//cpu:wasm32": value_of(cases, wasm_suffixes),
            "//conditions:default": value_of(cases + native_only, [suffix]),
        })

    py_test(
        name = name,
        srcs = [name.partition("_")[2] + ".py"],
        data = for_cpu(lambda cases, suffixes: [_target(case) + each for case in cases for each in suffixes]) + ["//tools/deploy:launcher"],
        env = for_cpu(lambda cases, suffixes: {
            "LAUNCHER": "$(rootpath //tools/deploy:launcher)",
            "PROGRAMS": json.encode({case: "$(rootpath {})".format(_target(case) + suffixes[0]) for case in cases}),
        }),
        deps = [":sweep"],
        **kwargs
    )

def sweep(name, cases, native_only = [], **kwargs):
    """Makes NAME_model_sweep_test and NAME_runtime_sweep_test.

    Args:
      name: One word.
      cases: As in sweep_cases.bzl.
      native_only: More cases, which WebAssembly cannot run.
      **kwargs: Attributes of the tests.
    """
    common = {"tags": ["manual"], "testonly": True}
    for case in cases + native_only:
        target = _target(case)
        native.genrule(
            name = target + "_onnx",
            outs = [target + ".onnx"],
            cmd = "$(execpath :write_model) {} $@".format(case),
            tools = [":write_model"],
            **common
        )
        tenon_model(name = target, model = target + ".onnx", **common)
        tenon_runtime(name = target + "_runtime", models = [target + ".onnx"], **common)
    _test(name + "_model_sweep_test", cases, native_only, "_run", [".mjs", "_wasm"], **kwargs)
    _test(name + "_runtime_sweep_test", cases, native_only, "_runtime_cli", ["_runtime_cli"], **kwargs)
