"""Runs a file's test_ functions, each in an empty folder, with every warning an error."""
import contextlib
import os
import re
import subprocess
import sys
import tempfile
import traceback
import unittest
import warnings
from typing import Any

import numpy as np

import pendula
from pendula._places import find

SOURCE = os.path.dirname(os.path.dirname(os.path.dirname(os.path.abspath(__file__))))
CASE = unittest.TestCase()
raises, warns = CASE.assertRaisesRegex, CASE.assertWarnsRegex


def near(found: Any, expected: Any, tolerance: float) -> None:
    np.testing.assert_allclose(found, expected, rtol=0, atol=tolerance, equal_nan=False)


def program(*arguments: str) -> str:
    return subprocess.run([find("pendula"), *arguments], check=True, stdout=subprocess.PIPE,
                          text=True).stdout


def run_manual(with_gym: bool) -> None:
    """The manual's examples assert what they say."""
    with open(SOURCE + "/man/pendula-python.7") as page:
        examples = re.findall(r"\.Bd -literal\n(.*?)\.Ed", page.read(), re.DOTALL)
    chosen = [text for text in examples if ("gym" in text) == with_gym]
    assert chosen
    names: dict[str, Any] = {}
    for text in chosen:
        with contextlib.redirect_stdout(None):
            exec(text.replace("\\e", "\\"), names)


def main(names: dict[str, Any]) -> None:
    warnings.simplefilter("error", pendula.PendulaWarning)
    failed = False
    for name, test in list(names.items()):
        if not name.startswith("test_"):
            continue
        verdict = "      OK"
        with tempfile.TemporaryDirectory() as folder:
            os.chdir(folder)
            try:
                test()
            except Exception as error:
                # The build may lack an optional library, which the message then names.
                is_absent = isinstance(error, (ImportError, pendula.Error)) and re.search(
                    r"lib\w+-dev|No module named '(pandas|pip)'", str(error))
                verdict, failed = (" SKIPPED", failed) if is_absent else (" FAILED ", True)
                traceback.print_exc()
            os.chdir("/")
        print(f"[ {verdict} ] {name[5:]}", flush=True)
    sys.exit(failed)
