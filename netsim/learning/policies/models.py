"""A trained model's folder: weights in safetensors, and a JSON card. Nothing is unpickled."""

import hashlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import Any, Literal, Self, TypeVar

from pydantic import BaseModel, ConfigDict, Field
from safetensors import SafetensorError
from safetensors.numpy import load, save

from netsim.controllers.interface import Controller
from netsim.core.compiled import Array
from netsim.core.errors import InputError
from netsim.core.folders import MODEL_CARD
from netsim.io.atomic import replacing
from netsim.io.stored import read_stored
from netsim.learning.policies.acting import Acting
from netsim.learning.policies.dqn import Dqn
from netsim.learning.policies.dqn_settings import DqnSettings
from netsim.learning.policies.layout import missing_input
from netsim.learning.policies.predictor import PredictorSettings, TrainedPredictor
from netsim.learning.policies.purpose import Purpose, trained_keys
from netsim.learning.policies.q_network import QNetwork
from netsim.learning.policies.settings import AgentSettings
from netsim.scenario.loading import stored_scenario
from netsim.scenario.settings import Scenario

WEIGHTS = "model.safetensors"
_Made = TypeVar("_Made")
_COMPARED = ("radio", "sensing", "links", "channel", "protocol", "mobility")
# Cards of 0.1.0 lack these keys, and its protocol worked as these values do.
_FIRST_PROTOCOL = {"data_db": "threshold", "failure_db": "threshold"}


class Card(BaseModel):
    model_config = ConfigDict(frozen=True)

    format: Literal[1]
    command: str
    steps: int
    versions: dict[str, str]
    settings: AgentSettings | DqnSettings | PredictorSettings = Field(discriminator="agent")
    trained_for: Purpose
    weights_sha256: str


@dataclass(frozen=True)
class StoredModel:
    folder: Path
    card: Card
    weights: bytes

    @classmethod
    def read(cls, folder: Path) -> Self:
        if not ((folder / MODEL_CARD).is_file() and (folder / WEIGHTS).is_file()):
            raise InputError(f"{folder}: not a finished model, with {MODEL_CARD} and {WEIGHTS}")
        card, weights = read_stored(Card, folder / MODEL_CARD), (folder / WEIGHTS).read_bytes()
        if hashlib.sha256(weights).hexdigest() != card.weights_sha256:
            raise InputError(
                f"{folder / WEIGHTS}: damaged, or not the file that {MODEL_CARD} is for"
            )
        purpose = card.trained_for
        purpose.scenario["protocol"] = _FIRST_PROTOCOL | purpose.scenario.get("protocol", {})
        purpose.scenario = trained_keys(stored_scenario(purpose.scenario, str(folder / MODEL_CARD)))
        return cls(folder, card, weights)

    @classmethod
    def write(cls, folder: Path, tensors: Mapping[str, Array], **card: Any) -> None:
        weights = save(dict(tensors))
        card["versions"] = {"netsim": version("netsim-beam"), "torch": version("torch")}
        full = Card(format=1, weights_sha256=hashlib.sha256(weights).hexdigest(), **card)
        with replacing(folder / MODEL_CARD) as card_draft, replacing(folder / WEIGHTS) as draft:
            draft.write_bytes(weights)
            card_draft.write_text(full.model_dump_json(indent=2) + "\n", "utf-8")

    def controller(self) -> Controller:
        if isinstance(self.card.settings, PredictorSettings):
            return self.load(partial(TrainedPredictor, self.card.settings))
        if isinstance(settings := self.card.settings, DqnSettings):
            return Dqn(self.load(partial(QNetwork.of, settings)))
        from netsim.learning.policies.trained import Trained  # Gymnasium is slow to import

        return Trained(self.load(partial(Acting, settings)))

    def load(self, make: Callable[[dict[str, Array]], _Made]) -> _Made:
        try:
            return make(load(self.weights))
        except (SafetensorError, KeyError, RuntimeError, ValueError):
            raise InputError(
                f"{self.folder / WEIGHTS}: these are not the weights that its settings describe"
            ) from None

    def misfit(self, scenario: Scenario, inputs: bool = True) -> str | None:
        """Why the model cannot run on a scenario, if it cannot."""
        then, now = self.card.trained_for, Purpose.of(scenario, self.card.settings)
        any_codebook = getattr(self.card.settings, "probes", False)
        for name in ("link_kind", *["codebook"] * (not any_codebook), "observation_layout"):
            if (trained := getattr(then, name)) != (here := getattr(now, name)):
                cure = getattr(self.card.settings, "cure", "") * (name != "link_kind")
                return f"its {name.replace('_', ' ')} is '{trained}', and here it is '{here}'{cure}"
        if isinstance(self.card.settings, PredictorSettings):
            return None  # it needs no positions
        sees: str = getattr(self.card.settings, "observation", "bearing")
        return missing_input(sees, scenario.sensing.source) if inputs else None

    def differences(self, scenario: Scenario) -> list[str]:
        then, now = self.card.trained_for.scenario, trained_keys(scenario)
        layout = (("sites", "other sites"), ("surroundings", "other surroundings"))
        local = isinstance(self.card.settings, DqnSettings)  # it has learnt one place
        # No model sees a metric's K, and dqn's training runs no protocol.
        unseen = {"top_k", "protocol"} if local else {"top_k"}
        moved = [it for key, it in layout if local and _places(then[key]) != _places(now[key])]
        return moved + [
            _difference(f"{section}.{key}", then[section][key], here)
            for section in _COMPARED + getattr(self.card.settings, "also_compared", ())
            for key, here in now[section].items()
            if then[section][key] not in (here, None) and not {section, key} & unseen
        ]


def _difference(key: str, then: Any, here: Any) -> str:
    """A list of panels or beams would fill the screen, so it is only named."""
    if max(len(str(then)), len(str(here))) > 60:
        return f"another value of {key}"
    return f"{key} = {then} (here {'none' if here is None else here})"


def _places(keys: Any) -> Any:
    """Of sites, only their places count."""
    return [(it["x_m"], it["y_m"]) for it in keys] if isinstance(keys, list) else keys


def shipped_model(folder: Path, scenario: Scenario) -> StoredModel:
    """Of an agent's models, one for each reference scenario, the nearest to this scenario."""
    models = [StoredModel.read(path.parent) for path in sorted(folder.glob(f"*/{MODEL_CARD}"))]

    def distance(model: StoredModel) -> tuple[bool, bool, bool, int]:
        then, now = model.card.trained_for, Purpose.of(scenario, model.card.settings)
        unfit = model.misfit(scenario) is not None
        other_source = then.scenario["sensing"]["source"] != scenario.sensing.source
        return unfit, then.codebook != now.codebook, other_source, len(model.differences(scenario))

    return min(models, key=distance)
