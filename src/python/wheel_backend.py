"""Builds the wheel, with the library and the program inside it. It needs no other package.

pip calls it as a PEP 517 backend, and `make wheel` as: wheel_backend.py BUILD FOLDER
"""

from __future__ import annotations

import base64
import hashlib
import os
import re
import subprocess
import sys
import sysconfig
import tempfile
import zipfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
TOP = HERE.parent.parent
LIBRARY = "libpendula.dylib" if sys.platform == "darwin" else "libpendula.so"

METADATA = """Metadata-Version: 2.1
Name: pendula
Version: {version}
Summary: Simulate a mechanical system from its Lagrangian
License: MIT
Requires-Python: >=3.9
Requires-Dist: numpy>=1.21
Provides-Extra: gym
Requires-Dist: gymnasium>=1.1; extra == "gym"
"""
WHEEL = "Wheel-Version: 1.0\nGenerator: pendula\nRoot-Is-Purelib: false\nTag: {tag}\n"


def compile_in(build: Path) -> None:
    if not (TOP / "configure").exists():
        subprocess.run(["autoreconf", "-i"], cwd=TOP, check=True)
    if not (build / "config.status").exists():
        subprocess.run([TOP / "configure", "--disable-dependency-tracking",
                        "CFLAGS=" + os.environ.get("CFLAGS", "-O2")], cwd=build, check=True)
    subprocess.run(["make", f"-j{os.cpu_count() or 1}", "pendula", "libpendula.la"], cwd=build,
                   check=True)


def record_line(name: str, data: bytes) -> str:
    digest = base64.urlsafe_b64encode(hashlib.sha256(data).digest()).rstrip(b"=").decode()
    return f"{name},sha256={digest},{len(data)}\n"


def pack(build: Path, folder: Path) -> str:
    version = re.findall(r'PACKAGE_VERSION "(.*)"', (build / "config.h").read_text())[0]
    tag = "py3-none-" + re.sub(r"[-.]", "_", sysconfig.get_platform())
    info = f"pendula-{version}.dist-info"
    programs = {"pendula/pendula": (build / "pendula").read_bytes(),
                f"pendula/{LIBRARY}": (build / ".libs" / LIBRARY).read_bytes()}
    modules = sorted(HERE.glob("pendula/*.py"))
    files = {f"pendula/{path.name}": path.read_bytes() for path in modules}
    files.update({
        **programs,
        "pendula/py.typed": b"",
        "pendula/folders": b".\n",
        f"{info}/COPYING": (TOP / "COPYING").read_bytes(),
        f"{info}/METADATA": METADATA.format(version=version).encode(),
        f"{info}/WHEEL": WHEEL.format(tag=tag).encode(),
        f"{info}/entry_points.txt": b"[console_scripts]\npendula = pendula.__main__:main\n",
    })
    record = "".join(record_line(*item) for item in files.items()) + f"{info}/RECORD,,\n"
    files[f"{info}/RECORD"] = record.encode()
    wheel = f"pendula-{version}-{tag}.whl"
    with zipfile.ZipFile(folder / wheel, "w") as archive:
        for name, data in files.items():
            entry = zipfile.ZipInfo(name)
            entry.external_attr = (0o100755 if name in programs else 0o100644) << 16
            archive.writestr(entry, data, zipfile.ZIP_DEFLATED)
    return wheel


def build_wheel(wheel_directory: str, config_settings: object = None,
                metadata_directory: str | None = None) -> str:
    """A checkout that has been configured is built where it was."""
    if not (TOP / "configure.ac").exists():
        raise RuntimeError("the package is built from pendula's whole source tree")
    with tempfile.TemporaryDirectory(prefix="pendula-") as scratch:
        configured = [path for path in (TOP, TOP / "build") if (path / "config.status").exists()]
        build = configured[0] if configured else Path(scratch)
        compile_in(build)
        return pack(build, Path(wheel_directory))


def build_sdist(sdist_directory: str, config_settings: object = None) -> str:
    raise RuntimeError("the source distribution is the tarball of `make dist`")


if __name__ == "__main__":
    print(pack(Path(sys.argv[1]), Path(sys.argv[2])))
