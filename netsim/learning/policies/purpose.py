"""What a model was trained for, as its card records it."""

import hashlib
from pathlib import Path
from typing import Any, Self

import numpy as np
from pydantic import BaseModel

from netsim.antenna.codebook import Codebook
from netsim.antenna.equipment import cell_codebook, vehicle_codebooks
from netsim.learning.policies.dqn_settings import DqnSettings
from netsim.learning.policies.layout import LAYOUT
from netsim.learning.policies.predictor import PredictorSettings, layout_of
from netsim.learning.policies.settings import AgentSettings
from netsim.scenario.antennas import BeamGrid
from netsim.scenario.cells import Gnb
from netsim.scenario.files import with_files
from netsim.scenario.radio import Radio
from netsim.scenario.settings import Scenario


class Purpose(BaseModel):
    """What a model was trained for. It needs the same first three, or if it probes, two."""

    link_kind: str
    codebook: str
    observation_layout: str
    scenario: dict[str, Any]

    @classmethod
    def of(
        cls, scenario: Scenario, settings: AgentSettings | DqnSettings | PredictorSettings
    ) -> Self:
        codebooks = []
        if isinstance(settings, AgentSettings):  # the others choose the gNB's beam alone
            codebooks += [_described(scenario.radio, it) for it in vehicle_codebooks(scenario)]
            layout = f"{settings.observation}, version {LAYOUT}"
        elif isinstance(settings, DqnSettings):
            layout = f"position and beam, version {LAYOUT}"
        else:
            layout = layout_of(scenario)
        if scenario.links.kind == "v2i":
            cells = (site.equipment(scenario.gnb) for site in scenario.sites)
            codebooks += [_described(it, cell_codebook(it)) for it in cells]
        return cls(
            link_kind=scenario.links.kind,
            codebook="; ".join(dict.fromkeys(codebooks)),
            observation_layout=layout,
            scenario=trained_keys(scenario),
        )


def _described(end: Radio | Gnb, codebook: Codebook) -> str:
    """What gives a codeword's number its meaning. Where the panels stand does not."""
    beams: object = end.beams
    if isinstance(beams, Path):  # by content, since a model and the file may travel
        content = (
            (codebook.weights.round(6) + 0).tobytes(),
            codebook.panel.tolist(),
            codebook.data_size,
        )
        beams = f"{len(codebook)} beams {hashlib.sha256(repr(content).encode()).hexdigest()[:12]}"
    elif isinstance(beams, BeamGrid):
        beams = beams.model_dump(exclude_none=True)
    columns = " and ".join(dict.fromkeys(str(it.columns) for it in codebook.panels))
    facings = [it.bearing_deg % 360 for it in codebook.panels]
    usual = end.panels == "default" or facings == ([0, 180] if isinstance(end, Radio) else [0])
    return f"{beams}, {columns} columns" + ("" if usual else f", facing {np.array(facings, float)}")


def trained_keys(scenario: Scenario) -> dict[str, Any]:
    """The keys that bear on a training."""
    portable = with_files(scenario, lambda it: Path(it.path.name))  # a model may travel
    return portable.model_dump(mode="json", exclude={"controllers", "compare", "metrics"})
