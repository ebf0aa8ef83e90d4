"""The package without Gymnasium."""
import copy
import glob
import os
import signal
import subprocess
import sys

import numpy as np
from harness import SOURCE, main, near, program, raises, run_manual, warns

import pendula
from pendula._places import find

SPRING = "param k = 1\ncoord x = 1\ninput F = 0\nkinetic x'^2/2\npotential k*x^2/2\nforce x = F\n"
BOB = ("coord x = 0.6\ncoord y = -0.8\ninput F = 0\nkinetic (x'^2 + y'^2)/2\npotential 9.81*y\n"
       "force x = F\nconstraint x^2 + y^2 = 1\n")
BLOCK = ("coord x = 0\ncoord y = 0\ninput F = 0\nkinetic (x'^2 + y'^2)/2\npotential 10*y\n"
         "force x = F\ncontact y >= 0, friction = 0.5, slip = x'\n")


def test_held_forces_give_the_closed_form() -> None:
    sim, z = pendula.Sim(text=SPRING), 1 + 0j
    for force in np.random.default_rng(1).normal(size=200):
        sim["F"] = force
        sim.advance(0.05)
        z = force + (z - force) * np.exp(-0.05j)
        near(sim.state, [z.real, z.imag], 1e-11)
    near(sim["energy"] - sim["work"], 0.5, 1e-11)
    sim["F"] = "2*t"
    near(sim["F"], 20, 1e-12)
    sim["F"] = None
    assert sim["F"] == 0


def test_run_gives_the_rows_of_the_program() -> None:
    rows = pendula.run("double", time=1.005, theta1=1)
    lines = program("run", "double", "theta1=1", "--time", "1.005").splitlines()
    assert ",".join(rows) == lines[0]
    near(np.array(list(rows.values())).T, np.loadtxt(lines[1:], delimiter=","), 0)
    near(pendula.run(text=SPRING, k=4, until="x < 0")["t"][-1], np.pi / 4, 1e-12)
    assert pendula.run(text="state r = 1\nrate r = 1\n", r=1.25, time=0)["r"].tolist() == [1.25]


def test_pandas_takes_the_rows() -> None:
    import pandas
    frame = pandas.DataFrame(pendula.run(text=SPRING, time=1))
    near(frame["x"], np.cos(frame["t"]), 1e-12)


def test_errors_are_exceptions() -> None:
    with raises(pendula.InputError, "'pendulum'"):
        pendula.Sim("pendulun")
    with raises(pendula.InputError, "above 0"):
        pendula.sweep("pendulum", m=-1, over={"l": [1, 2]})
    with raises(pendula.RunError, "at t = "):
        pendula.run(text="state x = 1\nrate x = x^2\n", time=2)
    with raises(pendula.InputError, "null"):
        pendula.Sim("pendulum\0x")
    with raises(TypeError, "copied"):
        copy.copy(pendula.Sim("pendulum"))


def test_ctrl_c_ends_a_long_run() -> None:
    sim = pendula.Sim("double")
    signal.signal(signal.SIGALRM, signal.default_int_handler)
    signal.setitimer(signal.ITIMER_REAL, 0.1)
    with raises(KeyboardInterrupt, ""):
        sim.advance(1e12)
    assert 0 < sim.time < 1e12


def test_a_constraint_holds_and_a_moved_start_is_told() -> None:
    with warns(pendula.PendulaWarning, "the start was moved"):
        sim = pendula.Sim(text=BOB, x=0.9)
    for step in range(50):
        sim["F"] = np.sin(step)
        sim.advance(0.02)
    near(np.hypot(sim["x"], sim["y"]), 1, 1e-12)
    near(sim["energy"] - sim["work"], -9.81 * np.sqrt(0.19), 1e-9)


def test_a_force_breaks_a_rough_contact_loose() -> None:
    sim = pendula.Sim(text=BLOCK)
    with sim.record("block.csv"):
        for force, speed in (1, 0), (4, 0), (7, 2), (8, 5), (-1, 0):
            sim["F"] = force
            sim.advance(1)
            near(sim["x_dot"], speed, 1e-9)
    program("verify", "block.csv")
    speeds = pendula.Batch(pendula.Sim(text=BLOCK), 3, outputs=["x_dot"]).step(1, [4, 7, -9])
    near(speeds.ravel(), [0, 2, -4], 1e-9)


def test_a_snapshot_repeats_every_bit() -> None:
    sim = pendula.Sim("cartpole", preset="rough")
    sim.advance(0.1)
    sim["F"] = 1
    sim.advance(0.13)
    snapshot = sim.save()
    ends: list[np.ndarray] = []
    for runner in sim, sim, sim, pendula.Sim("double"):
        if ends:
            runner.restore(snapshot)
        runner.advance(0.3)
        runner["F"] = -2
        runner.advance(2)
        ends.append(runner.row)
    near(ends[1:], [ends[0]] * 3, 0)


def test_a_batch_agrees_with_single_runs() -> None:
    forces = np.linspace(-5, 5, 37)
    for method, duration in ("euler", 0.05), ("rk4", 0.05), ("heun", 0.025), ("auto", 0.05):
        sim = pendula.Sim("cartpole", method=method, dt=0.01)
        found = pendula.Batch(sim, 37, outputs=["theta", "tension"]).step(duration, forces)
        for force, row in zip(forces, found):
            sim.restart()
            sim["F"] = force
            sim.advance(duration)
            near(row, [sim["theta"], sim["tension"]], 1e-12)
    batch = pendula.Batch(pendula.Sim(text="state x = 1\nrate x = sqrt(x)\n", method="rk4"), 40)
    batch.state[35] = -1
    with raises(pendula.RunError, "copy 35: "):
        batch.step(0.01)


def test_linear_systems_and_gains() -> None:
    linear = pendula.linearize(text=SPRING, k=4)
    near(linear.A, [[0, 1], [-4, 0]], 1e-14)
    near(linear.B, [[0], [1]], 1e-14)
    near(np.sort(linear.eigenvalues.imag), [-2, 2], 1e-14)
    near(pendula.lqr(text=SPRING, k=0, q=[1, 1], r=1), [[1, np.sqrt(3)]], 1e-10)


def test_sweeps_plans_and_fits() -> None:
    rows = pendula.sweep(text=SPRING, over={"k": np.array([1.0, 4, 9])}, time=1)
    near(rows["x"], np.cos([1, 2, 3]), 1e-9)
    rows = pendula.sweep(text=SPRING, over={"k": [1, 4]}, time=1, every=0.5, trajectories=True)
    near(rows["x"], np.cos([0, 0.5, 1, 0, 1, 2]), 1e-9)
    rows = pendula.run(text=SPRING, k=4, time=20, from_=5, stat=["period:x", "max:x"])
    near(np.append(rows["period_x"], rows["max_x"]), [np.pi, 1], 1e-9)
    rows = pendula.plan(text=SPRING, k=0, time=1, to={"x": 2})
    near(rows["F"], 6 - 12 * rows["t"], 1e-2)
    t = np.arange(300) / 50
    x = np.cos(2 * t) + np.random.default_rng(0).normal(0, 0.01, t.size)
    found = pendula.fit(text=SPRING, k=3, data={"t": t, "x": x}, fit=["k"])
    assert abs(found["k"] - 4) < 4 * found.errors[0] < 0.05
    near(found.curves["x_fit"], np.cos(2 * t), 0.01)


def test_a_notebook_gets_the_equations() -> None:
    latex = pendula.Sim("cartpole")._repr_latex_()
    assert r"\ddot{x}" in latex and r"\ddot{\theta }" in latex and "section" not in latex


def test_a_wheel_works_outside_the_checkout() -> None:
    import pip  # noqa: F401
    subprocess.run([sys.executable, SOURCE + "/src/python/wheel_backend.py",
                    os.path.dirname(find("pendula")), "."], check=True, stdout=subprocess.DEVNULL)
    subprocess.run([sys.executable, "-m", "pip", "install", "--quiet", "--no-index", "--no-deps",
                    "--no-compile", "--target", "site", *glob.glob("*.whl")], check=True)
    bare = {key: text for key, text in os.environ.items() if key != "PENDULA_BUILD"}
    code = "import pendula; print(pendula.run('pendulum', until='t > 2')['t'][-1])"
    printed = subprocess.check_output([sys.executable, "-c", code],
                                      env={**bare, "PYTHONPATH": "site"})
    near(float(printed), 2, 1e-12)


def test_the_manual() -> None:
    run_manual(with_gym=False)


main(globals())
