op: Celu
summary: Replaces each negative element with `alpha * (exp(x / alpha) - 1)`.
since: 12
inputs: {X: float32}
outputs: {Y: float32}
attributes:
  alpha: {type: float, default: 1.0}
relation: same_as(X)
elementwise: true
kernels: {cpu: untyped, cuda: untyped}
