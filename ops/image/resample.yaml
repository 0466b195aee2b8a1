op: Resample
domain: tenon
summary: Resize, with the modes that its later versions have dropped.
since: 1
inputs:
  X: T1
  roi: {type: T2, optional: true, use: decides_shape}
  scales: {type: float32, rank: 1, optional: true, use: decides_shape}
  sizes: {type: int64, rank: 1, optional: true, use: decides_shape}
outputs: {Y: T1}
attributes:
  mode: {type: enum, values: [nearest, linear, cubic], default: nearest}
  coordinate_transformation_mode:
    type: enum
    values: [half_pixel, half_pixel_symmetric, pytorch_half_pixel, align_corners, asymmetric,
             tf_crop_and_resize, tf_half_pixel_for_nn]
    default: half_pixel
  nearest_mode:
    type: enum
    values: [round_prefer_floor, round_prefer_ceil, floor, ceil, ceil_if_shrinking]
    default: round_prefer_floor
    doc: The last is floor along an axis that grows.
  cubic_coeff_a: {type: float, default: -0.75}
  exclude_outside: {type: bool, default: false}
  extrapolation_value: {type: float, default: 0.0}
  antialias: {type: bool, default: false}
  axes: ints
  keep_aspect_ratio_policy: {type: enum, values: [stretch, not_larger, not_smaller], default: stretch}
types: {T1: [numbers, complex, bool, string], T2: floats}
relation: InferResample
permutation: PermuteResample
kernels: {cpu: T1, cuda: {by: T1, only: floats}}
