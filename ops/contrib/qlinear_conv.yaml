op: QLinearConv
domain: com.microsoft
summary: The standard's QLinearConv, whose images may have their channels last.
since: 1
inputs:
  x: {type: T1, rank: 3..}
  x_scale: {type: float32, doc: One element.}
  x_zero_point: {type: T1, doc: One element. The padding has this value.}
  w: {type: T2, rank: 3..}
  w_scale: {type: float32, doc: "One element, or one a filter."}
  w_zero_point: {type: T2, doc: Likewise.}
  y_scale: {type: float32, doc: One element.}
  y_zero_point: {type: T3, doc: One element.}
  B: {type: int32, rank: 1, optional: true, doc: "One a filter, in units of x_scale * w_scale."}
outputs: {y: T3}
groups: window
attributes:
  channels_last: {type: bool, default: false}
  group: {type: int, min: 1, default: 1}
types:
  T1: [int8, uint8]
  T2: [int8, uint8]
  T3: [int8, uint8]
relation: InferQLinearConv
expand: ExpandQLinearConv
