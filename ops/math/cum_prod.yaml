op: CumProd
summary: The running product along an axis. Integers wrap.
since: 26
inputs:
  x: {type: T, rank: 1..}
  axis: {type: T2, rank: 0..1, use: on_host, doc: One element. A negative axis counts from the back.}
outputs: {y: T}
attributes:
  exclusive: {type: bool, default: false, doc: Leaves each element out of its own product.}
  reverse: {type: bool, default: false, doc: Multiplies from the end of the axis towards its start.}
types:
  T: [floats, wide_integers]
  T2: [int32, int64]
relation: InferCumProd
kernels: {cpu: T, cuda: T}
