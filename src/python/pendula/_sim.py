"""One running model."""

from __future__ import annotations

import ctypes
import math
import os
import re
import weakref
from fractions import Fraction
from typing import Any, Dict, Iterator, Mapping, NoReturn, Union

import numpy as np
from numpy.typing import ArrayLike

from ._errors import InputError, error_of, warn
from ._library import BUSY, Floats, decode, encode, library, string_list

Path = Union[str, "os.PathLike[str]"]
Value = Union[float, str]
Rows = Dict[str, Floats]

# Steps between looks for Ctrl-C: prompt for a large model, and no cost to a small one.
STEP_BUDGET = 256


def value_text(value: Any) -> str:
    if isinstance(value, (str, os.PathLike)):
        return str(os.fspath(value))
    if isinstance(value, (int, np.integer)):
        return str(int(value))
    return repr(float(value))


def assignments(values: Mapping[str, Any]) -> list[str]:
    return [f"{name}={value_text(value)}" for name, value in values.items()]


def check_one_model(model: Path | None, text: str | None) -> None:
    if (model is None) == (text is None):
        raise InputError("give a model's name, its path or its text=, and only one of them")


def decimal_ratio(seconds: float, what: str) -> tuple[int, int]:
    """Multiples of this come out as people write them: 3 x 0.1 is 0.3."""
    if not 0 < seconds < math.inf:
        raise InputError(f"{what} must be finite and above 0")
    return Fraction(repr(float(seconds))).as_integer_ratio()


def row_times(start: float, end: float, every: float) -> Floats:
    """As `pendula run` has them: the multiples of `every`, and then the end."""
    top, bottom = decimal_ratio(every, "the time between rows")
    if not start <= end < math.inf:
        raise InputError("the time must be finite and at least 0")
    multiples = np.arange(math.floor(start / every), math.ceil(end / every) + 1, dtype=float)
    times = multiples * top / bottom if top < 10**12 and bottom <= 10**22 else multiples * every
    return np.append(times[(times >= start) & (times < end * (1 - 4 * np.finfo(float).eps))], end)


class Handle:
    """It owns something of the library's, which a copy would free twice."""

    def __reduce__(self) -> NoReturn:
        raise TypeError(f"a {type(self).__name__} cannot be copied or pickled")


class Snapshot(Handle):
    """All of a simulation at one instant."""

    def __init__(self, sim: Sim) -> None:
        self._handle = ctypes.c_void_p()
        sim._check(library.pendula_save(sim._handle, ctypes.byref(self._handle)))
        weakref.finalize(self, library.pendula_snapshot_destroy, self._handle)


class Sim(Handle):
    """A model by name, by path or as text. Other keywords are settings, as in m=2, theta="30deg".

    `settings` takes those whose names are taken, and `output` adds columns.
    """

    def __init__(self, model: Path | None = None, *, text: str | None = None,
                 preset: str | None = None, method: str = "auto", dt: float = 0, tol: float = 0,
                 output: Mapping[str, str] = {}, settings: Mapping[str, Value] = {},
                 **more_settings: Value) -> None:
        self._load(model, text)
        if preset is not None or settings or more_settings or output:
            self._check(library.pendula_configure(
                self._handle, None if preset is None else encode(preset),
                string_list(assignments({**settings, **more_settings})),
                string_list(assignments(output))))
        if method != "auto" or dt or tol:
            self._check(library.pendula_set_method(self._handle, encode(method), dt, tol))
        self._warn()

    def _load(self, model: Path | None, text: str | None) -> None:
        check_one_model(model, text)
        self._handle: int = library.pendula_create()
        if not self._handle:
            raise MemoryError
        weakref.finalize(self, library.pendula_destroy, self._handle)
        self._name = "model" if model is None else os.fspath(model)
        self._number = ctypes.c_double()
        self._number_address = ctypes.addressof(self._number)
        library.pendula_set_budget(self._handle, STEP_BUDGET)
        self._check(library.pendula_load(self._handle, encode(self._name)) if text is None else
                    library.pendula_load_text(self._handle, encode(self._name), encode(text)))

    @classmethod
    def _load_quietly(cls, model: Path | None, text: str | None) -> Sim:
        """For its names alone, with no warning about a start that nobody asked for."""
        sim = cls.__new__(cls)
        sim._load(model, text)
        return sim

    def _check(self, status: int) -> None:
        if status:
            raise error_of(status, decode(library.pendula_error(self._handle)))

    def _warn(self) -> None:
        while message := library.pendula_take_warning(self._handle):
            warn(decode(message))

    def _finish(self, status: int) -> None:
        self._warn()
        self._check(status)

    def _column(self, name: str) -> int:
        column = ctypes.c_size_t()
        self._check(library.pendula_find_column(self._handle, encode(name), ctypes.byref(column)))
        return column.value

    @property
    def columns(self) -> list[str]:
        """t, the state, the inputs, the energies and the outputs."""
        return [decode(library.pendula_column_name(self._handle, column))
                for column in range(library.pendula_column_count(self._handle))]

    @property
    def states(self) -> list[str]:
        return self.columns[1:1 + library.pendula_state_count(self._handle)]

    @property
    def inputs(self) -> list[str]:
        return self.columns[1 + len(self.states):][:library.pendula_input_count(self._handle)]

    @property
    def time(self) -> float:
        return float(library.pendula_time(self._handle))

    @property
    def row(self) -> Floats:
        """The value of each column."""
        row = np.empty(library.pendula_column_count(self._handle))
        self._check(library.pendula_read_row(self._handle, row.ctypes.data, row.size))
        return row

    @property
    def state(self) -> Floats:
        return self.row[1:1 + library.pendula_state_count(self._handle)]

    def limit(self, name: str) -> float:
        """The most that the model lets a controller give to an input."""
        self._check(library.pendula_get_limit(self._handle, self._column(name),
                                              self._number_address))
        return self._number.value

    def __iter__(self) -> Iterator[str]:
        return iter(self.columns)

    def __getitem__(self, name: str) -> float:
        """A column or a parameter."""
        self._check(library.pendula_get(self._handle, encode(name), self._number_address))
        return self._number.value

    def __setitem__(self, name: str, value: Value | None) -> None:
        """Sets a parameter, an entry of the state or an input. None restores its default."""
        if value is None or isinstance(value, str):
            text = None if value is None else encode(value)
            self._finish(library.pendula_set_expression(self._handle, encode(name), text))
        else:
            self._finish(library.pendula_set(self._handle, encode(name), float(value)))

    def advance(self, duration: float) -> None:
        self.advance_to(self.time + duration)

    def advance_to(self, time: float) -> None:
        while (status := library.pendula_advance_to(self._handle, float(time))) == BUSY:
            pass
        self._finish(status)

    def run(self, duration: float = 10, every: float = 0.01) -> Rows:
        """Runs on, with a row at each multiple of `every` and one at the end."""
        return self.rows_at(row_times(self.time, self.time + duration, every))

    def rows_at(self, times: ArrayLike) -> Rows:
        """Runs on, with a row at each of these rising times."""
        due = np.ascontiguousarray(times, dtype=float).ravel()
        names = self.columns
        rows = np.empty((due.size, len(names)))
        done, more, status = 0, ctypes.c_size_t(), BUSY
        while status == BUSY:
            status = library.pendula_read_rows(self._handle, due[done:].ctypes.data,
                                               due.size - done, rows[done:].ctypes.data,
                                               ctypes.byref(more))
            done += more.value
        self._finish(status)
        return dict(zip(names, rows.T))

    def restart(self, state: ArrayLike | None = None) -> None:
        """Goes back to t = 0, and keeps the settings. A state replaces the start values."""
        if state is None:
            self._finish(library.pendula_restart(self._handle))
            return
        values = np.ascontiguousarray(state, dtype=float)
        self._finish(library.pendula_restart_from(self._handle, values.ctypes.data, values.size))

    def save(self) -> Snapshot:
        return Snapshot(self)

    def restore(self, snapshot: Snapshot) -> None:
        """Goes on from a snapshot of this or any other simulation, bit for bit."""
        if not isinstance(snapshot, Snapshot):
            raise TypeError("restore takes what save returns")
        self._check(library.pendula_restore(self._handle, snapshot._handle))

    def record(self, path: Path, every: float = 0.01, *, force: bool = False) -> Sim:
        """Writes all that follows to a trace, until `stop_recording` or the end of a `with`."""
        self._check(library.pendula_record(self._handle, encode(path), every, bool(force)))
        return self

    def stop_recording(self) -> None:
        self._check(library.pendula_stop_recording(self._handle))

    def __enter__(self) -> Sim:
        return self

    def __exit__(self, *exception: object) -> None:
        self.stop_recording()

    def equations(self, latex: bool = False) -> str:
        text = ctypes.c_char_p()
        self._check(library.pendula_equations(self._handle, latex, ctypes.byref(text)))
        return decode(text.value or b"")

    def _repr_latex_(self) -> str:
        """A notebook's mathematics has displays, but no headings."""
        displays = re.finditer(r"\\\[(.*?)\\\]|\\begin\{(\w+\*)\}.*?\\end\{\2\}",
                               self.equations(latex=True), re.DOTALL)
        return "\n".join(f"$${found[1]}$$" if found[1] else found[0] for found in displays)

    def __repr__(self) -> str:
        return f"<pendula.Sim {self._name} at t = {self.time:g}>"
