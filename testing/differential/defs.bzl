"""A differential test over some batches of random graphs."""

load("//testing/cases:defs.bzl", "case_test")
load("//tools:defs.bzl", "tenon_model")

def agreement_test(name, batches, batch, fewest, tags = [], **kwargs):
    """Runs the first `batches` times `batch` seeds.

    Args:
      name: The test's name.
      batches: How many models are compiled ahead of time.
      batch: The graphs in each.
      fewest: In how many graphs every rule of the passes must apply.
      tags: The test's tags.
      **kwargs: More attributes of the test.
    """
    models = ["{}_{}".format(name, i) for i in range(batches)]
    for i, model in enumerate(models):
        native.genrule(
            name = model + "_onnx",
            outs = [model + ".onnx"],
            cmd = "$(execpath :write_model) {} {} $@".format(i * batch, batch),
            tools = [":write_model"],
            tags = ["manual"],
        )
        tenon_model(name = model, model = model + ".onnx", tags = ["manual"])
    case_test(
        name = name,
        srcs = ["agreement_test.py"],
        data = [":count_rewrites", "//tools/deploy:launcher"] + [model + "_run" for model in models],
        env = {
            "BATCH": str(batch),
            "COUNT_REWRITES": "$(rootpath :count_rewrites)",
            "FEWEST": str(fewest),
            "LAUNCHER": "$(rootpath //tools/deploy:launcher)",
            "PROGRAMS": " ".join(["$(rootpath {}_run)".format(model) for model in models]),
        },
        tags = tags,
        deps = [":graphs"],
        **kwargs
    )
