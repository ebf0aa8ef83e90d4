"""Many copies of a model, stepped in one call."""

from __future__ import annotations

import ctypes
import weakref
from typing import Sequence

import numpy as np
from numpy.typing import ArrayLike

from ._errors import InputError, error_of, warn
from ._library import Floats, decode, fill, library, make_ports
from ._sim import Handle, Sim


class Batch(Handle):
    """Copies of a simulation as it is now.

    A step sets `inputs` (by default all of them) and returns `outputs` (by default the state).
    """

    def __init__(self, sim: Sim, count: int, *, inputs: Sequence[str] | None = None,
                 outputs: Sequence[str] | None = None) -> None:
        if count < 1:
            raise InputError("a batch needs a copy")
        self.inputs = tuple(sim.inputs if inputs is None else inputs)
        self.outputs = tuple(sim.states if outputs is None else outputs)
        ports = make_ports([sim._column(name) for name in self.inputs],
                           [sim._column(name) for name in self.outputs])
        self._points = np.tile(sim.row[:1 + len(sim.states)], (count, 1))
        self._inputs = np.zeros((count, len(self.inputs)))
        self._width = len(self.outputs)
        self._handle = ctypes.c_void_p()
        sim._check(library.pendula_batch_create(sim._handle, ctypes.byref(ports), count,
                                                ctypes.byref(self._handle)))
        weakref.finalize(self, library.pendula_batch_destroy, self._handle)

    def _finish(self, status: int) -> None:
        if message := library.pendula_batch_take_warning(self._handle):
            warn(decode(message))
        if status:
            raise error_of(status, decode(library.pendula_batch_error(self._handle)))

    @property
    def time(self) -> Floats:
        """Of each copy. It may be written to."""
        return self._points[:, 0]

    @property
    def state(self) -> Floats:
        """A row for each copy. It may be written to."""
        return self._points[:, 1:]

    def step(self, duration: float, inputs: ArrayLike | None = None) -> Floats:
        """Takes and returns a row for each copy. Without inputs it keeps the last, at first 0."""
        if inputs is not None:
            fill(self._inputs, inputs, "the inputs")
        outputs = np.empty((len(self._points), self._width))
        self._finish(library.pendula_batch_step(self._handle, self._points.ctypes.data,
                                                self._inputs.ctypes.data, duration,
                                                outputs.ctypes.data))
        return outputs
