"""Simulate a mechanical system from its Lagrangian. The manual is pendula-python(7)."""

from ._batch import Batch
from ._errors import Error, InputError, PendulaWarning, RunError
from ._library import library as _library
from ._sim import Rows, Sim, Snapshot
from ._tools import Fit, Linear, fit, linearize, lqr, plan, run, sweep

__version__: str = _library.pendula_version().decode()

__all__ = ["Batch", "Error", "Fit", "InputError", "Linear", "PendulaWarning", "Rows", "RunError",
           "Sim", "Snapshot", "fit", "linearize", "lqr", "plan", "run", "sweep"]
