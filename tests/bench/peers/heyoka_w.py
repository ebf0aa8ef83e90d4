"""heyoka on workload W: unit point-mass double pendulum, g=9.81, both angles 2 rad, at rest.

usage: python heyoka_w.py [hand|lagrangian] [tol, 0 = default] [repeats]
Prints CPU times, the max-norm state error at 10 s and |dE|/(3g) at 10000 s.
"""
import statistics
import sys
from time import process_time as cpu
from typing import Any

import heyoka as hy
import numpy as np

G = 9.81
Y0 = [2.0, 2.0, 0.0, 0.0]
# State at t = 10 s; heyoka in quad precision and mpmath agree to 25 digits.
REF = [-0.60216261066585557, -10.501474515714521, -6.2421670950198470, -4.8979696631631192]


def energy(y: Any) -> float:
    a, b, u, v = y
    return u * u + 0.5 * v * v + u * v * np.cos(a - b) - 2 * G * np.cos(a) - G * np.cos(b)


def system(form: str) -> Any:
    a, b, u, v = hy.make_vars("a", "b", "u", "v")
    s, c = hy.sin(a - b), hy.cos(a - b)
    if form == "lagrangian":
        lag = u**2 + 0.5 * v**2 + u * v * c + 2 * G * hy.cos(a) + G * hy.cos(b)
        return hy.lagrangian(lag, [a, b], [u, v])
    f1 = -s * v**2 - 2 * G * hy.sin(a)
    f2 = s * u**2 - G * hy.sin(b)
    det = 2.0 - c**2
    return [(a, u), (b, v), (u, (f1 - c * f2) / det), (v, (2.0 * f2 - c * f1) / det)]


def main() -> None:
    form = sys.argv[1] if len(sys.argv) > 1 else "hand"
    tol = float(sys.argv[2]) if len(sys.argv) > 2 else 0.0
    repeats = int(sys.argv[3]) if len(sys.argv) > 3 else 5
    start = cpu()
    ta = hy.taylor_adaptive(system(form), Y0, tol=tol)
    jit_s = cpu() - start
    ta.propagate_until(10.0)
    err = np.abs(ta.state - REF).max()
    times = []
    for _ in range(repeats):
        ta.time, ta.state[:] = 0.0, Y0
        start = cpu()
        steps = ta.propagate_until(1e4)[3]
        times.append(cpu() - start)
    t = statistics.median(times)
    de = abs(energy(ta.state) - energy(Y0)) / (3 * G)
    print(f"heyoka={hy.__version__} form={form} tol={ta.tol:.2g} order={ta.order} err10={err:.1e} "
          f"cpu_s={t:.4f} dE={de:.1e} steps={steps} ns_step={t / steps * 1e9:.0f} "
          f"jit_s={jit_s:.2f}")


if __name__ == "__main__":
    main()
