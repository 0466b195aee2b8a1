"""What the import accepts of files as exporters write them, and how it refuses the rest."""

import numpy as np
import onnx
import pytest

from testing.cases import Case, parse, tenon

X = np.float32([-1, 2])


def model(text, ir_version=10, opsets='"": 18', **feeds):
    header = f"<ir_version: {ir_version}, opset_import: [{opsets}]>"
    return Case({"parsed": onnx.parser.parse_model(header + text)}, feeds or {"x": X})


def body(nodes, **options):
    return model(f"g (float[2] x) => (float[2] y) {{ {nodes} }}", **options)


def test_nodes_out_of_order_are_sorted():
    body("y = Sub(b, a) b = Mul(a, x) a = Relu(x)").check(np.float32([0, 2]))


def test_the_domain_of_onnxruntime_needs_no_import():
    body("y = com.microsoft.QuickGelu<alpha = 0.0>(x)").check(X / 2)


def test_an_empty_auto_pad_is_not_set():
    graph = """g (float[1, 1, 2] x) => (y) {
        y = MaxPool<auto_pad = "", kernel_shape = [2], pads = [1, 0]>(x) }"""
    model(graph, x=X[None, None]).check(X[None, None])


def test_outputs_may_be_inputs_constants_and_repeats():
    case = model(
        """g (float[2] x, float[2] unused) => (float[2] x, float[1] w, float[2] y, float[2] y)
           <float[1] w = {3}> { y = Add(x, w) }""",
        x=X,
        unused=X,
    )
    case.check(X, np.float32([3]), X + 3, X + 3)


def test_names_may_hold_any_characters_and_differ_only_in_them():
    case = body("a = Relu(x) b = Neg(x) y = Sub(a, b)")
    first, second, last = case.model.graph.node
    first.output[0] = last.input[0] = '/a b:0 "é"\n%s'
    second.output[0] = last.input[1] = '/a_b.0 "é"\n%s'
    case.check(np.float32([-1, 4]))


def test_weights_share_a_file_beside_the_model_that_passes_4_gigabytes(tmp_path):
    case = body("p = Mul(x, w) y = Add(p, b)")
    with (tmp_path / "weights.bin").open("wb") as file:
        for name, offset, values in [("w", 0, [2, 3]), ("b", 2**32 + 4, [10, 20])]:
            file.seek(offset)  # The gap takes no room on the disk.
            file.write(np.float32(values).tobytes())
            tensor = case.model.graph.initializer.add(
                name=name, data_type=onnx.TensorProto.FLOAT, dims=[2]
            )
            tensor.data_location = onnx.TensorProto.EXTERNAL
            for key, value in {"location": "weights.bin", "offset": offset, "length": 8}.items():
                tensor.external_data.add(key=key, value=str(value))
    tenon("verify", case.lay_out(tmp_path, "parsed", [np.float32([8, 26])]))


WEIGHTS_AS_INPUTS = """g (float[2] w, float[2] x, float[2] b) => (float[2] y)
    <float[2] w = {2, 3}, float[2] b = {1, 1}> { p = Mul(x, w) y = Add(p, b) }"""


@pytest.mark.parametrize("ir_version", [3, 4])
def test_only_the_real_input_is_asked_for(ir_version):
    case = model(WEIGHTS_AS_INPUTS, ir_version, '"": 8')
    assert [each["name"] for each in case.inspect()["inputs"]] == ["x"]
    case.check(np.float32([-1, 7]))


def test_from_ir_version_4_an_initializer_is_a_default():
    model(WEIGHTS_AS_INPUTS, x=X, w=np.float32([0, 1])).check(np.float32([1, 3]))
    model(WEIGHTS_AS_INPUTS, 3, '"": 8', x=X, w=X).refused('no input "w"')


def test_stale_shapes_in_the_file_are_not_trusted():
    case = model("g (float[2] x) => (float[7] y) <float[5, 5] a> { a = Relu(x) y = Add(a, x) }")
    case.check(np.float32([-1, 4]))


def test_inputs_may_disagree_on_a_named_dimension():
    graph = "g (float[n] x, float[n] z) => (float[n] y) { y = Add(x, z) }"
    parse(graph, opset=18, x=np.float32([1]), z=X).check(X + 1)


FUNCTIONS = """
    <domain: "local", opset_import: ["": 18]>
    Leak <slope: float = 0.5> (v) => (r) { r = LeakyRelu<alpha: float = @slope>(v) }
    <domain: "local", opset_import: ["local": 1]>
    Twice <outer> (v) => (r) { t = local.Leak<slope: float = @outer>(v) r = local.Leak(t) }
    <domain: "local", opset_import: ["local": 1]>
    Forever (v) => (r) { r = local.Forever(v) }
"""


def calling(call):
    graph = f"g (float[2] x) => (float[2] y) {{ y = local.{call}(x) }}"
    return model(graph + FUNCTIONS, opsets='"": 18, "local": 1')


@pytest.mark.parametrize(
    ("call", "slope"),
    [("Leak", 0.5), ("Leak<slope = 4.0>", 4), ("Twice<outer = 3.0>", 1.5), ("Twice", 0.25)],
)
def test_functions_pass_attributes_on(call, slope):
    calling(call).check(np.float32([-slope, 2]))


def test_a_function_that_calls_itself_is_refused():
    calling("Forever").refused("past the limit `nesting` of 64")


@pytest.mark.parametrize(
    ("ir_version", "opsets"), [(99, '"": 18'), (10, '"": 18, "ai.onnx.ml": 99')]
)
def test_a_newer_stamp_that_no_node_depends_on_gives_one_warning(ir_version, opsets, tmp_path):
    case = body("a = Relu(x) y = Relu(a)", ir_version=ir_version, opsets=opsets)
    folder = case.lay_out(tmp_path, "parsed", [np.float32([0, 2])])
    assert tenon("verify", folder).stderr.count("warning: ") == 1


@pytest.mark.parametrize(
    ("opsets", "rest", "stamp"),
    [
        ('"": 99', "{ y = Relu(x) }", "uses opset 99"),
        ('"ai.onnx": 99', "{ y = Relu(x) }", "uses opset 99"),
        (
            '"": 18, "ai.onnx.ml": 99',
            "{ b = ai.onnx.ml.Binarizer(x) y = Add(b, b) }",
            "ai.onnx.ml opset 99",
        ),
        (
            '"": 18, "com.microsoft": 2',
            "{ g = com.microsoft.Gelu(x) r = Relu(g) y = Ceil(r) }",
            "com.microsoft opset 2",
        ),
        (
            '"": 18, "local": 7',
            '{ y = local.F(x) } <domain: "local", opset_import: ["": 99]>'
            "F (v) => (r) { r = Relu(v) }",
            "uses opset 99",
        ),
    ],
)
def test_a_newer_opset_loads_only_with_the_option(opsets, rest, stamp, tmp_path):
    case = model("g (float[2] x) => (float[2] y) " + rest, opsets=opsets)
    case.refused(rf"{stamp} \(Tenon knows up to \d+\).*--allow-newer-opsets")
    folder = case.lay_out(tmp_path, "parsed", [np.float32([0, 2])])
    assert tenon("verify", folder, "--allow-newer-opsets").stderr.count("warning: ") == 1
    for command in (["inspect"], ["compile", "--out", tmp_path]):
        assert stamp in tenon(*command, folder / "model.onnx", status=1).stderr
        tenon(*command, folder / "model.onnx", "--allow-newer-opsets")


def test_the_newest_opset_is_that_of_the_onnx_which_the_specs_are_held_to():
    newest = onnx.defs.onnx_opset_version()
    body("y = Relu(x)", opsets=f'"": {newest}').check(np.float32([0, 2]))
    body("y = Future(x)", opsets=f'"": {newest + 1}').refused(f"knows up to {newest}")


def test_under_a_newer_opset_an_unknown_attribute_is_still_refused(tmp_path):
    onnx.save(body("y = Relu<future = 1>(x)", opsets='"": 99').model, tmp_path / "model.onnx")
    error = tenon("inspect", tmp_path / "model.onnx", "--allow-newer-opsets", status=1).stderr
    assert "no attribute `future`" in error


@pytest.mark.parametrize(
    ("nodes", "message"),
    [
        ("y = Relu(nowhere)", 'nothing defines "nowhere"'),
        ("a = Relu(x)", 'output "y": nothing defines'),
        ("y = Relu(x) y = Tanh(x)", "defined twice"),
        ("a = Add(x, y) y = Relu(a)", "cycle"),
        ("y = Add(x)", "input `B` is missing"),
        ("y = Relu(x, x)", "2 inputs, but may have at most 1"),
        ("y, z = Relu(x)", "2 outputs, but may have at most 1"),
        ("y = LeakyRelu<alpha = 1>(x)", "attribute `alpha`: expected a float"),
        ("y = Cast(x)", "attribute `to` is missing"),
        ("y = Cast<to = 99>(x)", "99 is not an element type"),
        ("y = Softmax<axis = 1>(x)", r"\(Softmax, opset 18\).*axis 1"),
        ("i = Cast<to = 7>(x) y = Add(x, i)", "`B` is int64, but must have the type of `A`"),
        ("y = com.microsoft.nchwc.ReorderInput(x)", "one kind of machine; use the original model"),
        ("y = com.microsoft.BeamSearch(x)", "without the search"),
        ("y = com.microsoft.AttnLSTM(x)", "export the model with the standard's operators"),
        ("y = Gelu(x)", "first appears in opset 20"),
        ("a = Foo(x) b = other.Bar(a) y = Foo(b)", r"(?s)Foo \(opset 18, 2 nodes\).*other.Bar"),
    ],
)
def test_refusals(nodes, message):
    body(nodes).refused(message)
