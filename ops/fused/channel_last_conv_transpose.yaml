op: ChannelLastConvTranspose
domain: tenon
summary: ConvTranspose on images of shape [batch, spatial..., channels].
since: 1
inputs:
  X: {type: T, rank: 3..}
  W: {type: T, rank: 3.., doc: "As for ConvTranspose: [channels, filters / group, kernel...]."}
  B: {type: T, rank: 1, optional: true}
outputs: {Y: T}
attributes:
  output_padding: {type: ints, min: 0}
  output_shape: {type: ints, min: 0}
  group: {type: int, min: 1, default: 1}
groups: window
types: {T: floats}
relation: InferChannelLastConvTranspose
work: 2 * size(X) * size(W) / dim(W, 0)
kernels: {cpu: T, cuda: T}
