"""Steps per CPU second of a Gymnasium environment, alone and 256 at a time.

usage: python gym_steps.py [ID]    (CartPole-v1 by default; 'MODULE:ID' imports MODULE first)
The actions are random, and resets are included.
"""
import sys
from time import process_time as cpu

import gymnasium as gym
import numpy as np

name = sys.argv[1] if len(sys.argv) > 1 else "CartPole-v1"
actions = np.random.default_rng(0).integers(0, 2, (4000, 256))

single = gym.make(name).unwrapped
single.reset(seed=0)
began = cpu()
for action in actions[:400].ravel().tolist():
    if single.step(action)[2]:
        single.reset()
single_rate = actions[:400].size / (cpu() - began)

many = gym.make_vec(name, 256, vectorization_mode="vector_entry_point")
many.reset(seed=0)
began = cpu()
for row in actions:
    many.step(row)
print(f"single={single_rate:.0f} vector={actions.size / (cpu() - began):.0f} ")
