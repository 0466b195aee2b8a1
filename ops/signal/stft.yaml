op: STFT
summary: The Fourier transforms of evenly spaced frames of a signal, each multiplied by a window.
since: 17
inputs:
  signal:
    type: T1
    rank: 2..3
    doc: "[batch, length, 2] if complex. If real, [batch, length, 1] or [batch, length]."
  frame_step: {type: T2, use: decides_shape}
  window: {type: T1, rank: 1, optional: true, doc: As long as a frame.}
  frame_length:
    type: T2
    optional: true
    use: decides_shape
    doc: By default that of the window, or else of the signal.
outputs:
  output: {type: T1, doc: "[batch, frames, bins, 2]. The signal is not padded."}
attributes:
  onesided: {type: bool, default: true, doc: Keeps only the first frame_length / 2 + 1 bins.}
types:
  T1: floats
  T2: [int32, int64]
relation: InferSTFT
kernels: {cpu: T1, cuda: {by: T1, narrow_floats: false}}
