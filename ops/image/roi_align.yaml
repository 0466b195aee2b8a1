op: RoiAlign
summary: Cuts regions of images into bins, and pools samples that are interpolated in each bin.
since: 10
inputs:
  X: {type: T1, rank: 4, doc: "Of shape [batch, channels, height, width]."}
  rois: {type: T1, rank: 2, doc: "A row of [x1, y1, x2, y2] for each region."}
  batch_indices: {type: T2, rank: 1, doc: The image that each region is in.}
outputs: {Y: T1}
attributes:
  mode:
    type: enum
    values: [avg, max]
    default: avg
    doc: The maximum is over the four weighted terms of each sample, and not over their sums.
  output_height: {type: int, min: 1, default: 1}
  output_width: {type: int, min: 1, default: 1}
  sampling_ratio:
    type: int
    default: 0
    max: 1024
    doc: Samples along each side of a bin. If it is not positive, about one for each pixel.
  spatial_scale: {type: float, default: 1.0, doc: From the units of `rois` to pixels of X.}
types: {T1: floats, T2: int64}
relation: InferRoiAlign
work: quadratic
history:
  16:
    note: Shifts regions by half a pixel by default. Before, it worked as `output_half_pixel` does.
    add:
      attributes:
        coordinate_transformation_mode:
          type: enum
          values: [half_pixel, output_half_pixel]
          default: half_pixel
          doc: The second shifts nothing, and makes each region a pixel wide and high at least.
    upgrade: KeepRegionsUnshifted
  22: {widen: {T1: bfloat16}}
kernels: {cpu: T1, cuda: {by: T1, narrow_floats: false}}
