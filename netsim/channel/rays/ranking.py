"""The strongest paths of a search so far, which tell it what is too weak to be worth solving."""

from typing import NamedTuple, Self

import numpy as np

from netsim.core.compiled import Array, kernel


class Ranking(NamedTuple):
    least_share: float  # of the strongest amplitude
    amplitudes: Array  # falling, and 0 in the places that are still free
    paths: Array  # twice the place of its route, and 1 more if it goes by way of the ground

    @classmethod
    def of(cls, most: int, range_db: float) -> Self:
        return cls(10 ** (-range_db / 20), np.zeros(most, "f4"), np.zeros(most, int))


@kernel
def range_floor(ranking: Ranking) -> float:
    """The amplitude that a path must exceed to be in range."""
    return ranking.least_share * ranking.amplitudes[0] if len(ranking.paths) else 0.0


@kernel
def enter(ranking: Ranking, path: int, amplitude: float) -> None:
    """It goes after any that are as strong."""
    moving = False
    for place in range(len(ranking.paths)):
        moving |= amplitude > ranking.amplitudes[place]
        if moving:
            amplitude, ranking.amplitudes[place] = ranking.amplitudes[place], amplitude
            path, ranking.paths[place] = ranking.paths[place], path
        if not amplitude:
            break


@kernel
def count_in_range(ranking: Ranking) -> int:
    count = 0
    while count < len(ranking.paths) and ranking.amplitudes[count] > range_floor(ranking):
        count += 1
    return count
