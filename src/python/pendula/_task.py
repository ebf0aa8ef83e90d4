"""What an environment's single and vector forms share: a model, with spaces and a reward."""

from __future__ import annotations

from typing import Any, Mapping, Sequence, Tuple

import numpy as np
from gymnasium import spaces
from numpy.typing import ArrayLike

from ._errors import InputError
from ._library import Floats
from ._sim import Path, Sim, decimal_ratio, value_text

Bounds = Mapping[str, Tuple[float, float]]


class Task:
    """The keywords of every environment; any others are for Sim.

    reward, terminated: expressions of the columns, taken at the end of each step.
    step: the seconds for which an action is held.
    observe: columns or expressions, or a mapping from new names to them; by default the state.
    inputs: those that an action sets; by default all.
    actions: a list of their values, to choose from. Without it an action is the values themselves,
        and is clipped to `limit`, a mapping to (low, high), or else to the model's limits.
    start: a mapping from entries of the state to the (low, high) that they are drawn from.
    observation_space: for bounds tighter than those of a float32.
    """

    def __init__(self, model: Path | None = None, *, reward: str | float,
                 terminated: str | float = 0, step: float = 0.02,
                 observe: Sequence[str] | Mapping[str, str] | None = None,
                 inputs: Sequence[str] | None = None, actions: ArrayLike | None = None,
                 limit: Bounds = {},
                 start: Bounds = {}, observation_space: spaces.Box | None = None,
                 **keywords: Any) -> None:
        self.step = step
        self.step_ratio = decimal_ratio(step, "the step")
        given = keywords.pop("output", {})
        self.sim = Sim(model, output=given, **keywords)
        self.inputs = self.sim.inputs if inputs is None else list(inputs)
        if not self.inputs:
            raise InputError("an environment needs an input to act on")
        wanted = self.sim.states if observe is None else observe
        named = list(wanted.items() if isinstance(wanted, Mapping) else
                     ((f"observation{i + 1}", text) for i, text in enumerate(wanted)))
        named += [("reward", value_text(reward)), ("terminated", value_text(terminated))]
        known = self.sim.columns
        self.outputs = [text if text in known else name for name, text in named]
        added = {name: text for name, text in named if text not in known}
        self.sim = Sim(model, output={**given, **added}, **keywords)

        self.start = self.sim.state
        self.ranges = self.usual_ranges = self.read_ranges(start)
        # Only adaptive methods watch their drift, and asking costs a tenth of the quickest step.
        self.can_warn = keywords.get("method") != "euler"
        largest = np.finfo(np.float32).max
        self.observation_space = observation_space or spaces.Box(-largest, largest,
                                                                 (len(named) - 2,), np.float32)
        self.choices: Floats | None = None
        self.action_space: spaces.Space[Any]
        if actions is None:
            self.low, self.high = self.read_limits(limit)
            self.action_space = spaces.Box(self.low.astype(np.float32),
                                           self.high.astype(np.float32))
        else:
            self.choices = self.read_choices(actions)
            self.action_space = spaces.Discrete(len(self.choices))

    def choose_ranges(self, start: Bounds | None) -> None:
        self.ranges = self.usual_ranges if start is None else self.read_ranges(start)

    def read_ranges(self, start: Bounds) -> list[tuple[int, float, float]]:
        ranges = [(self.sim._column(name), float(a), float(b)) for name, (a, b) in start.items()]
        for name, (column, a, b) in zip(start, ranges):
            if not 1 <= column <= self.start.size:
                raise InputError(f"{name} is not in the state")
            if not np.isfinite(a + b):
                raise InputError(f"the range of {name} must be finite")
        return ranges

    def read_limits(self, limit: Bounds) -> Floats:
        for name in limit.keys() - set(self.inputs):
            raise InputError(f"{name} has a limit, but is not among the inputs")
        bounds = [limit.get(name, (-self.sim.limit(name), self.sim.limit(name)))
                  for name in self.inputs]
        for name, (low, high) in zip(self.inputs, bounds):
            if not -np.inf < low < high < np.inf:
                raise InputError(f"{name} needs a finite range, as in limit={{{name!r}: (-1, 1)}}")
        return np.array(bounds, dtype=float).T

    def read_choices(self, actions: ArrayLike) -> Floats:
        choices = np.array(actions, dtype=float)
        if choices.ndim == 1:
            choices = choices[:, np.newaxis]
        if not choices.size or choices.shape[1:] != (len(self.inputs),):
            raise InputError(f"each action needs a value for each of {', '.join(self.inputs)}")
        return choices
