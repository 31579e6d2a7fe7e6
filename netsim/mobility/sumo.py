"""Runs SUMO and records its vehicles over TraCI."""

import math
import os
import subprocess
import time
from array import array
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib.metadata import distribution
from pathlib import Path
from typing import Any

import numpy as np

from netsim.errors import InputError
from netsim.mobility.trajectories import Trajectories

STEP_S = 0.1
LANE_CHANGE_S = 3  # SUMO's default is to jump a whole lane in one step
_PORT_TRIES = 5
_WARMUP_STEP_S = 10


def sumo_version() -> str:
    return distribution("eclipse-sumo").version


def resolve_config(config: Path, scratch: Path) -> Path:
    """Have SUMO rewrite a configuration with full option names, and paths valid from `scratch`."""
    resolved = scratch / "resolved.sumocfg"
    options = {"configuration-file": str(config), "save-configuration": str(resolved)}
    with _process(options, scratch) as sumo:
        if sumo.wait() != 0 or not resolved.exists():
            raise _failure(str(config), scratch)
    return resolved


def record(
    options: dict[str, str], seed: int, warmup_s: float, duration_s: float, scratch: Path, name: str
) -> Trajectories:
    """Run SUMO in `scratch`, and keep what follows the warm-up. Errors begin with `name`."""
    from traci.exceptions import FatalTraCIError, TraCIException

    defaults = {"step-length": str(STEP_S)}
    if float(options.get("lateral-resolution", -1)) <= 0:
        defaults["lanechange.duration"] = str(LANE_CHANGE_S)
    fixed = {"seed": str(seed), "random": "false", "no-step-log": "true", "no-warnings": "true"}
    try:
        with _connection(defaults | options | fixed, scratch) as traffic:
            trajectories = _follow(traffic, warmup_s, duration_s)
    except (FatalTraCIError, TraCIException, ConnectionError):
        raise _failure(name, scratch) from None
    if "Error:" in _log(scratch):  # after one in an included file, SUMO goes on without its traffic
        raise _failure(name, scratch)
    return trajectories


@contextmanager
def _process(options: dict[str, str], scratch: Path) -> Iterator[subprocess.Popen[bytes]]:
    home = Path(str(distribution("eclipse-sumo").locate_file("sumo")))
    command = [str(home / "bin" / "sumo"), *(f"--{key}={value}" for key, value in options.items())]
    environment = os.environ | {"SUMO_HOME": str(home), "PROJ_DATA": str(home / "data" / "proj")}
    with (scratch / "sumo.log").open("wb") as log:
        sumo = subprocess.Popen(command, cwd=scratch, env=environment, stdout=log, stderr=log)
        try:
            yield sumo
        finally:
            sumo.kill()
            sumo.wait()


@contextmanager
def _connection(options: dict[str, str], scratch: Path) -> Iterator[Any]:
    import traci
    from sumolib.miscutils import getFreeSocketPort

    for _ in range(_PORT_TRIES):
        port = getFreeSocketPort()
        with _process(options | {"remote-port": str(port)}, scratch) as sumo:
            traffic = None
            while traffic is None and sumo.poll() is None:
                time.sleep(0.01)  # traci.start would sleep a whole second
                with suppress(traci.FatalTraCIError):
                    traffic = traci.connect(port, numRetries=0, host="127.0.0.1")
            if traffic is not None:
                try:
                    yield traffic
                except BaseException:
                    sumo.kill()  # or closing would wait for the step that it is in
                    raise
                finally:
                    with suppress(Exception):  # an interrupted exchange leaves traci confused
                        traffic.close()
                return
        if "Address already in use" not in _log(scratch):
            break
    raise traci.FatalTraCIError("SUMO did not start")


def _follow(traffic: Any, warmup_s: float, duration_s: float) -> Trajectories:
    import traci.constants as tc

    step_s = traffic.simulation.getDeltaT()
    period_s = step_s * max(1, math.floor(STEP_S / step_s + 1e-9))
    # TraCI shows at t + step the state that SUMO's own output labels t.
    start_s = traffic.simulation.getTime() + warmup_s + step_s
    for time_s in np.arange(start_s - warmup_s, start_s - step_s, _WARMUP_STEP_S).tolist():
        traffic.simulationStep(time_s)  # between steps, SUMO notices if we have been killed
    traffic.simulation.subscribe([tc.VAR_TELEPORT_STARTING_VEHICLES_IDS])

    names: list[str] = []
    rows = array("d")
    sizes_m: dict[str, tuple[float, float, float]] = {}
    present: set[str] = set()
    vehicle = traffic.vehicle
    for sample in range(math.ceil(duration_s / period_s - 1e-9) + 1):
        traffic.simulationStep(start_s + sample * period_s)
        present -= set(*traffic.simulation.getSubscriptionResults().values())
        on_road = vehicle.getIDList()
        for name in on_road:
            if not vehicle.getSubscriptionResults(name):  # new, though its name may not be
                present.discard(name)
                vehicle.subscribe(name, [tc.VAR_POSITION, tc.VAR_ANGLE])
                sizes_m[name] = (
                    vehicle.getLength(name),
                    vehicle.getWidth(name),
                    vehicle.getHeight(name),
                )
            state = vehicle.getSubscriptionResults(name)
            rows.extend((sample * period_s, *state[tc.VAR_POSITION], state[tc.VAR_ANGLE]))
            rows.extend((*sizes_m[name], name not in present))
        names += on_road
        present = set(on_road)

    time_s, bumper_m, angle_deg, size_m, restarts = np.split(
        np.reshape(rows, (-1, 8)), [1, 3, 4, 7], axis=1
    )
    # SUMO gives the front bumper, and degrees clockwise from north.
    heading_rad = np.radians(90 - angle_deg)
    centre_m = bumper_m - size_m[:, :1] / 2 * np.hstack([np.cos(heading_rad), np.sin(heading_rad)])
    return Trajectories.from_samples(
        names, time_s.round(6), centre_m, heading_rad[:, 0], size_m, restarts=restarts[:, 0] > 0
    )


def _log(scratch: Path) -> str:
    return (scratch / "sumo.log").read_text("utf-8", errors="replace").strip()


def _failure(name: str, scratch: Path) -> InputError:
    log = _log(scratch)[-2000:] or "it stopped without a message"
    if "error while loading shared libraries" in log:
        log += "\nOn Debian or Ubuntu: apt-get install libgl1 libx11-6 libxext6 libxrender1"
    return InputError(f"{name}: SUMO failed: {log}")
