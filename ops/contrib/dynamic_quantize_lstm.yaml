op: DynamicQuantizeLSTM
domain: com.microsoft
summary: >
  LSTM with quantised weights. It computes in float32, and does not quantise the activations as
  ONNX Runtime does.
since: 1
inputs:
  X: {type: float32, rank: 3}
  W: {type: T, rank: 3, doc: "Of shape [directions, inputs, 4 * hidden]."}
  R: {type: T, rank: 3, doc: "Of shape [directions, hidden, 4 * hidden]."}
  B: {type: float32, rank: 2, optional: true}
  sequence_lens: {type: int32, rank: 1, optional: true}
  initial_h: {type: float32, rank: 3, optional: true}
  initial_c: {type: float32, rank: 3, optional: true}
  P: {type: float32, rank: 2, optional: true}
  W_scale: {type: float32, rank: 1..2, doc: "Of shape [directions] or [directions, 4 * hidden]."}
  W_zero_point: {type: T, rank: 1..2}
  R_scale: {type: float32, rank: 1..2}
  R_zero_point: {type: T, rank: 1..2}
outputs:
  Y: {type: float32, optional: true}
  Y_h: {type: float32, optional: true}
  Y_c: {type: float32, optional: true}
attributes:
  hidden_size: {type: int, min: 0}
  direction: {type: enum, values: [forward, reverse, bidirectional], default: forward}
  activations: {type: strings}
  activation_alpha: {type: floats}
  activation_beta: {type: floats}
  clip: {type: float}
  input_forget: {type: bool, default: false}
types: {T: [int8, uint8]}
relation: InferDynamicQuantizeLSTM
expand: ExpandDynamicQuantizeLSTM
