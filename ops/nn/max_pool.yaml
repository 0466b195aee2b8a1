op: MaxPool
summary: The largest value in each window of images of shape [batch, channels, spatial...].
since: 1
inputs:
  X: {type: T, rank: 3..}
outputs: {Y: T}
attributes:
  auto_pad:
    type: enum
    values: [NOTSET, SAME_UPPER, SAME_LOWER, VALID]
    default: NOTSET
    doc: SAME pads so that there is a window every stride. An odd pad goes last (UPPER) or first.
  kernel_shape: {type: ints, min: 1, required: true}
  strides: {type: ints, min: 1}
  pads: {type: ints, min: 0, doc: "Those before each spatial axis, then those after each."}
types: {T: floats}
relation: InferMaxPool
history:
  8:
    add:
      outputs:
        Indices: {type: I, optional: true, doc: Where each first maximum is in the flattened input.}
      attributes:
        storage_order:
          type: int
          min: 0
          max: 1
          default: 0
          doc: With 1, Indices counts through the spatial axes in column-major order.
      types: {I: int64}
  10:
    add:
      attributes:
        ceil_mode:
          type: bool
          default: false
          doc: Keeps a last window that overhangs the padding, unless it starts in the padding.
        dilations: {type: ints, min: 1}
  11:
    note: Spells out the default strides and dilations.
  12: {widen: {T: [int8, uint8]}}
  22:
    note: Spells out that no window starts in the padding at the end.
    widen: {T: bfloat16}
expand: ExpandMaxPool
