op: IsNaN
summary: Whether each element is NaN.
since: 9
inputs: {X: T1}
outputs: {Y: bool}
types: {T1: floats}
relation: same_as(X)
elementwise: true
history:
  13: {widen: {T1: bfloat16}}
  20: {widen: {T1: float8}}
kernels: {cpu: T1, cuda: T1}
