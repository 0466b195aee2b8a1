from testing.matrix import Matrix, Oracle

matrix = Matrix(__file__)

STEPS, BATCH, INPUTS, HIDDEN = 4, 3, 2, 5


@matrix.recipe("RNN", "GRU", "LSTM")
def layer(cell):
    width = {"RNN": 1, "GRU": 3, "LSTM": 4}[cell.op] * HIDDEN
    outputs = len(cell.version.outputs)
    for direction, count in [(None, 1), ("reverse", 1), ("bidirectional", 2)]:
        state = (count, BATCH, HIDDEN)
        shapes = [(STEPS, BATCH, INPUTS), (count, width, INPUTS), (count, width, HIDDEN)]
        shapes += [(count, 2 * width), state]
        if cell.op == "LSTM":
            shapes += [state, (count, 3 * HIDDEN)]
        inputs = [cell.tensor("T", shape, -1, 1) for shape in shapes]
        inputs.insert(4, cell.tensor("T1", [BATCH], 1, STEPS))
        attributes = {"outputs": outputs, "hidden_size": HIDDEN, "direction": direction}
        # The reference evaluator ignores lengths, and ONNX Runtime lacks the oldest versions.
        like = cell.node(inputs, opset=14, oracle=Oracle.ONNXRUNTIME, **attributes)
        output_sequence = 1 if cell.has("output_sequence") else None
        yield cell.node(inputs, like=like, output_sequence=output_sequence, **attributes)


test_matrix = matrix.test()
