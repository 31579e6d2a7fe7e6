"""The second table of docs/performance.md: all but the simulator's own targets.

python -m benchmarks.speed.features [PART...]
"""

import logging
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

import numpy as np
import polars as pl

import netsim
from benchmarks.speed.yardstick import command, cores, cost, say, timed

_VEHICLE = (
    '<vehicle id="v{}" x="{:.2f}" y="{:.2f}" angle="90.00" type="DEFAULT_VEHTYPE" '
    'speed="25.00" pos="{:.2f}" lane="e_0" slope="0.00"/>\n'
)


class Idle(netsim.EndController):
    def decide(self, end):
        return end.beam if end.tracking else None


def small(_):
    timing = netsim.run("highway", Idle).summary["timing"]["Idle"]
    say(
        "A single-end plug-in",
        f"{1e6 * timing['decide_s'] / timing['decisions']:.1f} us a call",
        "at most 5",
    )
    for name in ("exhaustive", "ekf", "fusion"):
        speed = median(cost("highway", name, it, {"links.max_pairs": 1})[1] for it in range(5))
        say(f"One pair, {name}", f"{speed:.0f} x real time", "at least 50")


def chains(_):
    """On `platoon`, with as many links either way."""
    for name in ("exhaustive", "ekf", "fusion"):
        kinds = [{"links.max_pairs": 10, "links.partner": it} for it in ("nearest", "chain")]
        costs = [[cost("platoon", name, seed, it)[0] for it in kinds] for seed in range(5)]
        ratio = median(b / a for a, b in costs)
        say(f"A link in a chain against a lone pair, {name}", f"{ratio:.2f} x", "at most 1.5")


def readers(folder):
    """Whole files of 200 vehicles at 10 Hz. A run keeps their last 20 s."""
    code = "import netsim as n; n.load_trajectories(n.load_scenario('highway', %r))"
    for suffix in ("xml", "csv"):
        for steps in (4000, 40_000):
            path = folder / f"trace.{suffix}"
            (write_fcd if suffix == "xml" else write_table)(path, steps)
            keys = {"mobility.trace": str(path), "mobility.warmup_s": steps / 10 - 21}
            took_s, peak_mb = command("-c", code % keys, NETSIM_CACHE_DIR=str(folder))
            size = f"{path.stat().st_size / 1e6:,.0f} MB, {200 * steps:,} rows"
            say(f"A trace as {suffix}: {size}", f"{took_s:.1f} s, {peak_mb:.0f} MB")


def write_fcd(path, steps):
    with path.open("w") as file:
        file.write("<fcd-export>\n")
        for step in range(steps):
            rows = (
                _VEHICLE.format(it, 30 * it + 2.5 * step, 4 * (it % 4), 2.5 * step)
                for it in range(200)
            )
            file.write(f'<timestep time="{step / 10:.2f}">\n{"".join(rows)}</timestep>\n')
        file.write("</fcd-export>\n")


def write_table(path, steps):
    step, car = np.divmod(np.arange(200 * steps), 200)
    columns = {"time_s": step / 10, "id": car, "x_m": 30 * car + 2.5 * step, "y_m": 4 * (car % 4)}
    pl.DataFrame(columns).write_csv(path)


def say_environment(scenario, copies=1, frames=3000, target=""):
    """Active rows only, with random actions, through resets."""
    env = netsim.VectorBeamEnv(scenario, copies=copies)
    actions = np.random.default_rng(1).uniform(-1, 1, (frames, *env.action_space.shape))
    for _ in range(2):  # the first pass makes the traffic
        env.reset(seed=1)
        started_s = time.process_time()
        steps = sum(env.step(action)[4]["active"].sum() for action in actions)
    figure = f"{steps / (time.process_time() - started_s):,.0f} link-end steps/s"
    say(f"VectorBeamEnv, {scenario}, copies={copies}", figure, target)


def environments(_):
    for scenario in ("highway", "paper-v2v"):
        say_environment(scenario)


def training(folder):
    for agent in ("itd3", "ippo"):
        netsim.train("highway", agent, steps=400_000, out=folder / agent, seeds=1)
        took_s = pl.read_csv(folder / agent / "curve.csv")["elapsed_s"][-1]
        say(f"Training {agent}", f"{400_000 / took_s:,.0f} steps/s")
    source = netsim.SiteSource("paper-transfer")
    say(
        "Training dqn for 160 episodes",
        f"{timed(netsim.add_site, folder, 'a', source):.0f} s",
        "at most 40",
    )


def matching(folder):
    rng = np.random.default_rng(1)
    sources = [netsim.SiteSource(cloud=rng.uniform(-50, 50, (1000, 3))) for _ in range(1001)]
    for index, source in enumerate(sources[1:]):
        netsim.add_site(folder, f"site{index}", source)
    took_s = timed(netsim.match_site, folder, sources[0])
    say("Matching 1,000 points against 1,000 stored sites", f"{took_s:.2f} s", "at most 2")


def report(folder):
    netsim.compare("highway", seeds=1, out=folder)
    size_mb = (folder / "report.html").stat().st_size / 1e6
    say(
        "netsim report, highway",
        f"{command('-m', 'netsim', 'report', folder)[0]:.1f} s, {size_mb:.1f} MB",
        "at most 5 MB",
    )


def sweep(folder):
    """Whole commands, with their start and their report, on cached traffic."""
    for seed in range(1, 17):
        netsim.load_trajectories(netsim.load_scenario("highway"), seed)
    for seeds in (4, 16):
        study = folder / f"{seeds}.toml"
        study.write_text(
            'scenario = "highway"\ncontrollers = ["exhaustive", "ekf", "fusion"]\n'
            f"seeds = {seeds}\ngrid.radio.tx_power_dbm = [0, 2, 5, 8, 11, 14, 17, 20]"
        )
        words = ("-m", "netsim", "sweep", study, "--overwrite", "--out", folder / "out", "--jobs")
        one_s, two_s = (command(*words, jobs)[0] for jobs in (1, 2))
        say(
            f"A sweep of {24 * seeds} runs, two workers against one",
            f"{one_s / two_s:.2f} x; {two_s:.0f} s",
            "at least 1.7",
        )


PARTS = {
    it.__name__: it
    for it in (small, chains, readers, environments, training, matching, report, sweep)
}

if __name__ == "__main__":
    logging.getLogger("netsim").setLevel("ERROR")
    for name in sys.argv[1:] or PARTS:
        with cores(2 if name == "sweep" else 1), tempfile.TemporaryDirectory() as scratch:
            PARTS[name](Path(scratch))
