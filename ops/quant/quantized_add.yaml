op: QuantizedAdd
domain: tenon
summary: QuantizeLinear(DequantizeLinear(A) + DequantizeLinear(B)), for operands of one shape.
since: 1
inputs:
  A: {type: T, use: reusable}
  B: {type: T, use: reusable}
outputs: {C: T}
attributes:
  scales: {type: floats, required: true, doc: "Those of A, B and C."}
  zero_points: {type: ints, required: true, min: -128, max: 255, doc: Likewise.}
  relu: {type: bool, default: false, doc: A negative sum becomes 0.}
types: {T: [int8, uint8]}
relation: InferQuantizedAdd
kernels: {cpu: untyped, cuda: untyped}
