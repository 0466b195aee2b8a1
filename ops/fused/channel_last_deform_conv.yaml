op: ChannelLastDeformConv
domain: tenon
summary: DeformConv on images, offsets and masks of shape [batch, spatial..., channels].
since: 1
inputs:
  X: {type: T, rank: 3..}
  W: {type: T, rank: 3.., doc: "As for DeformConv: [filters, channels / group, kernel...]."}
  offset: {type: T, rank: 3..}
  B: {type: T, rank: 1, optional: true}
  mask: {type: T, rank: 3.., optional: true}
outputs: {Y: T}
attributes:
  kernel_shape: {type: ints, min: 1}
  strides: {type: ints, min: 1}
  dilations: {type: ints, min: 1}
  pads: {type: ints, min: 0}
  group: {type: int, min: 1, default: 1}
  offset_group: {type: int, min: 1, default: 1}
types: {T: floats}
relation: InferChannelLastDeformConv
work: 2 * size(Y) * size(W) / dim(W, 0)
kernels: {cpu: T, cuda: {by: T, narrow_floats: false}}
