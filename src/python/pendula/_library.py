"""pendula.h, for ctypes."""

from __future__ import annotations

import ctypes
import functools
import os
from ctypes import c_char_p, c_double, c_int, c_size_t, c_void_p
from typing import Any, Callable, Iterable, Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._errors import InputError
from ._places import LIBRARY, find

Floats = NDArray[np.float64]

BUSY = 3

library = ctypes.CDLL(find(LIBRARY))

# The result, and then the arguments: a pointer, a string, a double, a size, an int, or void.
_TYPES: dict[str, Any] = {"p": c_void_p, "s": c_char_p, "d": c_double, "z": c_size_t, "i": c_int,
                          "v": None}
SIGNATURES = {
    "version": "s", "create": "p", "destroy": "vp", "error": "sp", "take_warning": "sp",
    "load": "ips", "load_text": "ipss", "configure": "ipspp", "set_method": "ipsdd",
    "restart": "ip", "restart_from": "ippz", "set": "ipsd", "set_expression": "ipss",
    "get": "ipsp", "get_limit": "ipzp", "time": "dp", "equations": "ipip",
    "column_count": "zp", "column_name": "spz", "state_count": "zp", "input_count": "zp",
    "find_column": "ipsp", "set_budget": "ipz", "advance_to": "ipd", "step_to": "ipppdp",
    "read_row": "ippz", "read_rows": "ippzpp", "record": "ipsdi", "stop_recording": "ip",
    "save": "ipp", "restore": "ipp", "snapshot_destroy": "vp",
    "batch_create": "ippzp", "batch_destroy": "vp", "batch_error": "sp",
    "batch_take_warning": "sp", "batch_step": "ipppdp", "batch_step_episodes": "ipp",
}
for _name, _letters in SIGNATURES.items():
    _function = getattr(library, "pendula_" + _name)
    _function.restype, *_arguments = (_TYPES[letter] for letter in _letters)
    _function.argtypes = _arguments


class Ports(ctypes.Structure):
    _fields_ = [("inputs", ctypes.POINTER(c_size_t)), ("input_count", c_size_t),
                ("outputs", ctypes.POINTER(c_size_t)), ("output_count", c_size_t)]


class Range(ctypes.Structure):
    _fields_ = [("column", c_size_t), ("from_", c_double), ("to", c_double)]


class Episodes(ctypes.Structure):
    _fields_ = [("duration", c_double), ("max_steps", c_size_t),
                ("ranges", ctypes.POINTER(Range)), ("range_count", c_size_t),
                ("random", c_void_p), ("random_count", c_size_t), ("random_used", c_size_t),
                ("inputs", c_void_p), ("points", c_void_p), ("steps", c_void_p),
                ("observations", c_void_p), ("rewards", c_void_p),
                ("terminated", c_void_p), ("truncated", c_void_p)]


def bind(name: str, *arguments: Any) -> Callable[[], int]:
    """A call with its arguments converted once, which is most of its cost.

    An int is an address, a ctypes number is read at each call, and the rest go by reference. The
    caller keeps the arrays alive.
    """
    def convert(argument: Any) -> Any:
        if isinstance(argument, np.ndarray):
            argument = argument.ctypes.data
        if isinstance(argument, (ctypes.Structure, ctypes.Array)):
            return ctypes.byref(argument)
        return c_void_p.from_param(argument) if isinstance(argument, int) else argument

    return functools.partial(library["pendula_" + name], *map(convert, arguments))


def make_ports(inputs: Sequence[int], outputs: Sequence[int]) -> Ports:
    return Ports((c_size_t * len(inputs))(*inputs), len(inputs),
                 (c_size_t * len(outputs))(*outputs), len(outputs))


def encode(text: str | os.PathLike[str]) -> bytes:
    """C would take a null character for the end."""
    encoded = os.fsencode(text)
    if b"\0" in encoded:
        raise InputError("a name or a text holds a null character")
    return encoded


def decode(text: bytes) -> str:
    return text.decode(errors="replace")


def string_list(texts: Iterable[str]) -> ctypes.Array[c_char_p]:
    encoded = [encode(text) for text in texts]
    return (c_char_p * (len(encoded) + 1))(*encoded, None)


def fill(target: Floats, values: ArrayLike, what: str) -> None:
    """Copies a row for each copy, or one for all. Rows of one number may be plain numbers."""
    given = np.asarray(values, dtype=float)
    if target.shape[-1] == 1 and given.shape == target.shape[:-1]:
        given = given[..., np.newaxis]
    width = target.shape[-1]
    if given.shape not in (target.shape, (width,)) and (given.ndim or width > 1):
        raise InputError(f"{what} must have the shape {target.shape}, not {given.shape}")
    target[...] = given
