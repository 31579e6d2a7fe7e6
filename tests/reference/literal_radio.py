"""The V2V paper's eqs. 1 to 6 as written, with whole channel matrices, for any one slot.

It takes the random draws and the codewords' weights from netsim, and works out the rest itself.
"""

import cmath
import math
from functools import cache, cached_property, partial

import numpy as np
from reference import literal_panels

from netsim.channel import scatter, shadowing
from netsim.channel.provider import EVERY_KNOT, AntennaPairs
from netsim.channel.sight import Sight, fill_clear
from netsim.core.streams import Stream, stream_key, subkey

LIGHT_MPS = 299_792_458


def element_gain_dbi(azimuth_deg, zenith_deg):
    vertical = min(12 * ((zenith_deg - 90) / 65) ** 2, 30)
    horizontal = min(12 * (azimuth_deg / 65) ** 2, 30)
    return 8 - min(vertical + horizontal, 30)


def panel_response(radio, panel, azimuth_rad, elevation_rad, columns=None):
    """The steering vector of one panel, times its element's amplitude gain."""
    azimuth_rad = math.remainder(azimuth_rad - math.pi * panel, math.tau)
    if radio.element == "isotropic":
        element = float(abs(azimuth_rad) < math.pi / 2)
    else:
        zenith_deg = 90 - math.degrees(elevation_rad)
        element = 10 ** (element_gain_dbi(math.degrees(azimuth_rad), zenith_deg) / 20)
    columns = columns or radio.columns
    m = np.arange(columns)[:, None] - (columns - 1) / 2
    n = np.arange(radio.rows)[None, :] - (radio.rows - 1) / 2
    phase = m * math.cos(elevation_rad) * math.sin(azimuth_rad) + n * math.sin(elevation_rad)
    return element * np.exp(1j * np.pi * phase).ravel()


def weights(radio, codebook, beam):
    return np.kron(codebook.weights[beam], np.ones(radio.rows) / math.sqrt(radio.rows))


def knife_edge_db(wavelength_m, before_m, after_m, heights_m, aside_m, width_m, height_m):
    def view(start, stop, edges, crosses):
        detours = [math.dist(start, e) + math.dist(e, stop) - math.dist(start, stop) for e in edges]
        signs = [1, 1] if crosses else ([-1, 1] if detours[0] < detours[1] else [1, -1])
        return sum(
            math.atan(s * math.pi / 2 * math.sqrt(math.pi * max(e, 0) / wavelength_m)) / math.pi
            for s, e in zip(signs, detours, strict=True)
        )

    length_m = before_m + after_m
    sides = [(before_m, aside_m - width_m / 2), (before_m, aside_m + width_m / 2)]
    from_top = view((0, 0), (length_m, 0), sides, abs(aside_m) < width_m / 2)
    ray_m = np.interp(before_m, (0, length_m), heights_m)
    ends = [(before_m, 0), (before_m, height_m)]
    from_side = view((0, heights_m[0]), (length_m, heights_m[1]), ends, ray_m < height_m)
    return -20 * math.log10(1 - from_top * from_side)


class LiteralRadio:
    def __init__(self, world):
        self.world, self.radio, self.channel = world, world.scenario.radio, world.scenario.channel
        self.wavelength_m = LIGHT_MPS / (self.radio.carrier_ghz * 1e9)
        self.scattering = scatter.Scattering.of(self.channel, stream_key(world.seed, Stream.PATHS))
        noise_dbm = -174 + 10 * math.log10(self.radio.bandwidth_mhz * 1e6)
        self.pose, self.mounts, self.draws = map(cache, (self.pose, self.mounts, self.draws))
        self.snr_db = self.radio.tx_power_dbm - noise_dbm - self.radio.noise_figure_db

    def codebook(self, track):
        return self.world.codebooks[self.world.nodes.table["codebook"][track, 0]]

    def mounts(self, track):
        """Each panel's place on its body."""
        length_m, width_m, height_m = self.world.trajectories.size_m[track]
        words = {"front": length_m / 2, "rear": -length_m / 2, "roof": height_m}
        words |= {"left": width_m / 2, "right": -width_m / 2}
        return [tuple(words.get(it, it) for it in one.at_m) for one in self.codebook(track).panels]

    def place(self, track, panel, time_s):
        (x, y, _), heading = self.pose(track, time_s)
        turn = literal_panels.rotation(math.degrees(heading), 0)
        return np.array([x, y, 0]) + turn @ self.mounts(track)[panel]

    def pose(self, track, time_s):
        motion = self.world.trajectories
        rows = motion.samples[motion.offsets[track] : motion.offsets[track + 1]]
        x, y, heading = (np.interp(time_s, rows[:, 0], rows[:, k]) for k in (1, 2, 3))
        return np.array([x, y, motion.size_m[track, 2]]), heading

    def sight(self, a, b, time_s, panels=(0, 0)):
        offset = self.place(b, panels[1], time_s) - self.place(a, panels[0], time_s)
        distance_m = np.linalg.norm(offset)
        return distance_m, math.atan2(offset[1], offset[0]), math.asin(offset[2] / distance_m)

    def loss_db(self, distance_m):
        if self.channel.path_loss == "free-space":
            return 20 * math.log10(4 * math.pi * distance_m / self.wavelength_m)
        oxygen_db = {28: 0, 60: 15}[self.radio.carrier_ghz] * distance_m / 1000
        return 32.4 + 20 * math.log10(distance_m * self.radio.carrier_ghz) + oxygen_db

    def blockage_db(self, a, b, time_s, panels=(0, 0)):
        if self.channel.blockage != "vehicles":
            return 0
        motion = self.world.trajectories
        start, stop = self.place(a, panels[0], time_s), self.place(b, panels[1], time_s)
        length_m, bearing = math.dist(start[:2], stop[:2]), self.sight(a, b, time_s, panels)[1]
        total_db = 0
        for track in np.flatnonzero((motion.first_s <= time_s) & (time_s <= motion.last_s)):
            place, heading = self.pose(track, time_s)
            turned = complex(place[0] - start[0], place[1] - start[1]) / cmath.rect(1, bearing)
            if track not in (a, b) and 0 < turned.real < length_m:
                long_m, wide_m, high_m = motion.size_m[track]
                angle = heading - bearing
                width_m = long_m * abs(math.sin(angle)) + wide_m * abs(math.cos(angle))
                total_db += knife_edge_db(
                    *(self.wavelength_m, turned.real, length_m - turned.real),
                    *((start[2], stop[2]), turned.imag, width_m, high_m),
                )
        return total_db

    def direct_path(self, a, b, time_s, panels=(0, 0)):
        """(complex amplitude, (azimuth, elevation) at a, the same at b), in map angles."""
        distance_m, bearing, elevation = self.sight(a, b, time_s, panels)
        gain_db = self.snr_db - self.loss_db(distance_m) - self.blockage_db(a, b, time_s, panels)
        phase = np.exp(-2j * np.pi * distance_m / self.wavelength_m)
        return 10 ** (gain_db / 20) * phase, (bearing, elevation), (bearing + math.pi, -elevation)

    def draws(self, chunk, a, b, panels=(0, 0)):
        """Two vehicles' random paths' keys, their shadowing by knot, and two-state blockage."""
        bodies = np.array([[np.flatnonzero(chunk.scene.tracks == it)[0] for it in (a, b)]])
        mounts = [self.mounts(it) for it in (a, b)]  # panels in one place share their paths
        antennas = [
            list(dict.fromkeys(it)).index(it[own]) for it, own in zip(mounts, panels, strict=True)
        ]
        pairs = AntennaPairs(
            np.array([[a, b]]), np.array([antennas]), bodies, np.zeros((1, 11, 2, 3))
        )
        seed, normal, clear = self.world.seed, np.zeros(11), np.ones(10, bool)
        process = (stream_key(seed, Stream.SHADOWING), self.channel.shadowing_distance_m)
        shadowing.fill_process(normal, process, chunk.scene, pairs, 0, EVERY_KNOT)
        sight = Sight.of(self.world._provider.surroundings)
        if self.channel.blockage == "two-state":
            key = shadowing.pair_key(sight.key, pairs, 0)
            fill_clear(clear, sight, key, chunk.scene.first_frame)
        key = shadowing.pair_key(self.scattering.key, pairs, 0)
        keys = [subkey(key, it) for it in range(scatter.path_count(self.scattering, key))]
        return keys, self.channel.shadowing_db * normal, clear

    def paths(self, chunk, a, b, slot, panels=(0, 0)):
        """From track a to track b."""
        if a > b:
            back = self.paths(chunk, b, a, slot, panels[::-1])
            return [(it, at_a, at_b) for it, at_b, at_a in back]
        time_s, place = slot / 1000, slot - chunk.first_slot
        keys, shadowing_db, clear = self.draws(chunk, a, b, panels)
        shadowing_db = np.interp(place / 10, range(11), shadowing_db)
        amplitude, at_a, at_b = self.direct_path(a, b, time_s, panels)
        paths = [(amplitude * 10 ** (shadowing_db / 20) * clear[place // 10], at_a, at_b)]
        unblocked_db = (
            self.snr_db - self.loss_db(self.sight(a, b, time_s, panels)[0]) + shadowing_db
        )

        for key in keys:
            birth, death = scatter.births_around(self.scattering, key, slot // 10, slot // 10 + 99)
            ray, angles = scatter.random_path(self.scattering, key, birth), []
            turns = ray.turns
            for end, (track, direct) in enumerate(((a, at_a), (b, at_b))):
                azimuth, above = math.tau * ray.azimuths[end], math.tau * ray.elevations[end]
                x_m, y_m, _ = self.place(track, panels[end], time_s)
                along_m = x_m * math.cos(azimuth) + y_m * math.sin(azimuth)
                turns += math.cos(above) * along_m / self.wavelength_m
                angles.append((azimuth, direct[1] + above))
            fade = min(50, slot - 10 * birth, 10 * death - slot) / 50
            amplitude = 10 ** (unblocked_db / 20) * ray.amplitude * fade
            paths.append((amplitude * np.exp(2j * np.pi * turns), *angles))
        return paths

    def response(self, end, angles, time_s):
        """At the elements of a (track, panel), on the roof or the outline of its body."""
        (track, number), heading = end, self.pose(end[0], time_s)[1]
        panel, (x_m, y_m, z_m) = self.codebook(track).panels[number], self.mounts(track)[number]
        response = literal_panels.response(panel, literal_panels.direction(*angles), heading)
        length_m, width_m, height_m = self.world.trajectories.size_m[track]
        angle = angles[0] - heading
        centre = -complex(x_m, y_m) / cmath.rect(1, angle)
        if z_m < height_m and centre.real > 0:
            heights_m = (z_m, z_m + (centre.real + 1000) * math.tan(angles[1]))
            shown_m = length_m * abs(math.sin(angle)) + width_m * abs(math.cos(angle))
            screen = (centre.real, 1000, heights_m, centre.imag, shown_m, height_m)
            response *= 10 ** (-knife_edge_db(self.wavelength_m, *screen) / 20)
        return response.ravel()

    def matrix(self, paths, sender, receiver, time_s):
        """Eq. 1. `sender` and `receiver` are (track, panel); each path runs from the sender."""
        response = partial(self.response, time_s=time_s)
        return sum(
            amplitude * np.outer(response(receiver, arrival), response(sender, departure))
            for amplitude, departure, arrival in paths
        )

    def sinr(self, chunk, log, index, role, slot):
        """Eqs. 5 and 6, at the end that has `role`."""
        place, time_s = slot - chunk.first_slot, slot / 1000

        def end(index, role):
            beam, track = log.beam[index, role, place], chunk.pairs[index]["track"][role]
            codebook = self.codebook(track)
            return (track, codebook.panel[beam]), codebook.weights_of(beam).ravel().conj()

        (receiver, combiner), (sender, precoder) = end(index, role), end(index, 1 - role)
        paths = self.paths(chunk, sender[0], receiver[0], slot, (sender[1], receiver[1]))
        h = self.matrix(paths, sender, receiver, time_s) @ precoder

        # An interferer's paths add in power.
        j, pair = np.eye(len(h), dtype=complex), chunk.pairs[index]
        in_first_half = pair["first"] != role
        for other_index, other in enumerate(chunk.pairs):
            sends = other["first"] if in_first_half else 1 - other["first"]
            active = log.sends[other_index, sends, place]
            if other_index != index and active and other["frequency"] == pair["frequency"]:
                source, f = end(other_index, sends)
                panels = (source[1], receiver[1])
                for path in self.paths(chunk, source[0], receiver[0], slot, panels):
                    g = self.matrix([path], source, receiver, time_s) @ f
                    j += np.outer(g, g.conj()) * (1 - log.overhead[other_index, place])

        if self.radio.receiver == "digital":
            return (h.conj() @ np.linalg.solve(j, h)).real
        return abs(combiner @ h) ** 2 / (combiner @ j @ combiner.conj()).real

    @cached_property
    def all_weights(self):
        codebook = self.world.codebooks[0]
        return np.array([weights(self.radio, codebook, beam) for beam in range(len(codebook))])

    def mean_powers(self, chunk, index, slot):
        """The wanted power of every codeword pair, without fast fading."""
        codebook, every, total = self.world.codebooks[0], self.all_weights.conj(), 0
        for amplitude, *ends in self.paths(chunk, *chunk.pairs[index]["track"], slot):
            gains = []
            for track, (azimuth, elevation) in zip(chunk.pairs[index]["track"], ends, strict=True):
                azimuth -= self.pose(track, slot / 1000)[1]
                both = [every @ panel_response(self.radio, k, azimuth, elevation) for k in (0, 1)]
                gains.append(abs(np.choose(codebook.panel, both)) ** 2)
            total = total + abs(amplitude) ** 2 * np.outer(*gains)
        return total
