import string

import numpy as np
import pytest

from testing.cases import Shapes, node

RANDOM = np.random.default_rng(0)


def whole(shape):
    """Small whole numbers, whose sums are exact in any order."""
    return RANDOM.integers(-3, 4, shape).astype(np.float32)


def einsum(equation, operands, **options):
    return node("Einsum", operands, opset=12, equation=equation, **options)


@pytest.mark.parametrize(
    ("equation", "shapes"),
    [
        ("ij", [(2, 3)]),
        ("ji", [(2, 3)]),
        ("aB", [(2, 3)]),
        ("abc->ca", [(3, 5, 2)]),
        ("zyk,kb", [(3, 5, 2), (2, 4)]),
        (" i j , j k -> k i ", [(2, 3), (3, 4)]),
        ("", [()]),
        (",", [(), ()]),
        (",i->i", [(), (3,)]),
        ("ii", [(4, 4)]),
        ("iji->ji", [(3, 2, 3)]),
        ("iii->i", [(3, 3, 3)]),
        ("ii,ij->j", [(3, 3), (3, 2)]),
        ("i,j", [(2,), (3,)]),
        ("i,j->", [(2,), (3,)]),
        ("ij,ji->ji", [(2, 3), (3, 2)]),
        ("ij,ij->i", [(130, 260), (130, 260)]),
        ("ki,kj", [(4, 2), (4, 3)]),
        ("ib,jb->ij", [(2, 5), (3, 5)]),
        ("ikb,kjb->ijb", [(2, 3, 5), (3, 4, 5)]),
        ("bqhd,bkhd->bhqk", [(2, 5, 3, 4), (2, 6, 3, 4)]),
        ("bhqk,bkhd->bqhd", [(2, 3, 5, 6), (2, 6, 3, 4)]),
        ("abcd,dbe->eca", [(2, 3, 4, 5), (5, 3, 6)]),
        ("bi,oij,bj->bo", [(2, 3), (4, 3, 5), (2, 5)]),
        ("ab,cd,bc,da", [(2, 3), (4, 5), (3, 4), (5, 2)]),
        ("...ij,...jk", [(2, 1, 3, 4), (5, 4, 2)]),
        ("i...j->j...i", [(2, 3, 4, 5)]),
        ("j...,...j", [(2, 3), (4, 1, 2)]),
        ("...i,i->...", [(3,), (3,)]),
        ("ij,jk", [(2, 1), (3, 4)]),
        ("ij,ij->ij", [(1, 3), (2, 1)]),
        ("ij,jk", [(2, 0), (0, 3)]),
        ("i,i", [(1,), (0,)]),
        ("...i,...i", [(1, 2), (0, 2)]),
    ],
)
def test_equations(equation, shapes):
    operands = list(map(whole, shapes))
    einsum(equation, operands).check(np.einsum(equation, *operands))


@pytest.mark.parametrize("seed", range(100))
def test_random_equations(seed):
    random = np.random.default_rng(seed)
    extents = dict(zip("abcde", random.integers(1, 5, 5), strict=True))
    terms = [
        "".join(random.choice(list(extents), random.integers(5)))
        for _ in range(random.integers(1, 5))
    ]
    used = sorted(set("".join(terms)))
    output = "".join(random.permutation(used)[: random.integers(len(used) + 1)])
    equation = f"{','.join(terms)}->{output}"
    operands = [whole([extents[letter] for letter in term]) for term in terms]
    einsum(equation, operands, shapes=[Shapes.FIXED]).check(np.einsum(equation, *operands))


def test_an_ellipsis_that_the_output_lacks_is_summed():
    x = whole((2, 3, 4))
    einsum("...i->i", [x]).check(x.sum((0, 1)))


def test_a_long_chain_needs_no_large_intermediate():
    # Multiplied as written, the first ten would make an array of 8^20 elements.
    shifts = [np.roll(np.eye(8, dtype=np.float32), i, 0) for i in range(21)]
    order = [*range(0, 21, 2), *range(1, 21, 2)]
    equation = ",".join(string.ascii_lowercase[i : i + 2] for i in order)
    einsum(equation, [shifts[i] for i in order]).check(np.linalg.multi_dot(shifts))


def test_a_long_dot_product_stays_accurate():
    x = np.full(2_000_000, 0.1, np.float32)
    expected = np.float32(x.size * np.float64(x[0]) ** 2)
    einsum("i,i", [x, x], shapes=[Shapes.FIXED]).check(expected)


@pytest.mark.parametrize("dtype", [np.int8, np.uint8, np.int16, np.int32, np.int64, np.uint64])
def test_integers_wrap(dtype):
    limits = np.iinfo(dtype)
    operands = [
        RANDOM.integers(limits.min, limits.max, shape, dtype) for shape in [(2, 3, 2), (3, 4), (4,)]
    ]
    einsum("ijl,jk,k->ki", operands).check(np.einsum("ijl,jk,k->ki", *operands))


@pytest.mark.parametrize(
    ("equation", "shapes", "message"),
    [
        ("ij,jk", [(2, 3)], "number of terms is 2, but that of inputs is 1"),
        ("ij", [(2, 3, 4)], "`ij` does not fit the shape"),
        ("ij...", [(2,)], "does not fit the shape"),
        ("i1", [(2, 3)], "only letters and an ellipsis"),
        ("..i", [(2, 3)], "only letters and an ellipsis"),
        ("i->i->i", [(2,)], "only letters and an ellipsis"),
        ("...i...", [(2, 3)], "two ellipses"),
        ("i->j", [(2,)], "no input has `j`"),
        ("i->ii", [(2,)], "the output repeats `i`"),
        ("ii", [(1, 3)], "no diagonal along `i`"),
        ("ij,jk", [(2, 3), (4, 5)], "`j` has the extents 3 and 4"),
        ("...,...", [(2,), (3,)], "`...` has the extents 2 and 3"),
    ],
)
def test_refusals(equation, shapes, message):
    einsum(equation, list(map(whole, shapes))).refused(message)
