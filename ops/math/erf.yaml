op: Erf
summary: Gauss's error function of each element. For integers, the float32 result is truncated.
since: 9
inputs: {input: T}
outputs: {output: T}
types: {T: numbers}
relation: same_as(input)
elementwise: true
activation: ActivateErf
history:
  13:
    widen: {T: bfloat16}
    narrow: {T: integers}
kernels: {cpu: T, cuda: {by: T, only: floats}}
