"""The folder of a training: its checkpoint, its curve, its model and its evaluation."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from netsim.core.folders import MODEL_CARD
from netsim.experiments.inputs import files_read
from netsim.experiments.saving import FILES
from netsim.io.output import claimed, protect_inputs
from netsim.learning.policies.models import WEIGHTS
from netsim.scenario.settings import Scenario

CHECKPOINT = "checkpoint.safetensors"
EVALUATION = "evaluation"
_FILES = (CHECKPOINT, MODEL_CARD, WEIGHTS, "curve.csv", "curve.png")


@contextmanager
def training_folder(
    folder: Path, scenario: Scenario, overwrite: bool, *, resumes: bool
) -> Iterator[Callable[[], None]]:
    """Hold the folder. Gives a function that removes an earlier training, to start anew."""
    with claimed(folder, _FILES, overwrite=None) as training:
        resuming = resumes and not overwrite and (folder / CHECKPOINT).exists()
        training.require_free(overwrite or resuming)
        with claimed(folder / EVALUATION, FILES, overwrite or resuming) as evaluation:
            protect_inputs(files_read(scenario))

            def clear() -> None:
                training.clear()
                evaluation.clear()
                training.reserve(_FILES if resumes else (MODEL_CARD, WEIGHTS))

            if resuming:
                training.reserve(_FILES)
            yield clear
