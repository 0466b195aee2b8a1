op: LpNormalization
summary: Divides each line along an axis by its L1 or L2 norm. A line of zeros stays as it is.
since: 1
inputs:
  input: {type: T, use: reusable}
outputs: {output: T}
attributes:
  axis: {type: axis, of: input, default: -1}
  p: {type: int, default: 2, min: 1, max: 2, doc: The order of the norm.}
types: {T: floats}
relation: same_as(input)
history:
  22: {widen: {T: bfloat16}}
kernels: {cpu: T, cuda: T}
