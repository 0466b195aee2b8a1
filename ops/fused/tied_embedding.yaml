op: TiedEmbedding
domain: tenon
summary: >
  Looks up columns of a Linear's weights, as a language model does whose embedding table is also its
  last layer. The two then share one packed copy.
since: 1
inputs:
  W: {type: TW, rank: 2, stays_narrow: true, doc: "As in Linear, like the next two and the attributes."}
  W_scale: {type: S, rank: 2, optional: true, stays_narrow: true}
  W_zero_point: {type: Z, rank: 2, optional: true}
  indices:
    type: Tind
    doc: >
      A negative one counts from the back. One that is out of range is an error for floats, as in
      Gather, and gives zeros for codes, as in GatherBlockQuantized.
outputs: {Y: float32}
attributes:
  transposed: {type: bool, default: false}
  bits: {type: int, min: 2, max: 8}
  block_size: {type: int, min: 16, max: 1073741824}
  depth: {type: int, min: 1, max: 1073741824}
types:
  TW: [float16, bfloat16, float32, uint32]
  S: [float16, bfloat16, float32]
  Z: [float32, uint8]
  Tind: [int32, int64]
relation: InferTiedEmbedding
any_rank: true
kernels: {cpu: TW}
