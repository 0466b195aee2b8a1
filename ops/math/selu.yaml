op: Selu
summary: Elu, multiplied by `gamma`.
since: 1
inputs: {X: T}
outputs: {Y: T}
attributes:
  alpha: {type: float, default: 1.6732}
  consumed_inputs: ints
  gamma: {type: float, default: 1.0507}
types: {T: floats}
relation: same_as(X)
elementwise: true
activation: ActivateSelu
history:
  6:
    remove: consumed_inputs
    change: {alpha: {default: 1.6732632}, gamma: {default: 1.050701}}
  22: {widen: {T: bfloat16}}
kernels: {cpu: T, cuda: T}
