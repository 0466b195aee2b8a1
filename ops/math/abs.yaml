op: Abs
summary: The magnitude of each element. The lowest integer of a type stays as it is.
since: 1
inputs: {X: T}
outputs: {Y: T}
attributes: {consumed_inputs: ints}
types: {T: floats}
relation: same_as(X)
elementwise: true
activation: ActivateAbs
elements: AbsElements
history:
  6:
    remove: consumed_inputs
    widen: {T: numbers}
  13: {widen: {T: bfloat16}}
kernels: {cpu: T, cuda: T}
