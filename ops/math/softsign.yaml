op: Softsign
summary: Squashes each element to `x / (1 + abs(x))`.
since: 1
inputs: {input: T}
outputs: {output: T}
types: {T: floats}
relation: same_as(input)
elementwise: true
activation: ActivateSoftsign
history:
  22: {widen: {T: bfloat16}}
kernels: {cpu: T, cuda: T}
