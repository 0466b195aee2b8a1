import pytest

from testing.cases import check_rewrite

FOLDED = "Transpose tenon.ChannelLastConv Transpose"
KEPT = "Transpose Pad tenon.ChannelLastConv Transpose"
CONSTANTS = """int64[8] uneven = {0, 0, 1, 0, 0, 0, 4, 2}, int64[8] cut = {0, 0, 1, 0, 0, 0, -1, 2},
    int64[8] batch = {1, 0, 1, 0, 0, 0, 1, 2}, int64[2] ends = {1, 2}, int64[1] last = {-1},
    float zero = {0}, float one = {1}"""


@pytest.mark.parametrize(
    ("pad", "attributes", "ops"),
    [
        ("Pad(x, uneven)", "", FOLDED),
        ("Pad(x, uneven, zero)", "<pads = [1, 0, 0, 1], strides = [2, 1]>", FOLDED),
        ("Pad(x, ends, , last)", "", FOLDED),
        ("Pad(x, uneven, one)", "", KEPT),
        ("Pad(x, cut)", "", KEPT),
        ("Pad(x, batch)", "", KEPT),
        ('Pad<mode = "edge">(x, uneven)', "", KEPT),
        ("Pad(x, uneven)", '<auto_pad = "SAME_UPPER">', KEPT),
    ],
)
@pytest.mark.parametrize("is_channel_last", [False, True])
def test_fold_pads(pad, attributes, ops, is_channel_last):
    source = "Transpose<perm = [0, 3, 1, 2]>(image)" if is_channel_last else "Identity(image)"
    graph = f"""g (float[n, 5, 5, 5] image) => (float[] y) <{CONSTANTS}> {{
        x = {source} p = {pad} y = Conv{attributes}(p, w) }}"""
    if is_channel_last:
        ops = ops.removeprefix("Transpose ")
    else:
        ops = ops.replace("Transpose Pad", "Pad Transpose")
    check_rewrite(graph, ops, w=[3, 5, 3, 3])
