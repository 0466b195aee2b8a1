op: DequantizePacked
summary: Decodes the bytes of a tensor in one of GGUF's block-quantised formats, in float32.
since: 29
inputs:
  x: {type: uint8, rank: 1}
outputs:
  y: {type: T, type_from: output_dtype}
attributes:
  format:
    type: enum
    required: true
    values: [
      "gguf:q4_0", "gguf:q4_1", "gguf:q5_0", "gguf:q5_1", "gguf:q8_0", "gguf:q8_1", "gguf:q2_k",
      "gguf:q3_k", "gguf:q4_k", "gguf:q5_k", "gguf:q6_k", "gguf:q8_k", "gguf:iq2_xxs",
      "gguf:iq2_xs", "gguf:iq2_s", "gguf:iq3_xxs", "gguf:iq3_s", "gguf:iq1_s", "gguf:iq1_m",
      "gguf:iq4_nl", "gguf:iq4_xs", "gguf:tq1_0", "gguf:tq2_0", "gguf:mxfp4", "gguf:nvfp4",
      "gguf:q1_0", "gguf:q2_0"]
  shape: {type: ints, required: true, min: 0, doc: That of the output. Its rows are whole blocks.}
  output_dtype: {type: element_type, default: float32}
types: {T: floats}
relation: InferDequantizePacked
kernels: {cpu: untyped, cuda: untyped}
