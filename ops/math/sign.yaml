op: Sign
summary: One for each positive element, and minus one for each negative. Zero and NaN stay.
since: 9
inputs: {input: T}
outputs: {output: T}
types: {T: numbers}
relation: same_as(input)
elementwise: true
discontinuous: true
history:
  13: {widen: {T: bfloat16}}
kernels: {cpu: T, cuda: T}
