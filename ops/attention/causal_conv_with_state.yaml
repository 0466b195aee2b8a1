op: CausalConvWithState
summary: >
  A convolution of each channel by itself that looks only backwards, and hands its last inputs on
  so that a sequence can arrive in pieces.
since: 27
inputs:
  input: {type: T, rank: 3, doc: "Of shape [batch, channels, length]."}
  weight: {type: T, rank: 3, doc: "Of shape [channels, 1, taps]. The last tap meets the newest input."}
  bias: {type: T, rank: 1, optional: true}
  past_state:
    type: T
    rank: 3
    optional: true
    doc: "The inputs that came before, as [batch, channels, (taps - 1) * dilation]. Zeros by default."
outputs:
  output: T
  present_state: {type: T, doc: The past_state of the next piece.}
attributes:
  activation:
    type: enum
    values: [none, silu, swish]
    default: none
    doc: Both silu and swish are x * sigmoid(x).
types:
  T: [float16, bfloat16, float32]
relation: InferCausalConvWithState
work: 2 * size(output) * dim(weight, -1)
history:
  29:
    add:
      attributes:
        dilation: {type: int, default: 1, min: 1, doc: From one tap to the next.}
kernels: {cpu: T, cuda: T}
