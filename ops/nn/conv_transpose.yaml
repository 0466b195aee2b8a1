op: ConvTranspose
summary: Spreads each pixel of images of shape [batch, channels, spatial...] through filters.
since: 1
inputs:
  X: {type: T, rank: 3..}
  W: {type: T, rank: 3.., doc: "Of shape [channels, filters / group, kernel...]."}
  B: {type: T, rank: 1, optional: true, doc: One bias a filter.}
outputs: {Y: T}
attributes:
  auto_pad:
    type: enum
    values: [NOTSET, SAME_UPPER, SAME_LOWER, VALID]
    default: NOTSET
    doc: SAME gives the input's extents times the strides. An odd cut goes last (UPPER) or first.
  kernel_shape: {type: ints, min: 1, doc: "If given, it must agree with W."}
  strides: {type: ints, min: 1}
  dilations: {type: ints, min: 1}
  pads: {type: ints, min: 0, doc: "Cut from the start of each spatial axis, then from each end."}
  output_padding: {type: ints, min: 0, doc: Added to the end of each spatial axis.}
  output_shape:
    type: ints
    min: 0
    doc: The spatial extents, which then decide the pads. Any shortfall is made up at the end.
  group: {type: int, min: 1, default: 1, doc: Each group of filters sees its own share of channels.}
types: {T: floats}
relation: InferConvTranspose
history:
  11:
    note: Corrects the account of SAME and of where an odd cut goes. Older nodes are read so too.
  22: {widen: {T: bfloat16}}
expand: ExpandConvTranspose
