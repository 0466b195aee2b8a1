op: Scale
domain: onnxruntime
summary: scale * input.
since: 1
inputs: {input: T}
outputs: {output: T}
attributes:
  scale: {type: float, default: 1}
types: {T: floats}
relation: same_as(input)
expand: ExpandScale
