op: DynamicQuantizeLinear
summary: Quantises to uint8, with the scale and zero point that just cover the input's range and 0.
since: 11
inputs: {x: float32}
outputs:
  y: uint8
  y_scale: {type: float32, doc: "A scalar. It is 1 if the input is empty or all zeros."}
  y_zero_point: {type: uint8, doc: A scalar.}
relation: InferDynamicQuantizeLinear
any_rank: true
permutation: independent
kernels: {cpu: untyped, cuda: untyped}
