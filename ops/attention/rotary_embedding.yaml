op: RotaryEmbedding
summary: Turns pairs of each head's elements by angles that depend on the token's position.
since: 23
inputs:
  X:
    type: T
    rank: 3..4
    doc: "Of shape [batch, heads, length, size] or [batch, length, heads * size]."
  cos_cache:
    type: T
    rank: 2..3
    doc: "Of shape [positions, pairs] with position_ids. Otherwise it broadcasts to [batch, length, pairs]."
  sin_cache: {type: T, rank: 2..3, doc: Of the shape of cos_cache.}
  position_ids:
    type: M
    rank: 2
    optional: true
    doc: "Each token's row of the caches, from the back if negative. Broadcasts to [batch, length]."
outputs: {Y: T}
attributes:
  num_heads: {type: int, doc: "The heads of X, if it has rank 3."}
  rotary_embedding_dim:
    type: int
    default: 0
    min: 0
    doc: How many of a head's first elements turn. 0 means all.
  interleaved:
    type: bool
    default: false
    doc: Neighbours are paired. Otherwise, the first half is paired with the second.
types:
  T: [float16, bfloat16, float32]
  M: int64
relation: InferRotaryEmbedding
kernels: {cpu: T, cuda: T}
