"""Puts Tenon in the place of ONNX Runtime, under programs that are not edited.

python -m tenon.drop_in [--capture DIR] script.py ARGS...
python -m tenon.drop_in [--capture DIR] -m MODULE ARGS...
"""

import argparse
import os
import runpy
import sys
from pathlib import Path
from types import ModuleType

from tenon import _capture, _stand_in

__all__ = ["install"]

# It holds a module `onnxruntime` that calls `install`, and the metadata of that package.
_HOOK = str(Path(__file__).with_name("_hook"))


def install() -> None:
    """From now on `import onnxruntime` gives Tenon, also in the Pythons that this one starts.

    Call it before the first import of a package that uses ONNX Runtime.
    """
    _stand_in.register(hook=_HOOK)
    # multiprocessing hands the first on to its workers, and other launchers the second.
    if _HOOK not in sys.path:
        sys.path.insert(0, _HOOK)
    inherited = [each for each in os.environ.get("PYTHONPATH", "").split(os.pathsep) if each]
    if _HOOK not in inherited:
        os.environ["PYTHONPATH"] = os.pathsep.join([_HOOK, *inherited])


def main() -> None:
    parser = argparse.ArgumentParser(
        "python -m tenon.drop_in", description="Runs a program with Tenon as its ONNX Runtime."
    )
    parser.add_argument(
        "--capture", metavar="DIR", type=Path, help="saves each model's first inputs as .npz"
    )
    parser.add_argument("-m", dest="is_module", action="store_true", help="PROGRAM is a module")
    parser.add_argument("command", nargs=argparse.REMAINDER, metavar="PROGRAM ARGS...")
    arguments = parser.parse_args()
    if arguments.command[:1] == ["--"]:
        del arguments.command[0]
    if not arguments.command:
        parser.error("name a script, or with -m a module")
    program = arguments.command[0]
    if not arguments.is_module and not Path(program).is_file():
        parser.error(f"there is no script {program}")
    if arguments.capture:
        try:
            arguments.capture.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            parser.error(f"cannot make the folder for --capture: {error}")
        os.environ[_capture.VARIABLE] = str(arguments.capture.absolute())
    sys.argv = arguments.command
    # A script finds the modules beside it, where a module finds those of the working folder.
    if not arguments.is_module and not getattr(sys.flags, "safe_path", sys.flags.isolated):
        sys.path[0] = str(Path(program).resolve().parent)
    install()
    # runpy's public functions take `__main__` away again while the program's threads still run.
    module = sys.modules["__main__"] = ModuleType("__main__")
    if arguments.is_module:
        runpy._run_module_as_main(program)  # type: ignore[attr-defined]
    else:
        path = module.__file__ = str(Path(program).absolute())
        exec(compile(Path(path).read_bytes(), path, "exec"), vars(module))


if __name__ == "__main__":
    main()
