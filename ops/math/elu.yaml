op: Elu
summary: Replaces each negative element with `alpha * (exp(x) - 1)`.
since: 1
inputs: {X: T}
outputs: {Y: T}
attributes:
  alpha: {type: float, default: 1.0}
  consumed_inputs: ints
types: {T: floats}
relation: same_as(X)
elementwise: true
activation: ActivateElu
history:
  6: {remove: consumed_inputs}
  22: {widen: {T: bfloat16}}
kernels: {cpu: T, cuda: T}
