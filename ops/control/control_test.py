"""If, Loop and Scan, and what the engine must get right about their bodies."""

import ml_dtypes
import numpy as np
import pytest
from onnx.parser import parse_graph

from testing.cases import constant, node, onnxruntime_outputs, optional, parse, sequence

X = np.arange(6, dtype=np.float32).reshape(2, 3)
CUBE = np.arange(24, dtype=np.float32).reshape(2, 3, 4)
YES, NO = np.array(True), np.array(False)


def floats(*values):
    return np.array(values, np.float32)


def branch(condition, then, otherwise, *, opset=16, x=X, **constants):
    """An If between two lists of nodes, which read `x` and define `a` and `b`."""
    graph = f"""g (bool c, float{list(x.shape)} x) => (y) {{
        y = If(c) <then_branch = t () => (a) {{ {then} }},
                   else_branch = e () => (b) {{ {otherwise} }}>
    }}"""
    return parse(graph, opset=opset, c=condition, x=x, **constants)


def loop(body, trips, condition, *state, opset=16, **options):
    graph = parse_graph(body)
    outputs = len(graph.output) - 1
    return node(
        "Loop", [trips, condition, *state], opset=opset, outputs=outputs, body=graph, **options
    )


def scan(body, inputs, *, opset=16, num_scan_inputs=1, **attributes):
    graph = parse_graph(body)
    attributes |= {"body": graph, "num_scan_inputs": num_scan_inputs}
    return node("Scan", inputs, opset=opset, outputs=len(graph.output), **attributes)


DOUBLING = "b (i, go, v) => (go, twice, v) { twice = Add(v, v) }"
THREE_TRIPS = """b (i, go) => (again, i) {
    one = Constant<value_int = 1>()
    again = LessOrEqual(i, one)
}"""
RUNNING_SUM = "b (sum, item) => (next, next) { next = Add(sum, item) }"
ECHO = "b (item) => (item) {}"


def test_branches_of_different_rank():
    for condition, expected in (YES, X), (NO, np.float32(15)):
        branch(condition, "a = Identity(x)", "b = ReduceSum<keepdims = 0>(x)").check(expected)


@pytest.mark.parametrize(
    ("unsuited", "constants"),
    [
        ("b = Squeeze(x, axes)", {"axes": constant([0])}),
        ("b = MatMul(x, w)", {"w": constant(X)}),
        ("b = MatMul(x, w)", {"w": constant(1, np.float32)}),
        ("b = Gemm(x, w)", {"w": constant(CUBE)}),
        ("b = Conv(x, w)", {"w": constant(CUBE)}),
        ("b = Conv(x, w)", {"w": constant(floats(1))}),
        ("b = MaxPool<kernel_shape = [2, 2]>(x)", {}),
        ("b = Transpose<perm = [0, 2, 1]>(x)", {}),
        ("b = Softmax<axis = 3>(x)", {}),
        ("b = Gather(w, at)", {"w": constant(X), "at": constant(7)}),
    ],
)
def test_branch_that_does_not_suit_the_shapes_fails_only_if_it_runs(unsuited, constants):
    branch(YES, "a = Identity(x)", unsuited, **constants).check(X)
    branch(NO, "a = Identity(x)", unsuited, **constants).refused('node "b"')


def test_extent_in_a_branch_that_does_not_run_proves_nothing():
    graph = """g (bool c, float[n] x) => (y, size) {
        y = If(c) <
            then_branch = t () => (a) { n = Shape(x) k = Sub(n, five) a = ConstantOfShape(k) },
            else_branch = e () => (x) {}
        >
        head = Slice(x, zero, five)
        size = Shape(head)
    }"""
    x = floats(1, 2, 3)
    parse(graph, opset=16, c=NO, x=x, five=constant([5]), zero=constant([0])).check(
        x, np.array([3])
    )


def test_one_branch_may_be_optional():
    branch(YES, "a = Identity(x)", "b = Optional(x)").check(optional(X))


def test_refused_branches():
    keep = "a = Identity(x)"
    branch(YES, keep, "b = Shape(x)").refused("float32 in one branch and int64 in the other")
    branch(YES, keep, "b = Identity(nowhere)").refused('nothing defines "nowhere"')
    one, two = parse_graph("t () => (x0) {}"), parse_graph("e () => (x0, x0) {}")
    node("If", [YES], opset=16, then_branch=one, else_branch=two).refused("2 outputs, but needs 1")
    pair = np.array([True, True])
    node("If", [pair], opset=16, then_branch=one, else_branch=one).refused("one element")


def test_error_deep_inside_is_found_once():
    nodes = "a0 = Identity(nowhere)"
    for depth in range(1, 29):
        nodes = f"""a{depth} = If(c) <
            then_branch = t () => (a{depth - 1}) {{ {nodes} }}, else_branch = e () => (x) {{}}>"""
    branch(YES, f"{nodes} a = Identity(a28)", "b = Identity(x)").refused("nothing defines")


def test_bfloat16_needs_opset_16():
    x = X.astype(ml_dtypes.bfloat16)
    graph = """g (bool c, bfloat16[2,3] x) => (y) {
        y = If(c) <then_branch = t () => (a) { a = Identity(x) },
                   else_branch = e () => (b) { b = Transpose(x) }>
    }"""
    for case, expected in [
        (lambda opset: parse(graph, opset=opset, c=NO, x=x), [x.T]),
        (
            lambda opset: loop(DOUBLING, 2, YES, x, opset=opset),
            [x + x + x + x, np.stack([x, x + x])],
        ),
        (lambda opset: scan(ECHO, [x], opset=opset), [x]),
    ]:
        case(16).check(*expected)
        case(15).refused("cannot be bfloat16; opset 16 allows it")


@pytest.mark.parametrize(
    ("trips", "condition", "made"),
    [
        (5, YES, 3),
        (2, YES, 2),
        (None, YES, 3),
        (np.iinfo(np.int64).max, YES, 3),
        ([2], [True], 2),
        (5, NO, 0),
        (0, YES, 0),
        (-1, None, 0),
        (2, None, 2),
        (5, None, 3),
        (constant(5), None, 3),
        (None, None, 3),
    ],
)
def test_what_ends_a_loop(trips, condition, made):
    loop(THREE_TRIPS, trips, condition).check(np.arange(made))


@pytest.mark.parametrize(
    ("start", "again", "made", "is_known"),
    [
        ('""', "Less(i, two)", 3, False),
        ('""', "Identity(no)", 1, False),
        ('""', "Identity(yes)", 5, True),
        ("yes", "Identity(yes)", 5, True),
        ("no", "Identity(yes)", 0, False),
    ],
)
def test_length_of_what_a_loop_stacks(start, again, made, is_known):
    graph = f"""g () => (size) {{
        stack = Loop(five, {start}) <body = b (i, go) => (again, i) {{ again = {again} }}>
        size = Shape(stack)
    }}"""
    values = {"five": 5, "two": 2, "yes": True, "no": False}
    case = parse(graph, opset=16, **{name: constant(each) for name, each in values.items()})
    case.check(np.array([made]))
    assert not is_known or case.optimized_ops() == []


def test_loop_of_no_trips_keeps_the_state_and_the_shape_of_what_it_stacks():
    loop(DOUBLING, 0, YES, X).check(X, np.zeros((0, 2, 3), np.float32))
    body = "b (i, go, v) => (go, v, product) { t = Transpose(x2) product = MatMul(v, t) }"
    loop(body, 3, NO, X).check(X, np.zeros((0, 2, 2), np.float32))


def test_loop_of_no_trips_follows_shape_arithmetic():
    body = """b (i, go, v) => (go, v, reshaped) {
        shape = Shape(v)
        zero = Constant<value_int = 0>()
        axes = Constant<value_ints = [0]>()
        rest = Constant<value_ints = [-1]>()
        first = Gather(shape, zero)
        columns = Unsqueeze(first, axes)
        target = Concat<axis = 0>(rest, columns)
        reshaped = Reshape(v, target)
    }"""
    loop(body, 0, None, CUBE).check(CUBE, np.zeros((0, 12, 2), np.float32))


def test_state_that_grows():
    body = """b (i, go, v) => (go, longer, size) {
        longer = Concat<axis = 0>(v, v)
        size = Shape(v)
    }"""
    loop(body, 3, None, X).check(np.tile(X, (8, 1)), np.array([[2, 3], [4, 3], [8, 3]]))


def test_state_that_changes_rank():
    body = """b (i, go, v) => (go, deeper) {
        axes = Constant<value_ints = [0]>()
        deeper = Unsqueeze(v, axes)
    }"""
    loop(body, 3, None, X).check(X[None, None, None])


def test_shape_that_takes_several_trips_to_reach_a_value():
    body = """b (i, go, p, q, r) => (go, q, r, longer, size) {
        longer = Concat<axis = 0>(r, r)
        size = Shape(p)
    }"""
    case = loop(body, 5, YES, floats(1), floats(2), floats(3))
    case.check(
        *(np.full(n, 3, np.float32) for n in (8, 16, 32)), np.array([[1], [1], [1], [2], [4]])
    )


def test_shape_of_steady_state_is_known_at_load():
    graph = f"""g (int64 n, float[2,3] x) => (size) {{
        last, seen = Loop(n, "", x) <body = {DOUBLING}>
        size = Shape(last)
    }}"""
    assert parse(graph, opset=16, n=np.array(2), x=X).optimized_ops() == []


def test_counter_and_condition_declared_as_vectors():
    body = "b (int64[1] i, bool[1] go) => (go, i, go) {}"
    loop(body, 2, YES).check(np.array([[0], [1]]), np.array([[True], [True]]))


def test_each_trip_draws_new_random_numbers():
    graph = """g () => (differ) {
        draws = Loop(two, "") <body = b (i, go) => (go, r) { r = RandomUniform<shape = [16]>() }>
        first, second = Split(draws)
        gap = Sub(first, second)
        distance = ReduceL1<keepdims = 0>(gap)
        differ = Cast<to = 9>(distance)
    }"""
    case = parse(graph, opset=16, two=constant(2))
    case.check(YES)
    assert "Loop" in case.optimized_ops()


def test_many_trips():
    loop("b (i, go) => (go, i) {}", 200_000, None).check(np.arange(200_000))


def test_sequence_as_state():
    body = "b (i, go, items) => (go, more) { more = SequenceInsert(items, i) }"
    loop(body, 3, None, sequence([], np.int64)).check([np.array(i) for i in range(3)])


def test_optional_as_state():
    body = (
        "b (i, go, held) => (go, next, had) { had = OptionalHasElement(held) next = Optional(i) }"
    )
    nothing = optional(np.array(0), present=False)
    loop(body, 3, None, nothing).check(optional(np.array(2)), np.array([False, True, True]))
    loop(body, 0, None, nothing).check(nothing, np.zeros(0, bool))
    loop("b (i, go, held) => (go, i) {}", 0, None, nothing).refused("empty optional")


def test_captures_from_every_level():
    graph = """g (float[3] x, float[3] step) => (y) {
        doubled = Add(step, step)
        y = Loop(three, yes, x) <body = outer (i, go, v) => (go, w) {
            w = Loop(i, yes, v) <body = inner (j, on, u) => (on, next) {
                late = GreaterOrEqual(j, one)
                next = If(late) <
                    then_branch = t () => (float[3] a) { scaled = Mul(u, gain) a = Add(scaled, v) },
                    else_branch = e () => (float[3] b) { b = Sub(u, doubled) }
                >
            }>
        }>
    }"""
    constants = {"three": 3, "one": 1, "yes": True, "gain": np.float32(3)}
    stored = {name: constant(value) for name, value in constants.items()}
    first = X[0] - 2 * X[1]
    parse(graph, opset=17, x=X[0], step=X[1], **stored).check((first - 2 * X[1]) * 3 + first)


def test_state_that_is_swapped_or_passed_through():
    loop("b (i, go, p, q) => (go, q, p, p) {}", 3, None, X, -X).check(-X, X, np.stack([X, -X, X]))


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("b (i, go, v) => (go, w, v) { w = Concat<axis = 0>(v, v) }", r"\[2,3\] and later \[4,3\]"),
        ("b (i, go, v) => (go, i) {}", "starts as float32, but the body makes it int64"),
        ("b (i, go, v) => (i, v) {}", "condition must be bool"),
        ("b (i, go, v) => (all, v) { all = LessOrEqual(v, v) }", "must have one element"),
        ("b (i, v) => (i, v) {}", "has 2 inputs, but is given 3"),
        ("b (i, go, int64 v) => (go, v) {}", "declared as int64"),
        ("b (i, go, v) => (go, v, s) { s = SequenceConstruct(v) }", "only tensors can be stacked"),
    ],
)
def test_refused_loops(body, message):
    loop(body, 2, YES, X).refused(message)


@pytest.mark.parametrize(("source", "target"), [(0, 0), (1, 2), (-1, 0), (2, -2)])
@pytest.mark.parametrize(("read", "write"), [(0, 1), (1, 0)])
def test_scan_axes_and_directions(source, target, read, write):
    items = np.moveaxis(CUBE, source, 0)
    sums = np.cumsum(items[::-1] if read else items, 0)
    case = scan(
        RUNNING_SUM,
        [np.zeros_like(items[0]), CUBE],
        scan_input_axes=[source],
        scan_input_directions=[read],
        scan_output_axes=[target],
        scan_output_directions=[write],
    )
    case.check(sums[-1], np.moveaxis(sums[::-1] if write else sums, 0, target))


def test_scan_of_two_inputs_with_one_state():
    body = "b (sum, p, q) => (next, next) { gap = Sub(p, q) next = Add(sum, gap) }"
    start, p, q = (each.astype(np.float16) for each in (X[0], X * 3, X))
    sums = start + np.cumsum(p - q, 0)
    scan(body, [start, p, q], num_scan_inputs=2).check(sums[-1], sums)


def test_scan_of_nothing():
    case = scan(RUNNING_SUM, [X, np.zeros((0, 2, 3), np.float32)], scan_output_axes=[1])
    case.check(X, np.zeros((2, 0, 3), np.float32))
    scan(ECHO, [CUBE[:, :0]], scan_input_axes=[2]).check(np.zeros((4, 2, 0), np.float32))


@pytest.mark.parametrize(
    ("body", "inputs", "attributes", "message"),
    [
        (ECHO, [X], {"num_scan_inputs": 2}, "only 1 inputs"),
        (ECHO, [X], {"scan_input_axes": [2]}, "axis 2 is out of range"),
        (ECHO, [X], {"scan_output_axes": [-3]}, "axis -3 is out of range"),
        (ECHO, [X], {"scan_input_directions": [0, 1]}, "has 2 entries, but needs 1"),
        (ECHO, [X], {"scan_output_directions": [2]}, "2 is above 1"),
        (ECHO, [np.float32(1)], {}, "out of range for rank 0"),
        ("b (p, q) => (p) {}", [X, X.T], {"num_scan_inputs": 2}, "must have extent 2"),
        (RUNNING_SUM, [floats(0), X], {}, r"starts as float32\[1\]"),
    ],
)
def test_refused_scans(body, inputs, attributes, message):
    scan(body, inputs, **attributes).refused(message)


@pytest.mark.parametrize("lengths", [None, np.array([3, 1]), np.array([2, 2])])
@pytest.mark.parametrize("direction", [0, 1])
def test_scan_8_has_a_batch_and_lengths(lengths, direction):
    body = """b (float[4] sum, float[4] item) => (float[4] next, float[4] copy) {
        next = Add(sum, item)
        copy = Identity(next)
    }"""
    case = scan(body, [lengths, CUBE[:, 0], CUBE], opset=8, directions=[direction])
    case.check(*onnxruntime_outputs(case))


def test_scan_8_of_nothing():
    start = CUBE[:, 0]
    scan(RUNNING_SUM, [[0, 0], start, CUBE], opset=8).check(start, np.zeros_like(CUBE))
    scan(RUNNING_SUM, [None, start[:0], CUBE[:0]], opset=8).check(start[:0], CUBE[:0])


@pytest.mark.parametrize(
    ("lengths", "message"),
    [([1, 4], "4 is not from 0 to 3"), ([-1, 1], "-1 is not from"), ([1], "must have extent 1")],
)
def test_refused_lengths(lengths, message):
    scan(ECHO, [lengths, CUBE], opset=8).refused(message)


def test_extent_in_a_loop_of_no_trips_proves_nothing():
    graph = """
        g (float[n] x) => (int64[1] y, int64 stacked) <int64[1] three = {3}, int64[1] zero = {0}> {
            n = Shape(x)
            excess = Sub(n, three)
            stack = Loop(excess, "") <body = b (int64 i, bool go) => (bool go, float[] v) {
                v = ConstantOfShape(excess)
            }>
            stacked = Size(stack)
            clipped = Max(excess, zero)
            y = Sub(clipped, excess)
        }"""
    parse(graph, opset=20, x=floats(0)).check(np.array([2]), np.array(0))


def test_loop_computes_in_bfloat16():
    graph = """
        g (int64 trips, bfloat16[2] x) => (bfloat16[2] y, bfloat16[3, 2] all) {
            y, all = Loop(trips, "", x) <body = b (i, go, v) => (go, next, v) { next = Add(v, v) }>
        }"""
    x = floats(1.5, -3).astype(ml_dtypes.bfloat16)
    steps = (floats(1, 2, 4, 8)[:, None] * floats(1.5, -3)).astype(x.dtype)
    parse(graph, opset=16, trips=np.array(3), x=x).check(steps[3], steps[:3])
