op: Atanh
summary: The inverse hyperbolic tangent of each element. Outside [-1, 1] it is NaN.
since: 9
inputs: {input: T}
outputs: {output: T}
types: {T: floats}
relation: same_as(input)
elementwise: true
history:
  22: {widen: {T: bfloat16}}
kernels: {cpu: T, cuda: T}
