op: FusedGemm
domain: com.microsoft
summary: An activation of Gemm(A, B, C).
since: 1
inputs:
  A: {type: T, rank: 2}
  B: {type: T, rank: 2}
  C: {type: T, optional: true}
outputs: {Y: T}
attributes:
  alpha: {type: float, default: 1}
  beta: {type: float, default: 1}
  transA: {type: bool, default: false}
  transB: {type: bool, default: false}
  activation: {type: string, default: "", doc: The name of an operator.}
  activation_alpha: float
  activation_beta: float
  activation_gamma: float
types: {T: [float16, float32, float64]}
relation: InferFusedGemm
expand: ExpandFusedGemm
