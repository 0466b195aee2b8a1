op: BitwiseAnd
summary: The bits that are set in both of each pair of elements, with broadcasting.
since: 18
inputs: {A: T, B: T}
outputs: {C: T}
types: {T: integers}
relation: broadcast(A, B)
elementwise: true
commutative: true
kernels: {cpu: T, cuda: T}
