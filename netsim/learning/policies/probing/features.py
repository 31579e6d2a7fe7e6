"""Sums up a link end's aim and its last probes as the numbers that a policy sees."""

import math

from netsim.controllers.builtin.probe_fit import fit_levels
from netsim.core.compiled import Array, Record, kernel, pinned
from netsim.learning.policies.probing.aim import advance, chord, unit_vector
from netsim.learning.policies.probing.geometry import BeamGeometry

_DEPTH_DB = 12.0  # below the strongest probe, where other paths hide a pattern
_FIT_REACH = 0.7  # of the probes that are fitted, within which the path may lie


@pinned
@kernel
def describe(
    features: Array,
    aims: Array,
    seen: tuple[Array, Array, Array, Array, Array],
    geometry: BeamGeometry,
    radio: tuple[float, float, float],
    probed: Array,
) -> None:
    """Take in a frame's observation, and fill in each row's features. Unknown ones are 0.

    `radio` is the noise in dBm, the faintest RSRP that is detected, and the positions' error in m.
    """
    table, rsrp_dbm, bearing_rad, elevation_rad, distance_m = seen
    for index in range(len(table)):
        status, out = table[index], features[index]
        aim, codebook = aims[status.row], status.codebook
        advance(aim, status, bearing_rad[index], elevation_rad[index], geometry)
        width_rad = geometry.width_rad[codebook, max(aim.beam, 0)]
        pointed = unit_vector(aim.bearing_rad, aim.elevation_rad)
        out[:] = 0
        out[0], out[1], out[2], out[3] = status.tracking, status.busy, status.new, aim.beam < 0
        sinr_db = (status.sinr_db + status.partner_sinr_db) / 2
        out[4], out[5] = (status.sinr_db - 10) / 10, (status.partner_sinr_db - status.sinr_db) / 5
        sinr_db = status.sinr_db if math.isnan(sinr_db) else sinr_db
        out[6] = (sinr_db - aim.sinr_db) / 3
        aim.sinr_db = _running(aim.sinr_db, sinr_db)
        out[7] = (aim.sinr_db - 10) / 10
        out[8], out[9] = math.log(max(distance_m[index], 1) / 50), math.log(width_rad * 4)
        out[10] = math.log1p(radio[2] / max(distance_m[index], 1) / width_rad)
        out[11] = math.log1p(30 * abs(aim.turn_rad) / width_rad)
        out[12] = math.log1p(2 * chord(aim.direction, pointed) / width_rad)
        out[13] = abs(math.sin(aim.bearing_rad))
        for event in range(len(aim.frames)):
            out[14 + event] = math.log1p(aim.frames[event]) / 2 - 1
        _describe_probes(out[21:], aim, codebook, rsrp_dbm[index], geometry, radio, probed)
        for place in range(len(out)):
            out[place] = 0 if math.isnan(out[place]) else min(max(out[place], -5), 5)


@kernel
def _describe_probes(
    out: Array,
    aim: Record,
    codebook: int,
    rsrp_dbm: Array,
    geometry: BeamGeometry,
    radio: tuple[float, float, float],
    probed: Array,
) -> None:
    count, strongest, aim.estimate = 0, 0, -1
    for beam in range(len(rsrp_dbm)):
        if not math.isnan(rsrp_dbm[beam]):
            strongest = beam if not count or rsrp_dbm[beam] > rsrp_dbm[strongest] else strongest
            probed[count], count = beam, count + 1
    out[0] = math.log1p(count) / 2
    if not count or rsrp_dbm[strongest] == -math.inf:
        return
    aim.estimate, peak_dbm, misfit_db = _fit(
        probed[:count], strongest, rsrp_dbm, codebook, geometry, radio[1]
    )
    out[1], out[2], out[3] = 1, misfit_db, (peak_dbm - radio[0] - 10) / 10
    if aim.beam < 0 or aim.estimate < 0:
        return
    own_dbm = max(rsrp_dbm[aim.beam], radio[1]) if rsrp_dbm[aim.beam] < math.inf else math.nan
    out[4], out[5] = (peak_dbm - own_dbm) / 3, (rsrp_dbm[strongest] - own_dbm) / 3
    out[6] = (peak_dbm - aim.rsrp_dbm) / 3
    aim.rsrp_dbm = _running(aim.rsrp_dbm, own_dbm)
    found, width_rad = (
        geometry.direction[codebook, aim.estimate],
        geometry.width_rad[codebook, aim.beam],
    )
    apart, agreement = chord(aim.direction, found) / width_rad, 0.0
    for axis in range(3):
        step = (found[axis] - aim.direction[axis]) / width_rad / max(apart, 1)
        agreement += step * aim.drift[axis]
        aim.drift[axis] += (step - aim.drift[axis]) / 3
    out[7], out[8] = math.log1p(5 * apart), math.asinh(30 * agreement) / 2
    out[9] = geometry.place[codebook, aim.estimate] != geometry.place[codebook, aim.beam]
    pointed = unit_vector(aim.bearing_rad, aim.elevation_rad)
    out[10] = math.log1p(2 * chord(found, pointed) / width_rad)


@kernel
def _fit(
    probed: Array,
    strongest: int,
    rsrp_dbm: Array,
    codebook: int,
    geometry: BeamGeometry,
    faint_dbm: float,
) -> tuple[int, float, float]:
    """The codeword in whose direction one path best explains the probes about the strongest.

    With it come the RSRP to expect of it, and the probes' standard deviation from the patterns.
    """
    direction, place = geometry.direction[codebook], geometry.place[codebook]
    reach_rad, count = 1.5 * geometry.width_rad[codebook, strongest], 0
    for beam in probed:
        near = chord(direction[beam], direction[strongest]) < reach_rad
        if near and place[beam] == place[strongest]:
            probed[count], count = beam, count + 1
    heard = (rsrp_dbm, rsrp_dbm[strongest])
    depth_db = min(_DEPTH_DB, max(rsrp_dbm[strongest] - faint_dbm, 3))
    best, least, peak_dbm, misfit_db = -1, math.inf, math.nan, 0.0
    for beam in geometry.narrowest[codebook]:
        if beam < 0 or place[beam] != place[strongest]:
            continue
        apart = chord(direction[beam], direction[strongest]) / reach_rad
        if apart > _FIT_REACH:
            continue
        gain_db = geometry.gain_db[codebook, beam]
        gap_db, squares = fit_levels(probed[:count], heard, (gain_db, gain_db[strongest]), depth_db)
        cost = squares + 10 * apart**2  # of equal fits, the nearer
        if cost < least:
            best, least, misfit_db = beam, cost, math.sqrt(max(squares, 0) / count)
            peak_dbm = rsrp_dbm[strongest] + gap_db + gain_db[beam] - gain_db[strongest]
    return best, peak_dbm, misfit_db


@kernel
def _running(mean: float, value: float) -> float:
    return mean if math.isnan(value) else value if math.isnan(mean) else mean + (value - mean) / 5
