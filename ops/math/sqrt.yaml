op: Sqrt
summary: The square root of each element. A negative one gives NaN.
since: 1
inputs: {X: T}
outputs: {Y: T}
attributes: {consumed_inputs: ints}
types: {T: floats}
relation: same_as(X)
elementwise: true
activation: ActivateSqrt
history:
  6: {remove: consumed_inputs}
  13: {widen: {T: bfloat16}}
kernels: {cpu: T, cuda: T}
