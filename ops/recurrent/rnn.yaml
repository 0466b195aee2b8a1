op: RNN
summary: >
  A plain recurrent layer. At each step, H = f(X W' + H R' + Wb + Rb), where ' transposes.
since: 1
inputs:
  X: {type: T, rank: 3, doc: "Of shape [steps, batch, inputs]."}
  W: {type: T, rank: 3, doc: "Of shape [directions, hidden, inputs]."}
  R: {type: T, rank: 3, doc: "Of shape [directions, hidden, hidden]."}
  B: {type: T, rank: 2, optional: true, doc: "For each direction, Wb and then Rb."}
  sequence_lens:
    type: T1
    rank: 1
    optional: true
    doc: Y is zero past the end of a sequence, and so is the final state of an empty one.
  initial_h: {type: T, rank: 3, optional: true, doc: Of the shape of Y_h.}
outputs:
  Y: {type: T, optional: true, doc: "Every H, as [steps, directions, batch, hidden]."}
  Y_h: {type: T, optional: true, doc: "The final H, as [directions, batch, hidden]."}
attributes:
  hidden_size: {type: int, min: 0}
  direction: {type: enum, values: [forward, reverse, bidirectional], default: forward}
  activations: {type: strings, default: [Tanh, Tanh], doc: "The function f, for each direction."}
  activation_alpha: {type: floats, doc: "One for each activation that takes an alpha, in order."}
  activation_beta: {type: floats, doc: "One for each activation that takes a beta, in order."}
  clip: {type: float, doc: Bounds the magnitude of what each gate's activation is given.}
  output_sequence: {type: bool, default: false}
types:
  T: floats
  T1: int32
relation: InferRNN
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
