op: ChannelLastScaledConv
domain: tenon
summary: >
  activation(ConvInteger(X, W) * W_scale + B + residual), which may then be quantised, on images of
  shape [batch, spatial..., channels].
since: 1
inputs:
  X: {type: T1, rank: 3..}
  W: {type: T2, rank: 3..}
  B: {type: float32, rank: 1, optional: true}
  residual: {type: float32, optional: true, doc: Of the shape of Y.}
  W_scale: {type: float32, rank: 0..1, doc: "One element, or one for each filter."}
  X_zero_point: {type: T1, optional: true, doc: One element.}
  W_zero_point: {type: T2, rank: 0..1, optional: true, doc: Like W_scale.}
  Y_scale: {type: float32, optional: true, doc: "One element, with which Y is quantised."}
  Y_zero_point: {type: T3, optional: true, doc: "One element, given with Y_scale."}
outputs: {Y: T4}
attributes:
  group: {type: int, min: 1, default: 1}
groups: [window, activation]
types:
  T1: [int8, uint8]
  T2: [int8, uint8]
  T3: [int8, uint8]
  T4: [float32, int8, uint8]
relation: InferChannelLastScaledConv
any_rank: true
work: 2 * size(Y) * size(W) / dim(W, 0)
kernels: {cpu: untyped, cuda: untyped}
