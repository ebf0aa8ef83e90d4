"""The subcommands as functions.

Each takes a model as Sim does. Other keywords are its settings, or the subcommand's options.
"""

from __future__ import annotations

import csv
import os
import tempfile
from dataclasses import dataclass
from typing import Any, Mapping, Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._library import Floats
from ._program import call, columns, numbers, option_name, options_of
from ._sim import Path, Rows, Sim

# The options of `run` that the library has too.
LIBRARY_OPTIONS = {"preset", "method", "dt", "tol"}


def run(model: Path | None = None, *, text: str | None = None, time: float | None = None,
        every: float = 0.01, **keywords: Any) -> Rows:
    """Simulates, by default for 10 s, and returns an array for each column."""
    if any(option_name(name) in options_of("run") for name in keywords.keys() - LIBRARY_OPTIONS):
        return columns(call("run", model, text, {"time": time, "every": every}, keywords))
    return Sim(model, text=text, **keywords).run(10 if time is None else time, every)


def sweep(model: Path | None = None, *, over: Mapping[str, Any] | Sequence[str] | str,
          text: str | None = None, **keywords: Any) -> Rows:
    """Runs once for each point of a grid, as in over={"l": [1, 2], "theta": "0:3:100"}."""
    return columns(call("sweep", model, text, {"over": over}, keywords))


def plan(model: Path | None = None, *, text: str | None = None, time: float | None = None,
         **keywords: Any) -> Rows:
    """The trajectory of least effort to the goal, or `to` another state."""
    return columns(call("plan", model, text, {"time": time}, keywords))


def lqr(model: Path | None = None, *, text: str | None = None, q: ArrayLike | None = None,
        r: ArrayLike | None = None, **keywords: Any) -> Floats:
    """The gain K in u = -K (state - goal), with a row for each input. q and r are diagonals."""
    cells = call("lqr", model, text, {"q": q, "r": r}, keywords, "--csv")
    return np.array([numbers(row) for row in cells[1:]])


@dataclass(frozen=True, eq=False)
class Linear:
    """x' = A x + B u and y = C x + D u, where x and u are measured from `goal` and `steady`."""

    A: Floats
    B: Floats
    C: Floats
    D: Floats
    states: list[str]
    inputs: list[str]
    goal: Floats
    steady: Floats
    eigenvalues: NDArray[np.complex128]


def linearize(model: Path | None = None, *, text: str | None = None, **keywords: Any) -> Linear:
    """The linear system at the model's goal, or at goal={...}. Its outputs are its states."""
    found: dict[str, dict[tuple[str, str], float]] = {}
    for quantity, row, column, value in call("linearize", model, text, {}, keywords, "--csv")[1:]:
        found.setdefault(quantity, {})[row, column] = float(value or "nan")

    def labels(quantity: str, side: int) -> list[str]:
        return list(dict.fromkeys(key[side] for key in found.get(quantity, {})))

    def matrix(quantity: str, rows: list[str], heads: list[str]) -> Floats:
        cells = [found[quantity][row, head] for row in rows for head in heads]
        return np.array(cells, dtype=float).reshape(len(rows), len(heads))

    states, inputs = labels("A", 0), labels("B", 1)
    poles = matrix("eigenvalue", labels("eigenvalue", 0), ["real", "imaginary"])
    return Linear(matrix("A", states, states), matrix("B", states, inputs), np.eye(len(states)),
                  np.zeros((len(states), len(inputs))), states, inputs,
                  matrix("goal", states, [""]).ravel(), matrix("input", inputs, [""]).ravel(),
                  poles.view(complex).ravel())


@dataclass(frozen=True, eq=False)
class Fit:
    """Estimates, with standard errors that are NaN for what the data do not determine."""

    names: list[str]
    values: Floats
    errors: Floats
    curves: Rows  # each measured column, with its fit and its residual

    def __getitem__(self, name: str) -> float:
        return float(dict(zip(self.names, self.values))[name])


def fit(model: Path | None = None, *, data: Any, fit: Sequence[str] | str | None = None,
        text: str | None = None, **keywords: Any) -> Fit:
    """Estimates parameters from a file, from a table of arrays, or from a list of these."""
    with tempfile.TemporaryDirectory(prefix="pendula-") as folder:
        path = os.path.join(folder, "curves.csv")
        options = {"data": data, "fit": fit}
        rows = call("fit", model, text, options, keywords, "--csv", "-o", path)[1:]
        with open(path, encoding="utf-8", newline="") as file:
            curves = columns(list(csv.reader(file)))
    return Fit([row[0] for row in rows], numbers(row[1] for row in rows),
               numbers(row[2] for row in rows), curves)
