op: DeformConv
summary: A convolution whose taps each move by an offset, and read the input by linear interpolation.
since: 19
inputs:
  X: {type: T, rank: 3..}
  W: {type: T, rank: 3.., doc: "Of shape [filters, channels / group, kernel...]."}
  offset:
    type: T
    rank: 3..
    doc: "Like Y, but with a channel for each [offset_group, kernel..., spatial axis]."
  B: {type: T, rank: 1, optional: true, doc: One bias a filter.}
  mask:
    type: T
    rank: 3..
    optional: true
    doc: "Scales the taps. Like Y, but with a channel for each [offset_group, kernel...]."
outputs: {Y: T}
attributes:
  kernel_shape: {type: ints, min: 1, doc: "If given, it must agree with W."}
  strides: {type: ints, min: 1}
  dilations: {type: ints, min: 1}
  pads: {type: ints, min: 0, doc: "Those before each spatial axis, then those after each."}
  group: {type: int, min: 1, default: 1, doc: Each group of filters sees its own share of channels.}
  offset_group: {type: int, min: 1, default: 1, doc: Each moves its own share of channels.}
types: {T: [floats, not bfloat16]}
relation: InferDeformConv
history:
  22: {widen: {T: bfloat16}}
expand: ExpandDeformConv
