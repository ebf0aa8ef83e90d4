"""MuJoCo on the double four-bar, Bricard and Andrews: CPU time against drift, loop gap and error.

usage: python mujoco_loops.py [--finest] [fourbar|bricard|andrews ...]
CPU time is for one mj_step(nstep) call, with no Python in the loop. Drift and gap are the largest
over 1000 samples of a second run. "stiff" is the hardest constraint that MuJoCo's documentation
advises (time constant 2 dt, impedance 0.9999).
"""
import sys
from dataclasses import dataclass
from time import process_time as cpu
from typing import Any

import mujoco
import numpy as np


@dataclass
class Mechanism:
    bodies: str
    loops: str
    end: float
    exact: float  # the first joint's angle at the end, computed independently
    g: float = -9.81
    speeds: Any = 0
    torque: float = 0
    more: str = ""


def body(name: str, pos: str, angle: float, com: str, mass: float, inertia: float | str,
         inner: str = "", axis: str = "0 0 1") -> str:
    inertia = inertia if isinstance(inertia, str) else f"{inertia} {inertia} {inertia}"
    return (f'<body name="{name}" pos="{pos}" euler="0 0 {angle!r}"><joint axis="{axis}"/>'
            f'<inertial pos="{com}" mass="{mass}" diaginertia="{inertia}"/>{inner}</body>')


def text(vector: Any) -> str:
    return " ".join(map(str, vector))


def fourbar() -> Mechanism:
    couplers = [body(f"b{k}", "0 1 0", 0, ".5 0 0", 1, 1 / 12) for k in range(2)] + [""]
    cranks = [body(f"a{k}", f"{k} 0 0", 0, "0 .5 0", 1, 1 / 12, couplers[k]) for k in range(3)]
    loops = [f'<connect body1="b{k}" body2="a{k + 1}" anchor="1 0 0"/>' for k in range(2)]
    return Mechanism("".join(cranks), "".join(loops), end=10, speeds=[-1, 1, -1, 1, -1],
                     exact=-30.1798008601912 - np.pi / 2)


def bricard() -> Mechanism:
    rods = np.array([[0, 0, 0], [1, 0, 0], [0, -1, 0], [0, 0, 1], [-1, 0, 0], [0, 1, 0]])
    chain = ""
    for k in range(5, 0, -1):
        inertia = text(np.where(rods[k], 0.01 / 6, 1.01 / 12))
        chain = body(f"r{k}", text(rods[k - 1]), 0, text(rods[k] / 2), 1, inertia, chain,
                     ["1 0 0", "0 1 0", "0 0 1"][k % 3])
    loops = "".join(f'<connect body1="r5" anchor="{x} 1 0"/>' for x in (-0.5, 0.5))
    return Mechanism(chain, loops, end=8.5, exact=2.08113688325857)


def andrews() -> Mechanism:
    beta, gamma, phi = -0.0617138900142764496, 0.45527981916307038, 0.222668390165885885
    delta, epsilon = 0.48736497954384255, 1.23054744454982119
    pivot = "-0.06934 -0.00227 0"
    bodies = [
        body("k1", "0 0 0", beta, "0.00092 0 0", 0.04325, 2.194e-6,
             body("k2", "0.007 0 0", 0, "-0.0115 0 0", 0.00365, 4.41e-7)),
        body("k3", "-0.03635 0.03273 0", gamma, "0.01043 -0.01874 0", 0.02373, 5.255e-6,
             '<site name="D" pos="0.02 -0.018 0"/>'),
        body("k5", pivot, delta, "0.02308 0.00916 0", 0.0705, 1.169e-5,
             body("k4", "0.04 0 0", phi, "0 -0.00579 0", 0.00706, 5.667e-7)),
        body("k7", pivot, epsilon, "-0.00449 -0.01228 0", 0.05498, 1.912e-5,
             body("k6", "0 -0.04 0", -phi, "0.00579 0 0", 0.00706, 5.667e-7)),
        '<site name="C" pos="0.014 0.072 0"/>']
    loops = [f'<connect body1="k2" body2="{k}" anchor="-0.028 0 0"/>' for k in ("k3", "k4", "k6")]
    return Mechanism("".join(bodies), "".join(loops), end=0.03, g=0, torque=0.033,
                     exact=15.81077119629904 - beta,
                     more='<tendon><spatial stiffness="4530" springlength="0.07785">'
                          '<site site="C"/><site site="D"/></spatial></tendon>')


def start(model: Any, mechanism: Mechanism) -> Any:
    data = mujoco.MjData(model)
    data.qvel[:] = mechanism.speeds
    data.qfrc_applied[0] = mechanism.torque
    return data


def measure(name: str, dt: float, integrator: str, stiff: bool) -> None:
    mechanism = {"fourbar": fourbar, "bricard": bricard, "andrews": andrews}[name]()
    default = f'<default><equality solref="{2 * dt} 1" solimp="0.9999 0.9999 0.001"/></default>'
    model = mujoco.MjModel.from_xml_string(
        f'<mujoco><compiler angle="radian"/><option timestep="{dt}" gravity="0 {mechanism.g} 0" '
        f'integrator="{integrator}"><flag contact="disable"/></option>{default if stiff else ""}'
        f'<worldbody>{mechanism.bodies}</worldbody><equality>{mechanism.loops}</equality>'
        f'{mechanism.more}</mujoco>')
    steps = round(mechanism.end / dt)
    data, began = start(model, mechanism), cpu()
    mujoco.mj_step(model, data, steps)
    seconds, error = cpu() - began, abs(data.qpos[0] - mechanism.exact)

    model.opt.enableflags |= mujoco.mjtEnableBit.mjENBL_ENERGY
    data, energies, gap, each = start(model, mechanism), [], 0, max(1, steps // 1000)
    for _ in range(steps // each + 1):
        mujoco.mj_forward(model, data)
        energies.append(data.energy.sum() - mechanism.torque * data.qpos[0])
        gap = max(gap, np.abs(data.efc_pos).max())
        mujoco.mj_step(model, data, each)
    drift = np.abs(np.array(energies) - energies[0]).max()
    print(f"{name} {integrator} dt={dt:g} {'stiff' if stiff else 'default'}: "
          f"cpu {seconds * 1e3:.0f} ms, drift {drift:.1e} J, gap {gap:.1e} m, "
          f"first angle off by {error:.1e}", flush=True)


def main() -> None:
    print("MuJoCo", mujoco.__version__)
    steps = {"fourbar": [0.01, 0.002, 0.001, 1e-4], "bricard": [0.01, 0.001, 1e-4],
             "andrews": [1e-4, 1e-5, 1e-6]}
    finest = "--finest" in sys.argv
    for name in [word for word in sys.argv[1:] if word != "--finest"] or list(steps):
        if name == "fourbar" and not finest:
            measure(name, 0.002, "Euler", False)
        for dt in steps[name][-1 if finest else 0:]:
            measure(name, dt, "RK4", True)


if __name__ == "__main__":
    main()
