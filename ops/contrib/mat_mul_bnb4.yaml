op: MatMulBnb4
domain: com.microsoft
summary: >
  A times 4-bit weights in the form of bitsandbytes. A weight is its code's entry in a table,
  times its block's `absmax`.
since: 1
inputs:
  A: {type: T, rank: 1..}
  B: {type: uint8, doc: "The codes, as [N, K] made flat. A byte's first code is in its high bits."}
  absmax: {type: T, doc: One for each block of the flat codes.}
outputs: {Y: T}
attributes:
  K: {type: int, required: true, min: 1, max: 1073741824, doc: The rows of the weights.}
  N: {type: int, required: true, min: 1, max: 1073741824, doc: Their columns.}
  block_size: {type: int, required: true, min: 16, max: 1073741824}
  quant_type: {type: int, required: true, min: 0, max: 1, doc: The table is FP4 (0) or NF4 (1).}
  transB: {type: int, default: 1, min: 1, max: 1, doc: 0 is only for training.}
  training_mode: {type: bool, default: false, doc: Has no effect.}
types: {T: [float16, bfloat16, float32]}
relation: InferMatMulBnb4
any_rank: true
work: 2 * size(Y) * K
kernels: {cpu: T, cuda: T}
