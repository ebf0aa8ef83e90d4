"""Where this package's own library and program are."""

from __future__ import annotations

import os
import sys

LIBRARY = "libpendula.dylib" if sys.platform == "darwin" else "libpendula.so"
HERE = os.path.dirname(os.path.abspath(__file__))


def find(name: str) -> str:
    """An installed package lists its folders in a file. A checkout's uses the build's."""
    try:
        with open(os.path.join(HERE, "folders"), "rb") as file:
            folders = [os.fsdecode(line) for line in file.read().splitlines()]
    except FileNotFoundError:
        build = os.path.abspath(os.environ.get("PENDULA_BUILD", HERE + "/../../../build"))
        folders = [build, build + "/.libs"]
    paths = [os.path.normpath(os.path.join(HERE, folder, name)) for folder in folders]
    for path in paths:
        if os.path.isfile(path):
            return path
    raise ImportError(f"{name} is missing; looked for {', '.join(paths)}")
