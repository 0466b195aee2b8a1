op: ChannelLastConv
domain: tenon
summary: activation(Conv(X, W, B) + residual), on images of shape [batch, spatial..., channels].
since: 1
inputs:
  X: {type: T, rank: 3..}
  W: {type: T, rank: 3.., doc: "As for Conv: [filters, channels / group, kernel...]."}
  B: {type: T, rank: 1, optional: true}
  residual: {type: T, optional: true, doc: Of the shape of Y.}
outputs: {Y: T}
attributes:
  group: {type: int, min: 1, default: 1}
groups: [window, activation]
types: {T: floats}
relation: InferChannelLastConv
work: 2 * size(Y) * size(W) / dim(W, 0)
kernels: {cpu: T, cuda: T}
