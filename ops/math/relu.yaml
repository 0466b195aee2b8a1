op: Relu
summary: Replaces each negative element with zero.
since: 1
inputs: {X: T}
outputs: {Y: T}
attributes: {consumed_inputs: ints}
types: {T: floats}
relation: same_as(X)
elementwise: true
history:
  6: {remove: consumed_inputs}
  13: {widen: {T: bfloat16}}
  14: {widen: {T: signed}}
kernels: {cpu: T, cuda: T}
