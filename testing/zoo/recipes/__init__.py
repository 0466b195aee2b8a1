"""Each recipe writes a model to the path that it is given, and returns the inputs of its cases."""
