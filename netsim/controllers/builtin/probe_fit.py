"""How well one path explains the levels of some probes."""

from netsim.core.compiled import Array, kernel


@kernel
def fit_levels(
    beams: Array, heard: tuple[Array, float], expected: tuple[Array, float], depth_db: float
) -> tuple[float, float]:
    """The mean of the gaps between heard and expected levels, and their squared deviations' sum.

    `heard` has each codeword's RSRP, and `expected` its gain toward the path. Each comes with the
    level that it is taken relative to. More than `depth_db` below that, levels count as equal.
    """
    (rsrp_dbm, top_dbm), (gain_db, top_db) = heard, expected
    total_db = squares_db2 = 0.0
    for beam in beams:
        gap_db = max(rsrp_dbm[beam] - top_dbm, -depth_db) - max(gain_db[beam] - top_db, -depth_db)
        total_db, squares_db2 = total_db + gap_db, squares_db2 + gap_db**2
    return total_db / len(beams), squares_db2 - total_db**2 / len(beams)
