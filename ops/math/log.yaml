op: Log
summary: The natural logarithm of each element. Zero gives -infinity, and a negative one NaN.
since: 1
inputs: {input: T}
outputs: {output: T}
attributes: {consumed_inputs: ints}
types: {T: floats}
relation: same_as(input)
elementwise: true
activation: ActivateLog
history:
  6: {remove: consumed_inputs}
  13: {widen: {T: bfloat16}}
kernels: {cpu: T, cuda: T}
