"""The `tenon` command. In the wheel, this is tenon/__main__.py."""

import ctypes
import os
import signal
import sys

from tenon import _core


def main() -> int:
    # Python's handlers would wait for the command to return.
    for number in (signal.SIGINT, signal.SIGPIPE):
        signal.signal(number, signal.SIG_DFL)
    words = [os.fsencode(word) for word in sys.argv]
    command = ctypes.CDLL(_core.__file__).TenonMain
    argv = (ctypes.c_char_p * (len(words) + 1))(*words)
    return int(command(len(words), argv, os.fsencode(sys.executable)))


if __name__ == "__main__":
    sys.exit(main())
