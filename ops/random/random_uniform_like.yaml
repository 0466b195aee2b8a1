op: RandomUniformLike
summary: Draws a tensor of the input's shape evenly from [low, high).
since: 1
inputs:
  input: {type: T1, use: shape_only}
outputs: {output: T2}
attributes:
  dtype: {type: element_type, doc: By default that of the input.}
  low: {type: float, default: 0.0}
  high: {type: float, default: 1.0}
  seed: {type: float, doc: Makes a new session repeat its draws.}
types:
  T1: all_tensors
  T2: floats
relation: InferRandomUniformLike
any_rank: true
random: true
history:
  22: {widen: {T1: bfloat16, T2: bfloat16}}
kernels: {cpu: untyped, cuda: untyped}
