op: Resize
summary: Resamples a tensor to other extents, by the nearest element or by interpolation.
since: 10
inputs:
  X: {type: T, doc: Interpolated integers are rounded and saturated. Strings need `nearest`.}
  scales:
    type: float32
    rank: 1
    use: decides_shape
    doc: Each extent times its scale, floored. For a scale such as 0.7 the product is a float32.
outputs: {Y: T}
attributes:
  mode: {type: enum, values: [nearest, linear], default: nearest}
types: {T: all_tensors}
relation: InferResize
history:
  11:
    note: >-
      Aligns the centers of pixels by default. Before, coordinates were asymmetric, and `nearest`
      rounded down along an axis that grew and up along one that shrank.
    remove: T
    add:
      inputs:
        roi:
          type: T2
          at: 1
          use: decides_shape
          doc: For tf_crop_and_resize, the starts and then the ends, as fractions of each axis.
        sizes: {type: int64, rank: 1, optional: true, use: decides_shape, doc: In place of scales.}
      attributes:
        coordinate_transformation_mode:
          type: enum
          values: [half_pixel, pytorch_half_pixel, align_corners, asymmetric, tf_crop_and_resize,
                   tf_half_pixel_for_nn]
          default: half_pixel
          doc: Where an output pixel lies on the input.
        nearest_mode:
          type: enum
          values: [round_prefer_floor, round_prefer_ceil, floor, ceil]
          default: round_prefer_floor
        cubic_coeff_a: {type: float, default: -0.75, doc: The cubic's slope at a distance of one.}
        exclude_outside:
          type: bool
          default: false
          doc: Gives no weight to what lies beyond the input, rather than repeat its edge.
        extrapolation_value: {type: float, default: 0.0, doc: For the parts of a crop that miss X.}
      types: {T1: all_tensors, T2: floats}
    change:
      X: T1
      Y: T1
      mode: {values: [nearest, linear, cubic]}
    upgrade: KeepAsymmetricCoordinates
  13:
    note: Drops `tf_half_pixel_for_nn`.
    change:
      roi: {optional: true}
      scales: {optional: true}
      coordinate_transformation_mode:
        values: [half_pixel, pytorch_half_pixel, align_corners, asymmetric, tf_crop_and_resize]
    widen: {T1: bfloat16}
    upgrade: KeepHalfPixelForNearest
  18:
    add:
      attributes:
        antialias: {type: bool, default: false, doc: Widens the filter along an axis that shrinks.}
        axes: {type: ints, doc: "The axes that roi, scales and sizes speak of. By default, all."}
        keep_aspect_ratio_policy:
          type: enum
          values: [stretch, not_larger, not_smaller]
          default: stretch
          doc: Unless it is stretch, `sizes` only bounds one scale for all the axes.
  19:
    change:
      coordinate_transformation_mode:
        values: [half_pixel, half_pixel_symmetric, pytorch_half_pixel, align_corners, asymmetric,
                 tf_crop_and_resize]
expand: ExpandResize
