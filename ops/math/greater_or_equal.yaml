op: GreaterOrEqual
summary: Whether `A >= B` for each pair of elements, with broadcasting. NaN gives false.
since: 12
inputs: {A: T, B: T}
outputs: {C: bool}
types: {T: numbers}
relation: broadcast(A, B)
elementwise: true
elements: GreaterOrEqualElements
history:
  16: {widen: {T: bfloat16}}
kernels: {cpu: T, cuda: T}
