"""The beamformed gains and interference of `highway` in Sionna and torch, for simulator.py.

There are two ways. One takes channel matrices from Sionna's own generator. The other takes only
its antenna, and has netsim's savings written out in torch: no matrices, and all that no beam
changes batched over 100 ms. Both sum a panel's rows, find gains only at frame boundaries, and
apply beams a frame at a time, as a controller would need. Both are handed the paths and the
interferers, and run no geometry, blockage, sensors, protocol, packets or metrics.
"""

import math
import time

import numpy as np
import torch
from sionna.phy.channel.tr38901 import ChannelCoefficientsGenerator, PanelArray, Rays, Topology

import netsim

CARRIER_HZ, COLUMNS, ROWS = 28e9, 32, 4
PANEL = PanelArray(ROWS, COLUMNS, "single", "V", "38.901", CARRIER_HZ)
PHASES = PANEL.ant_pos[:, 1:] * (math.tau * CARRIER_HZ / 299_792_458)
ACROSS, UP = (PHASES[:, axis].unique() for axis in range(2))
CODEBOOK = torch.tensor(netsim.multilevel_codebook(COLUMNS).weights, dtype=torch.complex64)
ROW = PanelArray(1, COLUMNS, "single", "V", "38.901", CARRIER_HZ)
GENERATOR = ChannelCoefficientsGenerator(CARRIER_HZ, ROW, ROW, subclustering=False)
SHARES = torch.arange(10) / 10


def responses(zenith, azimuth):
    """(..., column): the panel's response, with its rows summed, since beams steer in azimuth."""
    element = PANEL.ant_pol1.field(zenith, azimuth)[0]
    rows = torch.cos(torch.cos(zenith)[..., None] * UP).sum(-1) / math.sqrt(ROWS)
    phases = (torch.sin(zenith) * torch.sin(azimuth))[..., None] * ACROSS
    level = (element * rows)[..., None]
    return torch.complex(level * torch.cos(phases), level * torch.sin(phases))


def matrices(zenith, azimuth):
    """(knot, path, column, column), with each path as a link of one ray."""
    links = (zenith[..., 0].numel(), 1, 1)
    ones, still = torch.ones(links), torch.zeros(links[0], 1, 3)
    angles = [it[..., end].reshape(*links, 1, 1) for it in (azimuth, zenith) for end in range(2)]
    rays = Rays(0 * ones[..., None], ones[..., None], *angles, xpr=ones[..., None, None])
    topology = Topology(still, "rx", ones, ones, ones, ones, ones < 0, ones, still, still)
    found, _ = GENERATOR(1, 1000.0, ones, rays, topology)
    return found.reshape(*zenith.shape[:2], COLUMNS, COLUMNS)


def run_chunk(by_generator, angles, amplitudes, turns, ends, victims, beams):
    """Paths are the wanted ones, which `turns` spins, and then those of interferers."""
    arrays = (matrices if by_generator else responses)(*angles)
    phasors = torch.polar(torch.ones_like(turns), turns)  # (frame, wanted path, slot)
    wanted, links = turns.shape[1], ends[: turns.shape[1], 0] // 2
    for frame in range(10):
        weights = CODEBOOK[beams[frame, ends]]
        if by_generator:
            sent = (arrays[frame : frame + 2] @ weights[:, 1, :, None])[..., 0]
            gains = torch.linalg.vecdot(weights[:, 0], sent)
        else:
            gains = torch.linalg.vecdot(weights, arrays[frame : frame + 2]).prod(-1)
        start, stop = (gains * amplitudes[frame : frame + 2])[..., None]
        by_slot = start + (stop - start) * SHARES
        signal = torch.zeros(beams.shape[1] // 2, 10, dtype=torch.complex64)
        signal.index_add_(0, links, by_slot[:wanted] * phasors[frame])
        unwanted = torch.ones(beams.shape[1], 10)
        unwanted.index_add_(0, victims, by_slot[wanted:].abs().square().repeat_interleave(2, 0))
        yield signal.abs().square()[:, None] / unwanted.view(-1, 2, 10)


@torch.inference_mode()
def pair_slot_s(by_generator, seed, overrides):
    """With as many paths and interferers as netsim's world has in each chunk."""
    torch.set_num_threads(1)
    scenario = netsim.load_scenario("highway", overrides | {"seed": seed})
    world, spent_s, pair_slots = netsim.World(scenario, netsim.load_trajectories(scenario)), 0.0, 0
    for slot in range(0, world.slots, 100):
        chunk = world.chunk(slot)
        table, used = chunk.channels.arrays.table, np.flatnonzero(chunk.wanted >= 0)
        links = used.repeat(table["paths"][chunk.wanted[used]])
        row_of = np.zeros(len(chunk.scene.tracks), int)
        row_of[chunk.pairs["body"][used]] = 2 * used[:, None] + [0, 1]
        others = table[np.unique(chunk.neighbours.entries[: chunk.neighbours.offsets[-1], 1])]
        coupled = row_of[others["bodies"].repeat(others["paths"], axis=0)]
        ends = torch.tensor(np.vstack([2 * links[:, None] + [0, 1], coupled]))
        inputs = (
            torch.rand(2, 11, len(ends), 2) + torch.tensor([1.0, -0.5])[:, None, None, None],
            torch.rand(11, len(ends)),
            torch.rand(10, len(links), 10),
            ends,
            ends[len(links) :].ravel(),
            torch.randint(120, (10, 2 * world.max_links)),
        )
        started_s = time.process_time()
        list(run_chunk(by_generator, *inputs))
        spent_s += time.process_time() - started_s
        pair_slots += 100 * np.count_nonzero(chunk.pairs["link"] >= 0)
    return spent_s / pair_slots
