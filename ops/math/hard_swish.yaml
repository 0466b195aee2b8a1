op: HardSwish
summary: Each element times `x / 6 + 1 / 2`, with that factor limited to [0, 1].
since: 14
inputs: {X: T}
outputs: {Y: T}
types: {T: [float16, float32, float64]}
relation: same_as(X)
elementwise: true
activation: {cpu: ActivateHardSwish, cuda: hard_swish}
history:
  22: {widen: {T: bfloat16}}
kernels: {cpu: T, cuda: T}
