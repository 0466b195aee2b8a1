op: Attention
domain: com.microsoft
summary: MultiHeadAttention of the three parts of `input * weights + bias`.
since: 1
inputs:
  input: {type: T, rank: 3}
  weights: {type: T, rank: 2, doc: "The columns for the queries, the keys and the values."}
  bias: {type: T, rank: 1, optional: true}
  mask_index:
    type: int32
    rank: 1..3
    optional: true
    doc: >
      Of shape [batch, keys] or [batch, length, keys], with 0 to hide a key. One of shape
      [batch, 1] hides none. Or how many keys each sample has,
      perhaps followed by how many of the first to hide.
  past: {type: T, rank: 5, optional: true, doc: "Keys and values, as [2, batch, heads, keys, size]."}
  attention_bias: {type: T, rank: 4, optional: true, doc: Broadcasts to the scores.}
outputs:
  output: T
  present: {type: T, optional: true}
attributes:
  num_heads: {type: int, required: true, min: 1}
  scale: {type: float, default: 0, doc: "With 0, it is 1 / sqrt(size)."}
  mask_filter_value: {type: float, default: -10000, doc: Added to the score of a key that the mask hides.}
  unidirectional: {type: bool, default: false, doc: Query i sees the past and the new keys 0 to i.}
  qkv_hidden_sizes: {type: ints, min: 0, doc: "The widths of the three parts, if they differ."}
  do_rotary: {type: int, default: 0, min: 0, max: 0}
  rotary_embedding_dim: {type: int, doc: Has no effect.}
  past_present_share_buffer: {type: int, default: 0, min: 0, max: 0}
types: {T: [float16, bfloat16, float32]}
relation: InferAttention
expand: ExpandAttention
