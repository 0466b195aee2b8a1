op: Round
summary: Rounds each element to the nearest whole number, and halves to the even one.
since: 11
inputs: {X: T}
outputs: {Y: T}
types: {T: floats}
relation: same_as(X)
elementwise: true
activation: ActivateRound
discontinuous: true
history:
  22: {widen: {T: bfloat16}}
kernels: {cpu: T, cuda: T}
