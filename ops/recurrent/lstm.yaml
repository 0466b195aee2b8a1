op: LSTM
summary: >
  A layer of long short-term memory. At each step, with ' for a transpose, the gates i, o and f are
  f(X W' + H R' + P * C + Wb + Rb), and the candidate c is g(X W' + H R' + Wb + Rb). C becomes
  f * C + i * c, which is the C that o sees, and H becomes o * h(C).
since: 1
inputs:
  X: {type: T, rank: 3, doc: "Of shape [steps, batch, inputs]."}
  W: {type: T, rank: 3, doc: "Of shape [directions, 4 * hidden, inputs], for i, o, f and c."}
  R: {type: T, rank: 3, doc: "Of shape [directions, 4 * hidden, hidden]."}
  B: {type: T, rank: 2, optional: true, doc: "For each direction, Wb and then Rb."}
  sequence_lens:
    type: T1
    rank: 1
    optional: true
    doc: Y is zero past the end of a sequence, and so is the final state of an empty one.
  initial_h: {type: T, rank: 3, optional: true, doc: Of the shape of Y_h.}
  initial_c: {type: T, rank: 3, optional: true, doc: Of the shape of Y_c.}
  P: {type: T, rank: 2, optional: true, doc: "Peepholes of shape [directions, 3 * hidden]."}
outputs:
  Y: {type: T, optional: true, doc: "Every H, as [steps, directions, batch, hidden]."}
  Y_h: {type: T, optional: true, doc: "The final H, as [directions, batch, hidden]."}
  Y_c: {type: T, optional: true, doc: "The final C, of the shape of Y_h."}
attributes:
  hidden_size: {type: int, min: 0}
  direction: {type: enum, values: [forward, reverse, bidirectional], default: forward}
  activations: {type: strings, doc: "f, g and h, for each direction. By default, Sigmoid, Tanh and Tanh."}
  activation_alpha: {type: floats, doc: "One for each activation that takes an alpha, in order."}
  activation_beta: {type: floats, doc: "One for each activation that takes a beta, in order."}
  clip: {type: float, doc: Bounds the magnitude of what each gate's activation is given.}
  input_forget: {type: bool, default: false, doc: The forget gate is 1 - i.}
  output_sequence: {type: bool, default: false}
types:
  T: floats
  T1: int32
relation: InferLSTM
work: 2 * dim(X, 0) * dim(X, 1) * (size(W) + size(R))
history:
  7:
    note: The equations show R as transposed, which it always was.
    remove: output_sequence
  14:
    add:
      attributes:
        layout: {type: bool, default: false, doc: "The batch is the first axis of X, Y and the states."}
  22: {widen: {T: bfloat16}}
kernels: {cpu: T, cuda: {by: T, narrow_floats: false}}
