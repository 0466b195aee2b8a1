op: Neg
summary: Flips the sign of each element. The lowest integer of a type stays as it is.
since: 1
inputs: {X: T}
outputs: {Y: T}
attributes: {consumed_inputs: ints}
types: {T: floats}
relation: same_as(X)
elementwise: true
activation: ActivateNeg
elements: NegElements
history:
  6:
    remove: consumed_inputs
    widen: {T: signed}
  13: {widen: {T: bfloat16}}
kernels: {cpu: T, cuda: T}
