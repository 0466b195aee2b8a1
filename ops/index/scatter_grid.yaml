op: ScatterGrid
domain: tenon
summary: >
  ScatterND whose tuples are given as one tensor for each axis, as in NumPy's `data[i, j] = updates`.
  This is how PyTorch assigns to a slice.
since: 1
inputs:
  data: {type: T, rank: 1.., use: reusable}
  updates: T
  grid: {type: int64, rank: 1, use: decides_shape, doc: The shape that the coordinates broadcast to.}
  coordinates: {type: int64, variadic: true}
outputs: {output: T}
types: {T: all_tensors}
relation: InferScatterGrid
kernels: {cpu: untyped}
