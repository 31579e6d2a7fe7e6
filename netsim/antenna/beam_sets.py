"""TR 38.843's two sets of a gNB's beams: Set A to choose among, and Set B to measure."""

from typing import NamedTuple, Self

import numpy as np

from netsim.antenna.codebook import Codebook
from netsim.antenna.equipment import cell_codebook
from netsim.core.compiled import Array
from netsim.core.errors import InputError
from netsim.scenario.prediction import Prediction
from netsim.scenario.settings import Scenario


class BeamSets(NamedTuple):
    """Codewords, in the order of a model's outputs and of its inputs."""

    a: Array
    b: Array

    @classmethod
    def of(cls, scenario: Scenario) -> Self:
        if scenario.links.kind != "v2i":
            raise InputError('beam prediction is for gNB links, with links.kind = "v2i"')
        codebooks = {cell_codebook(it.equipment(scenario.gnb)) for it in scenario.sites}
        if len(codebooks) > 1:
            raise InputError("beam prediction needs the same panels and beams at every site")
        return cls.among(codebooks.pop(), scenario.prediction, scenario.protocol.sweep_level)

    @classmethod
    def among(cls, codebook: Codebook, keys: Prediction, sweep_level: int) -> Self:
        if keys.set_a == "narrowest":
            a = codebook.with_steep(codebook.finest_level)
        else:
            a = _listed("set_a", keys.set_a, codebook)
            if len(probing := a[~codebook.carries_data[a]]):
                raise InputError(f"prediction.set_a has {probing[0]}, which carries no data")
        if keys.set_b == "wide":
            if codebook.level is None:
                raise InputError('prediction.set_b = "wide" needs a codebook with levels')
            return cls(a, codebook.at_level(codebook.fitted(sweep_level)))
        if isinstance(keys.set_b, tuple):
            return cls(a, _listed("set_b", keys.set_b, codebook))
        shares = {"quarter": -(-len(a) // 4), "all": len(a)}
        count = shares[keys.set_b] if isinstance(keys.set_b, str) else keys.set_b
        if count > len(a):
            raise InputError(f"prediction.set_b is {count}, and Set A has only {len(a)} beams")
        return cls(a, _spread(a, count, codebook))


def _listed(key: str, beams: tuple[int, ...], codebook: Codebook) -> Array:
    if max(beams) >= len(codebook):
        raise InputError(
            f"prediction.{key} has {max(beams)}, "
            f"and the gNB's codewords are 0 to {len(codebook) - 1}"
        )
    return np.array(beams)


def _spread(beams: Array, count: int, codebook: Codebook) -> Array:
    """Evenly along each row of beams, with every other row shifted by half a step."""
    edges = np.arange(count + 1) * len(beams) // count
    row = np.zeros(len(beams), int)
    if codebook.azimuth_rad is not None:  # a row runs from left to right
        row[1:] = np.cumsum(np.diff(codebook.azimuth_rad[beams]) > 0)
    shift = np.where(row[edges[:-1]] % 2, 7 / 8, 3 / 8)
    return beams[edges[:-1] + (shift * np.diff(edges)).astype(int)]
