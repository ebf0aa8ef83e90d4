"""pendula.gym, against Gymnasium's own CartPole-v1 and its checker."""
from typing import Any

import gymnasium as gym
import numpy as np
from gymnasium.utils.env_checker import check_env
from harness import main, near, program, raises, run_manual

import pendula.gym

MASS: dict[str, Any] = {
    "text": "coord x = 0\ninput F = 0, limit = 1\nkinetic x'^2/2\nforce x = F\n", "step": 0.5,
    "reward": "-x^2 - F^2", "terminated": "x > 1", "observe": ["x", "2*x_dot"]}


def test_cartpole_is_gymnasiums() -> None:
    for keywords in {}, {"sutton_barto_reward": True}:
        ours, theirs = (gym.make(name + "CartPole-v1", **keywords) for name in ("pendula/", ""))
        assert ours.observation_space == theirs.observation_space
        random = np.random.default_rng(0)
        for seed in range(20):
            options = {"low": -0.02, "high": 0.1} if seed % 2 else None
            near(ours.reset(seed=seed, options=options)[0],
                 theirs.reset(seed=seed, options=options)[0], 1e-8)
            is_over = False
            while not is_over:
                action = random.integers(2)
                found, expected = ours.step(action), theirs.step(action)
                near(found[0], expected[0], 1e-6)
                assert found[1:] == expected[1:]
                is_over = expected[2]


def test_the_vector_form_is_gymnasiums() -> None:
    ours, theirs = (gym.make_vec(name + "CartPole-v1", 37, "vector_entry_point",
                                 max_episode_steps=25) for name in ("pendula/", ""))
    near(ours.reset(seed=3)[0], theirs.reset(seed=3)[0], 1e-8)
    for actions in np.random.default_rng(0).integers(2, size=(400, 37)):
        for found, expected in zip(ours.step(actions)[:4], theirs.step(actions)[:4]):
            assert found.dtype == expected.dtype
            near(found.astype(float), expected.astype(float), 1e-6)
    for wrong in -1, 2, 0.5:
        with raises(pendula.InputError, "Discrete"):
            ours.step(np.full(37, wrong))


def test_the_checker_passes() -> None:
    check_env(gym.make("pendula/CartPole-v1").unwrapped)
    check_env(gym.make("pendula/Model-v0", start={"x": (-1, 0)}, **MASS).unwrapped)


def test_any_model_alone_and_as_a_vector() -> None:
    one, many = pendula.gym.Env(**MASS), pendula.gym.VectorEnv(num_envs=2, **MASS)
    one.reset()
    many.reset()
    for t in 0.5, 1, 1.5:
        both = many.step([[7], [0]])
        for found in one.step([7])[:3], [part[0] for part in both[:3]]:
            near(found[0], [t * t / 2, 2 * t], 1e-6)
            near(found[1], -t**4 / 4 - 1, 1e-6)
            assert found[2] == (t > 1)
    near(many.step([[1], [0]])[0], 0, 0)


def test_recorded_episodes_verify() -> None:
    env = gym.make("pendula/CartPole-v1", record="episodes.csv")
    for seed in range(3):
        env.reset(seed=seed)
        for step in range(8):
            seen = env.step(step % 3 % 2)[0]
    env.close()
    program("verify", "episodes.csv")
    with open("episodes.csv") as trace:
        lines = [line for line in trace if line[0] != "#"]
    rows: Any = np.genfromtxt(lines, delimiter=",", names=True)
    assert len(rows) == 27 and rows["segment"][-1] == 3
    near(rows["tilt"][-1], seen[2], 1e-7)


def test_the_manual() -> None:
    run_manual(with_gym=True)


main(globals())
