op: AffineGrid
summary: The positions, as GridSample takes them, to which affine maps send an image's pixels.
since: 20
inputs:
  theta: {type: T1, rank: 3, doc: "Of shape [batch, 2, 3] or [batch, 3, 4]."}
  size: {type: T2, rank: 1, use: decides_shape, doc: "The shape [batch, channels, spatial...]."}
outputs: {grid: T1}
attributes:
  align_corners:
    type: bool
    default: false
    doc: Puts -1 and 1 at the centers of the outermost pixels. A lone pixel is always at 0.
types: {T1: floats, T2: int64}
relation: InferAffineGrid
kernels: {cpu: T1, cuda: untyped}
