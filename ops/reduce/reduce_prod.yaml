op: ReduceProd
summary: The product over the listed axes. Integers wrap.
since: 1
inputs: {data: T}
outputs: {reduced: T}
attributes:
  axes: ints
  keepdims: {type: bool, default: true, doc: Leaves each reduced axis in place with extent 1.}
types: {T: [floats, wide_integers]}
relation: InferReduceProd
elements: ReduceProdElements
permutation: reduction
history:
  11:
    note: A negative axis counts from the back.
  13: {widen: {T: bfloat16}}
  18:
    attribute_to_input:
      axes: {type: int64, optional: true, rank: 0..1, use: decides_shape}
    add:
      attributes:
        noop_with_empty_axes:
          type: bool
          default: false
          doc: Makes an absent or empty `axes` mean no axis rather than all.
kernels: {cpu: T, cuda: T}
