op: Conv
summary: Slides filters over images of shape [batch, channels, spatial...].
since: 1
inputs:
  X: {type: T, rank: 3..}
  W: {type: T, rank: 3.., doc: "Of shape [filters, channels / group, kernel...]."}
  B: {type: T, rank: 1, optional: true, doc: One bias a filter.}
outputs: {Y: T}
attributes:
  auto_pad:
    type: enum
    values: [NOTSET, SAME_UPPER, SAME_LOWER, VALID]
    default: NOTSET
    doc: SAME pads so that there is a window every stride. An odd pad goes last (UPPER) or first.
  kernel_shape: {type: ints, min: 1, doc: "If given, it must agree with W."}
  strides: {type: ints, min: 1}
  dilations: {type: ints, min: 1}
  pads: {type: ints, min: 0, doc: "Those before each spatial axis, then those after each."}
  group: {type: int, min: 1, default: 1, doc: Each group of filters sees its own share of channels.}
types: {T: floats}
relation: InferConv
history:
  11:
    note: Spells out the default strides and dilations, and what SAME means with a stride.
  22: {widen: {T: bfloat16}}
expand: ExpandConv
