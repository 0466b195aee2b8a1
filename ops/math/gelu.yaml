op: Gelu
summary: Each element times the probability that a standard normal variable is below it.
since: 20
inputs: {X: T}
outputs: {Y: T}
attributes:
  approximate:
    type: enum
    values: [none, tanh]
    default: none
    doc: With `tanh`, the probability is `(1 + tanh(sqrt(2 / pi) * (x + 0.044715 * x^3))) / 2`.
types: {T: floats}
relation: same_as(X)
elementwise: true
activation: {cpu: ActivateGelu, cuda: gelu}
kernels: {cpu: T, cuda: T}
