"""Turns a scenario's `[mobility]` table into trajectories."""

import os
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

from netsim.core.errors import InputError
from netsim.io.files import MAX_FILE_BYTES
from netsim.mobility.cache import cached
from netsim.mobility.roads import SUMO_OPTIONS, road_net, road_routes, road_warmup_s
from netsim.mobility.sumo import record, sumo_version
from netsim.mobility.sumo_config import config_options, option_files, reached_files
from netsim.mobility.sumo_files import with_includes
from netsim.mobility.traces.files import companions, sumo_files
from netsim.mobility.traces.reading import read_trace
from netsim.mobility.trajectories import Trajectories
from netsim.scenario.mobility import Mobility
from netsim.scenario.settings import Scenario

_CACHED_BYTES = 5_000_000  # a smaller trace is read anew


def load_trajectories(scenario: Scenario, seed: int | None = None) -> Trajectories:
    """The scenario's traffic for one seed: its own seed, unless another is given."""
    mobility = scenario.mobility
    seed = scenario.seed if seed is None else seed
    require_files(scenario)
    if mobility.trace:
        named = scenario.surroundings.buildings
        maps = [named] if isinstance(named, Path) and named.is_file() else []
        read = partial(read_trace, mobility, scenario.duration_s, maps)
        if not _CACHED_BYTES < mobility.trace.stat().st_size <= MAX_FILE_BYTES:
            return read()
        net, others = companions(mobility)
        keys = mobility.model_dump(exclude={"trace", "sumo_files"})
        # A log of one vehicle gives that vehicle its file's name.
        keys |= {"duration_s": scenario.duration_s, "name": mobility.trace.name}
        return cached(filter(None, (mobility.trace, net, *others, *maps)), keys, read)
    span_s = (road_warmup_s(mobility) if mobility.road else mobility.warmup_s, scenario.duration_s)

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

    road, routes = road_net(mobility), road_routes(mobility, seed, sum(span_s))

    def road_options(scratch: Path) -> dict[str, str]:
        (scratch / "road.net.xml").write_bytes(road.read_bytes())  # SUMO splits paths at commas
        (scratch / "road.rou.xml").write_bytes(routes)
        return SUMO_OPTIONS | {"net-file": "road.net.xml", "route-files": "road.rou.xml"}

    return cached([road], (settings, routes), lambda: run_sumo(road_options))


def map_files(mobility: Mobility) -> tuple[Path | None, list[Path]]:
    """The traffic's net, if it has one, and the files beside it that may hold buildings."""
    if mobility.sumocfg and mobility.sumocfg.is_file():
        nets = option_files(mobility.sumocfg, ("net-file", "net", "n"))
        others = option_files(mobility.sumocfg, ("additional-files", "additional", "a"))
        return next(iter(nets), None), with_includes(others)
    if mobility.road:
        net = road_net(mobility)
        return net, list(net.parent.glob(f"{mobility.road}.poly.xml"))
    return sumo_files(mobility) if mobility.sumo_files else (None, [])


def require_files(scenario: Scenario) -> None:
    mobility = scenario.mobility
    named = [("sumocfg", mobility.sumocfg), ("trace", mobility.trace)]
    for key, path in (*named, *(("sumo_files", it) for it in mobility.sumo_files or ())):
        if path and not os.path.isfile(path):  # noqa: PTH113 (any text may come)
            raise InputError(
                f"{path}: no such file. Check mobility.{key}: it is relative to the scenario "
                "file, or to the working folder after --set."
            )
