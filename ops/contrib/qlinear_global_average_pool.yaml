op: QLinearGlobalAveragePool
domain: com.microsoft
summary: GlobalAveragePool of a quantised tensor, through float32.
since: 1
inputs:
  X: {type: T, rank: 3..}
  X_scale: {type: float32, rank: 0..1}
  X_zero_point: {type: T, rank: 0..1, optional: true}
  Y_scale: {type: float32, rank: 0..1}
  Y_zero_point: {type: T, rank: 0..1, optional: true}
outputs: {Y: T}
attributes:
  channels_last: {type: bool, default: false, doc: The channels follow the spatial axes.}
types: {T: [int8, uint8]}
relation: InferQLinearGlobalAveragePool
expand: ExpandQLinearGlobalAveragePool
