op: IsInf
summary: Whether each element is an infinity of a sign that is to be detected.
since: 10
inputs: {X: T1}
outputs: {Y: bool}
attributes:
  detect_negative: {type: bool, default: true}
  detect_positive: {type: bool, default: true}
types: {T1: [float32, float64]}
relation: same_as(X)
elementwise: true
history:
  20: {widen: {T1: [float8, float16, bfloat16]}}
kernels: {cpu: T1, cuda: T1}
