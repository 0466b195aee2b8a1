"""The C API, through ctypes. It shares this process with onnx's protobuf."""

import ctypes as c

import numpy as np
import onnx
import pytest

import tenon

LIBRARY = c.CDLL("tools/package/libtenon.so")
FLOAT, INT64, STRING = 1, 7, 8
TENSOR, SEQUENCE, MAP = 1, 2, 3


class Refused(Exception):
    pass


def get(name, result, *arguments):
    function = getattr(LIBRARY, f"tenon_{name}")
    function.restype = result
    value = function(*(c.c_int64(each) if isinstance(each, int) else each for each in arguments))
    return c.c_void_p(value) if result is c.c_void_p else value


def call(name, *arguments):
    if error := get(name, c.c_void_p, *arguments):
        code, message = get("error_code", c.c_int, error), get("error_message", c.c_char_p, error)
        get("error_free", None, error)
        raise Refused(f"{code}: {message.decode()}")


def make(name, *arguments):
    handle = c.c_void_p(1)
    try:
        call(name, *arguments, c.byref(handle))
    except Refused:
        assert not handle
        raise
    return handle


def array_of(kind, items):
    return (kind * len(items))(*items)


def address(array):
    return c.c_void_p(array.ctypes.data)


def borrow(array):
    code = onnx.helper.np_dtype_to_tensor_dtype(array.dtype)
    shape = array_of(c.c_int64, array.shape)
    return make("tensor_borrow", code, shape, array.ndim, address(array), array.nbytes)


def strings(*texts):
    lengths = array_of(c.c_size_t, list(map(len, texts)))
    shape = array_of(c.c_int64, [len(texts)])
    return make("tensor_of_strings", shape, 1, array_of(c.c_char_p, texts), lengths, len(texts))


def read(value):
    if get("value_kind", c.c_int, value) != TENSOR:
        count = get("value_item_count", c.c_size_t, value)
        return [read(get("value_item", c.c_void_p, value, i)) for i in range(count)]
    code, size = get("tensor_element_type", c.c_int, value), get("tensor_size", c.c_size_t, value)
    if code == STRING:
        length = c.c_size_t()
        starts = (get("tensor_string", c.c_void_p, value, i, c.byref(length)) for i in range(size))
        return [c.string_at(start, length.value) for start in starts]
    dtype = onnx.helper.tensor_dtype_to_np_dtype(code)
    shape = get("tensor_shape", c.POINTER(c.c_int64), value)[
        : get("tensor_rank", c.c_size_t, value)
    ]
    data = c.string_at(get("tensor_data", c.c_void_p, value), size * dtype.itemsize)
    return np.frombuffer(data, dtype).reshape(shape).tolist()


def load(graph, options=None, opset=21):
    header = f'<ir_version: 10, opset_import: ["": {opset}, "ai.onnx.ml": 3]>'
    model = onnx.parser.parse_model(header + graph).SerializeToString()
    return make("session_load_bytes", model, len(model), options)


def run(session, buffers=None, **inputs):
    count = get("session_output_count", c.c_size_t, session)
    outputs = (c.c_void_p * count)()
    names = array_of(c.c_char_p, [name.encode() for name in inputs])
    given = [session, names, array_of(c.c_void_p, list(inputs.values())), len(inputs)]
    if buffers is None:
        call("session_run", *given, outputs, count)
    else:
        fields = [(0, 0) if each is None else (each.ctypes.data, each.nbytes) for each in buffers]
        call("session_run_into", *given, array_of(c.c_size_t, sum(fields, ())), outputs, count)
    handles = list(map(c.c_void_p, outputs))
    results = list(map(read, handles))
    for handle in handles:
        get("value_free", None, handle)
    return results


TWO_OUTPUTS = "g (float[n, 2] x) => (float[n, 2] y, float[n, 2] z) { y = Neg(x)  z = Add(x, x) }"


@pytest.fixture
def x():
    return np.float32([[1, -2], [3, 4]])


def test_the_version_is_the_python_package_s():
    assert get("version", c.c_char_p).decode() == tenon.__version__


def test_a_run(x):
    assert run(load(TWO_OUTPUTS), x=borrow(x)) == [(-x).tolist(), (2 * x).tolist()]


def test_a_run_for_some_outputs(x):
    session = load("g (float[n, 2] x) => (y, z) { y = Concat<axis = 0>(x, x)  z = Neg(x) }")
    given = [session, array_of(c.c_char_p, [b"x"]), array_of(c.c_void_p, [borrow(x)]), 1]
    outputs = (c.c_void_p * 1)()
    call("session_run_for", *given, array_of(c.c_char_p, [b"z"]), None, outputs, 1, None)
    assert read(c.c_void_p(outputs[0])) == (-x).tolist()
    get("value_free", None, c.c_void_p(outputs[0]))
    for name, message in ((b"w", 'no output "w"'), (None, "output name 0 is null")):
        with pytest.raises(Refused, match=message):
            call("session_run_for", *given, array_of(c.c_char_p, [name]), None, outputs, 1, None)


def test_what_a_session_says_of_its_values():
    session = load("""g (float[n, 2] x, optional(seq(int64[])) s, map(string, float) m)
                      => (float[n, 2] y) { y = Neg(x) }""")
    assert get("session_input_count", c.c_size_t, session) == 3
    x, s, m, none = (get("session_input", c.c_void_p, session, i) for i in range(4))
    facts = ["kind", "is_optional", "element_type", "key_type"]
    assert [[get(f"info_{fact}", c.c_int, each) for fact in facts] for each in (x, s, m, none)] == [
        [TENSOR, 0, FLOAT, 0],
        [SEQUENCE, 1, INT64, 0],
        [MAP, 0, FLOAT, STRING],
        [0, 0, 0, 0],
    ]
    assert [get("info_rank", c.c_int64, each) for each in (x, s)] == [2, -1]
    assert [get("info_dim", c.c_int64, x, axis) for axis in range(3)] == [-1, 2, 0]
    assert [get("info_dim_name", c.c_char_p, x, axis) for axis in range(3)] == [b"n", b"", None]
    assert get("info_name", c.c_char_p, get("session_output", c.c_void_p, session, 0)) == b"y"


def test_options(x):
    options = make("options_create")
    call("options_set_dim", options, b"n", 2)
    call("options_set_optimize", options, 0)
    call("options_add_output", options, b"inner")
    graph = "g (float[n, 2] x) => (float[n, 2] y) { inner = Neg(x)  y = Abs(inner) }"
    session = load(graph, options)
    assert run(session, x=borrow(x)) == [abs(x).tolist(), (-x).tolist()]
    with pytest.raises(Refused, match=r"expects float32\[2,2\]"):
        run(session, x=borrow(x[:1]))
    call("options_set_threads", options, -1)
    with pytest.raises(Refused, match="number of threads"):
        load(graph, options)


def test_a_newer_opset_needs_the_option(x):
    options = make("options_create")
    with pytest.raises(Refused, match=r"^2: .*opset 99.*allow_newer_opsets"):
        load(TWO_OUTPUTS, options, opset=99)
    call("options_set_allow_newer_opsets", options, 1)
    assert run(load(TWO_OUTPUTS, options, opset=99), x=borrow(x))[0] == (-x).tolist()


def test_strings_sequences_and_maps(x):
    session = load("g (string[n] a) => (string[n] b) { b = StringConcat(a, a) }")
    assert run(session, a=strings(b"a\0b", b"")) == [[b"a\0ba\0b", b""]]

    session = load("g (seq(float[]) s) => (seq(float[]) t) { t = SequenceErase(s) }")
    items = array_of(c.c_void_p, [borrow(x[0]), borrow(x)])
    assert run(session, s=make("sequence_create", items, 2)) == [[[1, -2]]]

    session = load("""g (map(string, float) m) => (float[1, 2] y) {
        y = ai.onnx.ml.DictVectorizer<string_vocabulary = ["b", "a"]>(m) }""")
    assert run(session, m=make("map_create", strings(b"a", b"b"), borrow(x[1]))) == [[[4, 3]]]


def test_outputs_land_in_buffers_and_leave_the_rest_alone(x):
    session = load(TWO_OUTPUTS)
    for _ in range(2):
        roomy = np.full(6, 9, np.float32)
        assert run(session, [roomy, None], x=borrow(x))[1] == (2 * x).tolist()
        assert roomy.tolist() == [-1, 2, -3, -4, 9, 9]
    run(session, x=borrow(np.zeros_like(x)))
    assert roomy.tolist() == [-1, 2, -3, -4, 9, 9]


def test_a_buffer_may_be_the_input(x):
    assert run(load(TWO_OUTPUTS), [x, None], x=borrow(x))[1] == [[2, -4], [6, 8]]
    assert x.tolist() == [[-1, 2], [-3, -4]]


@pytest.mark.parametrize(
    ("nodes", "expected"),
    [
        ("y = Identity(x)", [1, -2, 3, 4]),
        ("y = Constant<value_floats = [5.0, 6.0]>()", [5, 6, 0, 0]),
        ("a = Neg(x)  y = Flatten<axis = 0>(a)", [-1, 2, -3, -4]),
        ("y, i, j, k = Unique(x)", [-2, 1, 3, 4]),
    ],
)
def test_any_source_of_an_output_fills_its_buffer(x, nodes, expected):
    buffer = np.zeros(4, np.float32)
    run(load(f"g (float[2, 2] x) => (float[] y) {{ {nodes} }}"), [buffer], x=borrow(x))
    assert buffer.tolist() == expected


def test_bad_buffers_are_refused_and_the_session_goes_on(x):
    session, memory = load(TWO_OUTPUTS), np.zeros(8, np.float32)
    for buffers, why in [
        ([memory[:3], None], 'output "y": its buffer has 12 bytes'),
        ([memory[:5], memory[4:]], 'output "z": its buffer overlaps'),
        ([memory.view(np.uint8)[1:], None], "not aligned"),
    ]:
        with pytest.raises(Refused, match=why):
            run(session, buffers, x=borrow(x))
    assert not memory[3:].any()
    assert run(session, x=borrow(x))[0] == (-x).tolist()


@pytest.mark.parametrize("last", ["Abs(x)", "Unique(y)"])
def test_a_short_buffer_leaves_every_buffer_as_it_was(x, last):
    session = load(f"g (float[n, 2] x) => (y, z) {{ y = Neg(x)  z = {last} }}")
    y, z = np.zeros(4, np.float32), np.zeros(3, np.float32)
    with pytest.raises(Refused, match='output "z": its buffer has 12 bytes'):
        run(session, [y, z], x=borrow(x))
    assert not y.any()
    assert not z.any()


DATA = np.zeros(4, np.float32)
FOUR = array_of(c.c_int64, [4])


@pytest.mark.parametrize(
    ("name", "arguments", "why"),
    [
        ("session_load", [b"absent.onnx", None], "3: .*absent.onnx"),
        ("session_load", [None, None], "1: `path` is null"),
        ("session_load_bytes", [b"\xff\xff", 2, None], "1: "),
        ("tensor_borrow", [99, FOUR, 1, address(DATA), 16], "99 is not an element type"),
        ("tensor_borrow", [STRING, FOUR, 1, address(DATA), 64], "tenon_tensor_of_strings"),
        ("tensor_borrow", [FLOAT, FOUR, 1, address(DATA), 4], r"float32\[4\] takes 16 bytes"),
        ("tensor_borrow", [FLOAT, None, 1, address(DATA), 16], "`shape` is null"),
        ("tensor_borrow", [FLOAT, FOUR, 1, None, 16], "`data` is null"),
        ("tensor_borrow", [FLOAT, FOUR, 1, DATA.ctypes.data + 1, 16], "not aligned"),
        ("tensor_borrow", [FLOAT, array_of(c.c_int64, [-1]), 1, None, 0], "negative"),
        ("tensor_of_strings", [FOUR, 1, None, None, 0], "takes 4 strings"),
        ("sequence_create", [array_of(c.c_void_p, [None]), 1], "item 0 is null"),
        ("map_create", [None, None], "vectors of one length"),
    ],
)
def test_a_bad_argument_is_an_error(name, arguments, why):
    with pytest.raises(Refused, match=why):
        make(name, *arguments)


def test_a_bad_run_is_an_error(x):
    session = load(TWO_OUTPUTS)
    with pytest.raises(Refused, match='"x"'):
        run(session, x=None)
    with pytest.raises(Refused, match="got a sequence"):
        run(session, x=make("sequence_create", None, 0))
    with pytest.raises(Refused, match="`output_count` is 0"):
        call("session_run", session, None, None, 0, None, 0)
    with pytest.raises(Refused, match="`session` is null"):
        run(None)


def test_weight_cache(tmp_path):
    options = make("options_create")
    call("options_set_weight_cache", options, bytes(tmp_path))
    load("g (float[1] x) => (y) { y = Neg(x) }", options)
    assert len(list(tmp_path.glob("*.weights"))) == 1


def test_limits_and_cancelling():
    options = make("options_create")
    with pytest.raises(Refused, match="there is no limit"):
        call("options_set_limit", options, b"seconds", 1)
    call("options_set_limit", options, b"rank", 1)
    call("options_set_data_folder", options, b".")
    with pytest.raises(Refused, match="limit `rank` of 1"):
        load("g (float[1, 1] x) => (y) { y = Neg(x) }", options)

    session, canceller = (
        load("g () => (y) { y = Constant<value_int = 1>() }"),
        make("canceller_create"),
    )
    outputs = (c.c_void_p * 1)()
    call("session_run_until", session, None, None, 0, None, outputs, 1, canceller)
    assert read(c.c_void_p(outputs[0])) == 1
    get("canceller_cancel", None, canceller)
    with pytest.raises(Refused, match="6: the run was cancelled"):
        call("session_run_until", session, None, None, 0, None, outputs, 1, canceller)
    get("canceller_free", None, canceller)
