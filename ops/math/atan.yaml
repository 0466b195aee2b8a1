op: Atan
summary: The inverse tangent of each element, in radians.
since: 7
inputs: {input: T}
outputs: {output: T}
types: {T: floats}
relation: same_as(input)
elementwise: true
activation: ActivateAtan
history:
  22: {widen: {T: bfloat16}}
kernels: {cpu: T, cuda: T}
