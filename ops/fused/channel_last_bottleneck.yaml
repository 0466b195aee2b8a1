op: ChannelLastBottleneck
domain: tenon
summary: >
  A depthwise ChannelLastConv of planar images, with a pointwise one before it, after it, or both.
  The activation follows all but the one after. The weights must be constant.
since: 1
inputs:
  X: {type: T, rank: 4}
  W: {type: T, rank: 4, doc: "Of shape [group, 1, kernel...]."}
  B: {type: T, rank: 1, optional: true}
  W_before: {type: T, rank: 4, optional: true}
  B_before: {type: T, rank: 1, optional: true}
  W_after: {type: T, rank: 4, optional: true}
  B_after: {type: T, rank: 1, optional: true}
  residual: {type: T, optional: true, doc: Of the shape of Y. It needs W_after.}
outputs: {Y: T}
attributes:
  group: {type: int, min: 2, required: true}
groups: [window, activation]
types: {T: float32}
relation: InferChannelLastBottleneck
work: >
  2 * (size(X) / dim(X, -1) * size(W_before) + size(Y) / dim(Y, -1) * (size(W) + size(W_after)))
kernels: {cpu: untyped}
