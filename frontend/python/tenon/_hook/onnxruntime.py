"""What a worker of `tenon.drop_in` finds when it imports ONNX Runtime."""

import importlib
import importlib.util
import sys
from pathlib import Path

del sys.modules[__name__]
if importlib.util.find_spec("tenon"):
    importlib.import_module("tenon.drop_in").install()
else:
    # The Python of another environment has inherited the path, and keeps its own package.
    sys.path[:] = [each for each in sys.path if Path(each) != Path(__file__).parent]
    importlib.import_module(__name__)
