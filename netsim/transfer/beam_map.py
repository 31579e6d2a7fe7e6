"""What each of a cell's beams gives at chosen points, from the simulator's own channel."""

import numpy as np

from netsim.antenna.tables import BeamTables, beam_tables
from netsim.channel.budget import PathLoss, mean_amplitude
from netsim.channel.provider import END_KNOTS, Surroundings
from netsim.channel.providers import make_provider
from netsim.core.compiled import Array, kernel
from netsim.mobility.trajectories import CAR_SIZE_M, Trajectories
from netsim.phy.paths import span_from
from netsim.phy.signal import mean_power
from netsim.scenario.settings import Scenario
from netsim.world.channel_table import ChannelTable
from netsim.world.channels import Channels
from netsim.world.nodes import Nodes
from netsim.world.poses import Poses
from netsim.world.surroundings import load_buildings, load_scatterers

# Only what belongs to the place: no traffic, and nothing drawn at random.
_STILL = {"paths": "geometric", "blockage": "none", "shadowing_db": 0.0}
# Rays have the loss of free space, whatever `path_loss` says.
_TRACED = _STILL | {"paths": "rays", "path_loss": "free-space"}


def beam_map(scenario: Scenario, poses: Array) -> Array:
    """(point, narrowest gNB beam, user's narrowest beam): power, over the direct path's loss.

    The scenario has one cell. `poses` is (point, 3): x, y and heading. Fast fading is averaged out.
    """
    keys = _TRACED if scenario.channel.paths == "rays" else _STILL
    scenario = scenario.model_copy(update={"channel": scenario.channel.model_copy(update=keys)})
    count = len(poses)
    nodes = _with_cars(scenario, poses)
    around = (load_buildings(scenario), load_scatterers(scenario))
    provider = make_provider(Surroundings(scenario, 0, nodes.motion, *around))
    table = ChannelTable(provider, nodes, scene := Poses(nodes).scene(0), 0)
    tracks = np.column_stack([np.full(count, count), np.arange(count)])
    table.add(scene.tracks.argsort()[tracks], END_KNOTS)

    codebooks = tuple(nodes.codebooks_of(tracks[0]).tolist())
    beams = tuple(nodes.codebooks[it].at_level(None) for it in codebooks)
    powers, tables = np.zeros((count, *map(len, beams))), beam_tables(nodes.codebooks)
    direct = (PathLoss.of(scenario), tuple(nodes.heights_m(tracks[0]).tolist()))
    _sum_paths(powers, table.arrays, tables, codebooks, beams, direct)
    return powers


def antenna_heights_m(scenario: Scenario) -> tuple[float, float]:
    """Those of the one cell and of the map's users."""
    cell_m, user_m = _with_cars(scenario, np.zeros((1, 3))).heights_m(np.array([1, 0])).tolist()
    return cell_m, user_m


def _with_cars(scenario: Scenario, poses: Array) -> Nodes:
    count = len(poses)
    samples = np.column_stack([np.tile([0.0, 1.0], count), poses.repeat(2, axis=0)])
    sizes_m, names = np.tile(CAR_SIZE_M, (count, 1)), np.full(count, "")
    users = Trajectories(names, sizes_m, names, 2 * np.arange(count + 1), samples)
    return Nodes(scenario, users, None)


@kernel
def _sum_paths(
    powers: Array,
    channels: Channels,
    tables: BeamTables,
    codebooks: tuple[int, int],
    beams: tuple[Array, Array],
    direct: tuple[PathLoss, tuple[float, float]],
) -> None:
    loss, heights_m = direct
    for point in range(len(powers)):
        channel = channels.table[point]
        distance_m = np.hypot(channel.ground_m[0], heights_m[0] - heights_m[1])
        unblocked = mean_amplitude(loss, distance_m, heights_m, True)
        span = span_from(channels, channel, 0, 1.0)
        for both in range(powers[point].size):
            sent, heard = divmod(both, len(beams[1]))
            pair = ((codebooks[0], beams[0][sent]), (codebooks[1], beams[1][heard]))
            powers[point, sent, heard] = mean_power(tables, span, pair, (0, 1)) / unblocked**2
