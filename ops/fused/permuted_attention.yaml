op: PermutedAttention
domain: tenon
summary: >
  Transpose(Softmax(scale * Q K' + mask) V), where Q, K and V are transposed first, and ' swaps the
  last two axes. Every step broadcasts, and no score outlives its block of queries.
since: 1
inputs:
  Q: {type: T, rank: 2..4}
  K: {type: T, rank: 2..4, doc: "Of the rank of Q, as is V."}
  V: {type: T, rank: 2..4}
  mask: {type: T, rank: 0..4, optional: true, doc: Of at most that rank.}
  key_count:
    type: int64
    rank: 1
    optional: true
    use: decides_shape
    doc: One element. K and V end after so many keys, as in a KV cache with spare rows.
  allowed: {type: bool, rank: 0..4, optional: true, doc: "In place of `mask`. False hides a key."}
  fill:
    type: T
    rank: 0..4
    optional: true
    doc: >
      The score of a key that `allowed` hides, or whose `mask` is -inf. It broadcasts to that input,
      and does not go with `zero_nan` or `softcap`. Only the CPU takes it.
outputs: {Y: T}
attributes:
  perm_q: {type: ints, required: true, doc: Each of these leaves the last axis last.}
  perm_k: {type: ints, required: true}
  perm_v: {type: ints, required: true}
  perm_y: {type: ints, required: true}
  scale: {type: float, default: 1}
  softcap:
    type: float
    default: 0
    doc: "Unless it is 0, a score becomes `softcap * tanh(score / softcap)` before the mask is added."
  repeats:
    type: int
    default: 1
    min: 1
    max: 1048576
    doc: How often each head of K and V counts. Heads are the third axis from the end.
  zero_nan: {type: bool, default: false, doc: A NaN in the softmax becomes 0.}
  cyclic_mask:
    type: bool
    default: false
    doc: >
      The mask has rank 4, and is repeated whole along the batch, as for the windows of several
      images. It does not go with `fill`. Only the CPU takes it.
types: {T: floats}
relation: InferPermutedAttention
work: PermutedAttentionWork
kernels: {cpu: T, cuda: T}
