op: Swish
summary: Each element times the Sigmoid of `alpha` times it. With the default, this is SiLU.
since: 24
inputs: {X: T}
outputs: {Y: T}
attributes:
  alpha: {type: float, default: 1.0}
types: {T: floats}
relation: same_as(X)
elementwise: true
activation: {cpu: ActivateSwish, cuda: swish}
kernels: {cpu: T, cuda: T}
