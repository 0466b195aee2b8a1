op: ElementwiseChain
domain: tenon
summary: >
  A formula of elementwise operations, computed in one pass over memory. Its values are numbered:
  first the inputs, then the result of each step. The last is the output.
since: 1
inputs:
  X: {type: T, variadic: true, use: reusable, doc: At most 16. They broadcast.}
outputs: {Y: T}
attributes:
  steps:
    type: strings
    required: true
    doc: >
      At most 32. Each is Add, Sub, Mul, Div, Max, Min, PRelu, Relu, Clip, or one of the functions
      `f`, `g`, `h` and `k`.
  operands:
    type: ints
    required: true
    min: 0
    doc: Two values for each step. A step of one operand names it twice.
  parameters:
    type: floats
    required: true
    doc: Two for each step. They are the bounds of a Clip, or the attributes of a function.
  f: {type: activation}
  g: {type: activation}
  h: {type: activation}
  k: {type: activation}
types: {T: float32}
relation: broadcast(X)
elementwise: true
kernels: {cpu: T}
