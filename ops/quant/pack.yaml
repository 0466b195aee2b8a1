op: Pack
summary: >
  Packs each line of small codes along an axis into words, from the lowest bit up. A code that is
  too large is an error.
since: 29
inputs: {X: uint8}
outputs:
  Y: {type: TStorage, type_from: output_type}
attributes:
  axis: {type: axis, of: X, default: -1}
  bits: {type: int, min: 1, max: 8, doc: The width of a code. Give either this or the next two.}
  radix: {type: int, min: 2, max: 256, doc: One more than the largest code.}
  group_size: {type: int, min: 1, doc: "So many codes are the digits of one number, the lowest first."}
  output_type: {type: element_type, default: uint8}
types: {TStorage: [uint8, uint32]}
relation: InferPack
kernels: {cpu: TStorage, cuda: TStorage}
