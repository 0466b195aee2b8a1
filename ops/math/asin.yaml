op: Asin
summary: The inverse sine of each element, in radians. Outside [-1, 1] it is NaN.
since: 7
inputs: {input: T}
outputs: {output: T}
types: {T: floats}
relation: same_as(input)
elementwise: true
activation: ActivateAsin
history:
  22: {widen: {T: bfloat16}}
kernels: {cpu: T, cuda: T}
