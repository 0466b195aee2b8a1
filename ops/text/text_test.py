"""The operators on strings."""

import itertools

import numpy as np
import pytest

from testing.cases import constant, node, onnxruntime_outputs, parse


def strings(values):
    return np.array(values, object)


@pytest.mark.parametrize(
    ("pattern", "matches", "others"),
    [
        ("a|ab", ["a", "ab"], ["abc", "", "xa"]),
        ("", [""], ["a"]),
        (None, [""], ["a"]),
        (".", ["é", "榫", "𝄞"], ["\n", "ab"]),
        (r"\p{Greek}+", ["αβγ"], ["abc"]),
        ("(?i)élan", ["ÉLAN"], ["elan"]),
        ("(?<first>a)(?P<second>b)", ["ab"], ["a"]),
        (r"\(?<a>[(?<]", ["(<a>?", "<a><"], ["<a>P"]),
        ("(a*)*b", ["aab"], ["a" * 10_000]),
    ],
)
def test_regex_matches_whole_strings(pattern, matches, others):
    node("RegexFullMatch", [strings(matches + others)], opset=20, pattern=pattern).check(
        np.array([True] * len(matches) + [False] * len(others))
    )


@pytest.mark.parametrize("pattern", ["(", r"(a)\1", "a(?=b)", "(?<=a)b"])
def test_regex_outside_the_syntax_is_refused(pattern):
    node("RegexFullMatch", [strings(["a"])], opset=20, pattern=pattern).refused("syntax of RE2")


@pytest.mark.parametrize("rows", [2, 300])
def test_concat_broadcasts_both_ways(rows):
    x = strings([[f"row {i} "] for i in range(rows)])
    y = strings([f"é{i}" for i in range(70)])
    node("StringConcat", [x, y], opset=20).check(x + y)
    node("StringConcat", [constant(y), constant(x)], opset=20).check(y + x)


def test_concat_refuses_shapes_that_do_not_broadcast():
    node("StringConcat", [strings(["a"] * 2), strings(["b"] * 3)], opset=20).refused("broadcast")


def test_pieces_outlive_the_string_that_they_were_cut_from():
    parse(
        """g (string[2] x) => (string[2, 3] y) {
            twice = StringConcat(x, x)
            pieces, counts = StringSplit<delimiter = "-">(twice)
            y = StringConcat(pieces, pieces)
        }""",
        opset=20,
        x=strings(["a-b", "c"]),
    ).check(strings([["aa", "baba", "bb"], ["cccc", "", ""]]))


LOWER, UPPER = {"case_change_action": "LOWER"}, {"case_change_action": "UPPER"}


@pytest.mark.parametrize(
    ("attributes", "x", "expected"),
    [
        (LOWER, ["ÉCOLE", "ДОМ", "Ⱥ", "𐐀", "榫 A1"], ["école", "дом", "ⱥ", "𐐨", "榫 a1"]),
        (UPPER, ["straße", "ⱥ", "ς", "@[`{"], ["STRAßE", "Ⱥ", "Σ", "@[`{"]),
        (UPPER | {"locale": "xx_NOWHERE"}, ["ié"], ["IÉ"]),
        (UPPER | {"locale": "tr_TR.UTF-8"}, ["i\u0131"], ["İI"]),
        (LOWER | {"locale": "tr-TR"}, ["İI"], ["i\u0131"]),
        ({"stopwords": ["ÉTÉ", "οδός"]}, ["été", "Hiver", "ΟΔΌΣ"], ["Hiver"]),
        (LOWER | {"stopwords": ["the"], "is_case_sensitive": 1}, ["The", "the"], ["the"]),
        ({"stopwords": ["the"]}, ["the end", "", "the"], ["the end", ""]),
        ({"stopwords": ["a"]}, [["a", "A"]], [[""]]),
        ({}, [], [""]),
    ],
)
def test_normalizer(attributes, x, expected):
    node("StringNormalizer", [strings(x)], opset=10, **attributes).check(strings(expected))


def test_normalizer_keeps_bytes_that_are_not_utf8():
    broken = [b"\xc3", b"\x80", b"\xc1\xa1", b"\xe6\xa6", b"\xff", b"\xf7\xbf\xbf\xbf"]
    x = strings([b"a" + each + b"b" + each for each in broken])
    node("StringNormalizer", [x], opset=10, **UPPER).check(strings([each.upper() for each in x]))


def test_normalizer_refuses_two_rows():
    node("StringNormalizer", [strings([["a"], ["b"]])], opset=10).refused("one row")


@pytest.mark.parametrize("maxsplit", [None, -1, 0, 1, 2, 2**63 - 1])
@pytest.mark.parametrize("delimiter", [None, ",", "aa", "é"])
def test_split_is_like_pythons(delimiter, maxsplit):
    x = ["", " ", ",a,,b,", "aaaaa", " one\ttwo\r\n three  four ", "été\u00a0à\u3000x\u200by"]
    pieces = [
        (text if delimiter else text.strip()).split(delimiter, -1 if maxsplit is None else maxsplit)
        for text in x
    ]
    width = max(map(len, pieces))
    node(
        "StringSplit", [strings(x)], opset=20, outputs=2, delimiter=delimiter, maxsplit=maxsplit
    ).check(
        strings([each + [""] * (width - len(each)) for each in pieces]),
        np.array([len(each) for each in pieces]),
    )


def test_split_of_blanks_has_no_pieces():
    node("StringSplit", [strings([" ", ""])], opset=20, outputs=2).check(
        strings([[], []]), np.array([0, 0])
    )


def tf_idf(x, **changes):
    attributes = {
        "mode": "TF",
        "min_gram_length": 1,
        "max_gram_length": 2,
        "max_skip_count": 0,
        "ngram_counts": [0, 1],
        "ngram_indexes": [0, 1],
        "pool_int64s": [7, 7, 8],
    }
    return node("TfIdfVectorizer", [x], opset=9, **attributes | changes)


@pytest.mark.parametrize("seed", range(12))
def test_tf_idf_of_random_pools(seed):
    random = np.random.default_rng(seed)
    grams = [
        random.permutation(list(itertools.product(range(4), repeat=n)))[: 3 * n] for n in (1, 2, 3)
    ]
    shortest, longest = sorted(random.integers(1, 4, 2).tolist())
    case = tf_idf(
        random.integers(0, 5, (40, 25)),
        mode=["TF", "IDF", "TFIDF"][seed % 3],
        min_gram_length=shortest,
        max_gram_length=longest,
        max_skip_count=seed % 4,
        ngram_counts=[0, 3, 15],
        ngram_indexes=random.permutation(18).tolist(),
        pool_int64s=np.concatenate(grams, axis=None).tolist(),
        weights=random.random(18).tolist(),
    )
    case.check(*onnxruntime_outputs(case))


@pytest.mark.parametrize(
    ("x", "changes", "expected"),
    [
        ([7, 0, 7, 8], {"max_skip_count": 2**63 - 1}, [2, 2]),
        ([[0, 7], [8, 0]], {}, [[1, 0], [0, 0]]),
        (np.zeros((2, 0), np.int64), {}, [[0, 0], [0, 0]]),
        (np.zeros((0, 3), np.int64), {}, np.zeros((0, 2))),
        (7, {}, [1, 0]),
        ([7, 7, 8], {"mode": "IDF"}, [1, 1]),
        ([7, 7, 8], {"mode": "TFIDF", "ngram_indexes": [1, 0], "weights": [3.0, 5.0]}, [5, 6]),
        ([7, 7, 8], {"mode": "TFIDF", "ngram_indexes": [2, 0], "weights": [3.0, 5.0]}, [5, 0, 6]),
        ([7, 7, 8], {"mode": "TFIDF", "ngram_indexes": [0, 0], "weights": [3.0, 5.0]}, [9]),
    ],
)
def test_tf_idf_edges(x, changes, expected):
    tf_idf(x, **changes).check(np.array(expected, np.float32))


@pytest.mark.parametrize(
    ("changes", "error"),
    [
        ({"pool_strings": ["a"]}, "exactly one"),
        ({"pool_int64s": None, "pool_strings": ["a"] * 3}, "cannot look up int64"),
        ({"min_gram_length": 3}, "is above"),
        ({"ngram_counts": [0, 2]}, "whole 2-grams"),
        ({"ngram_counts": [0, 5]}, "whole 2-grams"),
        ({"ngram_indexes": [0]}, "2 n-grams, and `ngram_indexes` 1"),
        ({"ngram_indexes": [0, -1]}, "below 0"),
        ({"ngram_indexes": [0, 2**63 - 1]}, "cannot be computed"),
        ({"weights": [1.0]}, "`weights` 1"),
        ({"ngram_counts": [0, 10**9 + 1, 3], "ngram_indexes": []}, "whole 2-grams"),
    ],
)
def test_tf_idf_refusals(changes, error):
    tf_idf([7, 8], **changes).refused(error)
