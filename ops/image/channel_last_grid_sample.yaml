op: ChannelLastGridSample
domain: tenon
summary: A bilinear GridSample on images of shape [batch, height, width, channels].
since: 1
inputs:
  X: {type: T, rank: 4}
  grid: {type: T, rank: 4}
  weights:
    type: T
    optional: true
    doc: Of shape [batch, 1, rows, points]. Each row of the grid then gives one weighted sum.
outputs: {Y: T}
attributes:
  padding_mode: {type: enum, values: [zeros, border, reflection], default: zeros}
  align_corners: {type: bool, default: false}
types: {T: float32}
relation: InferChannelLastGridSample
kernels: {cpu: T}
