op: ThresholdedRelu
summary: Keeps each element that is above `alpha`, and replaces the others with zero.
since: 10
inputs: {X: T}
outputs: {Y: T}
attributes:
  alpha: {type: float, default: 1.0}
types: {T: floats}
relation: same_as(X)
elementwise: true
discontinuous: true
history:
  22: {widen: {T: bfloat16}}
kernels: {cpu: T, cuda: T}
