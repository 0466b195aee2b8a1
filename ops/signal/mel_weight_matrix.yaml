op: MelWeightMatrix
summary: >
  Triangular filters with peaks of 1, which take the bins of a one-sided spectrum to bands that are
  evenly spaced in mels. Their corners are rounded down to whole bins.
since: 17
inputs:
  num_mel_bins: {type: T1, use: decides_shape}
  dft_length: {type: T1, use: decides_shape}
  sample_rate: {type: T1, use: on_host}
  lower_edge_hertz: {type: T2, use: on_host}
  upper_edge_hertz: {type: T2, use: on_host, doc: What lies beyond the last bin is cut off.}
outputs:
  output: {type: T3, type_from: output_datatype, doc: "[dft_length / 2 + 1, num_mel_bins]"}
attributes:
  output_datatype: {type: element_type, default: float32}
types:
  T1: [int32, int64]
  T2: floats
  T3: numbers
relation: InferMelWeightMatrix
kernels: {cpu: untyped}
