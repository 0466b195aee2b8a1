op: StringSplit
summary: Cuts each string into pieces, which lie along a new last axis.
since: 20
inputs: {X: string}
outputs:
  Y: {type: string, doc: "The pieces, padded with empty strings."}
  Z: {type: int64, doc: How many pieces each string gave.}
attributes:
  delimiter:
    type: string
    default: ""
    doc: If empty, strings lose the Unicode white space at their ends and are cut at each run of it.
  maxsplit: {type: int, doc: "The most cuts in one string, unless negative."}
relation: InferStringSplit
sizes_outputs: true
kernels: {cpu: untyped}
