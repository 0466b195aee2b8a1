op: BitCast
summary: The same bits as another type of the same width. As a bool, any byte but zero is true.
since: 26
inputs: {input: T1}
outputs:
  output: {type: T2, type_from: to}
attributes:
  to: {type: element_type, required: true}
types:
  T1: [all_tensors, not string]
  T2: [all_tensors, not string]
relation: InferBitCast
any_rank: true
kernels: {cpu: untyped, cuda: untyped}
