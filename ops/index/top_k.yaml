op: TopK
summary: The largest elements along an axis, and their indices. Ties go to the lower index, and NaN is largest.
since: 1
inputs: {X: T}
outputs: {Values: T, Indices: int64}
attributes:
  axis: {type: axis, of: X, default: -1}
  k: {type: int, required: true}
types: {T: floats}
relation: InferTopK
history:
  10:
    attribute_to_input:
      k: {type: int64, as: K, rank: 0..1, use: decides_shape}
  11:
    add:
      attributes:
        largest: {type: bool, default: true, doc: Otherwise the smallest.}
        sorted: {type: bool, default: true, doc: Whether the order matters. Tenon always sorts.}
    widen: {T: numbers}
  24: {widen: {T: bfloat16}}
kernels: {cpu: T, cuda: untyped}
