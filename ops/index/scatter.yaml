op: Scatter
summary: The first name of ScatterElements.
since: 9
inputs: {data: T, indices: Tind, updates: T}
outputs: {output: T}
attributes:
  axis: {type: axis, of: data, default: 0}
types:
  T: all_tensors
  Tind: [int32, int64]
relation: same_as(data)
history:
  11: {deprecate: true}
expand: ExpandScatter
