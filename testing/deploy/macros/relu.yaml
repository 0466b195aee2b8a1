op: Relu
domain: test.namesake
summary: Has the name of a standard operator, and adds `offset`.
since: 1
inputs: {x: T}
outputs: {y: T}
attributes:
  offset: {type: float, default: 0.0}
types: {T: [float32, float64]}
relation: same_as(x)
kernels: {cpu: T}
