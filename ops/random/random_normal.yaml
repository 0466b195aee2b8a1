op: RandomNormal
summary: Draws a tensor from a normal distribution.
since: 1
outputs:
  output: {type: T, type_from: dtype}
attributes:
  shape: {type: ints, min: 0, required: true}
  dtype: {type: element_type, default: float32}
  mean: {type: float, default: 0.0}
  scale: {type: float, default: 1.0, doc: The standard deviation.}
  seed: {type: float, doc: Makes a new session repeat its draws.}
types: {T: floats}
relation: InferRandomNormal
random: true
history:
  22: {widen: {T: bfloat16}}
kernels: {cpu: untyped, cuda: untyped}
