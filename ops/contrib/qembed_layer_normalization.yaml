op: QEmbedLayerNormalization
domain: com.microsoft
summary: EmbedLayerNormalization, whose tables, gamma and beta are quantised with one scale each.
since: 1
inputs:
  input_ids: {type: int32, rank: 2}
  segment_ids: {type: int32, rank: 2, optional: true}
  word_embedding: {type: T, rank: 2}
  position_embedding: {type: T, rank: 2}
  segment_embedding: {type: T, rank: 2, optional: true}
  gamma: {type: T, rank: 1}
  beta: {type: T, rank: 1}
  mask: {type: int32, rank: 2, optional: true}
  word_scale: float32
  position_scale: float32
  segment_scale: {type: float32, optional: true}
  gamma_scale: float32
  beta_scale: float32
  word_zero_point: T
  position_zero_point: T
  segment_zero_point: {type: T, optional: true}
  gamma_zero_point: T
  beta_zero_point: T
outputs:
  output: float32
  mask_index: {type: int32, optional: true}
attributes:
  epsilon: {type: float, default: 1.0e-12}
types: {T: [int8, uint8]}
relation: InferQEmbedLayerNormalization
expand: ExpandQEmbedLayerNormalization
