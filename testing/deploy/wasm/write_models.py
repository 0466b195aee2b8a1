"""Writes the models of module_test.mjs, each into the file of its name that is given."""

import sys
from pathlib import Path

import onnx
import onnx.parser

_HEAD = '<ir_version: 10, opset_import: ["": 21, "ai.onnx.ml": 3]>'

GRAPHS = {
    "scale": """(float[1, 3] x, uint8[n, 2] bytes) => (float[1, 3] y, uint8[n, 2] same)
        <float[3] w = {2, 3, 4}> {
            y = Mul(x, w)
            same = Identity(bytes)
        }""",
    "kinds": """(string[n] text, bool[2] flags, int64 count, int4[2] nibbles, float16[1] half,
                 complex64[1] point, seq(float[m]) list, optional(float[1]) maybe,
                 map(int64, float) table)
        => (string[n] doubled, bool[2] flipped, int64 negated, float[2] numbers, float[1] wide,
            complex64[1] same, seq(float[m]) longer, optional(float[1]) kept,
            seq(map(string, float)) named, float[4] noise) {
            doubled = StringConcat(text, text)
            flipped = Not(flags)
            negated = Neg(count)
            numbers = Cast<to = 1>(nibbles)
            wide = Cast<to = 1>(half)
            same = Identity(point)
            longer = SequenceInsert(list, wide)
            kept = Identity(maybe)
            row = ai.onnx.ml.DictVectorizer<int64_vocabulary = [5, 7]>(table)
            named = ai.onnx.ml.ZipMap<classlabels_strings = ["five", "seven"]>(row)
            noise = RandomUniform<shape = [4]>()
        }""",
    # Two tensors of any shape, which are in the arena at once.
    "large": """(int64[2] shape) => (float[1, 1] y) <float[1, 1] one = {1}, int64 axis = {1}> {
            ones = Expand(one, shape)
            counts = CumSum(ones, axis)
            sums = Add(ones, counts)
            y = ReduceMax(sums)
        }""",
    # Compress takes eight bytes of scratch space for each flag.
    "picky": """(float[1] x, bool[n] flags) => (float[m] y) {
            y = Compress<axis = 0>(x, flags)
        }""",
}


def main() -> None:
    for file in map(Path, sys.argv[1:]):
        onnx.save(onnx.parser.parse_model(f"{_HEAD} {file.stem} {GRAPHS[file.stem]}"), file)


if __name__ == "__main__":
    main()
