op: Clip
summary: Limits each element to a range. If `min` is above `max`, every result is `max`.
since: 1
inputs: {input: T}
outputs: {output: T}
attributes: {min: float, max: float, consumed_inputs: ints}
types: {T: floats}
relation: same_as(input)
elementwise: true
history:
  6:
    remove: consumed_inputs
    change:
      min: {default: -3.4028234663852886e+38}
      max: {default: 3.4028234663852886e+38}
  11:
    attribute_to_input:
      min: {type: T, optional: true, rank: 0..1, doc: One element. Without it there is no limit.}
      max: {type: T, optional: true, rank: 0..1, doc: One element. Without it there is no limit.}
  12: {widen: {T: integers}}
  13: {widen: {T: bfloat16}}
kernels: {cpu: T, cuda: T}
