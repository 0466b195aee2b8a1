op: QAttention
domain: com.microsoft
summary: Attention, whose input and weights are quantised.
since: 1
inputs:
  input: {type: T1, rank: 3}
  weight: {type: T2, rank: 2}
  bias: {type: T3, rank: 1}
  input_scale: {type: T3, rank: 0..1}
  weight_scale: {type: T3, rank: 0..1, doc: "One element, or one a column."}
  mask_index: {type: int32, rank: 1..3, optional: true}
  input_zero_point: {type: T1, rank: 0..1, optional: true}
  weight_zero_point: {type: T2, rank: 0..1, optional: true}
  past: {type: T3, rank: 5, optional: true}
outputs:
  output: T3
  present: {type: T3, optional: true}
attributes:
  num_heads: {type: int, required: true, min: 1}
  scale: {type: float, default: 0, doc: "With 0, it is 1 / sqrt(size)."}
  mask_filter_value: {type: float, default: -10000}
  unidirectional: {type: bool, default: false}
  do_rotary: {type: int, default: 0, min: 0, max: 0}
  past_present_share_buffer: {type: int, default: 0, min: 0, max: 0}
types:
  T1: [int8, uint8]
  T2: [int8, uint8]
  T3: [float16, float32]
relation: InferQAttention
expand: ExpandQAttention
