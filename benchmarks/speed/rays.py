"""Runs with `channel.paths = "rays"`, in CPU time on one core.

python -m benchmarks.speed.rays
"""

import tempfile
from pathlib import Path
from statistics import median

import numpy as np

import netsim
from benchmarks.speed.yardstick import cores, cpu_s, say
from netsim.world.surroundings import load_buildings

ROUNDS = 3
PITCH_M = 400  # of the pattern of `city`'s blocks


def second_s(scenario, duration_s=5, **overrides):
    """CPU time for each simulated second, after a run that compiles and makes the traffic."""
    overrides |= {"channel.paths": "rays", "duration_s": duration_s}
    took_s = [
        cpu_s(netsim.run, scenario, "hierarchical", overrides=overrides) for _ in range(1 + ROUNDS)
    ]
    return median(took_s[1:]) / duration_s


def write_wider_city(path, count):
    """`city`'s buildings, with copies of their pattern around them, the nearest first."""
    buildings = load_buildings(netsim.load_scenario("city"))
    heights_m = buildings.walls["height_m"][buildings.boxes["first"]]
    shifts = sorted(np.mgrid[-9:10, -9:10].reshape(2, -1).T.tolist(), key=np.linalg.norm)
    rows = [
        (" ".join(f"{x},{y}" for x, y in outline_m + PITCH_M * np.array(shift)), height_m)
        for shift in shifts
        for outline_m, height_m in zip(buildings.outlines_m, heights_m, strict=True)
    ]
    polygons = [
        f'<poly id="{name}" type="building" shape="{shape}" height="{height_m}"/>'
        for name, (shape, height_m) in enumerate(rows[:count])
    ]
    path.write_text(f"<additional>{''.join(polygons)}</additional>")
    return path


def buildings():
    with tempfile.TemporaryDirectory() as folder:
        files = (write_wider_city(Path(folder, f"{it}.xml"), it) for it in (500, 5000))
        few_s, many_s = (second_s("city", 3, **{"surroundings.buildings": it}) for it in files)
    say("Rays, from 500 to 5,000 buildings", f"{many_s / few_s:.2f} x the time", "at most 1.5")


if __name__ == "__main__":
    with cores(1):
        say("city, 30 pairs", f"{1 / second_s('city'):.1f} x real time", "at least 1")
        sites_s = second_s("city", **{"links.kind": "v2i"})
        say("city, its four sites", f"{1 / sites_s:.1f} x real time")
        say("highway", f"{1 / second_s('highway', 1):.1f} x real time")
