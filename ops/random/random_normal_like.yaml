op: RandomNormalLike
summary: Draws a tensor of the input's shape from a normal distribution.
since: 1
inputs:
  input: {type: T1, use: shape_only}
outputs: {output: T2}
attributes:
  dtype: {type: element_type, doc: By default that of the input.}
  mean: {type: float, default: 0.0}
  scale: {type: float, default: 1.0, doc: The standard deviation.}
  seed: {type: float, doc: Makes a new session repeat its draws.}
types:
  T1: all_tensors
  T2: floats
relation: InferRandomNormalLike
any_rank: true
random: true
history:
  22: {widen: {T1: bfloat16, T2: bfloat16}}
kernels: {cpu: untyped, cuda: untyped}
