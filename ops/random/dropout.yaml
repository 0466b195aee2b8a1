op: Dropout
summary: The input itself, unless training. Then as TrainingDropout, it zeroes elements at random.
since: 1
inputs: {data: T}
outputs:
  output: T
  mask: {type: T, optional: true, doc: Which elements were kept.}
attributes:
  consumed_inputs: ints
  is_test: {type: bool, default: false}
  ratio: {type: float, default: 0.5}
types: {T: floats}
relation: same_as(data)
any_rank: true
random: true
history:
  6: {remove: consumed_inputs}
  7:
    note: Nothing is dropped. Before, elements were dropped unless `is_test` was set.
    remove: is_test
    upgrade: DropUnlessTest
  10:
    note: The mask is bool. Before, it had the type of the data.
    change: {mask: bool}
    upgrade: CastMaskToData
  12:
    attribute_to_input: {ratio: {type: T1, optional: true}}
    add:
      inputs:
        training_mode: {type: bool, optional: true, doc: False by default.}
      attributes:
        seed: {type: int, doc: Makes a new session repeat its draws.}
      types: {T1: floats}
  13: {widen: {T: bfloat16}}
  22: {widen: {T: float8, T1: [bfloat16, float8]}}
expand: ExpandDropout
