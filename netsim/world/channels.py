"""The paths between two nodes, as their panels meet them, laid out for kernels."""

from typing import NamedTuple, Self

import numpy as np

from netsim.antenna.panels import ARRIVAL_FIELDS
from netsim.core.compiled import Array
from netsim.core.lanes import LANES
from netsim.core.timebase import CHUNK_FRAMES, CHUNK_KNOTS

CHANNEL = np.dtype(
    [
        ("bodies", "i8", (2,)),
        ("requests", "i8", (2,)),  # its range of the provider's antenna pairs
        ("flipped", "?"),  # the provider has its ends the other way round
        ("paths", "i8"),
        ("knots", "i8"),  # evenly over the chunk
        ("first_sample", "i8"),  # samples go knot by knot, and path by path
        # These three are those of the two nodes' nearest antennas, at its own knots.
        ("passed", "f8", (CHUNK_KNOTS,)),  # as in Paths
        ("clear", "u1", (CHUNK_FRAMES,)),
        ("ground_m", "f8", (CHUNK_KNOTS,)),
    ],
    align=True,
)
# The fields of a sample, which is a path at one knot.
AMPLITUDE = 0  # squared, the SNR between two vehicles' isotropic antennas
DELAY_S = 1
TURNS = 2  # its phase, from that of the channel's first path
TURNS_PER_SLOT = 3  # until the next knot
IS_DIRECT = 4  # 1 or 0


class Channels(NamedTuple):
    """Samples are float32, and run along the last axis, so that lanes can load sixteen paths."""

    table: Array  # (channel,) of CHANNEL
    samples: Array  # (field, sample)
    arrivals: Array  # (end, panel, field, sample)

    @classmethod
    def sized(cls, channels: int, samples: int, panels: int) -> Self:
        return cls(
            np.empty(channels, CHANNEL),
            np.empty((IS_DIRECT + 1, samples + LANES), np.float32),
            np.empty((2, panels, ARRIVAL_FIELDS, samples + LANES), np.float32),
        )
