op: FusedMatMul
domain: com.microsoft
summary: alpha * MatMul(A, B), after moving axes of either.
since: 1
inputs:
  A: {type: T, rank: 1..}
  B: {type: T, rank: 1..}
outputs: {Y: T}
attributes:
  alpha: {type: float, default: 1}
  transA: {type: bool, default: false, doc: Swaps the last two axes. It leaves a vector alone.}
  transB: {type: bool, default: false}
  transBatchA:
    type: bool
    default: false
    doc: Before that, moves the first axis to the last place but one.
  transBatchB: {type: bool, default: false}
types: {T: floats}
relation: InferFusedMatMul
expand: ExpandFusedMatMul
