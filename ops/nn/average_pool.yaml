op: AveragePool
summary: The mean of each window of images of shape [batch, channels, spatial...].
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
relation: InferAveragePool
history:
  7:
    add:
      attributes:
        count_include_pad: {type: bool, default: false, doc: Counts padding as values of zero.}
  10:
    add:
      attributes:
        ceil_mode:
          type: bool
          default: false
          doc: Keeps a last window that overhangs the padding, unless it starts in the padding.
  11:
    note: Spells out the default strides, and what SAME means with a stride.
  19:
    add:
      attributes:
        dilations: {type: ints, min: 1}
  22:
    note: Spells out that no window starts in the padding at the end.
    widen: {T: bfloat16}
expand: ExpandAveragePool
