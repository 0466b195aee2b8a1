op: Sinh
summary: The hyperbolic sine of each element.
since: 9
inputs: {input: T}
outputs: {output: T}
types: {T: floats}
relation: same_as(input)
elementwise: true
history:
  22: {widen: {T: bfloat16}}
kernels: {cpu: T, cuda: T}
