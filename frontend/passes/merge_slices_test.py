import pytest

from testing.cases import check_rewrite

CONSTANTS = """int64[1] zero = {0}, int64[1] one = {1}, int64[1] two = {2}, int64[1] many = {9},
    int64[1] last = {-1}, int64[1] least = {-9}"""


@pytest.mark.parametrize(
    ("body", "ops"),
    [
        ("y = Slice(a, zero, many, two, two)", "Slice"),
        ("b = Slice(a, last, least, last, last) y = Slice(b, one, many, zero)", "Slice"),
        ("y = Slice(a, zero, two, one)", "Slice Slice"),
        ("b = Slice(a, zero, one, two) y = Add(a, b)", "Slice Slice Add"),
    ],
)
def test_merge_slices(body, ops):
    body = f"a = Slice(x, one, last, one) {body}"
    check_rewrite(f"g (float[n, 5, 6] x) => (float[] y) <{CONSTANTS}> {{ {body} }}", ops)
