"""Cart-pole swing-up (Kelly 2017) by Hermite-Simpson collocation with CasADi and IPOPT.

usage: python casadi_swingup.py [segments] [line|pump] [repeats]
State is (x, angle from hanging, x', angle'). Mid-point states and controls are free variables,
and the cost is Simpson's rule on u^2. The straight-line guess leads to a local minimum (58.8077);
the guess with one extra swing leads to the best one known (57.9448).
"""
import os
import statistics
import sys
from time import process_time as cpu
from typing import Any

# These are read when the libraries load.
os.environ.setdefault("OMP_NUM_THREADS", "1")
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
import casadi as ca  # noqa: E402
import numpy as np  # noqa: E402

M1, M2, L, G = 1.0, 0.3, 0.5, 9.81
DIST, T, U_MAX, X_MAX = 1.0, 2.0, 20.0, 2.0


def dynamics(z: Any, u: Any) -> Any:
    s, c, w = ca.sin(z[1]), ca.cos(z[1]), z[3]
    den = M1 + M2 * s * s
    cart = (u + M2 * s * (L * w * w + G * c)) / den
    return ca.vertcat(z[2], w, cart, -(cart * c + G * s) / L)


def build(n: int) -> Any:
    """Variables are 2n+1 columns of (state, control)."""
    h = T / n
    w = ca.SX.sym("w", 5, 2 * n + 1)
    z, u = w[:4, :], w[4, :]
    f = [dynamics(z[:, k], u[k]) for k in range(2 * n + 1)]
    cost, defects = 0, []
    for a in range(0, 2 * n, 2):
        m, b = a + 1, a + 2
        cost += h / 6 * (u[a] ** 2 + 4 * u[m] ** 2 + u[b] ** 2)
        defects.append(z[:, m] - (z[:, a] + z[:, b]) / 2 - h / 8 * (f[a] - f[b]))
        defects.append(z[:, b] - z[:, a] - h / 6 * (f[a] + 4 * f[m] + f[b]))
    options = {"print_time": False, "ipopt": {"print_level": 0, "sb": "yes", "max_iter": 3000}}
    problem = {"x": ca.vec(w), "f": cost, "g": ca.vertcat(*defects)}
    return ca.nlpsol("swingup", "ipopt", problem, options)


def straight_line(n: int) -> Any:
    return np.outer(np.linspace(0, 1, 2 * n + 1), [DIST, np.pi, 0, 0, 0])


def extra_swing(n: int) -> Any:
    guess, s = straight_line(n), np.linspace(0, 1, 2 * n + 1)
    guess[:, 1] = np.interp(s, [0, 0.3, 0.65, 1], [0, 1, -1.5, np.pi])
    guess[:, 2:4] = np.gradient(guess[:, :2], T * s, axis=0)
    return guess


def solve(solver: Any, guess: Any) -> tuple[float, Any]:
    """Returns the cost and the trajectory, one row per point."""
    hi = np.tile([X_MAX, np.inf, np.inf, np.inf, U_MAX], (len(guess), 1))
    lo = -hi
    lo[0, :4] = hi[0, :4] = 0
    lo[-1, :4] = hi[-1, :4] = [DIST, np.pi, 0, 0]
    r = solver(x0=guess.ravel(), lbx=lo.ravel(), ubx=hi.ravel(), lbg=0, ubg=0)
    return float(r["f"]), np.array(r["x"]).reshape(-1, 5)


def main() -> int:
    n = int(sys.argv[1]) if len(sys.argv) > 1 else 25
    name = sys.argv[2] if len(sys.argv) > 2 else "line"
    repeats = int(sys.argv[3]) if len(sys.argv) > 3 else 7
    guess = {"line": straight_line, "pump": extra_swing}[name](n)
    start = cpu()
    solver = build(n)
    build_s = cpu() - start
    times = []
    for _ in range(repeats):
        start = cpu()
        cost, w = solve(solver, guess)
        times.append(cpu() - start)
    stats = solver.stats()
    print(f"casadi={ca.__version__} N={n} guess={name} status={stats['return_status']} "
          f"cost={cost:.6f} max_u={np.abs(w[:, 4]).max():.3f} "
          f"max_x={np.abs(w[:, 0]).max():.3f} iters={stats['iter_count']} "
          f"solve_ms={statistics.median(times) * 1e3:.1f} build_ms={build_s * 1e3:.0f}")
    return 0 if stats["success"] else 1


if __name__ == "__main__":
    sys.exit(main())
