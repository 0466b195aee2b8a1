op: CastMap
domain: ai.onnx.ml
summary: The values of a map as one row, in the order of their keys.
since: 1
inputs: {X: T1}
outputs:
  Y: {type: T2, doc: "Of shape [1, C]. A float becomes a string with six decimals."}
attributes:
  cast_to: {type: enum, values: [TO_FLOAT, TO_STRING, TO_INT64], default: TO_FLOAT}
  map_form:
    type: enum
    values: [DENSE, SPARSE]
    default: DENSE
    doc: With SPARSE, a key is a column. Columns without a key are zero, or the string `0.f`.
  max_map: {type: int, default: 1, doc: "The number of columns, with SPARSE."}
types:
  T1: [map(int64 to float32), map(int64 to string)]
  T2: [float32, int64, string]
relation: InferCastMap
any_rank: true
kernels: {cpu: untyped}
