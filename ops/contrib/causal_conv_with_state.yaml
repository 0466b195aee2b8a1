op: CausalConvWithState
domain: com.microsoft
summary: The standard's CausalConvWithState, as onnxruntime-genai's builder writes it.
since: 1
inputs:
  input: {type: T, rank: 3}
  weight: {type: T, rank: 3}
  bias: {type: T, rank: 1, optional: true}
  past_state: {type: T, rank: 3, optional: true}
outputs: {output: T, present_state: T}
attributes:
  activation: {type: enum, values: [none, silu, swish], default: none}
  dilation: {type: int, default: 1, min: 1}
  ndim: {type: int, default: 1, min: 1, max: 1}
  channels_last: {type: int, default: 0, min: 0, max: 0}
  state_window: {type: int, default: 0, min: 0, max: 0, doc: More is for speculative decoding.}
types: {T: [float16, bfloat16, float32]}
relation: InferCausalConvWithState
expand: ExpandCausalConvWithState
