"""Static libraries for other compilers and linkers, from all that some targets depend on."""

load("@bazel_tools//tools/cpp:toolchain_utils.bzl", "find_cpp_toolchain", "use_cpp_toolchain")
load("//tools/build:configurations.bzl", "minimal")

_DepsInfo = provider("A target's direct dependencies.", fields = ["deps"])

def _direct_deps_impl(_target, ctx):
    return [_DepsInfo(deps = ctx.rule.attr.deps)]

_direct_deps = aspect(implementation = _direct_deps_impl)

def _deps_of(ctx):
    deps = [each for each in ctx.attr.target[_DepsInfo].deps if each.label not in [other.label for other in ctx.attr.but]]
    return [cc_common.merge_cc_infos(direct_cc_infos = [each[CcInfo] for each in deps])]

deps_of = rule(
    implementation = _deps_of,
    doc = "What `target` depends on, as one library. It does not build `target`.",
    attrs = {
        "but": attr.label_list(doc = "Dependencies to leave out."),
        "target": attr.label(aspects = [_direct_deps]),
    },
)

def _linker_inputs(targets):
    return depset(transitive = [each[CcInfo].linking_context.linker_inputs for each in targets]).to_list()

def _objects(inputs, only_alwayslink = False):
    return [
        file
        for each in inputs
        for library in each.libraries
        for file in library.pic_objects
        if library.alwayslink or not only_alwayslink
    ]

def _code_generation_flags(ctx):
    """The toolchain's options for what is compiled at link time, and for its target."""
    toolchain = find_cpp_toolchain(ctx)
    configuration = cc_common.configure_features(ctx = ctx, cc_toolchain = toolchain)
    flags = cc_common.get_memory_inefficient_command_line(
        feature_configuration = configuration,
        action_name = "c++-link-executable",
        variables = cc_common.create_link_variables(cc_toolchain = toolchain, feature_configuration = configuration),
    )
    return [flag for flag in flags if flag.startswith(("-Wl,-mllvm", "--target=", "--gcc-toolchain="))]

def _write_libraries(ctx, kind, names, members, whole, archives = []):
    libraries = [ctx.actions.declare_file("{}/{}".format(ctx.label.name, name)) for name in names]
    arguments = ctx.actions.args().add(kind).add_all(libraries)
    arguments.add_all("--members", members).add_all("--whole", whole).add_all("--archives", archives)
    arguments.add_all(_code_generation_flags(ctx), format_each = "--flag=%s")
    arguments.use_param_file("@%s", use_always = True).set_param_file_format("multiline")
    ctx.actions.run(
        executable = ctx.executable._tool,
        arguments = [arguments],
        inputs = members + whole,
        outputs = libraries,
        mnemonic = "TenonStaticLibrary",
    )
    return [DefaultInfo(files = depset(libraries))]

def _library_rule(implementation, doc, attrs = {}):
    return rule(
        implementation = implementation,
        doc = doc,
        attrs = attrs | {
            "deps": attr.label_list(providers = [CcInfo]),
            "_cc_toolchain": attr.label(default = "@bazel_tools//tools/cpp:current_cc_toolchain"),
            "_tool": attr.label(default = ":static_library", cfg = "exec", executable = True),
        },
        fragments = ["cpp"],
        toolchains = use_cpp_toolchain(),
    )

def _sealed_library(ctx):
    inputs = _linker_inputs(ctx.attr.deps)
    whole = _objects(inputs, only_alwayslink = True)
    members = [file for file in _objects(inputs) if file not in whole]
    archives = [flag for each in inputs for flag in each.user_link_flags if flag.endswith(".a")]
    return _write_libraries(ctx, "sealed", ["libtenon.a"], members, whole, archives)

sealed_library = _library_rule(
    _sealed_library,
    "libtenon.a holds `deps` and its own C++ library, and shows a linker only the C API.",
)

def _kernel_libraries(ctx):
    inputs = _linker_inputs(ctx.attr.deps)
    if _objects(inputs, only_alwayslink = True):
        fail("a static library cannot link these always:", _objects(inputs, only_alwayslink = True))
    members = _objects(inputs)
    runner = [file for file in _objects(_linker_inputs(ctx.attr.runner)) if file not in members]
    return _write_libraries(ctx, "kernels", ["libtenon_kernels.a", "libtenon_runner.a"], members, runner)

kernel_libraries = _library_rule(
    _kernel_libraries,
    "libtenon_kernels.a holds `deps` object by object, so that a linker takes only those that a model names.",
    {"runner": attr.label_list(providers = [CcInfo], doc = "What libtenon_runner.a adds, as one object.")},
)

def _included_headers(ctx):
    contexts = [each[CcInfo].compilation_context for each in ctx.attr.deps]
    available = depset(transitive = [each.headers for each in contexts])
    folder = ctx.actions.declare_directory(ctx.label.name)
    arguments = ctx.actions.args().add(folder.path).add(ctx.bin_dir.path)
    arguments.add_all([file.short_path for each in contexts for file in each.direct_public_headers])
    ctx.actions.run(
        executable = ctx.executable._tool,
        arguments = [arguments],
        inputs = available,
        outputs = [folder],
        mnemonic = "TenonHeaders",
    )
    return [DefaultInfo(files = depset([folder]))]

included_headers = rule(
    implementation = _included_headers,
    doc = "A folder of the headers that a user of `deps` may include, and of all that those include.",
    attrs = {
        "deps": attr.label_list(providers = [CcInfo]),
        "_tool": attr.label(default = ":copy_headers", cfg = "exec", executable = True),
    },
)

def _minimal_files(ctx):
    return [DefaultInfo(files = depset(ctx.files.target))]

minimal_files = rule(
    implementation = _minimal_files,
    doc = "The files of `target` as --config=minimal builds them, with which it shares its objects.",
    attrs = {"target": attr.label(cfg = minimal)},
)
