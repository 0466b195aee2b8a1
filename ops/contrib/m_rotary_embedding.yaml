op: MRotaryEmbedding
domain: com.microsoft
summary: >
  RotaryEmbedding with three positions for each token, in time, height and width. Each pair of a
  head turns by one of them.
since: 1
inputs:
  input:
    type: T
    rank: 3..4
    doc: "Of shape [batch, heads, length, size] or [batch, length, heads * size]."
  position_ids:
    type: int64
    rank: 3
    doc: "Of shape [3, batch, length]. A negative one counts from the back of the caches."
  cos_cache: {type: T, rank: 2, doc: "Of shape [positions, pairs]."}
  sin_cache: {type: T, rank: 2, doc: Likewise.}
outputs: {output: T}
attributes:
  mrope_section:
    type: ints
    required: true
    min: 0
    max: 65536
    doc: How many pairs take each of the three positions.
  mrope_layout:
    type: int
    default: 0
    min: 0
    max: 1
    doc: >
      With 0, the sections follow each other. With 1, the pairs take the positions in turn, and the
      first in place of one whose section is used up.
  num_heads: {type: int, default: 0, min: 0, doc: An input of rank 3 needs it.}
  rotary_embedding_dim:
    type: int
    default: 0
    min: 0
    doc: How many of a head's first elements turn. 0 means all.
  interleaved: {type: bool, default: false, doc: Neighbours are paired.}
  scale: {type: float, default: 1, doc: Multiplies the cosines and sines.}
  is_packed_batching: {type: int, default: 0, min: 0, max: 0}
types: {T: [float16, bfloat16, float32]}
relation: InferMRotaryEmbedding
expand: ExpandMRotaryEmbedding
