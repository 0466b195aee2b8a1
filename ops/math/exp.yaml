op: Exp
summary: The exponential of each element.
since: 1
inputs: {input: T}
outputs: {output: T}
attributes: {consumed_inputs: ints}
types: {T: floats}
relation: same_as(input)
elementwise: true
activation: ActivateExp
history:
  6: {remove: consumed_inputs}
  13: {widen: {T: bfloat16}}
kernels: {cpu: T, cuda: T}
