op: BitShift
summary: >
  Shifts the bits of `X` by `Y` places, with broadcasting. A shift by the width of the type or more
  gives zero.
since: 11
inputs: {X: T, Y: T}
outputs: {Z: T}
attributes:
  direction: {type: enum, values: [LEFT, RIGHT], required: true}
types: {T: unsigned}
relation: broadcast(X, Y)
elementwise: true
kernels: {cpu: T, cuda: T}
