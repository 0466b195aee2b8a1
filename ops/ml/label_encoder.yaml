op: LabelEncoder
domain: ai.onnx.ml
summary: Replaces each element by the value that a table gives it, or else by a default.
since: 1
inputs: {X: T1}
outputs: {Y: T2}
attributes:
  classes_strings: strings
  default_int64: {type: int, default: -1}
  default_string: {type: string, default: _Unused}
types:
  T1: [int64, string]
  T2: [int64, string]
relation: InferLabelEncoder
any_rank: true
history:
  2:
    note: >-
      Takes a list of keys and one of values. Before, it turned a string into its position among
      the classes, or a position into its string.
    remove: classes_strings
    add:
      attributes:
        default_float: {type: float, default: -0.0}
        keys_floats: {type: floats, nullable: true, doc: NaN matches any NaN.}
        keys_int64s: {type: ints, nullable: true}
        keys_strings: {type: strings, nullable: true}
        values_floats: {type: floats, nullable: true}
        values_int64s: {type: ints, nullable: true}
        values_strings: {type: strings, nullable: true}
    widen: {T1: float32, T2: float32}
    upgrade: NumberTheClasses
  4:
    note: Of keys that are equal, the last counts.
    add:
      attributes:
        default_tensor: {type: tensor, doc: "One element, which overrides the other defaults."}
        keys_tensor: tensor
        values_tensor: tensor
    widen: {T1: [float64, int16, int32], T2: [float64, int16, int32]}
kernels: {cpu: untyped}
