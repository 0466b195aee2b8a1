op: Trilu
domain: com.microsoft
summary: The standard's Trilu, from before the standard had it.
since: 1
inputs:
  X: {type: T, rank: 2..}
  k: {type: int64, optional: true}
outputs: {Y: T}
attributes:
  upper: {type: bool, default: true}
types: {T: [numbers, bool]}
relation: same_as(X)
expand: ExpandTrilu
