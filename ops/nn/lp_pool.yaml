op: LpPool
summary: The p-norm of each window of images of shape [batch, channels, spatial...].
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
  kernel_shape: {type: ints, min: 1}
  strides: {type: ints, min: 1}
  pads: {type: ints, min: 0, doc: "Those before each spatial axis, then those after each."}
  p: {type: float, default: 2.0}
types: {T: floats}
relation: InferLpPool
history:
  2:
    note: Before, `p` could be a fraction, and a node without a kernel pooled the whole image.
    change:
      kernel_shape: {required: true}
      p: {type: int, min: 1, default: 2}
    upgrade: PoolWithFractionalNorm
  11:
    note: Spells out the default strides, and what SAME means with a stride.
  18:
    add:
      attributes:
        ceil_mode:
          type: bool
          default: false
          doc: Keeps a last window that overhangs the padding, unless it starts in the padding.
        dilations: {type: ints, min: 1}
  22: {widen: {T: bfloat16}}
expand: ExpandLpPool
