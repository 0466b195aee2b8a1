op: Swirl
domain: org.example
summary: The sine of `turns` times the input.
since: 1
inputs: {x: T}
outputs: {y: T}
attributes:
  turns: {type: float, default: 1.0}
types: {T: [float32, float64]}
relation: same_as(x)
elementwise: true
kernels: {cpu: T}
