op: Mish
summary: Each element times the hyperbolic tangent of its Softplus.
since: 18
inputs: {X: T}
outputs: {Y: T}
types: {T: [float16, float32, float64]}
relation: same_as(X)
elementwise: true
activation: ActivateMish
history:
  22: {widen: {T: bfloat16}}
kernels: {cpu: T, cuda: T}
