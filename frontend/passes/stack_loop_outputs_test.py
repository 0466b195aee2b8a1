import numpy as np
import pytest

from testing.cases import parse

ROWS = np.arange(12, dtype=np.float32).reshape(4, 3)
FIRST = np.float32([[7, 8, 9]])
GROW = "row = Unsqueeze(picked, zero) next = Concat<axis = 0>(all, row)"


def loop(body, trips, first=FIRST):
    graph = f"""g (float[4, 3] x, float[k, {first.shape[1]}] first, int64 trips) => (y, seen) {{
        zero = Constant<value_ints = [0]>()
        y, seen = Loop(trips, , first) <body = trip (int64 i, bool go, float[] all)
            => (bool on, float[] next, float[] each) {{
            on = Identity(go) picked = Gather(x, i) {body} }}> }}"""
    return parse(graph, opset=18, x=ROWS, first=first, trips=np.int64(trips))


@pytest.mark.parametrize("trips", [0, 1, 4])
def test_appended_rows_are_stacked(trips):
    case = loop(f"{GROW} each = Neg(picked)", trips)
    assert case.optimized_ops()[-2:] == ["Squeeze", "Concat"]
    case.check(np.concatenate([FIRST, ROWS[:trips]]), -ROWS[:trips])


@pytest.mark.parametrize("trips", [0, 2])
@pytest.mark.parametrize("width", [0, 3])
def test_an_empty_start_and_rows_whose_length_only_a_trip_shows(width, trips):
    first = np.zeros((0, width), np.float32)
    body = """e = Exp(picked) found = NonZero(e) row = Cast<to = 1>(found)
        next = Concat<axis = 0>(all, row) each = Neg(picked)"""
    case = loop(body, trips, first)
    assert case.optimized_ops()[-1] == "Concat"
    case.check(np.float32([[0, 1, 2]] * trips) if trips else first, -ROWS[:trips])


@pytest.mark.parametrize(("read", "totals"), [("all", [24, 27]), ("next", [27, 39])])
def test_not_if_the_body_reads_them(read, totals):
    case = loop(f"{GROW} each = ReduceSum<keepdims = 0>({read})", 2)
    assert "Squeeze" not in case.optimized_ops()
    case.check(np.concatenate([FIRST, ROWS[:2]]), np.float32(totals))
