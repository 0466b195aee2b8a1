op: Multinomial
summary: Draws classes for each row, with replacement, by the softmax of that row.
since: 7
inputs:
  input: {type: T1, rank: 2, doc: "Logits of shape [batch, classes]. One of -inf is never drawn."}
outputs:
  output: {type: T2, type_from: dtype, doc: "[batch, sample_size]"}
attributes:
  dtype: {type: element_type, default: int32}
  sample_size: {type: int, min: 0, default: 1}
  seed: {type: float, doc: Makes a new session repeat its draws.}
types:
  T1: floats
  T2: [int32, int64]
relation: InferMultinomial
random: true
history:
  22: {widen: {T1: bfloat16}}
kernels: {cpu: T1, cuda: untyped}
