op: Mod
summary: The remainder of `A / B`, with broadcasting. Dividing integers by zero is an error.
since: 10
inputs: {A: T, B: T}
outputs: {C: T}
attributes:
  fmod:
    type: bool
    default: false
    doc: Gives the remainder the sign of `A`, as in C, rather than that of `B`.
types: {T: numbers}
relation: broadcast(A, B)
elementwise: true
elements: ModElements
discontinuous: true
history:
  13: {widen: {T: bfloat16}}
  28:
    note: Floats may have the sign of the divisor too. Before, they needed `fmod`.
    upgrade: RequireFmodForFloats
kernels: {cpu: T, cuda: T}
