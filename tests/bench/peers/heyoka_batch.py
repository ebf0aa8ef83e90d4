"""heyoka's SIMD batches on one thread: 128 x 128 double pendulums for 10 s at machine precision.

usage: python heyoka_batch.py
The same work: pendula sweep double --over theta1=-3:3:128 --over theta2=-3:3:128
               --columns theta1 --threads 1
"""
from time import process_time as cpu

import heyoka as hy
import numpy as np

from heyoka_w import system

width = 2 * hy.recommended_simd_size()
axis = np.linspace(-3, 3, 128)
starts = np.zeros((4, axis.size**2))
starts[:2] = np.reshape(np.meshgrid(axis, axis, indexing="ij"), (2, -1))
began = cpu()
integrator = hy.taylor_adaptive_batch(system("hand"), starts[:, :width].copy())
jit_s, began = cpu() - began, cpu()
for first in range(0, starts.shape[1], width):
    integrator.set_time(0.0)
    integrator.state[:] = starts[:, first:first + width]
    integrator.propagate_until(10.0)
print(f"width={width} cpu_s={cpu() - began:.3f} jit_s={jit_s:.2f} "
      f"last_theta1={integrator.state[0, -1]:.12f} ")
