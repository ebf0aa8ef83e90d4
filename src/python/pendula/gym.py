"""Gymnasium environments. Importing this registers pendula/CartPole-v1 and pendula/Model-v0."""

from __future__ import annotations

import ctypes
import math
from typing import Any, Callable, Tuple

import gymnasium
import numpy as np
from gymnasium.error import ResetNeeded
from gymnasium.vector import AutoresetMode
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from ._batch import Batch
from ._errors import InputError
from ._library import BUSY, Episodes, Range, bind, fill, make_ports
from ._sim import Path
from ._task import Bounds, Task

__all__ = ["CartPoleEnv", "CartPoleVectorEnv", "Env", "VectorEnv"]

Singles = NDArray[np.float32]
Flags = NDArray[np.bool_]
Step = Tuple[Singles, float, bool, bool, dict]

_SINGLE = np.dtype(np.float32)

# A vector environment draws this many starts for each copy at a time.
STARTS_DRAWN = 8


def _refuse_rendering(render_mode: str | None) -> None:
    if render_mode is not None:
        raise InputError("there is no rendering; give record=FILE, and see `pendula replay FILE`")


class Env(gymnasium.Env):
    """Any model as an environment. Task has the keywords.

    `record` names a trace, which gets a segment for each episode; `force` replaces a file. The
    option of that name records only the episode that its reset begins.
    """

    metadata: dict[str, Any] = {"render_modes": []}

    def __init__(self, model: Path | None = None, *, record: Path | None = None,
                 force: bool = False, render_mode: str | None = None, **keywords: Any) -> None:
        _refuse_rendering(render_mode)
        self._task = task = Task(model, **keywords)
        self.sim = task.sim
        self.observation_space, self.action_space = task.observation_space, task.action_space
        self._path, self._force, self._records_one = record, force, False
        self._ports = make_ports([self.sim._column(name) for name in task.inputs],
                                 [self.sim._column(name) for name in task.outputs])
        self._inputs = np.zeros(len(task.inputs))
        self._outputs = (ctypes.c_double * len(task.outputs))()
        self._observed = np.ctypeslib.as_array(self._outputs)[:-2]
        self._time = ctypes.c_double()
        choices = [] if task.choices is None else list(task.choices)
        # One for each choice, and the last for any values.
        self._calls = [bind("step_to", self.sim._handle, self._ports, row, self._time,
                            self._outputs) for row in (*choices, self._inputs)]
        self._choice_count = len(choices)
        self._top, self._bottom = task.step_ratio
        self._state = task.start.copy()
        self._restart = bind("restart_from", self.sim._handle, self._state,
                             ctypes.c_size_t(self._state.size))
        self._steps = -1

    def _finish(self, status: int, call: Callable[[], int]) -> None:
        while status == BUSY:
            status = call()
        self.sim._finish(status)

    def reset(self, *, seed: int | None = None,
              options: dict[str, Any] | None = None) -> tuple[Singles, dict[str, Any]]:
        super().reset(seed=seed)
        path = options.get("record") if options else None
        if self._records_one:
            self.sim.stop_recording()
        self._records_one = False
        state, ranges = self._state, self._task.ranges
        for (column, a, b), share in zip(ranges, self.np_random.random(len(ranges)).tolist()):
            state[column - 1] = a + (b - a) * share
        self._steps = -1
        self._inputs.fill(0)
        self._time.value = 0
        self.sim._finish(self._restart() or self._calls[-1]())
        if path is not None:
            self.sim.record(path, self._task.step, force=self._force)
            self._records_one = True
        elif self._path is not None:
            self.sim.record(self._path, self._task.step, force=self._force)
            self._path = None
        self._steps = 0
        return self._observed.astype(_SINGLE), {}

    def step(self, action: Any) -> Step:
        steps = self._steps + 1
        if not steps:
            raise ResetNeeded("call reset before step")
        if not self._choice_count:
            fill(self._inputs, action, "an action")
            np.clip(self._inputs, self._task.low, self._task.high, out=self._inputs)
            call = self._calls[-1]
        elif 0 <= action < self._choice_count:
            call = self._calls[action]
        else:
            raise InputError(f"{action!r} is not in {self.action_space}")
        self._time.value = steps * self._top / self._bottom
        status = call()
        if status or self._task.can_warn:
            self._finish(status, call)
        self._steps = steps
        outputs = self._outputs
        reward, terminated = outputs[-2], outputs[-1] != 0
        if terminated:
            reward = self._reward_at_end(reward)
        return self._observed.astype(_SINGLE), reward, terminated, False, {}

    def _reward_at_end(self, reward: float) -> float:
        return reward

    def close(self) -> None:
        self.sim.stop_recording()


class VectorEnv(gymnasium.vector.VectorEnv):
    """Many copies of Env, stepped in one call. One that ends is reset by its next step."""

    metadata: dict[str, Any] = {"render_modes": [], "autoreset_mode": AutoresetMode.NEXT_STEP}

    def __init__(self, model: Path | None = None, *, num_envs: int = 1,
                 max_episode_steps: int | None = None, render_mode: str | None = None,
                 **keywords: Any) -> None:
        _refuse_rendering(render_mode)
        if "record" in keywords:
            raise InputError("only a single environment can be recorded")
        self._task = task = Task(model, **keywords)
        self._batch = Batch(task.sim, num_envs, inputs=task.inputs, outputs=task.outputs)
        self.num_envs = num_envs
        self.single_observation_space = task.observation_space
        self.single_action_space = task.action_space
        self.observation_space = batch_space(task.observation_space, num_envs)
        self.action_space = batch_space(task.action_space, num_envs)
        self._inputs = self._batch._inputs
        self._steps = np.zeros(num_envs, np.uintp)
        self._results = (np.zeros((num_envs, len(task.outputs) - 2), np.float32),
                         np.zeros(num_envs, np.float32), np.zeros(num_envs, bool),
                         np.zeros(num_envs, bool))
        arrays = (self._inputs, self._batch._points, self._steps, *self._results)
        self._episodes = Episodes(task.step, max_episode_steps or 0, None, 0, None, 0, 0,
                                  *(array.ctypes.data for array in arrays))
        self._call = bind("batch_step_episodes", self._batch._handle, self._episodes)
        self._random = np.empty(0)
        self._is_reset = False

    def _step_episodes(self) -> None:
        episodes = self._episodes
        needed = self.num_envs * len(self._task.ranges)
        if self._random.size - episodes.random_used < needed:
            self._random = np.append(self._random[episodes.random_used:],
                                     self.np_random.random(STARTS_DRAWN * needed))
            episodes.random = self._random.ctypes.data
            episodes.random_count, episodes.random_used = self._random.size, 0
        status = self._call()
        if status or self._task.can_warn:
            self._batch._finish(status)

    def reset(self, *, seed: int | None = None,
              options: dict[str, Any] | None = None) -> tuple[Singles, dict[str, Any]]:
        if options and "reset_mask" in options:
            raise InputError("there is no reset_mask; each copy is reset when it ends")
        super().reset(seed=seed)
        if seed is not None:
            self._episodes.random_used = self._random.size
        ranges = self._task.ranges
        self._episodes.ranges = (Range * len(ranges))(*(Range(*part) for part in ranges))
        self._episodes.range_count = len(ranges)
        observations, _, _, truncated = self._results
        truncated.fill(True)
        self._inputs.fill(0)
        self._step_episodes()
        self._batch._finish(0)
        self._is_reset = True
        return observations.copy(), {}

    def step(self, actions: Any) -> tuple[Singles, Singles, Flags, Flags, dict[str, Any]]:
        if not self._is_reset:
            raise ResetNeeded("call reset before step")
        task, chosen = self._task, np.asarray(actions)
        if task.choices is None:
            fill(self._inputs, chosen, "the actions")
            np.clip(self._inputs, task.low, task.high, out=self._inputs)
        elif (chosen.shape == (self.num_envs,) and chosen.dtype.kind in "iub" and
              chosen.item(chosen.argmin()) >= 0 and
              chosen.item(chosen.argmax()) < len(task.choices)):
            task.choices.take(chosen, 0, self._inputs, "clip")
        else:
            raise InputError(f"expected {self.num_envs} actions from {self.single_action_space}")
        self._step_episodes()
        observations, rewards, terminated, truncated = self._results
        return observations.copy(), rewards.copy(), terminated.copy(), truncated.copy(), {}


# Barto, Sutton and Anderson's problem as Gymnasium poses it: Euler's steps, and an angle that is
# measured from upright, towards +x.
_TRACK, _TILT, _SPREAD = 2.4, 12 * 2 * math.pi / 360, 0.05
_FALLEN = f"abs(x) > {_TRACK} or abs(pi - theta) > {_TILT}"


def _cartpole_start(options: dict[str, Any] | None) -> Bounds | None:
    if not options or not {"low", "high"} & options.keys():
        return None
    low, high = float(options.get("low", -_SPREAD)), float(options.get("high", _SPREAD))
    if low > high:
        raise InputError("the option low is above high")
    return {"x": (low, high), "x_dot": (low, high), "theta": (math.pi - low, math.pi - high),
            "theta_dot": (-low, -high)}


def _cartpole_keywords(sutton_barto_reward: bool, keywords: dict[str, Any]) -> dict[str, Any]:
    largest = np.array([2 * _TRACK, np.inf, 2 * _TILT, np.inf], np.float32)
    return {"model": "cartpole", "preset": "gym", "method": "euler", "dt": 0.02, "step": 0.02,
            "observe": {"x": "x", "x_dot": "x_dot", "tilt": "pi - theta", "tilt_dot": "-theta_dot"},
            "observation_space": gymnasium.spaces.Box(-largest, largest),
            "actions": [-10, 10], "start": _cartpole_start({"low": -_SPREAD}),
            "terminated": _FALLEN,
            "reward": f"if({_FALLEN}, -1, 0)" if sutton_barto_reward else 1, **keywords}


class CartPoleEnv(Env):
    """Gymnasium's CartPole-v1, from the built-in model. Keywords change it, as in m2=0.2."""

    def __init__(self, sutton_barto_reward: bool = False, **keywords: Any) -> None:
        super().__init__(**_cartpole_keywords(sutton_barto_reward, keywords))
        self._has_fallen = False

    def reset(self, *, seed: int | None = None,
              options: dict[str, Any] | None = None) -> tuple[Singles, dict[str, Any]]:
        self._task.choose_ranges(_cartpole_start(options))
        self._has_fallen = False
        return super().reset(seed=seed, options=options)

    def _reward_at_end(self, reward: float) -> float:
        """Steps after the one that ends an episode earn nothing."""
        had_fallen, self._has_fallen = self._has_fallen, True
        return min(reward, 0.0) if had_fallen else reward


class CartPoleVectorEnv(VectorEnv):
    """The same as a vector environment."""

    def __init__(self, num_envs: int = 1, max_episode_steps: int = 500,
                 sutton_barto_reward: bool = False, **keywords: Any) -> None:
        super().__init__(num_envs=num_envs, max_episode_steps=max_episode_steps,
                         **_cartpole_keywords(sutton_barto_reward, keywords))

    def reset(self, *, seed: int | None = None,
              options: dict[str, Any] | None = None) -> tuple[Singles, dict[str, Any]]:
        self._task.choose_ranges(_cartpole_start(options))
        return super().reset(seed=seed, options=options)


gymnasium.register("pendula/CartPole-v1", "pendula.gym:CartPoleEnv", max_episode_steps=500,
                   reward_threshold=475.0, vector_entry_point="pendula.gym:CartPoleVectorEnv")
gymnasium.register("pendula/Model-v0", "pendula.gym:Env",
                   vector_entry_point="pendula.gym:VectorEnv")
