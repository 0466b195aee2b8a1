"""A model, compiled ahead of time."""

load("//tools/build:cc.bzl", "cc_binary", "cc_library", "if_minimal", "if_wasm")
load("//tools/build:cuda.bzl", "ONLY_WITH_CUDA", "if_cuda")
load("//tools/build:python.bzl", "py_test")
load(":compiler.bzl", "bundled", "compiled_sources", "compiler_for")
load(":size_report.bzl", "size_report")
load(":wasm.bzl", "wasm_model")

def _rootpath(label):
    return "$(rootpath {})".format(label)

def _model_test(name, model, dims, data, test_inputs, compiler, allow_newer_opsets, **kwargs):
    native.filegroup(name = name + "_map", srcs = [name + "_run"], output_group = "linkmap", **kwargs)
    files = {
        "compiler": compiler,
        "kernels": name + ".kernels",
        "launcher": Label(":launcher"),
        "model": model,
    }
    plan = {key: _rootpath(label) for key, label in files.items()} | {
        "allow_newer_opsets": allow_newer_opsets,
        "dims": dims,
        "inputs": {key: _rootpath(label) for key, label in test_inputs.items()},
    }

    def env(**more):
        return {"TENON_MODEL_TEST": json.encode(plan | {key: _rootpath(label) for key, label in more.items()})}

    native_env = env(program = name + "_run", link_map = name + "_map")
    shared = depset([native.package_relative_label(each) for each in files.values() + test_inputs.values() + data])
    py_test(
        name = name + "_test",
        srcs = [Label(":model_test.py")],
        data = shared.to_list() + if_wasm([name + ".mjs", name + "_wasm"], [name + "_run", name + "_map"]),
        env = select({
            Label("//tools/toolchain:minimal_wasm"): env(program = name + ".mjs") | {"TENON_ISA": "sse2"},
            Label("//tools/toolchain:minimal"): native_env | {"TENON_ISA": "avx2"},
            "//conditions:default": native_env,
        }),
        deps = [Label(":link_map")],
        **{key: value for key, value in kwargs.items() if key != "testonly"}
    )

def tenon_model(name, model, dims = {}, weights = "embed", data = [], ops = [], test_inputs = {}, device = "cpu", cpu_fallback = False, allow_newer_opsets = False, **kwargs):
    """A model as a C++ library that holds only the kernels of its optimised graph.

    Makes `NAME`, the library, with the header NAME.h; `NAME_run`, a program; `NAME_test`, which
    holds that against the full engine; and `NAME_size`, a report of its bytes. With
    --config=wasm, `NAME_wasm` takes the place of the program: NAME.wasm, NAME.mjs and NAME.d.mts.

    Args:
      name: Also names the namespace, tenon::models::NAME.
      model: An .onnx file.
      dims: Fixes named dimensions, as in {"batch": 1}.
      weights: "embed", or "file" for NAME.weights beside the program.
      data: The model's external data.
      ops: Operators of your own, from `tenon_op`.
      test_inputs: For NAME_test, .npy files by input name. It makes up the others.
      device: "cpu", or "cuda", which needs --config=cuda and has no NAME_test.
      cpu_fallback: Lets nodes that have no CUDA kernel run on the CPU.
      allow_newer_opsets: Reads an opset that Tenon does not know as the newest that it does.
      **kwargs: Attributes that all rules have, such as `visibility`.
    """
    on_gpu = device == "cuda"
    if on_gpu:
        kwargs = kwargs | {"target_compatible_with": kwargs.get("target_compatible_with", []) + ONLY_WITH_CUDA}
    ops = bundled(name + "_own_ops", ops, **kwargs)
    compiler = compiler_for(name + "_compiler", ops, **kwargs)
    compiled_sources(
        name = name + "_sources",
        compiler = compiler,
        models = [model],
        data = data,
        dims = {key: str(size) for key, size in dims.items()},
        # A module's loader hands it the weights, wherever they are shipped.
        weights = if_wasm("file", weights),
        device = device,
        cpu_fallback = cpu_fallback,
        allow_newer_opsets = allow_newer_opsets,
        outs = [name + suffix for suffix in [".h", ".gen.cc", "_run.gen.cc", ".weights", ".kernels"]],
        **kwargs
    )
    embed = weights == "embed"

    # The linker keeps the kernels that the source names, and drops the rest.
    deps = ops + [Label("//ops:all_ops"), Label("//ops/cpu:optional_algorithms"), Label("//runtime/compiled")] + if_cuda([Label("//ops/cuda:gpu")] if on_gpu else [])
    wasm_model(name, weights, deps, **kwargs)
    cc_library(
        name = name,
        srcs = [name + ".gen.cc"],
        hdrs = [name + ".h"],
        cold = True,
        additional_compiler_inputs = [name + ".weights"] if embed else [],
        data = if_wasm([name + "_wasm"], [] if embed else [name + ".weights"]),
        deps = deps,
        **kwargs
    )
    cc_binary(
        name = name + "_run",
        srcs = [name + "_run.gen.cc"],
        # The libraries behind a user's operator may throw and catch.
        deps = [name, Label("//tools/runner")] + if_minimal([] if ops else [Label("//tools/runner:no_exceptions")]),
        **(kwargs | {"features": kwargs.get("features", []) + ["generate_linkmap"]})
    )
    size_report(name = name + "_size", program = name + "_run", kernels = name + ".kernels", **kwargs)
    if not on_gpu:
        _model_test(name, model, dims, data, test_inputs, compiler, allow_newer_opsets, **kwargs)
