op: Gelu
domain: com.microsoft
summary: The standard's Gelu in its exact form, from before the standard had it.
since: 1
inputs: {X: T}
outputs: {Y: T}
types: {T: floats}
relation: same_as(X)
expand: ExpandGelu
