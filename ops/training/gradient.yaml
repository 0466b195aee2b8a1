op: Gradient
domain: ai.onnx.preview.training
summary: >
  The derivatives of one value of the graph with respect to others. Tenon does not differentiate
  graphs, and refuses at load a model that needs these.
since: 1
inputs:
  Inputs: {type: T1, variadic: true, mixed: true, doc: "The values of `xs`, then those of `zs`."}
outputs:
  Outputs: {type: T2, variadic: true, mixed: true, doc: One derivative for each of `xs`.}
attributes:
  xs: {type: strings, required: true, doc: The names of the variables.}
  zs: {type: strings, doc: The names of the other values on which `y` depends.}
  y: {type: string, required: true, doc: The name of the value that is differentiated.}
types:
  T1: [numbers, not bfloat16, bool, string, complex]
  T2: [floats, not bfloat16]
relation: InferGradient
any_rank: true
expand: RefuseGradient
