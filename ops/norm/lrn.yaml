op: LRN
summary: >
  Local response normalisation: divides each element by `(bias + alpha / size * s) ^ beta`, where `s`
  is the sum of the squares at its position in a window of channels.
since: 1
inputs:
  X: {type: T, rank: 2..}
outputs: {Y: T}
attributes:
  size:
    type: int
    required: true
    min: 1
    doc: The channels in a window. An even window reaches one further up than down.
  alpha: {type: float, default: 1.0e-4}
  beta: {type: float, default: 0.75}
  bias: {type: float, default: 1.0}
types: {T: floats}
relation: same_as(X)
work: quadratic
history:
  13: {widen: {T: bfloat16}}
kernels: {cpu: T, cuda: T}
