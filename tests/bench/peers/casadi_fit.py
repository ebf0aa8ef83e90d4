"""A fit by multiple shooting with continuity constraints, Ipopt and a Gauss-Newton Hessian.

usage: python casadi_fit.py simple|chaos DATA [FACTOR]
DATA is a CSV file with a header, and a row every 0.01 s of the time and then each angle.
The first guess is FACTOR (1.05 by default) times the parameters below.
"""
import os
import sys
from time import process_time as cpu
from typing import Any

os.environ["OPENBLAS_NUM_THREADS"] = "1"  # read when the libraries load
import casadi as ca  # noqa: E402
import numpy as np  # noqa: E402

G, PERIOD = 9.81, 0.01


def simple(q: Any, v: Any, parameters: Any) -> Any:
    length, b, zero = ca.vertsplit(parameters)
    return -G / length * ca.sin(q - zero) - b * v


def chaos(q: Any, v: Any, parameters: Any) -> Any:
    l1, l2, m2, b = ca.vertsplit(parameters)
    upper = (1 + m2) * (l1**2 * v[0]**2 / 2 + G * l1 * ca.cos(q[0]))
    lower = l2 * v[1]**2 / 2 + l1 * v[0] * v[1] * ca.cos(q[0] - q[1]) + G * ca.cos(q[1])
    lagrangian = upper + m2 * l2 * lower
    momentum = ca.gradient(lagrangian, v)
    damping = ca.gradient(b * (v[0]**2 + (v[1] - v[0])**2) / 2, v)
    force = ca.gradient(lagrangian, q) - ca.jtimes(momentum, q, v) - damping
    return ca.solve(ca.jacobian(momentum, v), force)


def rk4(rates: Any, z: Any, p: Any, steps: int) -> Any:
    h = PERIOD / steps
    for _ in range(steps):
        k1 = rates(z, p)
        k2 = rates(z + h / 2 * k1, p)
        k3 = rates(z + h / 2 * k2, p)
        z = z + h / 6 * (k1 + 2 * k2 + 2 * k3 + rates(z + h * k3, p))
    return z


def build(step: Any, angles: Any, count: int) -> Any:
    """The variables are `count` parameters, relative to their guesses, then every row's state."""
    rows, n = angles.shape
    states, p = ca.MX.sym("X", 2 * n, rows), ca.MX.sym("P", count)
    w = ca.veccat(p, states)
    errors = ca.vec(states[:n, :] - angles.T)
    jacobian, scale = ca.jacobian(errors, w), ca.MX.sym("s")
    hessian = ca.Function(
        "nlp_hess_l",
        {"x": w, "lam_f": scale, "hess_gamma_x_x": scale * ca.triu(jacobian.T @ jacobian)},
        ["x", "p", "lam_f", "lam_g"], ["hess_gamma_x_x"])
    gaps = ca.vec(step.map(rows - 1)(states[:, :-1], p) - states[:, 1:])
    return ca.nlpsol("S", "ipopt", dict(x=w, f=ca.sumsqr(errors) / 2, g=gaps),
                     {"hess_lag": hessian, "print_time": False,
                      "ipopt": dict(print_level=0, sb="yes", max_iter=60, tol=1e-6)})


def main() -> None:
    k = float(sys.argv[3]) if len(sys.argv) > 3 else 1.05
    acceleration, guesses, steps = {
        "simple": (simple, dict(l=0.153 * k, b=0.057 * k, zero=np.pi), 1),
        "chaos": (chaos, dict(l1=0.3 * k, l2=0.22 * k, m2=0.6 * k, b=0.0008 * k), 4),
    }[sys.argv[1]]
    guess, count = np.array(list(guesses.values())), len(guesses)
    angles = np.unwrap(np.loadtxt(sys.argv[2], delimiter=",", skiprows=1)[:, 1:], axis=0)
    n = angles.shape[1]
    q, v, p = ca.SX.sym("q", n), ca.SX.sym("v", n), ca.SX.sym("p", count)
    x = ca.vertcat(q, v)
    rates = ca.Function("f", [x, p], [ca.vertcat(v, acceleration(q, v, p * guess))], {"cse": True})
    solver = build(ca.Function("step", [x, p], [rk4(rates, x, p, steps)]), angles, count)
    states = np.c_[angles, np.gradient(angles, PERIOD, axis=0)].ravel()
    result = solver(x0=np.r_[np.ones(count), states], lbg=0, ubg=0,
                    lbx=np.r_[[0.01] * count, [-np.inf] * states.size])
    fitted, stats = result["x"].full().ravel()[:count] * guess, solver.stats()
    print(*(f"{name} = {value:.6g}" for name, value in zip(guesses, fitted)),
          f"rms {np.sqrt(2 * float(result['f']) / angles.size):.3g}",
          f"{stats['return_status']} after {stats['iter_count']}", f"cpu {cpu():.2f} s", sep="; ")


if __name__ == "__main__":
    main()
