op: MatMulNBits
domain: com.microsoft
summary: >
  A times weights of 2, 4 or 8 bits, plus `bias`. A weight is (code - zero point) * scale, with a
  scale and a zero point for each block of a column.
since: 1
inputs:
  A: {type: T, rank: 1..}
  B:
    type: uint8
    doc: "Of shape [N, blocks, block_size * bits / 8]. A byte's first code is in its low bits."
  scales: {type: T, doc: "Of shape [N, blocks], or flat."}
  zero_points:
    type: Z
    optional: true
    doc: >
      Floats like `scales`, or else codes, with each column starting a byte. By default,
      2^(bits - 1).
  g_idx:
    type: int32
    rank: 1
    optional: true
    doc: >
      For each row, the block whose scale and zero point it takes, as in GPTQ's activation order.
      Unless it is a constant that fills each block, the CPU is slow and a GPU refuses it.
  bias: {type: T, rank: 1, optional: true}
outputs: {Y: T}
attributes:
  K: {type: int, required: true, min: 1, max: 1073741824, doc: The rows of the weights.}
  N: {type: int, required: true, min: 1, max: 1073741824, doc: Their columns.}
  block_size: {type: int, required: true, min: 16, max: 1073741824}
  bits: {type: int, default: 4}
  accuracy_level:
    type: int
    default: 0
    doc: >
      With 4, the CPU rounds each block of A to int8, for codes of 4 or 8 bits whose zero points are
      not floats. Otherwise sums are as accurate as float32. A GPU may round each weight to the type
      of A.
  weight_prepacked: {type: int, default: 0, min: 0, max: 0, doc: Other values are layouts of ONNX Runtime's CUDA kernels.}
types:
  T: [float16, bfloat16, float32]
  Z: [uint8, float16, bfloat16, float32]
relation: InferMatMulNBits
any_rank: true
work: 2 * size(Y) * K
kernels: {cpu: T, cuda: T}
