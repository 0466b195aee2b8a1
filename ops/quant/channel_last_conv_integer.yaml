op: ChannelLastConvInteger
domain: tenon
summary: ConvInteger, on images of shape [batch, spatial..., channels].
since: 1
inputs:
  x: {type: T1, rank: 3..}
  w: {type: T2, rank: 3..}
  x_zero_point: {type: T1, optional: true, doc: One element. The padding has this value.}
  w_zero_point: {type: T2, optional: true, doc: "One element, or one a filter."}
outputs: {y: int32}
attributes:
  group: {type: int, min: 1, default: 1}
groups: window
types:
  T1: [int8, uint8]
  T2: [int8, uint8]
relation: InferChannelLastConvInteger
work: 2 * size(y) * size(w) / dim(w, 0)
kernels: {cpu: untyped, cuda: untyped}
