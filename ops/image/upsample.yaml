op: Upsample
summary: Enlarges a tensor, with asymmetric coordinates. Resize has taken its place.
since: 1
inputs: {X: T}
outputs: {Y: T}
attributes:
  mode: {type: enum, values: [nearest, bilinear], default: nearest}
  height_scale: {type: float, required: true}
  width_scale: {type: float, required: true}
types: {T: [floats, int32, int64, bool]}
relation: InferUpsample
history:
  7:
    note: Works on any rank, and `bilinear` becomes `linear`.
    remove: [height_scale, width_scale]
    add:
      attributes:
        scales: {type: floats, required: true}
    change: {mode: {values: [nearest, linear]}}
    widen: {T: all_tensors}
    upgrade: ListScales
  9:
    attribute_to_input:
      scales:
        type: float32
        rank: 1
        use: decides_shape
        doc: One for each axis. The standard asks for 1 or more, but exporters also shrink with it.
  10: {deprecate: true}
expand: ExpandUpsample
