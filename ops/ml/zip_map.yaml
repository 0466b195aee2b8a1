op: ZipMap
domain: ai.onnx.ml
summary: Turns each row into a map from the labels of the columns to its elements.
since: 1
inputs:
  X: {type: float32, rank: 1..2}
outputs: {Z: T}
attributes:
  classlabels_int64s: ints
  classlabels_strings: strings
types:
  T: [sequence(map(int64 to float32)), sequence(map(string to float32))]
relation: InferZipMap
any_rank: true
kernels: {cpu: untyped}
