op: CategoryMapper
domain: ai.onnx.ml
summary: Turns strings into integers, or integers into strings, by two parallel lists.
since: 1
inputs: {X: T1}
outputs: {Y: T2}
attributes:
  cats_int64s: ints
  cats_strings: strings
  default_int64: {type: int, default: -1, doc: For a string that is not listed.}
  default_string: {type: string, default: _Unused, doc: For an integer that is not listed.}
types:
  T1: [int64, string]
  T2: [int64, string]
relation: InferCategoryMapper
any_rank: true
expand: ExpandCategoryMapper
