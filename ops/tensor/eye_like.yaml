op: EyeLike
summary: A matrix shaped like the input, with ones on one diagonal and zeros elsewhere.
since: 9
inputs:
  input: {type: T1, rank: 2, use: shape_only}
outputs: {output: T2}
attributes:
  dtype: {type: element_type, doc: By default that of the input.}
  k: {type: int, default: 0, doc: 'The diagonal, counted upwards from the main one.'}
types:
  T1: [numbers, bool]
  T2: [numbers, bool]
relation: InferEyeLike
any_rank: true
history:
  22: {widen: {T1: bfloat16, T2: bfloat16}}
kernels: {cpu: untyped, cuda: untyped}
