op: Crop
domain: onnxruntime
summary: Cuts a border off images of shape [batch, channels, height, width].
since: 1
inputs:
  input: {type: T, rank: 4}
outputs: {output: T}
attributes:
  border: {type: ints, required: true, min: 0, max: 2147483647, doc: "Left, top, right and bottom."}
  scale:
    type: ints
    min: 1
    max: 2147483647
    doc: The height and width to keep, in place of the bottom and the right border.
types: {T: floats}
relation: InferCrop
expand: ExpandCrop
