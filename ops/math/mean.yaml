op: Mean
summary: The mean of its inputs at each position, with broadcasting.
since: 1
inputs:
  data_0: {type: T, variadic: true}
outputs: {mean: T}
attributes: {consumed_inputs: ints}
types: {T: floats}
relation: broadcast(data_0)
elementwise: true
history:
  6: {remove: consumed_inputs}
  8:
    note: Broadcasts as NumPy does. Before, all inputs had one shape.
    upgrade: RequireOneShape
  13: {widen: {T: bfloat16}}
expand: ExpandMean
