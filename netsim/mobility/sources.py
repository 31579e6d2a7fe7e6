"""Turns a scenario's `[mobility]` table into trajectories."""

import tempfile
from collections.abc import Callable
from pathlib import Path

from netsim.errors import InputError
from netsim.mobility.cache import cached
from netsim.mobility.roads import road_net, road_routes
from netsim.mobility.sumo import record, sumo_version
from netsim.mobility.sumo_config import config_options, option_files, reached_files
from netsim.mobility.trace import read_trace
from netsim.mobility.trajectories import Trajectories
from netsim.scenario.settings import Mobility, Scenario


def load_trajectories(scenario: Scenario, seed: int | None = None) -> Trajectories:
    """The scenario's traffic for one seed: its own seed, unless another is given."""
    mobility = scenario.mobility
    seed = scenario.seed if seed is None else seed
    require_files(scenario)
    if mobility.trace:
        return read_trace(mobility.trace, mobility.warmup_s)
    span_s = (mobility.warmup_s, scenario.duration_s)

    def run_sumo(options: Callable[[Path], dict[str, str]]) -> Trajectories:
        with tempfile.TemporaryDirectory(prefix="netsim-") as folder:
            scratch, name = Path(folder).resolve(), str(mobility.sumocfg or mobility.road)
            return record(options(scratch), seed, *span_s, scratch, name)

    settings = (sumo_version(), seed, span_s)
    if config := mobility.sumocfg:
        return cached(
            reached_files(config),
            settings,
            lambda: run_sumo(lambda scratch: config_options(config, scratch)),
        )

    net, routes = road_net(mobility), road_routes(mobility, seed, sum(span_s))

    def road_options(scratch: Path) -> dict[str, str]:
        (scratch / "road.net.xml").write_bytes(net.read_bytes())  # SUMO splits paths at commas
        (scratch / "road.rou.xml").write_bytes(routes)
        return {"net-file": "road.net.xml", "route-files": "road.rou.xml"}

    return cached([net], (settings, routes), lambda: run_sumo(road_options))


def map_files(mobility: Mobility) -> tuple[Path | None, list[Path]]:
    """The traffic's net, if it has one, and the files beside it that may hold buildings."""
    if mobility.sumocfg and mobility.sumocfg.is_file():
        nets = option_files(mobility.sumocfg, ("net-file", "net", "n"))
        others = option_files(mobility.sumocfg, ("additional-files", "additional", "a"))
        return next(iter(nets), None), others
    if mobility.road:
        net = road_net(mobility)
        return net, list(net.parent.glob(f"{mobility.road}.poly.xml"))
    return None, []


def require_files(scenario: Scenario) -> None:
    for key in ("sumocfg", "trace"):
        path = getattr(scenario.mobility, key)
        if path and not path.is_file():
            raise InputError(
                f"{path}: no such file. Check mobility.{key}: it is relative to the scenario "
                "file, or to the working folder after --set."
            )
