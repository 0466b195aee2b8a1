op: InstanceNormalization
summary: >
  Brings each channel of each item of the batch to mean 0 and variance 1, then scales and shifts it.
since: 1
inputs:
  input: {type: T, rank: 2.., use: reusable}
  scale: T
  B: T
outputs: {output: T}
attributes:
  epsilon: {type: float, default: 1.0e-5, doc: Added to the variance.}
  consumed_inputs: ints
types: {T: floats}
relation: InferInstanceNormalization
history:
  6: {remove: consumed_inputs}
  22: {widen: {T: bfloat16}}
kernels: {cpu: T, cuda: T}
