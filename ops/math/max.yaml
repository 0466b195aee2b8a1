op: Max
summary: The largest of its inputs at each position, with broadcasting. Any NaN gives NaN.
since: 1
inputs:
  data_0: {type: T, variadic: true}
outputs: {max: T}
attributes: {consumed_inputs: ints}
types: {T: floats}
relation: broadcast(data_0)
elementwise: true
elements: MaxElements
history:
  6: {remove: consumed_inputs}
  8:
    note: Broadcasts as NumPy does. Before, all inputs had one shape.
    upgrade: RequireOneShape
  12: {widen: {T: numbers}}
  13: {widen: {T: bfloat16}}
kernels: {cpu: T, cuda: T}
