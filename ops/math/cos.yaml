op: Cos
summary: The cosine of each element, an angle in radians.
since: 7
inputs: {input: T}
outputs: {output: T}
types: {T: floats}
relation: same_as(input)
elementwise: true
activation: ActivateCos
history:
  22: {widen: {T: bfloat16}}
kernels: {cpu: T, cuda: T}
