op: MaxRoiPool
summary: Cuts regions of images into bins of whole pixels, and takes the largest value in each.
since: 1
inputs:
  X: {type: T, rank: 4, doc: "Of shape [batch, channels, height, width]."}
  rois:
    type: T
    rank: 2
    doc: "A row of [image, x1, y1, x2, y2] for each region, which includes both corners."
outputs:
  Y: {type: T, doc: A bin that misses the image is zero.}
attributes:
  pooled_shape: {type: ints, min: 1, required: true, doc: The rows and columns of bins.}
  spatial_scale: {type: float, default: 1.0, doc: From the units of `rois` to pixels of X.}
types: {T: floats}
relation: InferMaxRoiPool
work: quadratic
history:
  22: {widen: {T: bfloat16}}
kernels: {cpu: T, cuda: {by: T, narrow_floats: false}}
