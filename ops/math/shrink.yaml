op: Shrink
summary: >
  Zero for each element within `lambd` of zero. The others move towards zero by `bias`. Integer
  results round towards zero and wrap.
since: 9
inputs: {input: T}
outputs: {output: T}
attributes:
  bias: {type: float, default: 0.0}
  lambd: {type: float, default: 0.5}
types: {T: numbers}
relation: same_as(input)
elementwise: true
discontinuous: true
kernels: {cpu: T, cuda: {by: T, only: floats}}
