op: Snake
domain: com.example
summary: A periodic activation, `x + sin(alpha * x)^2 / alpha`.
since: 1
inputs: {x: T}
outputs: {y: T}
attributes:
  alpha: {type: float, default: 1.0, doc: The frequency of the ripple.}
types: {T: float32}
relation: same_as(x)
elementwise: true
kernels: {cpu: T}
history:
  2: {widen: {T: [float64, bfloat16]}}
