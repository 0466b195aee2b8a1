op: BitShift
summary: >
  Shifts the bits of `X` by `Y` places, with broadcasting. A shift to the right keeps the sign.
  One that is negative, or by the width of the type or more, shifts every bit out.
since: 11
inputs: {X: T, Y: T}
outputs: {Z: T}
attributes:
  direction: {type: enum, values: [LEFT, RIGHT], required: true}
types: {T: unsigned}
relation: broadcast(X, Y)
elementwise: true
history:
  28: {widen: {T: signed}}
kernels: {cpu: T, cuda: T}
