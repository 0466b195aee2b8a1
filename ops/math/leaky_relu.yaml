op: LeakyRelu
summary: Multiplies each negative element by `alpha`.
since: 1
inputs: {X: T}
outputs: {Y: T}
attributes:
  alpha: {type: float, default: 0.01}
  consumed_inputs: ints
types: {T: floats}
relation: same_as(X)
elementwise: true
activation: {cpu: ActivateLeakyRelu, cuda: leaky_relu}
history:
  6: {remove: consumed_inputs}
  16: {widen: {T: bfloat16}}
kernels: {cpu: T, cuda: T}
