op: ChannelLastGroupNorm
domain: tenon
summary: activation(GroupNormalization(X)), on images of shape [batch, spatial..., channels].
since: 1
inputs:
  X: {type: T, rank: 2.., use: reusable}
  scale: T
  bias: T
outputs: {Y: T}
attributes:
  num_groups: {type: int, required: true, min: 1}
  epsilon: {type: float, default: 1.0e-5}
groups: activation
types: {T: float32}
relation: InferChannelLastGroupNorm
kernels: {cpu: T}
