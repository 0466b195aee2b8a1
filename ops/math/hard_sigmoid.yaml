op: HardSigmoid
summary: The line `alpha * x + beta`, limited to [0, 1].
since: 1
inputs: {X: T}
outputs: {Y: T}
attributes:
  alpha: {type: float, default: 0.2}
  beta: {type: float, default: 0.5}
  consumed_inputs: ints
types: {T: floats}
relation: same_as(X)
elementwise: true
activation: ActivateHardSigmoid
history:
  6: {remove: consumed_inputs}
  22: {widen: {T: bfloat16}}
kernels: {cpu: T, cuda: T}
