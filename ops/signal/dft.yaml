op: DFT
summary: The discrete Fourier transform along one axis, of any length, as NumPy's fft and its kin.
since: 17
inputs:
  input:
    type: T1
    rank: 2..
    doc: Its last axis holds a real number, or a real and an imaginary part.
  dft_length:
    type: T2
    optional: true
    use: decides_shape
    doc: >
      The length of the signal, to which the input is cut or filled with zeros. By default the
      extent n of the axis, or 2 * (n - 1) for a one-sided inverse.
outputs: {output: T1}
attributes:
  axis: {type: int, default: 1}
  inverse: {type: bool, default: false, doc: The inverse divides by the length.}
  onesided:
    type: bool
    default: false
    doc: The signal is real, and its spectrum has only the first length / 2 + 1 bins.
types:
  T1: floats
  T2: [int32, int64]
relation: InferDFT
history:
  20:
    note: The axis is -2 by default. Before, it was 1.
    attribute_to_input: {axis: {type: int64, optional: true, use: decides_shape}}
kernels: {cpu: T1, cuda: {by: T1, narrow_floats: false}}
