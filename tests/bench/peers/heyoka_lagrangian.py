"""heyoka on the Furuta pendulum or a five-link chain, from the Lagrangian.

usage: heyoka_lagrangian.py furuta|chain SECONDS

Prints the CPU seconds to compile and to run, and the first angle after 1 s,
which shows that both programs solve the same problem.
"""
import sys
from time import process_time
from typing import Any

import heyoka as hy

G = 9.81
LINKS = 5

Problem = tuple[Any, list[float]]


def furuta() -> Problem:
    mass, arm, rod, inertia = 0.075, 0.278, 0.148, 0.03155
    a, b, u, v = hy.make_vars("a", "b", "u", "v")
    turning = inertia + mass * arm**2 + mass * rod**2 * hy.sin(b) ** 2
    kinetic = (turning * u**2 + mass * rod**2 * v**2) / 2
    kinetic += mass * arm * rod * hy.cos(b) * u * v
    lagrangian = kinetic + mass * G * rod * hy.cos(b)
    return hy.lagrangian(lagrangian, [a, b], [u, v]), [0.0, 2.5, 0.0, 0.0]


def chain() -> Problem:
    length = 0.3
    angles = [hy.expression(f"q{i}") for i in range(LINKS)]
    rates = [hy.expression(f"v{i}") for i in range(LINKS)]
    terms = []
    for i in range(LINKS):
        below = LINKS - i
        terms.append(below * length**2 / 2 * rates[i] ** 2)
        terms.append(below * G * length * hy.cos(angles[i]))
        for j in range(i):
            coupling = below * length**2 * hy.cos(angles[i] - angles[j])
            terms.append(coupling * rates[i] * rates[j])
    system = hy.lagrangian(hy.sum(terms), angles, rates)
    return system, [1.0] * LINKS + [0.0] * LINKS


def main() -> None:
    name, seconds = sys.argv[1], float(sys.argv[2])
    began = process_time()
    system, start = furuta() if name == "furuta" else chain()
    # Without its compact mode, heyoka takes 20 s to compile the chain.
    solver = hy.taylor_adaptive(system, start, compact_mode=name == "chain")
    compiled = process_time()
    solver.propagate_until(1.0)
    angle = float(solver.state[0])
    solver.propagate_until(seconds)
    print(f"jit_s={compiled - began:.3f}",
          f"cpu_s={process_time() - compiled:.3f} angle={angle!r}")


if __name__ == "__main__":
    main()
