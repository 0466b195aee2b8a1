op: ImageDecoder
summary: Decodes an image file's bytes. Tenon has no image codecs, and refuses it at load.
since: 20
inputs:
  encoded_stream: {type: T1, rank: 1}
outputs:
  image: {type: T2, doc: "Of shape [height, width, channels]."}
attributes:
  pixel_format: {type: enum, values: [RGB, BGR, Grayscale], default: RGB}
types: {T1: uint8, T2: uint8}
relation: InferImageDecoder
expand: RefuseImageDecoder
