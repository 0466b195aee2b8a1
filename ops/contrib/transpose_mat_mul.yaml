op: TransposeMatMul
domain: com.microsoft
summary: FusedMatMul under its earlier name.
since: 1
inputs:
  A: {type: T, rank: 1..}
  B: {type: T, rank: 1..}
outputs: {Y: T}
attributes:
  alpha: {type: float, default: 1}
  transA: {type: bool, default: false}
  transB: {type: bool, default: false}
types: {T: floats}
relation: InferTransposeMatMul
expand: ExpandTransposeMatMul
