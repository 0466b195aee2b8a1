op: Celu
summary: Replaces each negative element with `alpha * (exp(x / alpha) - 1)`.
since: 12
inputs: {X: T}
outputs: {Y: T}
attributes:
  alpha: {type: float, default: 1.0}
types: {T: float32}
relation: same_as(X)
elementwise: true
activation: ActivateCelu
history:
  28: {widen: {T: floats}}
kernels: {cpu: T, cuda: T}
