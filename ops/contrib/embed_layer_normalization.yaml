op: EmbedLayerNormalization
domain: com.microsoft
summary: LayerNormalization of the sum of each token's word, position and segment embeddings.
since: 1
inputs:
  input_ids: {type: int32, rank: 2, doc: "Of shape [batch, length]."}
  segment_ids: {type: int32, rank: 2, optional: true}
  word_embedding: {type: T, rank: 2}
  position_embedding: {type: T, rank: 2}
  segment_embedding: {type: T, rank: 2, optional: true}
  gamma: {type: T, rank: 1}
  beta: {type: T, rank: 1}
  mask: {type: int32, rank: 2, optional: true, doc: 1 for a token and 0 for padding.}
  position_ids: {type: int32, rank: 2, optional: true, doc: "By default, 0, 1 and on."}
outputs:
  output: T
  mask_index: {type: int32, optional: true, doc: "Each sample's tokens, or 0 without a mask."}
  embedding_sum: {type: T, optional: true}
attributes:
  epsilon: {type: float, default: 1.0e-12}
  mask_index_type: {type: int, doc: Has no effect.}
types: {T: [float16, float32]}
relation: InferEmbedLayerNormalization
expand: ExpandEmbedLayerNormalization
