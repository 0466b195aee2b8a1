op: Softplus
summary: A smooth Relu, `log(1 + exp(x))`.
since: 1
inputs: {X: T}
outputs: {Y: T}
types: {T: floats}
relation: same_as(X)
elementwise: true
activation: ActivateSoftplus
history:
  22: {widen: {T: bfloat16}}
kernels: {cpu: T, cuda: T}
