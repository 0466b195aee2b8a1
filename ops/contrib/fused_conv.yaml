op: FusedConv
domain: com.microsoft
summary: An activation of Conv(X, W, B) + Z.
since: 1
inputs:
  X: {type: T, rank: 3..}
  W: {type: T, rank: 3..}
  B: {type: T, rank: 1, optional: true}
  Z: {type: T, optional: true, doc: Of the shape of Y.}
outputs: {Y: T}
groups: window
attributes:
  group: {type: int, min: 1, default: 1}
  activation: {type: string, default: "", doc: The name of an operator.}
  activation_params: floats
types: {T: [float16, float32, float64]}
relation: InferFusedConv
expand: ExpandFusedConv
