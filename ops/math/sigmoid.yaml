op: Sigmoid
summary: The logistic function of each element, `1 / (1 + exp(-x))`.
since: 1
inputs: {X: T}
outputs: {Y: T}
attributes: {consumed_inputs: ints}
types: {T: floats}
relation: same_as(X)
elementwise: true
activation: ActivateSigmoid
history:
  6: {remove: consumed_inputs}
  13: {widen: {T: bfloat16}}
kernels: {cpu: T, cuda: T}
