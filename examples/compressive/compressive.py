"""Compressive beam alignment: 12 pseudo-random probes on each panel, in place of a sweep.

netsim compare examples/compressive/scenario.toml
python examples/compressive/compressive.py    # writes beams.npz again
"""

from pathlib import Path

import numpy as np

import netsim
from netsim import Choice, Listed, Procedure, Step, Wake

ROWS, COLUMNS, NARROW, PROBES = 2, 16, 32, 12  # of each panel
AZIMUTHS_RAD = np.radians(np.arange(0, 360, 0.5))
# Each end hears all its probing beams in one step, so that they share their unknown phase.
LISTEN = Procedure(
    Step(follower=Listed(), use_strongest=False),
    Step(lead=Listed(), use_strongest=False, uplink=True),
    wake=True,
)


class Compressive(netsim.EndController):
    """Uses no positions. Each end matches its complex probes to the direction of one path."""

    wake_on, needs_phase = Wake.NEW | Wake.FAILED, True

    def start(self, setup):
        codebook = setup.codebooks[0]
        self.probes, self.due_s = np.flatnonzero(~codebook.carries_data), 0
        self.wide = np.flatnonzero(np.count_nonzero(codebook.weights, axis=(1, 2)) == ROWS)
        atoms = codebook.gains(AZIMUTHS_RAD)[
            self.probes
        ]  # what a path from each azimuth would give
        self.atoms = atoms / np.linalg.norm(atoms, axis=0)

    def decide(self, end):
        beam, heard = None, np.nan_to_num(end.response[self.probes])
        if heard.any():  # one round of matching pursuit; abs() drops the unknown phase
            beam = end.codebook.toward(AZIMUTHS_RAD[abs(heard.conj() @ self.atoms).argmax()])
        elif not (end.tracking or end.busy):  # so that the partner has something to hear
            beam = self.setup.rng.choice(self.wide)
        if end.busy or (end.tracking and end.time_s < self.due_s):
            return beam
        self.due_s = end.time_s + 0.1
        return Choice(beam, LISTEN, self.probes)


if __name__ == "__main__":
    steered = np.outer(np.linspace(-1, 1, NARROW, endpoint=False), np.arange(COLUMNS))
    scrambled = np.random.default_rng(0).integers(4, size=(PROBES, COLUMNS)) / 2
    lines = [np.eye(1, COLUMNS), np.exp(1j * np.pi * steered), np.exp(1j * np.pi * scrambled)]
    weights = np.vstack(lines)[:, None].repeat(ROWS, axis=1)  # (codeword, row, column)
    np.savez_compressed(
        Path(__file__).with_name("beams.npz"), weights=weights, data_size=NARROW + 1
    )
