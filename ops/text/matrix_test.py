"""Every version and type of the operators on strings."""

import numpy as np

from testing.matrix import SHAPES, Matrix, Oracle

matrix = Matrix(__file__)


@matrix.recipe("RegexFullMatch")
def regex_full_match(cell):
    for shape in SHAPES:
        yield cell.node([cell.tensor("string", shape)], pattern=".*tenon|.")


@matrix.recipe("Tokenizer")
def tokenizer(cell):
    texts = np.array([["red fish, blue  fish", ""], ["à la 榫卯;x", ";a"]], object)
    ways = [{"tokenexp": each} for each in ("[a-z]+", r"\pL|\pL\pL", r"\b\w*\b", "z")]
    ways += [{"separators": each} for each in ([" "], ["[,;]", " +"], ["f*"])]
    for way in ways:
        for mark, least in ((0, 1), (1, 2)):
            yield cell.node([texts], mark=mark, mincharnum=least, pad_value="#", **way)
    for way in ({"tokenexp": "."}, {"separators": [""]}):
        yield cell.node([texts.ravel()], mark=1, mincharnum=1, pad_value="", **way)
    none = np.empty((2, 0), object)
    yield cell.node(
        [none], mark=0, mincharnum=1, pad_value="", tokenexp="a", expected=[none.reshape(2, 0, 0)]
    )


@matrix.recipe("StringConcat")
def string_concat(cell):
    for shape in SHAPES:
        x, y = cell.tensor("string", shape), cell.tensor("string", shape[-1:])
        yield cell.node([x, y], expected=[np.asarray(x + y, object)])


@matrix.recipe("StringNormalizer")
def string_normalizer(cell):
    for shape in [(20,), (1, 20)]:
        for action, change in {"NONE": str, "LOWER": str.lower, "UPPER": str.upper}.items():
            x = cell.tensor("string", shape)
            kept = np.array([change(each) for each in x.flat if each != "Zapfen"], object)
            expected = [kept.reshape(*shape[:-1], -1)]
            yield cell.node([x], expected=expected, case_change_action=action, stopwords=["zapfen"])


@matrix.recipe("StringSplit")
def string_split(cell):
    yield cell.node([np.array("a b", object)], outputs=2)
    for shape in [(3, 1, 7), (2, 0, 3)]:
        for delimiter in (None, "n"):
            x = cell.tensor("string", shape)
            yield cell.node([x], outputs=2, delimiter=delimiter, oracle=Oracle.REFERENCE)


@matrix.recipe("TfIdfVectorizer")
def tf_idf_vectorizer(cell):
    a, b = ("a", "tenon") if cell.element("T") == "string" else (1, 2)
    pool = "pool_strings" if cell.element("T") == "string" else "pool_int64s"
    for shape in [(30,), (3, 30)]:
        for mode in ("TF", "IDF", "TFIDF"):
            yield cell.node(
                [cell.tensor("T", shape, 0, 3)],
                mode=mode,
                min_gram_length=1,
                max_gram_length=2,
                max_skip_count=1,
                ngram_counts=[0, 2],
                ngram_indexes=[0, 1, 2, 3],
                weights=[0.5, 2.0, 3.0, 0.25],
                **{pool: [a, b, a, b, b, b]},
            )


test_matrix = matrix.test()
