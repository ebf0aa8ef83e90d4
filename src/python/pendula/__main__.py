"""The program, as `python -m pendula` and as a wheel's `pendula` command."""

import os
import signal
import sys

from ._places import find


def main() -> None:
    # Python ignores these, and the program would inherit that.
    for number in signal.SIGPIPE, signal.SIGXFSZ:
        signal.signal(number, signal.SIG_DFL)
    os.execv(find("pendula"), ["pendula", *sys.argv[1:]])


if __name__ == "__main__":
    main()
