op: BitwiseNot
summary: Flips every bit of each element.
since: 18
inputs: {X: T}
outputs: {Y: T}
types: {T: integers}
relation: same_as(X)
elementwise: true
kernels: {cpu: T, cuda: T}
