"""Two of the zoo's models as a repository, which is filled when a target first needs one."""

def _zoo_repository(ctx):
    ctx.watch(Label(":models.py"))
    result = ctx.execute([ctx.path(Label(":fetch")), "--models", "minilm", "mobilenetv2"], timeout = 3600)
    if result.return_code:
        fail("cannot fetch the zoo:\n" + result.stderr)
    ctx.symlink(ctx.getenv("TENON_CACHE") + "/zoo", "models")
    ctx.file("BUILD.bazel", 'exports_files(glob(["models/minilm/model.onnx", "models/mobilenetv2/model.onnx"]))\n')

zoo_repository = repository_rule(implementation = _zoo_repository)
