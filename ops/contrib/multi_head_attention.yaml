op: MultiHeadAttention
domain: com.microsoft
summary: softmax(scale * Q K' + masks) V for each head, after adding `bias` to all three.
since: 1
inputs:
  query: {type: T, rank: 3, doc: "Of shape [batch, length, heads * size]."}
  key:
    type: T
    rank: 3..4
    doc: "Of shape [batch, keys, heads * size], or else [batch, heads, keys, size] with its bias in it."
  value: {type: T, rank: 3..4}
  bias: {type: T, rank: 1, optional: true, doc: "Those of the query, the key and the value."}
  key_padding_mask:
    type: int32
    rank: 1..3
    optional: true
    doc: >
      Of shape [batch, keys] or [batch, length, keys], with 0 to hide a key. One of shape
      [batch, 1] hides none. Or how many keys each sample has,
      perhaps followed by how many of the first to hide. Of 3 * batch + 2 entries, only
      those counts are read.
  attention_bias: {type: T, rank: 4, optional: true, doc: Broadcasts to the scores.}
  past_key: {type: T, rank: 4, optional: true, use: cache}
  past_value: {type: T, rank: 4, optional: true, use: cache}
  past_sequence_length:
    type: int32
    rank: 0..1
    optional: true
    doc: >
      How many rows of the past count. The new ones overwrite those after them, and the present has
      the past's shape.
outputs:
  output: T
  present_key: {type: T, optional: true}
  present_value: {type: T, optional: true}
  qk:
    type: T
    optional: true
    doc: >
      The scores with their masks, before the softmax, as [batch, heads, length, keys]. Not with
      `past_sequence_length`.
attributes:
  num_heads: {type: int, required: true, min: 1}
  scale: {type: float, default: 0, doc: "With 0, it is 1 / sqrt(size)."}
  mask_filter_value: {type: float, default: -10000, doc: Added to the score of a key that the mask hides.}
  unidirectional:
    type: bool
    default: false
    doc: >
      Query i sees the past and the new keys 0 to i, and the last query sees all. The other keys
      have the lowest float32 added to their scores.
types: {T: [float16, bfloat16, float32]}
relation: InferMultiHeadAttention
work: >
  2 * (size(query) + size(output))
  * (dim(past_key, -2) + dim(key, -2) - unidirectional * (min(dim(query, 1), dim(key, -2)) - 1) / 2)
kernels: {cpu: T, cuda: T}
